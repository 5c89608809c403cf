"""Recognise the glossed languages and put their closed-class words into English."""

import re
from functools import cache

from factkeep.guard import spelling
from factkeep.guard.lexicon import grammar, languages, to_first

_GLOSSES = {language: to_first(table) for language, table in languages.GLOSSES.items()}
_ENGLISH = (
    grammar.PREPOSITIONS | grammar.AUXILIARIES | grammar.DETERMINERS | grammar.PRONOUNS | grammar.COORDINATORS
) - {".", ";"} | {"a", "an", "the", "not"}
_SIGNS = {
    language: frozenset(word for word, gloss in glosses.items() if word != gloss)
    for language, glosses in _GLOSSES.items()
}
_ANY_SIGN = frozenset().union(*_SIGNS.values()) - _ENGLISH - languages.ALSO_ENGLISH
_BLURRING = frozenset({"the", "a", "is", "are", "was", "in", "leaves"})
_DECIMAL_COMMA = str.maketrans(",.", ".,")
_CONTINENTAL_NUMBER = re.compile(r"\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+,\d+")
# German and Dutch put the verb of a past event last.
_PARTICIPLE = re.compile(r"(?:an|ab|auf|aus|ein|um|aan|op|uit)?ge\w{3,}(?:t|d|en)")


def language_of(pieces: list[str]) -> str:
    """The language whose small words the text uses most; English when none leads."""
    if _ANY_SIGN.isdisjoint(map(str.lower, pieces)):
        return "en"
    # Past the first word, a capital marks a name: "Los Angeles".
    words = [pieces[0].lower(), *pieces[1:]]
    counts = {"en": sum(word in _ENGLISH for word in words)}
    for language, signs in _SIGNS.items():
        counts[language] = sum(word in signs for word in words)
        if counts[language]:
            counts[language] += sum(word in languages.SHARED.get(language, ()) for word in words)
    return max(counts, key=counts.__getitem__)


def blurred(pieces: list[str], language: str) -> list[str]:
    """The words that their gloss confuses with others: "el" and "la paciente", "es" and "está lista"."""
    return [word for word in map(str.lower, pieces) if _GLOSSES[language].get(word) in _BLURRING]


def gloss(pieces: list[str], language: str) -> list[str]:
    if language == "fr" and not {"ne", "n'"}.isdisjoint(pieces):
        pieces = ["pas" if piece == "plus" else piece for piece in pieces]
    glossed = spelling.rewrite(pieces, _table(language))
    if language in ("de", "nl") and glossed and _PARTICIPLE.fullmatch(glossed[-1]):
        glossed = ["was" if piece in ("is", "are") else piece for piece in glossed]
    return [piece.translate(_DECIMAL_COMMA) if _CONTINENTAL_NUMBER.fullmatch(piece) else piece for piece in glossed]


@cache
def _table(language: str) -> spelling.PhraseTable:
    return spelling.phrase_table({word: gloss for word, gloss in _GLOSSES[language].items() if word != gloss})
