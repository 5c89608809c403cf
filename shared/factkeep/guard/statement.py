"""Parse a text into clauses, once for all the rules."""

from dataclasses import dataclass
from functools import cached_property

from factkeep.guard import foreign, reading, spelling, verbs
from factkeep.guard.lexicon import grammar, nouns, synonyms
from factkeep.guard.lexicon import verbs as verb_lists
from factkeep.guard.predicate import Clause, parse_clause
from factkeep.guard.tokens import Token, word

_OPENERS = grammar.PREPOSITIONS | grammar.SUBORDINATORS | grammar.DAY_ADVERBS | {"every", "each"}
_ALWAYS_SPLIT = grammar.SUBORDINATORS | grammar.RELATIVES | {".", ";"}
_LINKS = _ALWAYS_SPLIT | grammar.COORDINATORS | grammar.TIME_LINKS
_REPORTING = frozenset(text for text, form in verbs.FORMS.items() if form.base in verb_lists.REPORTING)


@dataclass
class Statement:
    language: str
    tokens: list[Token]
    blurred: list[str]  # Foreign words that say more than their gloss.

    @classmethod
    def of(cls, text: str) -> "Statement":
        pieces = spelling.split(text)
        language = foreign.language_of(pieces)
        if language == "en":
            return cls(language, reading.read(pieces), [])
        return cls(language, reading.read(foreign.gloss(pieces, language)), foreign.blurred(pieces, language))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(token.text for token in self.tokens)

    @cached_property
    def clauses(self) -> list[Clause]:
        tokens = _defer_opening([token for token in self.tokens if token.text not in grammar.FILLERS])
        clauses = [parse_clause(*segment) for segment in _segments(tokens)]
        for clause in clauses:
            _set_keys(clause.subject, self.tokens[0])
            _set_keys(clause.rest, self.tokens[0])
        return clauses


def _defer_opening(tokens: list[Token]) -> list[Token]:
    """Move an opening phrase ("On Mondays", "If it rains,") to the end of its sentence."""
    if not tokens or not (tokens[0].text in _OPENERS or tokens[0].kind == "frequency") or tokens[0].article:
        return tokens
    stop = next((at for at, token in enumerate(tokens) if token.text == "."), len(tokens))
    end = next((at for at in range(1, stop) if tokens[at].after_comma), None)
    if end is None and tokens[0].text not in grammar.SUBORDINATORS:
        end = next((at for at in range(1, stop) if _opens_subject(tokens[at - 1], tokens[at])), None)
    if end is None or (tokens[0].text not in grammar.SUBORDINATORS | grammar.TIME_LINKS and _has_verb(tokens[:end])):
        return tokens
    for token in tokens[:end]:
        token.fronted = True
    return tokens[end:stop] + tokens[:end] + tokens[stop:]


def _has_verb(tokens: list[Token]) -> bool:
    return verbs.find_verb(tokens, linked=False) is not None


def _opens_subject(previous: Token, token: Token) -> bool:
    if previous.text in grammar.PREPOSITIONS or previous.text in grammar.DETERMINERS:
        return False
    is_new_name = token.capital and (not previous.capital or previous.text.removesuffix("s") in grammar.DAYS)
    return bool(token.article) or token.text in grammar.PRONOUNS or is_new_name


def _segments(tokens: list[Token]) -> list[tuple[str, list[Token], int | None]]:
    """Each clause's link, tokens and verb position. "And" parts clauses only where both sides have a verb."""
    segments: list[tuple[str, list[Token], int | None]] = []
    for link, part in _cut(tokens):
        verb_at = verbs.find_verb(part, linked=link.text not in ("", ".") and link.text not in grammar.TIME_LINKS)
        if segments and link.text not in _ALWAYS_SPLIT and (verb_at is None or segments[-1][2] is None):
            name, joined, verb_at = segments.pop()
            joined = [*joined, link, *part] if link.key else joined + part
            segments.append((name, joined, verbs.find_verb(joined, bool(name)) if verb_at is None else verb_at))
        else:
            segments.append((synonyms.OTHERS.get(link.text, link.text), part, verb_at))
    return [_supply_copula(*segment) for segment in segments]


def _cut(tokens: list[Token]) -> list[tuple[Token, list[Token]]]:
    parts: list[tuple[Token, list[Token]]] = [(word(""), [])]
    for at, token in enumerate(tokens):
        if at > 1 and tokens[at - 1].text in _REPORTING and not tokens[at - 1].article and len(parts[-1][1]) > 1:
            parts.append((Token("", grammar.REPORTED), [] if token.text == "that" else [token]))
        elif at and token.text in _LINKS:
            parts.append((token, []))
        else:
            parts[-1][1].append(token)
    return parts


def _supply_copula(link: str, tokens: list[Token], verb_at: int | None) -> tuple[str, list[Token], int | None]:
    """Read "Shoe size: 42" and "Ana's leaving" as sentences with "is"."""
    if verb_at is None:
        for at in range(1, len(tokens) - 1):
            if tokens[at].text == "'s" and _opens_predicate(tokens[at + 1 :]):
                return link, [*tokens[:at], word("is"), *tokens[at + 1 :]], at
    colon = next((at for at, token in enumerate(tokens) if token.text in (":", "=")), 0)
    if colon and tokens[colon - 1].text in nouns.ATTRIBUTES and not verb_at:
        return link, [*tokens[:colon], word("is"), *tokens[colon + 1 :]], colon
    return link, tokens, verb_at


def _opens_predicate(tokens: list[Token]) -> bool:
    first = tokens[0]
    is_function_word = first.text in grammar.PREPOSITIONS or first.text in grammar.NEGATORS
    return bool(first.article) or is_function_word or first.text.endswith(("ing", "ic"))


def _set_keys(tokens: list[Token], opening: Token) -> None:
    """Give each common word the key of its synonyms."""
    for at, token in enumerate(tokens):
        if token.kind != "word" or (token.capital and token is not opening):
            continue
        previous = tokens[at - 1] if at else word("")
        form = verbs.form_of(token)
        if form and (previous.text, form.shape) in (("to", "base"), ("for", "gerund")):
            previous.key, token.key = "to", synonyms.VERBS.get(form.base, form.base)
        else:
            token.key = _noun_key(token.key, counted=previous.kind == "number")


def _noun_key(key: str, counted: bool) -> str:
    if key in synonyms.OTHERS:
        return synonyms.OTHERS[key]
    if not key.endswith("s") or len(key) < 4:
        return key
    # A number already says how many: "one cat", "two cats".
    singular = synonyms.OTHERS.get(key[:-1], key[:-1])
    return singular if counted else singular + "s"
