"""Turn a text's pieces into tokens: values are read whole, and articles and commas attach to what follows."""

from decimal import Decimal

from factkeep.guard import moments, numbers, spelling
from factkeep.guard.lexicon import grammar, measures
from factkeep.guard.tokens import Token, value

_PHRASES = spelling.phrase_table(grammar.PHRASES)
# Readers look this far past the last piece, and one piece before the first.
_PADDING = [""] * 12
_VALUE_WORDS = frozenset().union(
    measures.CARDINALS,
    measures.ORDINALS,
    measures.MONTHS,
    measures.WEEKDAYS,
    measures.NAMED_TIMES,
    measures.FREQUENCIES,
    measures.CURRENCY_CODES,
    ("a", "an", "half", "quarter", "every", "each"),
)
_NEVER_AFTER_ARTICLE = grammar.PREPOSITIONS | grammar.AUXILIARIES | grammar.COORDINATORS | {"", ",", "a", "an", "the"}


def read(pieces: list[str]) -> list[Token]:
    cased = spelling.rewrite(pieces, _PHRASES)
    count = len(cased)
    cased += _PADDING
    lower = [piece.lower() for piece in cased]
    tokens: list[Token] = []
    at, article, after_comma, is_label = 0, "", False, False
    while at < count:
        piece = lower[at]
        found = _read_value(lower, at, cased, tokens) if piece in _VALUE_WORDS or not piece.isalpha() else None
        if found is None and piece == ",":
            at, after_comma = at + 1, True
        elif found is None and piece in grammar.ARTICLES and _is_article(cased, at):
            at, article = at + 1, grammar.ARTICLES[piece]
        elif piece in ("#", "no", "number") and lower[at + 1][:1].isdigit() and (piece != "no" or tokens):
            at, is_label = at + 1, True
        else:
            token, at = found or (_word(cased[at], piece), at + 1)
            token.article, token.after_comma = article, after_comma
            token.unit = "label" if is_label and token.kind == "number" else token.unit
            tokens.append(token)
            article, after_comma, is_label = "", False, False
    if (
        not grammar.SECRETS.isdisjoint(lower)
        and count > 1
        and not (cased[count - 1].isalpha() and cased[count - 1].islower())
    ):
        tokens[-1:] = [value("code", cased[count - 1])]
    return tokens


def _is_article(cased: list[str], at: int) -> bool:
    """Not the letter of "vitamin A", nor the pronoun of "calls her on Monday"."""
    is_letter = cased[at] == "A" and at > 0 and cased[at - 1] != "."
    return not is_letter and cased[at + 1] not in _NEVER_AFTER_ARTICLE


def _word(cased: str, lower: str) -> Token:
    capital = cased != lower
    if lower.isalpha():
        return Token(lower, lower, capital=capital)
    if len(lower) > 1 and (lower[0] in "`~-" or ("/" in lower and not lower[0].isdigit())):
        return value("code", cased.strip("`") or cased)
    is_code = len(lower) > 1 and lower not in grammar.JOINED and any(c.isdigit() or c in "@._" for c in lower)
    # "e-mail" is "email", but "1-23" is not "12-3" and "A-" is not "A".
    key = lower if is_code or lower.endswith("-") else lower.replace("-", "")
    return Token(key, lower, "code" if is_code else "word", capital=capital)


def _read_value(lower: list[str], at: int, cased: list[str], earlier: list[Token]) -> tuple[Token, int] | None:
    piece = lower[at]
    if piece in measures.FREQUENCIES:
        return value("frequency", piece.replace("annually", "yearly")), at + 1
    if piece in ("every", "each") and lower[at + 1] in measures.WEEKDAYS:
        return value("weekday", measures.WEEKDAYS[lower[at + 1]] + "s"), at + 2
    if piece in measures.WEEKDAYS:
        return value("weekday", measures.WEEKDAYS[piece]), at + 1
    if piece in ("a", "an"):
        return _read_indefinite(lower, at, cased, earlier)
    if found := moments.read_date(lower, at, cased[at] != piece) or moments.read_clock(lower, at):
        return found
    if ordinal := numbers.read_ordinal(lower, at):
        return value("ordinal", f"{ordinal[0]}th"), ordinal[1]
    return numbers.read_amount(lower, at, cased)


def _read_indefinite(lower: list[str], at: int, cased: list[str], earlier: list[Token]) -> tuple[Token, int] | None:
    """The words "a day" are a rate after an amount ("two pills a day"), and one day after a preposition."""
    unit = lower[at + 1]
    if unit not in measures.RATES:
        return numbers.read_amount(lower, at, cased)
    if lower[at - 1] not in grammar.PREPOSITIONS and any(t.kind in ("number", "quantity") for t in earlier[-4:]):
        return value("frequency", measures.RATES[unit]), at + 2
    return numbers.quantity(Decimal(1), unit), at + 2
