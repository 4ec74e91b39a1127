"""Turns opened and closed dates into days of follow-up."""

from dataclasses import dataclass

import numpy as np

from coxtui.files.cells import MISSING
from coxtui.files.dates import DAY, Moment, possible_orders, read_moment
from coxtui.files.faults import Fault, Faults, LedgerError, quoted
from coxtui.files.settings import Settings
from coxtui.files.table import Table
from coxtui.model import progress
from coxtui.model.arrays import Bools, Floats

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
    dates = _Dates(table, [name for name in (settings.opened, settings.closed, settings.assigned) if name], settings)
    for name in dates.cells:
        dates.report_unreadable(name, faults)
    faults.check()
    opened, closed = dates.instants(settings.opened), dates.instants(settings.closed)
    closed[closed >= NEVER] = np.nan
    still_open = np.isnan(closed)
    as_of = dates.as_of(np.append(opened, closed))
    if as_of == np.inf and still_open.any():
        problem = (
            f"this case is still open ({still_open.sum():,} are), so it is censored when the file was made; "
            "say when that was with --as-of DATE"
        )
        raise LedgerError(table.file, Fault(problem, int(table.lines[still_open][0]), settings.closed, "as_of"))
    opened_cells, closed_cells = table[settings.opened], table[settings.closed]
    faults.in_rows(
        closed < opened,
        settings.closed,
        lambda row: f"{quoted(closed_cells[row])} is before the case opened, {quoted(opened_cells[row])}; correct one",
    )
    faults.in_rows(
        opened > as_of,
        settings.opened,
        lambda row: (
            f"{quoted(opened_cells[row])} is after --as-of {settings.as_of}; give a later date, or delete the row"
        ),
        "as_of",
    )
    faults.check()
    late = closed > as_of
    notes = [f"{late.sum():,} of the cases closed after --as-of {settings.as_of}, and count as censored then"]
    assigned = (dates.instants(settings.assigned) - opened) / DAY if settings.assigned else None
    time = (np.fmin(closed, as_of) - opened) / DAY
    return Durations(time, ~still_open & ~late, late, assigned, notes if late.any() else [])


class _Dates:
    def __init__(self, table: Table, names: list[str], settings: Settings) -> None:
        self._table = table
        self._as_of = settings.as_of
        self.cells = {name: list(table[name].cells()) for name in names}
        distinct = list({cell: None for cells in self.cells.values() for cell in cells})
        distinct = [cell for cell in distinct if cell.casefold() not in MISSING | {"-"}]
        self._order = settings.dates or self._settled_order([*distinct, settings.as_of or ""])
        self._moments: dict[str, Moment | None] = {}
        for start in range(0, len(distinct), 20_000):
            self._moments |= {cell: read_moment(cell, self._order) for cell in distinct[start : start + 20_000]}
            progress.report(start / len(distinct))
        self._zones = {moment.zone: cell for cell, moment in self._moments.items() if moment}
        if len(self._zones) > 1 and not all(isinstance(zone, int) for zone in self._zones):
            one, *_, other = sorted(self._zones, key=lambda zone: isinstance(zone, int))
            problem = (
                f"is not in the same time zone as {quoted(self._zones[other])}; give every time an offset, or none"
            )
            raise self._error(self._zones[one], problem)

    def _settled_order(self, cells: list[str]) -> str:
        orders, doubtful = possible_orders([cell for cell in cells if cell[4:5] != "-"])
        if doubtful:
            choices = " or ".join(f"--dates {order}" for order in orders)
            raise self._error(doubtful, f"is ambiguous: is the day or the month first? Say so with {choices}", "dates")
        return orders[0]

    def _error(self, start: str, problem: str, setting: str | None = None) -> LedgerError:
        for name, cells in self.cells.items():
            row = next((row for row, cell in enumerate(cells) if cell.startswith(start)), None)
            if row is not None:
                fault = Fault(f"{quoted(cells[row])} {problem}", int(self._table.lines[row]), name, setting)
                return LedgerError(self._table.file, fault)
        return LedgerError(self._table.file, Fault(f"--as-of {start} {problem}", setting=setting))

    def report_unreadable(self, name: str, faults: Faults) -> None:
        cells = self.cells[name]
        unreadable = {cell for cell, moment in self._moments.items() if moment is None}
        faults.in_rows(
            np.fromiter(map(unreadable.__contains__, cells), bool),
            name,
            lambda row: f"{quoted(cells[row])} is not a date, or not in the others' order; write it like 2026-03-31",
        )

    def instants(self, name: str) -> Floats:
        return np.fromiter(map(_instant, map(self._moments.get, self.cells[name])), float)

    def as_of(self, instants: Floats) -> float:
        if not self._as_of:
            return np.inf
        moment = read_moment(self._as_of, self._order)
        problem = ""
        if moment is None:
            problem = "is not a date; write it like 2026-03-31"
        elif moment.zone is None and len(self._zones) > 1:
            problem = "needs a time and an offset, as the file has several; write it like 2026-03-31T18:00+01:00"
        elif moment.zone is None:
            moment = Moment(moment.clock, next(iter(self._zones), None))
        elif moment.zone not in self._zones and not all(isinstance(zone, int) for zone in (moment.zone, *self._zones)):
            problem = "has a time zone that the file's times lack; leave it out"
        instant = _instant(moment)
        if not problem and ":" not in self._as_of and ((instants > instant) & (instants < instant + DAY)).any():
            problem = "needs a time of day, as the file has times on that day; write it like 2026-03-31T18:00"
        if problem:
            raise LedgerError(self._table.file, Fault(f"--as-of {self._as_of} {problem}", setting="as_of"))
        return instant


def _instant(moment: Moment | None) -> float:
    if moment is None:
        return np.nan
    return float(moment.clock - (moment.zone if isinstance(moment.zone, int) else 0))
