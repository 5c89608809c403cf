"""Read clock times and dates, so that "3pm" and "15:00" get one key. Readers work as those of `numbers`."""

import re

from factkeep.guard import numbers
from factkeep.guard.lexicon import measures
from factkeep.guard.tokens import Token, value

_CLOCK = re.compile(r"([0-9]{1,2})(?:([:.h])([0-5][0-9]))?")
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_ISO_DATE = re.compile(r"([0-9]{4})[-/]([01]?[0-9])[-/]([0-3]?[0-9])")
_NUMERIC_DATE = re.compile(r"([0-3]?[0-9])([/.-])([0-3]?[0-9])\2((?:19|20)[0-9]{2})")
_MINUTES_FROM_HOUR = {("half", "past"): 30, ("quarter", "past"): 15, ("quarter", "to"): -15}
_NIGHT_HOURS = frozenset({"7", "8", "9", "10", "11", "seven", "eight", "nine", "ten", "eleven"})
_BEFORE_PERIOD = frozenset({"in", "until", "by", "since", "for", "of", "from", "to", "through", "before", "after"})


def read_clock(pieces: list[str], at: int) -> tuple[Token, int] | None:
    if pieces[at] in measures.NAMED_TIMES:
        return value("clock", measures.NAMED_TIMES[pieces[at]]), at + 1
    offset = _MINUTES_FROM_HOUR.get((pieces[at], pieces[at + 1]), 0)
    start = at + 2 if offset else at
    digits = _read_hour(pieces, start)
    if digits is None:
        return None
    hour, minute, separator, end = digits
    marked = pieces[end] == "o'clock" or (pieces[end] in ("h", "hours") and pieces[at - 1] == "at")
    half, end = _read_day_half(pieces, end + marked)
    if hour > 24 or not (half or marked or offset or separator in (":", "h")):
        return None
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "pm" else 0)
    hour, minute = divmod((hour * 60 + minute + offset) % 1440, 60)
    return value("clock", f"{hour:02}:{minute:02}"), end


def _read_hour(pieces: list[str], at: int) -> tuple[int, int, str, int] | None:
    if match := _CLOCK.fullmatch(pieces[at]):
        return int(match[1]), int(match[3] or 0), match[2] or "", at + 1
    hour = measures.CARDINALS.get(pieces[at], 0)
    if not 1 <= hour <= 12:
        return None
    if pieces[at + 1] in ("fifteen", "thirty"):
        return hour, measures.CARDINALS[pieces[at + 1]], ":", at + 2
    return hour, 0, "", at + 1


def _read_day_half(pieces: list[str], at: int) -> tuple[str, int]:
    if pieces[at] in ("am", "pm"):
        return pieces[at], at + 1
    if pieces[at : at + 2] == ["in", "the"] and pieces[at + 2] in measures.DAY_HALVES:
        return measures.DAY_HALVES[pieces[at + 2]], at + 3
    if pieces[at : at + 2] == ["at", "night"] and pieces[at - 1].partition(":")[0] in _NIGHT_HOURS:
        return "pm", at + 2
    return "", at


def read_date(pieces: list[str], at: int, capital: bool) -> tuple[Token, int] | None:
    """A date of any precision. Its key is year-month-day with the unknown parts empty."""
    piece = pieces[at]
    if piece in measures.MONTHS:
        return _read_month_first(pieces, at, capital)
    if match := _ISO_DATE.fullmatch(piece):
        return _date(match[1], int(match[2]), int(match[3])), at + 1
    if match := _NUMERIC_DATE.fullmatch(piece):
        month, day = sorted((int(match[1]), int(match[3])))
        # 03/04/2027 is one day in Europe and another in America.
        return (_date(match[4], month, day) if day > 12 or day == month else value("date", piece)), at + 1
    if _YEAR.fullmatch(piece) and pieces[at - 1] in _BEFORE_PERIOD and pieces[at + 1] not in measures.UNITS:
        return _date(piece, "", ""), at + 1
    day_first = _read_day(pieces, at)
    if day_first is None:
        return None
    day, end = day_first
    end += pieces[end] in ("of", ".")
    if pieces[end] not in measures.MONTHS or pieces[end + 1] in ("be", "not", "have"):
        return None
    year, after = _read_year(pieces, end + 1)
    return _date(year, measures.MONTHS[pieces[end]], day), after


def _read_month_first(pieces: list[str], at: int, capital: bool) -> tuple[Token, int] | None:
    day, end = _read_day(pieces, at + 1 + (pieces[at + 1] == "the")) or ("", at + 1)
    year, end = _read_year(pieces, end)
    # Alone, "may" and "April" can be a verb and a person.
    if not (day or year or (pieces[at - 1] in _BEFORE_PERIOD and (capital or pieces[at] != "may"))):
        return None
    return _date(year, measures.MONTHS[pieces[at]], day), end


def _read_day(pieces: list[str], at: int) -> tuple[int, int] | None:
    piece = pieces[at]
    day = (int(piece), at + 1) if piece.isdecimal() and len(piece) < 3 else numbers.read_ordinal(pieces, at)
    return day if day and 1 <= day[0] <= 31 else None


def _read_year(pieces: list[str], at: int) -> tuple[str, int]:
    start = at + (pieces[at] in (",", "of"))
    return (pieces[start], start + 1) if _YEAR.fullmatch(pieces[start]) else ("", at)


def _date(year: str, month: int | str, day: int | str) -> Token:
    return value("date", f"{year}-{month}-{day}")
