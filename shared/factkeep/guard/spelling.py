"""Cut a text into pieces, with one spelling for contractions and fixed expressions."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from factkeep.guard.lexicon import grammar, measures

PhraseTable = dict[str, list[tuple[list[str], list[str]]]]

_TYPOGRAPHY = str.maketrans("’‘“”«»„–—−，。、：；！？（）", '\'\'"""""---,.,:;!?()')
_PIECE = re.compile(
    r"""
    \w+(?=\s(?!\d{3}[ .-]\d{4})|$)                                # most words, found early
    | `[^`]+` | [a-z]+://\S*[\w/] | (?<!\S)[~.]?/[\w./-]*\w       # code, addresses and paths keep their case
    | (?<!\S)--?[A-Za-z][\w-]* | [\w-]+\.[a-z]{2,}/\S*\w           # so do options and short links
    | [\w.+-]+@[\w.-]*\w
    | (?:\(\d{3}\)\ ?|\d{3}[ .-])\d{3}[ .-]\d{4}\b                # a telephone number
    | (?:(?<![^\s(])[-.](?=\d))?\w+(?:(?:[-'.]|(?<=\d)[,:/](?=\d))\w+)*(?:[-'](?!\S)|-(?=[.,]))?
    | != | (?<!\S)-(?=[$€£]) | [^\s"'()\[\]!¡¿-]
    """,
    re.VERBOSE,
)
_SPACED_SIGN = re.compile(r"(?<=\d) ([/-]) (?=\d)")
_PHONE = re.compile(r"\(?\d{3}\)?[ .-]?\d{3}[ .-]\d{4}")
_NUMBER_WITH_SUFFIX = re.compile(r"(-?[0-9][0-9.,:]*)([^\W\d_]+|[ap]\.m)")
_RANGE = re.compile(r"([0-9]{1,2}(?::[0-9]{2})?(?:[ap]m)?)-([0-9]{1,2}(?::[0-9]{2})?(?:[ap]m)?)")
_CLITIC = re.compile(r"(.+?)(n't|'re|'m|'ve|'ll|'d|'s|')", re.IGNORECASE)
_ELISION = re.compile(r"([ldnsj]'|qu'|un'|dell'|jusqu')(\w\w.*)", re.IGNORECASE)
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")
_POUNDS = re.compile(r"\bpounds?\b")
_POUND_SIGN = re.compile(r"£|GBP|(?<![a-z])lbs?\b")
_NUMBER_WORDS = measures.CARDINALS.keys() | measures.ORDINALS.keys()
_SUFFIXES = {"am", "pm", "a.m", "p.m", "k", "bn", "b"}


def split(text: str) -> list[str]:
    """Words, numbers and the signs that carry meaning, in their own case. Quotes and brackets are left out."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
    pieces: list[str] = []
    for chunk in _PIECE.findall(_SPACED_SIGN.sub(r"\1", text)):
        if chunk.isalpha() and chunk != "cannot":
            pieces.append(chunk)
        elif not (chunk == "." and pieces and _is_abbreviation(pieces[-1])):
            pieces.extend(_split_chunk(chunk))
    while pieces and pieces[-1] in ".;,":
        pieces.pop()
    return pieces


def _is_abbreviation(piece: str) -> bool:
    word = piece.lower()
    return word in grammar.TITLES or word in ("am", "pm") or (word in measures.MONTHS and len(word) < 5)


@lru_cache(maxsize=4096)
def _split_chunk(chunk: str) -> tuple[str, ...]:
    lower = chunk.lower()
    if lower in grammar.IRREGULAR_CONTRACTIONS:
        return tuple(grammar.IRREGULAR_CONTRACTIONS[lower].split())
    if _PHONE.fullmatch(chunk):
        digits = re.sub(r"\D", "", chunk)
        return (f"{digits[:3]}-{digits[3:6]}-{digits[6:]}",)
    if _INITIALS.fullmatch(chunk):
        return (chunk.replace(".", ""),)
    if match := _CLITIC.fullmatch(chunk):
        host, clitic = match[1], match[2].lower()
        verb = "is" if host.lower() in grammar.PRONOUNS else "'s"
        return (*_split_chunk(host), grammar.CONTRACTIONS.get(clitic, verb))
    if match := _ELISION.fullmatch(chunk):
        return (match[1], *_split_chunk(match[2]))
    return _split_number(chunk)


def _split_number(chunk: str) -> tuple[str, ...]:
    """Part "25MB", "9-5" and "two-hour", but not "14C" or "us-east-1"."""
    if match := _NUMBER_WITH_SUFFIX.fullmatch(chunk):
        number, suffix = match[1], match[2]
        is_label = len(suffix) == 1 and suffix not in "gmlhkKLM" and len(number) < 3
        if not is_label and (suffix.lower() in measures.UNITS or suffix.lower() in _SUFFIXES):
            return number, suffix.replace(".", "")
    if chunk.endswith("x") and chunk[:-1].isdecimal():
        return chunk[:-1], "times"
    if match := _RANGE.fullmatch(chunk.lower()):
        return (*_split_number(match[1]), "to", *_split_number(match[2]))
    first, _, rest = chunk.partition("-")
    if rest[:1].isalpha() and (first.isdigit() or first.lower() in _NUMBER_WORDS):
        return (first, *rest.split("-"))
    return (chunk,)


def settle_pounds(stored: str, incoming: str) -> tuple[str, str]:
    """Pounds are money or weight: spell them as the other text does."""
    both = f"{stored} {incoming}"
    if "pound" not in both or not (match := _POUND_SIGN.search(both)):
        return stored, incoming
    unit = "lb" if match[0].startswith("lb") else "gbp"
    return _POUNDS.sub(unit, stored), _POUNDS.sub(unit, incoming)


def phrase_table(spellings: Mapping[str, str]) -> PhraseTable:
    """Index phrases by their first word, the longest first."""
    table: PhraseTable = {}
    for phrase, reading in sorted(spellings.items(), key=lambda item: -len(item[0])):
        whole = [reading] if reading in grammar.JOINED else reading.split("_")
        table.setdefault(phrase.split("_")[0], []).append((phrase.split("_"), [] if reading == "-" else whole))
    return table


def rewrite(pieces: list[str], table: PhraseTable) -> list[str]:
    """Replace each phrase of the table by its reading."""
    lower = [piece.lower() for piece in pieces]
    result: list[str] = []
    at = 0
    while at < len(pieces):
        for phrase, reading in table.get(lower[at], ()):
            if lower[at : at + len(phrase)] == phrase:
                result += pieces[at : at + len(phrase)] if reading == phrase else reading
                at += len(phrase)
                break
        else:
            result.append(pieces[at])
            at += 1
    return result
