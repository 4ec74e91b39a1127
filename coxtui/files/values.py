"""Reads each used column's values, noting the cells that cannot be used."""

import re
from itertools import chain, count

import numpy as np

from coxtui.files.cells import MISSING, Levels, Numbers, read_levels, read_numbers
from coxtui.files.events import Events, read_events
from coxtui.files.faults import Fault, Faults, quoted
from coxtui.files.settings import Settings
from coxtui.files.table import Table
from coxtui.model import progress
from coxtui.model.arrays import Bools, Floats, Ints

LARGEST = 1e100  # a square of a larger number, summed over rows, could overflow

# Amounts and dates written as text would otherwise become a category with a level for each.
_DRESSED_NUMBER = re.compile(r"-?[$€£¥] ?-?[\d.,]+|-?[\d.,]+ ?[%$€£]?|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([ T].*)?")
_WITH_UNIT = re.compile(r"-?[\d.,]+ ?[^\W\d]{1,8}")
MOST_DOSES = 6  # a few values like 10mg and 20mg are meant as a category


class Values:
    """Every array has a place for each of the table's rows."""

    def __init__(self, table: Table, settings: Settings, faults: Faults) -> None:
        self._table = table
        self._settings = settings
        self._faults = faults
        self.missing: dict[str, Bools] = {}
        self.notes: list[str] = []
        self.assigned: Floats | None = None
        self.events: Events | None = None
        self.competing: Bools | None = None
        if settings.time and settings.event:
            self.time = self._times(settings.time)
            self.events = self._events(settings.event)
            self.event, self.competing = self.events.happened, self.events.competing
            if settings.assigned:
                self.assigned = self._checked(settings.assigned, self._numbers(settings.assigned)).values
        else:
            self._read_dates()
        self.entry = self._times(settings.entry) if settings.entry else None
        self.covariates = {name: self._covariate(name) for name in settings.covariates or ()}
        self.strata = self._strata(settings.strata) if settings.strata else None
        self.cluster = self._levels(settings.cluster) if settings.cluster else None
        self.owner = self._owners(settings.id) if settings.id else None

    @property
    def incomplete(self) -> Bools:
        """The rows that miss a value in any used column."""
        return np.logical_or.reduce(list(self.missing.values()))

    def _numbers(self, name: str) -> Numbers:
        progress.report()
        return read_numbers(self._table, name, self._settings.decimal)

    def _checked(self, name: str, numbers: Numbers, advice: str = "correct it, or leave the cell empty") -> Numbers:
        cells, size = self._table[name], np.abs(numbers.values)
        self._faults.in_rows(numbers.words, name, lambda row: f"{quoted(cells[row])} is not a number", advice)
        self._faults.in_rows(
            (size > LARGEST) | ((size < 1 / LARGEST) & (size > 0)),
            name,
            lambda row: f"{quoted(cells[row])} is infinite, or outside the limits of 1e-100 to 1e100",
            "correct it",
        )
        return numbers

    def _times(self, name: str) -> Floats:
        numbers = self._numbers(name)
        advice = "correct it" if numbers.mostly_numbers else "for dates, use --opened and --closed in place of --time"
        self._checked(name, numbers, advice)
        cells = self._table[name]
        self._faults.in_rows(
            (numbers.values < 0) & (numbers.values >= -LARGEST),
            name,
            lambda row: f"{quoted(cells[row])} is a negative time",
            "times count up from 0",
        )
        self.missing[name] = numbers.missing
        return numbers.values + 0.0  # which turns −0 into 0

    def _events(self, name: str) -> Events:
        events = read_events(self._table, name, self._settings, self._faults)
        self.missing[name] = events.missing
        if self._settings.empty_censored and events.missing.any():
            self.missing[name] = np.zeros_like(events.missing)
            self.notes.append(f"{events.missing.sum():,} empty cells in column {name} count as censored")
        self.notes += events.notes
        return events

    def _read_dates(self) -> None:
        from coxtui.files.durations import read_durations  # dateutil is slow to import

        settings = self._settings
        assert settings.opened and settings.closed
        durations = read_durations(self._table, settings, self._faults)
        self.time, self.event, self.assigned = durations.time, durations.closed, durations.assigned
        self.missing[settings.opened] = np.isnan(durations.time)
        self.notes += durations.notes
        if settings.event:
            self.events = events = self._events(settings.event)
            undated = ~durations.closed & ~durations.after_as_of
            self.missing[settings.closed] = (events.happened | events.competing) & undated
            self.event, self.competing = events.happened & durations.closed, events.competing & durations.closed

    def _covariate(self, name: str) -> Floats | Levels:
        numbers = self._numbers(name)
        if numbers.mostly_numbers and name not in self._settings.reference:
            self._checked(name, numbers, "correct it, or make the column a category with --reference COL=LEVEL")
            self.missing[name] = numbers.missing
            return numbers.values
        levels = self._levels(name)
        patterns = [_DRESSED_NUMBER, _WITH_UNIT] if len(levels.labels) > MOST_DOSES else [_DRESSED_NUMBER]
        dressed = [label for label in levels.labels if any(pattern.fullmatch(label) for pattern in patterns)]
        if 2 * len(dressed) > len(levels.labels) and name not in self._settings.reference:
            row = int((levels.codes == levels.labels.index(dressed[0])).argmax())
            problem = f"{quoted(dressed[0])} is not a plain number"
            advice = (
                "remove any signs or units, check --decimal, or make the column a category with --reference COL=LEVEL"
            )
            self._faults.add(Fault(problem, advice, int(self._table.lines[row]), name))
        return levels

    def _levels(self, name: str) -> Levels:
        levels = read_levels(self._table[name])
        self.missing[name] = levels.codes < 0
        return levels

    def _strata(self, name: str) -> Levels:
        levels = self._levels(name)
        try:
            order = np.argsort(np.array(levels.labels, dtype=float), kind="stable")
        except ValueError:
            return levels
        return Levels([levels.labels[index] for index in order], np.append(np.argsort(order), -1)[levels.codes])

    def _owners(self, name: str) -> Ints | None:
        """For each row, the first row with its id; None if no id repeats."""
        progress.report()
        column = self._table[name]
        blanks = {spelling for word in MISSING for spelling in (word, word.upper(), "NaN")}
        # Hashes that all differ settle the usual case without holding a string for each row.
        hashes = np.sort(np.fromiter(map(hash, chain(column.cells(), blanks)), np.int64))
        if (hashes[1:] != hashes[:-1]).all():
            return None
        self.missing[name] = np.fromiter(map(blanks.__contains__, column.cells()), bool)
        first: dict[str, int] = {}
        owners = np.fromiter(map(first.setdefault, column.cells(), count()), np.intp)
        return None if len(first) == len(owners) else owners
