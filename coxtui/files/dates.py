"""Reads dates and timestamps, never guessing which of day and month comes first."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from functools import cache

from dateutil import parser

ORDERS = {"dmy": (2, 1, 0), "mdy": (2, 0, 1), "ymd": (0, 1, 2)}  # where year, month and day stand

_NUMERIC = re.compile(r"(\d{1,4})[-/.] ?(\d{1,2})[-/.] ?(\d{1,4})\.?")
_CLOCK = re.compile(r"(?:,? at |[T, ]+)(?=\d{1,2}:\d\d)")
_EPOCH = datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)
DAY = 86_400_000_000


@dataclass(frozen=True)
class Moment:
    """Microseconds on the clock as written, and the zone: an offset, an unknown zone's name, or None."""

    clock: int
    zone: int | str | None


def possible_orders(cells: list[str]) -> tuple[list[str], str]:
    """The orders under which the most all-figure dates exist, and a date on which they differ, if any."""
    days = [day for day in dict.fromkeys(_CLOCK.split(cell, 1)[0] for cell in cells) if _NUMERIC.fullmatch(day)]
    readings = {order: [_day(day, order) for day in days] for order in ORDERS}
    unread = {order: dates.count(None) for order, dates in readings.items()}
    orders = [order for order in ORDERS if unread[order] == min(unread.values())]
    differing = (day for index, day in enumerate(days) if len({readings[order][index] for order in orders}) > 1)
    return orders, next(differing, "")


def read_moment(cell: str, order: str) -> Moment | None:
    if cell[4:5] == "-" == cell[7:8]:
        with suppress(ValueError):
            return _moment(datetime.fromisoformat(cell))
    # A long export has few distinct days and clock times, so each is parsed once.
    day_text, *clock_text = _CLOCK.split(cell, 1)
    day = _day(day_text, order)
    clock = _clock(clock_text[0]) if clock_text else Moment(0, None)
    if day is None or clock is None:
        return None
    return Moment((day - _EPOCH.date()).days * DAY + clock.clock, clock.zone)


def _moment(stamp: datetime) -> Moment:
    offset = stamp.utcoffset()
    clock = (stamp.replace(tzinfo=None) - _EPOCH) // _MICROSECOND
    return Moment(clock, None if offset is None else offset // _MICROSECOND)


@cache
def _day(text: str, order: str) -> date | None:
    with suppress(ValueError, OverflowError):
        if match := _NUMERIC.fullmatch(text):
            year, month, day = (match[place + 1] for place in ORDERS["ymd" if len(match[1]) == 4 else order])
            if len(year) not in (2, 4):
                return None
            return date(parser.parserinfo().convertyear(int(year), len(year) == 4), int(month), int(day))
        if re.fullmatch(r"\d{8}", text):
            return date.fromisoformat(text)
        if re.search(r"[A-Za-z]{3}", text):
            # dateutil fills in what is missing, so a whole date is one that no default changes.
            one, other = (
                parser.parse(text, default=default, dayfirst=order != "ymd", yearfirst=order == "ymd", ignoretz=True)
                for default in (datetime(2001, 1, 1), datetime(2004, 3, 2))
            )
            return one.date() if one == other and one.time() == _EPOCH.time() else None
    return None


@cache
def _clock(text: str) -> Moment | None:
    unknown: list[str] = []

    def zone(name: str | None, offset: int | None) -> timezone | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset)) if offset else UTC
        unknown.extend([name] if name else [])
        return None

    try:
        # dateutil reads GMT+2 in the POSIX way, as two hours behind; exports mean ahead.
        moment = _moment(parser.parse(re.sub(r"(GMT|UTC)(?=[-+])", "", text), default=_EPOCH, tzinfos=zone))
    except (ValueError, OverflowError):
        return None
    return Moment(moment.clock, unknown[0] if unknown else moment.zone) if 0 <= moment.clock < DAY else None
