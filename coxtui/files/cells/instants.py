"""Reads some columns of dates together, as they must agree on the order of day and month, and on having time zones."""

from functools import cache, partial

import numpy as np

from coxtui.files.cells.dates import (
    ORDERS,
    SERIAL,
    Moment,
    possible_orders,
    read_clock,
    read_day,
    read_moment,
    split_clock,
)
from coxtui.files.cells.lengths import DAY_IN_MICROSECONDS
from coxtui.files.cells.markers import Markers
from coxtui.files.cells.stamps import whole_hours
from coxtui.files.faults import Fault, Faults, LedgerError, quoted
from coxtui.files.settings import Setting, Settings
from coxtui.files.table import Table, tidy
from coxtui.model.arrays import Bools, Floats


class Instants:
    """`of[name]` is in microseconds since 1970, with NaN for a blank cell."""

    def __init__(self, table: Table, names: list[str], settings: Settings, markers: Markers, faults: Faults) -> None:
        self._table = table
        self._as_of = settings.as_of
        columns = {name: whole_hours(table[name]) for name in names}
        self._codes = {name: codes for name, (_, codes, _) in columns.items()}
        self._parts = {name: [split_clock(tidy(text)) for text in texts] for name, (texts, _, _) in columns.items()}
        self.order = settings.dates or self._settled_order()
        midnight, clock = cache(partial(read_day, order=self.order)), cache(read_clock)
        is_blank = cache(lambda day: day == "-" or markers.is_blank(day))
        self._zones: dict[int | str | None, tuple[str, int]] = {}  # each with a column and text that has it
        self.of: dict[str, Floats] = {}
        for name, (_, codes, taken) in columns.items():
            hours, blank = np.full(len(self._parts[name]), np.nan), np.zeros(len(self._parts[name]), dtype=bool)
            for code, (day_text, clock_text) in enumerate(self._parts[name]):
                day, time = midnight(day_text), clock(clock_text)
                blank[code] = is_blank(day_text)
                if day is not None and time is not None and not blank[code]:
                    hours[code] = day + _instant(time)
                    self._zones.setdefault(time.zone, (name, code))
            self.of[name] = hours[codes] + taken
            unreadable = (np.isnan(hours) & ~blank)[codes]
            advice = "write it like 2026-03-31, or name it with --missing TEXT"
            faults.in_rows(unreadable, name, partial(self._not_a_date, name), advice, (Setting.MISSING,))
        faults.check()
        self._check_zones()

    def serial_reading(self) -> str | None:
        """An example of how a spreadsheet's day numbers were read, if there are any."""
        for name, parts in self._parts.items():
            if day := next((day for day, _ in parts[:100] if SERIAL.fullmatch(day)), None):
                date = np.datetime64((read_day(day, self.order) or 0) // DAY_IN_MICROSECONDS, "D")
                return f"column {name} is read as a spreadsheet's day numbers, so that {quoted(day)} is {date}"
        return None

    def _not_a_date(self, name: str, row: int) -> str:
        cell = self._table[name][row]
        if any(read_moment(cell, order) for order in ORDERS):
            return f"{quoted(cell)} has its day, month and year in another order than the other dates"
        return f"{quoted(cell)} is not a date"

    def _settled_order(self) -> str:
        days = [day for parts in self._parts.values() for day, _ in parts]
        orders, doubtful = possible_orders([*days, split_clock(self._as_of or "")[0]])
        if not doubtful:
            return orders[0]
        problem = "is ambiguous: the day or the month could come first"
        advice = f"say which with {' or '.join(f'--dates {order}' for order in orders)}"
        for name, parts in self._parts.items():
            if (rows := np.array([day == doubtful for day, _ in parts])[self._codes[name]]).any():
                cell, line = self._first(name, rows)
                raise LedgerError(self._table.file, Fault(f"{cell} {problem}", advice, line, name, (Setting.DATES,)))
        raise LedgerError(self._table.file, Fault(f"--as-of {doubtful} {problem}", advice, settled_by=(Setting.DATES,)))

    def _first(self, name: str, rows: Bools) -> tuple[str, int]:
        row = int(rows.argmax())
        return quoted(self._table[name][row]), int(self._table.lines[row])

    def _check_zones(self) -> None:
        if len(self._zones) < 2 or all(isinstance(zone, int) for zone in self._zones):
            return
        ends = sorted(self._zones, key=lambda zone: isinstance(zone, int))
        (name, code), (other_name, other_code) = self._zones[ends[0]], self._zones[ends[-1]]
        cell, line = self._first(name, self._codes[name] == code)
        other, _ = self._first(other_name, self._codes[other_name] == other_code)
        problem = f"{cell} is not in the same time zone as {other}"
        raise LedgerError(self._table.file, Fault(problem, "give every time an offset, or none", line, name))

    def as_of(self) -> float:
        if not self._as_of:
            return np.inf
        moment = read_moment(self._as_of, self.order)
        if moment is None:
            raise self._bad_as_of("is not a date", "write it like 2026-03-31")
        if moment.zone is None and len(self._zones) > 1:
            problem = "needs a time and an offset, as the file has several"
            raise self._bad_as_of(problem, "write it like 2026-03-31T18:00+01:00")
        if moment.zone is None:
            moment = Moment(moment.clock, next(iter(self._zones), None))
        elif moment.zone not in self._zones and not all(isinstance(zone, int) for zone in (moment.zone, *self._zones)):
            raise self._bad_as_of("has a time zone that the file's times lack", "leave it out")
        instant = _instant(moment)
        if ":" not in self._as_of and any(
            ((each > instant) & (each < instant + DAY_IN_MICROSECONDS)).any() for each in self.of.values()
        ):
            problem = "needs a time of day, as the file has times on that day"
            raise self._bad_as_of(problem, "write it like 2026-03-31T18:00")
        return instant

    def against(self, name: str, text: str) -> tuple[Floats, float]:
        """A column's instants and a typed one, fit to compare. A bare date stands for the whole of its day."""
        moment = read_moment(text, self.order)
        if moment is None:
            raise LedgerError(self._table.file, Fault(f"{quoted(text)} is not a date", settled_by=(Setting.WHERE,)))
        zone = _instant(Moment(0, next(iter(self._zones), None) if moment.zone is None else moment.zone))
        local = self.of[name] - zone
        return local if ":" in text else np.floor(local / DAY_IN_MICROSECONDS) * DAY_IN_MICROSECONDS, moment.clock

    def _bad_as_of(self, problem: str, advice: str) -> LedgerError:
        return LedgerError(
            self._table.file, Fault(f"--as-of {self._as_of} {problem}", advice, settled_by=(Setting.AS_OF,))
        )


def _instant(moment: Moment) -> float:
    return float(moment.clock - (moment.zone if isinstance(moment.zone, int) else 0))
