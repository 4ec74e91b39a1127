"""Reads dates and timestamps, never guessing which of day and month comes first."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import NamedTuple

from dateutil import parser

from coxtui.files.cells.lengths import DAY_IN_MICROSECONDS

ORDERS = {"dmy": (2, 1, 0), "mdy": (2, 0, 1), "ymd": (0, 1, 2)}  # where year, month and day stand

SERIAL = re.compile(r"\d{5}([.,]\d+)?")  # a spreadsheet's count of days
_NUMERIC = re.compile(r"(\d{1,4})[-/.] ?(\d{1,2})[-/.] ?(\d{1,4})\.?")
_CLOCK = re.compile(r"[T, ](?:at | )*(?=\d\d?:\d\d)")
_EPOCH = datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)
_SPREADSHEET_EPOCH = (datetime(1899, 12, 30) - _EPOCH).days
_YEARS_AHEAD = 10  # a year of two figures is the latest that is no further off than this

# Hours ahead of UTC. A name that is used in two places is harmless alone, as only differences count.
ZONES = {
    "NST": -3.5, "NDT": -2.5, "AST": -4, "ADT": -3, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "BST": 1, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "MEZ": 1,
    "MESZ": 2, "EET": 2, "EEST": 3, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip


class _Years(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        if century_specified or year >= 100:
            return year
        latest = date.today().year + _YEARS_AHEAD
        return latest - (latest - year) % 100


_YEARS = _Years()


class Moment(NamedTuple):
    """Microseconds on the clock as written, and the zone: an offset, an unknown zone's name, or None."""

    clock: int
    zone: int | str | None


def split_clock(cell: str) -> tuple[str, str]:
    """The day and the time of day. A long export has few distinct ones of each, so each can be parsed once."""
    found = _CLOCK.search(cell)
    return (cell[: found.start()], cell[found.end() :]) if found else (cell, "")


def possible_orders(days: Iterable[str]) -> tuple[list[str], str]:
    """The orders under which the most all-figure dates exist, and a date on which they differ, if any."""
    numeric = [day for day in dict.fromkeys(days) if _NUMERIC.fullmatch(day)]
    readings = {order: [read_day(day, order) for day in numeric] for order in ORDERS}
    unread = {order: dates.count(None) for order, dates in readings.items()}
    orders = [order for order in ORDERS if unread[order] == min(unread.values())]
    differing = (day for index, day in enumerate(numeric) if len({readings[order][index] for order in orders}) > 1)
    return orders, next(differing, "")


def read_moment(cell: str, order: str) -> Moment | None:
    day_text, clock_text = split_clock(cell)
    day, clock = read_day(day_text, order), read_clock(clock_text)
    return None if day is None or clock is None else Moment(day + clock.clock, clock.zone)


def read_day(text: str, order: str) -> int | None:
    """Its midnight, in microseconds since 1970; or the instant itself, if it is written as one number."""
    if SERIAL.fullmatch(text):  # its digits are good to a millisecond
        return round((float(text.replace(",", ".")) + _SPREADSHEET_EPOCH) * DAY_IN_MICROSECONDS / 1000) * 1000
    if re.fullmatch(r"\d{10}(\d{3})?", text):  # seconds or milliseconds since 1970
        return int(text.ljust(16, "0"))
    day = _day(text, order)
    return None if day is None else (day - _EPOCH.date()).days * DAY_IN_MICROSECONDS


def _moment(stamp: datetime) -> Moment:
    offset = stamp.utcoffset()
    clock = (stamp.replace(tzinfo=None) - _EPOCH) // _MICROSECOND
    return Moment(clock, None if offset is None else offset // _MICROSECOND)


def _day(text: str, order: str) -> date | None:
    with suppress(ValueError, OverflowError):
        if match := _NUMERIC.fullmatch(text):
            year, month, day = (match[place + 1] for place in ORDERS["ymd" if len(match[1]) == 4 else order])
            if len(year) not in (2, 4):
                return None
            return date(_YEARS.convertyear(int(year), len(year) == 4), int(month), int(day))
        if re.fullmatch(r"\d{8}", text):
            return date.fromisoformat(text)
        if re.search(r"[A-Za-z]{3}", text):
            # dateutil fills in what is missing, so a whole date is one that no default changes.
            one, other = (
                parser.parse(
                    text, _YEARS, default=default, dayfirst=order != "ymd", yearfirst=order == "ymd", ignoretz=True
                )
                for default in (datetime(2001, 1, 1), datetime(2004, 3, 2))
            )
            return one.date() if one == other and one.time() == _EPOCH.time() else None
    return None


def read_clock(text: str) -> Moment | None:
    with suppress(ValueError):
        return _moment(datetime.combine(_EPOCH, time.fromisoformat(text or "00:00")))
    unknown: list[str] = []

    def zone(name: str | None, offset: int | None) -> timezone | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset)) if offset else UTC
        if name in ZONES:
            return timezone(timedelta(hours=ZONES[name]))
        if name:
            unknown.append(name)
        return None

    try:
        # dateutil reads GMT+2 in the POSIX way, as two hours behind; exports mean ahead.
        moment = _moment(parser.parse(re.sub(r"(GMT|UTC)(?=[-+])", "", text), default=_EPOCH, tzinfos=zone))
    except ValueError, OverflowError:
        return None
    if not 0 <= moment.clock < DAY_IN_MICROSECONDS:
        return None
    return Moment(moment.clock, unknown[0] if unknown else moment.zone)
