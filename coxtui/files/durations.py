"""Turns opened and closed dates into days of follow-up."""

from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from coxtui.files.cells import NO_DATE, Coder
from coxtui.files.dates import DAY, Moment, possible_orders, read_clock, read_day, read_moment, split_clock
from coxtui.files.faults import Fault, Faults, LedgerError, Question, quoted
from coxtui.files.settings import Settings
from coxtui.files.table import Table
from coxtui.model import progress
from coxtui.model.arrays import Bools, Floats, Ints

_BATCH = 2000
NEVER = 47_117 * DAY  # from 2099 on, a closed date is a placeholder such as 9999-12-31


@dataclass(frozen=True, eq=False)
class Durations:
    """In days since each case opened; NaN where a date is missing."""

    time: Floats
    closed: Bools  # by the as-of date
    after_as_of: Bools
    assigned: Floats | None
    notes: list[str]


def read_durations(table: Table, settings: Settings, faults: Faults) -> Durations:
    assert settings.opened and settings.closed
    names = [name for name in (settings.opened, settings.closed, settings.assigned) if name]
    dates = _Dates(table, names, settings, faults)
    opened, closed = dates.instants[:2]
    closed[closed >= NEVER] = np.nan
    still_open = np.isnan(closed)
    as_of = dates.as_of(np.append(opened, closed))
    if as_of == np.inf and still_open.any():
        problem = f"this case is still open ({still_open.sum():,} are), so it is censored when the file was made"
        advice, line = "say when that was with --as-of DATE", int(table.lines[still_open][0])
        raise LedgerError(table.file, Fault(problem, advice, line, settings.closed, Question.AS_OF))
    opened_cells, closed_cells = table[settings.opened], table[settings.closed]
    faults.in_rows(
        closed < opened,
        settings.closed,
        lambda row: f"{quoted(closed_cells[row])} is before the case opened, {quoted(opened_cells[row])}",
        "correct one",
    )
    faults.in_rows(
        opened > as_of,
        settings.opened,
        lambda row: f"{quoted(opened_cells[row])} is after --as-of {settings.as_of}",
        "give a later date, or delete the row",
        Question.AS_OF,
    )
    faults.check()
    late = closed > as_of
    notes = [f"{late.sum():,} of the cases closed after --as-of {settings.as_of}, and count as censored then"]
    assigned = (dates.instants[2] - opened) / DAY if settings.assigned else None
    time = (np.fmin(closed, as_of) - opened) / DAY
    return Durations(time, ~still_open & ~late, late, assigned, notes if late.any() else [])


class _Dates:
    """Some columns of dates, which must agree on the order of day and month, and on having time zones."""

    def __init__(self, table: Table, names: list[str], settings: Settings, faults: Faults) -> None:
        self._table = table
        self._names = names
        self._as_of = settings.as_of
        days, clocks = Coder(), Coder()
        day_codes, clock_codes = np.empty((2, len(names), len(table)), dtype=np.intp)
        for line, name in enumerate(names):
            cells = table[name].cells()
            for start in range(0, len(table), _BATCH):
                day_texts, clock_texts = zip(*map(split_clock, islice(cells, _BATCH)), strict=True)
                day_codes[line, start : start + _BATCH] = days.codes(day_texts)
                clock_codes[line, start : start + _BATCH] = clocks.codes(clock_texts)
                progress.report((line + start / len(table)) / len(names))
        self._order = settings.dates or self._settled_order(days.distinct, day_codes)
        midnights = np.array([read_day(day, self._order) for day in days.distinct], dtype=float)
        times = list(map(read_clock, clocks.distinct))
        self.instants = midnights[day_codes] + np.array(list(map(_instant, times)))[clock_codes]
        empty = np.array([day.casefold() in NO_DATE for day in days.distinct])[day_codes]
        for name, unreadable in zip(names, np.isnan(self.instants) & ~empty, strict=True):
            faults.in_rows(unreadable, name, partial(self._not_a_date, name), "write it like 2026-03-31")
        faults.check()
        zones = {code: time.zone for code in np.unique(clock_codes[~empty]).tolist() if (time := times[code])}
        self._zones = {zone: code for code, zone in zones.items()}
        if len(self._zones) > 1 and not all(isinstance(zone, int) for zone in self._zones):
            one, *_, other = (
                (clock_codes == self._zones[zone]) & ~empty
                for zone in sorted(self._zones, key=lambda zone: isinstance(zone, int))
            )
            problem = f"is not in the same time zone as {self._first(other)[0]}"
            raise self._error(one, problem, "give every time an offset, or none")

    def _not_a_date(self, name: str, row: int) -> str:
        return f"{quoted(self._table[name][row])} is not a date, or not in the others' order"

    def _settled_order(self, days: list[str], codes: Ints) -> str:
        orders, doubtful = possible_orders([*days, split_clock(self._as_of or "")[0]])
        if not doubtful:
            return orders[0]
        problem = "is ambiguous: the day or the month could come first"
        advice = f"say which with {' or '.join(f'--dates {order}' for order in orders)}"
        if doubtful in days:
            raise self._error(codes == days.index(doubtful), problem, advice, Question.DATES)
        raise LedgerError(self._table.file, Fault(f"--as-of {doubtful} {problem}", advice, settled_by=Question.DATES))

    def _first(self, where: Bools) -> tuple[str, int, str]:
        """The first marked cell, its line and its column."""
        line, row = divmod(int(where.argmax()), len(self._table))
        return quoted(self._table[self._names[line]][row]), int(self._table.lines[row]), self._names[line]

    def _error(self, where: Bools, problem: str, advice: str, settled_by: Question | None = None) -> LedgerError:
        cell, line, column = self._first(where)
        return LedgerError(self._table.file, Fault(f"{cell} {problem}", advice, line, column, settled_by))

    def as_of(self, instants: Floats) -> float:
        if not self._as_of:
            return np.inf
        moment = read_moment(self._as_of, self._order)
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
        if ":" not in self._as_of and ((instants > instant) & (instants < instant + DAY)).any():
            problem = "needs a time of day, as the file has times on that day"
            raise self._bad_as_of(problem, "write it like 2026-03-31T18:00")
        return instant

    def _bad_as_of(self, problem: str, advice: str) -> LedgerError:
        fault = Fault(f"--as-of {self._as_of} {problem}", advice, settled_by=Question.AS_OF)
        return LedgerError(self._table.file, fault)


def _instant(moment: Moment | None) -> float:
    if moment is None:
        return np.nan
    return float(moment.clock - (moment.zone if isinstance(moment.zone, int) else 0))
