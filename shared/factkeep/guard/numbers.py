"""Read numbers and quantities, so that "$5,000" and "five thousand dollars" get one key.

A reader takes lower-case pieces, padded with empty ones, and a position. It gives a value and the next position.
"""

import re
from decimal import Decimal

from factkeep.guard.lexicon import measures
from factkeep.guard.tokens import Token, value

_DIGITS = re.compile(r"-?(?:[0-9]{1,3}(?:,[0-9]{3}){1,4}|[0-9]{0,15})(?:\.[0-9]{1,9})?(?<=[0-9])")
_FRACTIONS = {"1/2": "0.5", "1/4": "0.25", "3/4": "0.75"}
_ORDINAL = re.compile(r"([0-9]{1,4})(?:st|nd|rd|th|er|º)")


def read_ordinal(pieces: list[str], at: int) -> tuple[int, int] | None:
    if match := _ORDINAL.fullmatch(pieces[at]):
        return int(match[1]), at + 1
    if pieces[at] in measures.ORDINALS:
        return measures.ORDINALS[pieces[at]], at + 1
    if pieces[at] in ("twenty", "thirty") and measures.ORDINALS.get(pieces[at + 1], 10) < 10:
        return measures.CARDINALS[pieces[at]] + measures.ORDINALS[pieces[at + 1]], at + 2
    return None


def read_number(pieces: list[str], at: int) -> tuple[Decimal, int] | None:
    if _DIGITS.fullmatch(pieces[at]):
        amount, at = Decimal(pieces[at].replace(",", "")), at + 1
        if pieces[at] in measures.MULTIPLIERS:
            amount, at = amount * measures.MULTIPLIERS[pieces[at]], at + 1
    elif pieces[at] in _FRACTIONS and pieces[at + 1] in measures.UNITS:
        amount, at = Decimal(_FRACTIONS[pieces[at]]), at + 1
    elif spelled := _read_spelled(pieces, at):
        amount, at = Decimal(spelled[0]), spelled[1]
    else:
        return None
    if pieces[at : at + 3] == ["and", "a", "half"]:
        return amount + Decimal("0.5"), at + 3
    return amount, at


def _read_spelled(pieces: list[str], start: int) -> tuple[int, int] | None:
    total = group = 0
    room = 100  # The next word must be worth less: "twenty five" is one number, "five twenty" two.
    at = start
    while at < start + 10:
        piece = pieces[at]
        if measures.CARDINALS.get(piece, room) < room:
            group += measures.CARDINALS[piece]
            room = 10 if measures.CARDINALS[piece] >= 20 else 0
        elif piece == "a" and at == start and pieces[at + 1] in measures.MULTIPLIERS:
            group = 1
        elif piece in measures.MULTIPLIERS and group:
            group, room = group * measures.MULTIPLIERS[piece], 100
            if group >= 1000 and piece != "hundred":
                total, group = total + group, 0
        elif not (piece == "and" and at > start and room == 100 and pieces[at + 1] in measures.CARDINALS):
            break
        at += 1
    return (total + group, at) if at > start else None


def read_amount(pieces: list[str], at: int, cased: list[str]) -> tuple[Token, int] | None:
    """A bare number, or a number with its unit. `cased` tells "Mb" from "MB"."""
    if pieces[at] in measures.CURRENCY_CODES:
        return _read_price(pieces, at)
    number = read_number(pieces, at)
    if number is None:
        return None
    amount, end = number
    if pieces[end : end + 2] == ["years", "old"]:
        return value("number", _plain(amount)), end + 2
    if pieces[end] == "times":
        return value("quantity", f"{_plain(amount)} times", "repeats"), end + 1
    for spelling in (cased[end], pieces[end]):
        if spelling in measures.UNITS:
            return quantity(amount, spelling), end + 1
    # Digits stay as written: versions 3.1 and 3.10 differ, and so do codes 7 and 007.
    as_written = end == at + 1 and not pieces[at].isalpha()
    return value("number", pieces[at].replace(",", "") if as_written else _plain(amount)), end


def _read_price(pieces: list[str], at: int) -> tuple[Token, int] | None:
    number = read_number(pieces, at + 1)
    if number is None:
        return None
    amount, end = number
    if pieces[end] in measures.MONEY_MULTIPLIERS:
        amount, end = amount * measures.MONEY_MULTIPLIERS[pieces[end]], end + 1
    return quantity(amount, pieces[at]), end


def quantity(amount: Decimal, unit: str) -> Token:
    dimension, base, size = measures.UNITS[unit]
    return value("quantity", f"{_plain(amount * Decimal(size))} {base}", dimension)


def _plain(amount: Decimal) -> str:
    return f"{amount.normalize():f}"
