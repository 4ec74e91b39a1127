"""Reads lengths of time such as 1:30:00, 4 days and 2h 30m."""

import re
from dataclasses import dataclass

DAY = 86_400
DAY_IN_MICROSECONDS = DAY * 1_000_000
SECONDS = {
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": DAY,
    "week": 7 * DAY,
    "month": 30.4375 * DAY,
    "year": 365.25 * DAY,
}
_SPELLINGS = {
    "second": "s|secs?|seconds?",
    "minute": "m|mins?|minutes?",
    "hour": "h|hrs?|hours?",
    "day": "d|days?",
    "week": "w|wks?|weeks?",
    "month": "mos?|mons?|months?",
    "year": "y|yrs?|years?",
}
_PART = re.compile(r"\s*(\d+(?:[.,]\d+)?)\s*([a-z]+)\.?(?:,| and)?")
_CLOCK = re.compile(r"\s*(\d+):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?")
_ISO = re.compile(r"p((?:[\d.]+[ymwd])*)(?:t((?:[\d.]+[hms])+))?")


@dataclass(frozen=True)
class Length:
    seconds: float
    units: frozenset[str]  # that it was written in; a clock has several
    short: bool = False  # like 10m or 50:00, which other cells can put in doubt


def unit_named(header: str) -> str | None:
    """A header such as "Wait (min)" or days_to_close."""
    words = re.findall(r"[a-z]+", header.casefold())
    spelled = [_unit(word) for word in words if len(word) > 1 or f"({word})" in header.casefold()]
    return next(filter(None, spelled), None)


def _unit(word: str) -> str | None:
    return next((unit for unit, spellings in _SPELLINGS.items() if re.fullmatch(spellings, word)), None)


def read_length(cell: str, header_unit: str | None) -> Length | None:
    text = cell.casefold()
    if iso := _ISO.fullmatch(text):
        text = iso[1].replace("m", "mo") + (iso[2] or "")
    seconds, place = 0.0, 0
    units: set[str] = set()
    while part := _PART.match(text, place):
        in_months = header_unit in ("month", "year") or ("year" in units and not units & {"month", "day", "hour"})
        unit = "month" if part[2] == "m" and in_months else _unit(part[2])
        if unit is None or re.fullmatch(r"\d{1,3},\d{3}", part[1]):
            return None
        seconds, place = seconds + float(part[1].replace(",", ".")) * SECONDS[unit], part.end()
        units.add(unit)
    if clock := _CLOCK.fullmatch(text, place):
        in_seconds = int(clock[1]) * 3600 + int(clock[2]) * 60 + float((clock[3] or "0").replace(",", "."))
        minutes_first = clock[3] is None and header_unit in ("minute", "second")
        seconds += in_seconds / 60 if minutes_first else in_seconds
        written = {"hour", "minute"} if clock[3] is None else {"hour", "minute", "second"}
        return Length(seconds, frozenset(units | written), clock[3] is None and not units and not minutes_first)
    if not units or place < len(text):
        return None
    return Length(seconds, frozenset(units), units == {"minute"} and cell.rstrip().casefold().endswith("m") and not iso)


def doubt_about(length: Length, units: frozenset[str]) -> str | None:
    """`units` are those of its whole column."""
    if length.short and "hour" in length.units and "second" in units:
        return "hours and minutes, or minutes and seconds"
    if length.short and not units & {"hour", "second"} and len(units) > 1:
        return "minutes or months"
    return None


def fitting_unit(lengths: list[Length], units: frozenset[str]) -> str:
    """The one that they are all written in, or else one that suits the middle length."""
    if len(units) == 1:
        return next(iter(units))
    middle = sorted(length.seconds for length in lengths)[len(lengths) // 2]
    return next((unit for unit in ("day", "hour", "minute") if middle >= 2 * SECONDS[unit]), "second")
