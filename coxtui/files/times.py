"""Reads the columns that hold a time since time zero, all in one unit."""

from dataclasses import dataclass

import numpy as np

from coxtui.files.cells.lengths import SECONDS, Length, doubt_about, fitting_unit, read_length, unit_named
from coxtui.files.cells.numbers import Numbers, parse_numbers
from coxtui.files.cells.reader import CellReader
from coxtui.files.faults import Fault, Faults, quoted
from coxtui.files.settings import Setting
from coxtui.files.table import tidy
from coxtui.model.arrays import Bools, Floats

LARGEST = 1e100  # a square of a larger number, summed over rows, could overflow


@dataclass(frozen=True, eq=False)
class Times(Numbers):
    plus: Bools  # written like 6+, for a censored time


def check_numbers(
    reader: CellReader, name: str, numbers: Numbers, faults: Faults, advice: str, *settled_by: Setting
) -> None:
    cells, size = reader.table[name], np.abs(numbers.values)
    faults.in_rows(numbers.words, name, lambda row: f"{quoted(cells[row])} is not a number", advice, settled_by)
    faults.in_rows(
        (size > LARGEST) | ((size < 1 / LARGEST) & (size > 0)),
        name,
        lambda row: f"{quoted(cells[row])} is infinite, or outside the limits of 1e-100 to 1e100",
        "correct it",
    )


class TimeReader:
    """The unit is the one that the time column's header names, or else one that suits the first lengths found."""

    def __init__(self, reader: CellReader, faults: Faults) -> None:
        self._reader = reader
        self._faults = faults
        self.unit = unit_named(reader.settings.time or "")
        self.has_lengths = False
        self._unit_is_chosen = False  # by coxtui, so that a bare number cannot be in it

    def read(self, name: str) -> Times:
        numbers = self._reader.numbers(name)
        values, plus = numbers.values + 0.0, np.zeros(len(numbers.values), dtype=bool)  # the sum turns −0 into 0
        if self._unit_is_chosen and unit_named(name) != self.unit:
            bare_rows, column = np.flatnonzero(values > 0)[:1], self._reader.table[name]
            self._faults.in_rows(
                bare_rows, name, lambda row: f"{quoted(column[row])} has no unit", "write it as the times are written"
            )
        if len(rows := np.flatnonzero(numbers.words)):
            distinct, codes = self._reader.table[name].take(rows).distinct()
            cells = list(map(tidy, distinct))
            plus[rows] = np.array([cell.endswith("+") for cell in cells])[codes]
            bare = [cell.removesuffix("+").rstrip() for cell in cells]
            values[rows] = self._worded(name, bare, has_bare_numbers=bool((numbers.values > 0).any()))[codes]
        times = Times(values, numbers.missing, plus)
        if times.mostly_numbers:
            check_numbers(
                self._reader, name, times, self._faults, "correct it, or name it with --missing TEXT", Setting.MISSING
            )
        else:
            advice = "write a length like 1:30:00 or 4 days; for dates, use --opened and --closed in place of --time"
            check_numbers(self._reader, name, times, self._faults, advice, Setting.TIME, Setting.OPENED)
        return times

    def _worded(self, name: str, cells: list[str], has_bare_numbers: bool) -> Floats:
        """Beside bare numbers in no stated unit, a length cannot be placed, and stays NaN."""
        values = parse_numbers(cells, self._reader.decimal(name))
        if self.unit is None and (has_bare_numbers or (values > 0).any()):
            return values
        lengths: dict[int, Length] = {}
        for place in np.flatnonzero(np.isnan(values)).tolist():
            if length := read_length(cells[place], unit_named(name)):
                lengths[place] = length
        if lengths:
            units = frozenset().union(*(length.units for length in lengths.values()))
            for place, length in lengths.items():
                if doubt := doubt_about(length, units):
                    self._faults.add(Fault(f"{quoted(cells[place])} could be {doubt}", "write it in full", column=name))
                    break
            self.has_lengths = True
            self._unit_is_chosen |= self.unit is None and len(units) > 1
            self.unit = self.unit or fitting_unit(list(lengths.values()), units)
            values[list(lengths)] = [length.seconds / SECONDS[self.unit] for length in lengths.values()]
        return values

    def from_zero(self, name: str) -> Times:
        times, cells = self.read(name), self._reader.table[name]
        self._faults.in_rows(
            (times.values < 0) & (times.values >= -LARGEST),
            name,
            lambda row: f"{quoted(cells[row])} is a negative time",
            "times count up from 0; leave such rows out with --where, or name a code with --missing",
            (Setting.WHERE, Setting.MISSING),
        )
        return times
