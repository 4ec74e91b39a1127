"""Reads each used column's values, noting the cells that cannot be used."""

import re
from contextlib import suppress

import numpy as np

from coxtui.files.cells.amounts import dressed_numbers
from coxtui.files.cells.levels import Levels
from coxtui.files.cells.markers import fold
from coxtui.files.cells.numbers import Numbers, parse_numbers
from coxtui.files.cells.reader import CellReader
from coxtui.files.condition_text import Condition
from coxtui.files.faults import Fault, Faults, listed, quoted
from coxtui.files.follow_up import Notation, read_follow_up
from coxtui.files.ids import first_rows_of_ids
from coxtui.files.settings import Setting
from coxtui.files.term_text import covariate_factors
from coxtui.files.times import check_numbers
from coxtui.model.arrays import Bools, Floats, Ints
from coxtui.model.terms import ORDERINGS
lazy from coxtui.files.conditions import both_sides

_NO_ANSWER = (
    r"unknown|missing|refus|declin|do(n.t| not) know|no (answer|response|data)|not \w+(ed|able|known|done)|n/?a$"
)
_AS_CATEGORY = "make the column a category with --reference COL=LEVEL"


class Values:
    """Every array has a place for each of the table's rows."""

    def __init__(self, reader: CellReader, faults: Faults) -> None:
        self.reader = reader
        self._faults = faults
        settings = reader.settings
        self.follow_up = read_follow_up(reader, faults)
        self.missing, self.notes = self.follow_up.missing, self.follow_up.notes
        self.covariates: dict[str, Floats | Levels] = {}  # by column; for a condition on dates, by its text
        for factor in covariate_factors(reader.table, settings):
            if factor.condition and factor.condition.is_on_dates:
                self.covariates[str(factor)] = self._on_dates(factor.condition)
            elif factor.column not in self.covariates:
                self.covariates[factor.column] = self._covariate(factor.column)
        self.strata = [self._levels(name).by_number() for name in settings.strata or ()]
        self.cluster = self._levels(settings.cluster) if settings.cluster else None
        self.owner: Ints | None = None  # for each row, the first with its id; None if no id repeats
        if settings.id:
            ids = first_rows_of_ids(reader.table, settings.id, settings)
            self.owner, self.missing[settings.id] = ids.first, ids.missing

    @property
    def incomplete(self) -> Bools:
        """The rows that miss a value in any used column."""
        return np.logical_or.reduce(list(self.missing.values()))

    def _on_dates(self, condition: Condition) -> Floats:
        dates, limit = both_sides(self.reader, condition)
        self.missing[condition.column] = np.isnan(dates)
        return ORDERINGS[condition.sign](dates, limit).astype(float)

    def _covariate(self, name: str) -> Floats | Levels:
        settings = self.reader.settings
        labels = self.reader.table[name].labels
        is_categorical = len(labels) > 2 and list(labels) == list(labels.values())  # in a data frame
        if name in settings.reference or name in settings.order or is_categorical:
            return self._levels(name).starting_with(settings.order.get(name, ()))
        numbers = self.reader.numbers(name)
        if not numbers.mostly_numbers:
            levels = self._levels(name)
            if (amounts := self._amounts(name, levels)) is None:
                return levels
            numbers = amounts
        advice = f"correct it, name it with --missing TEXT, or {_AS_CATEGORY}"
        check_numbers(self.reader, name, numbers, self._faults, advice, Setting.MISSING, Setting.ORDER)
        self._check_labelled_codes(name, numbers)
        self.missing[name] = numbers.missing
        return numbers.values

    def _check_labelled_codes(self, name: str, numbers: Numbers) -> None:
        """An age of 999 that is labelled Unknown is no age."""
        table = self.reader.table
        for code, label in table[name].labels.items():
            if re.match(_NO_ANSWER, label, re.IGNORECASE) and code not in (self.reader.settings.not_missing or ()):
                rows = np.flatnonzero(numbers.values == parse_numbers([code], "point")[0])
                if len(rows) and code not in ("0", "1"):
                    advice = f"give --missing {code}, or --not-missing {code} if it is a real amount"
                    problem, settled_by = f"{code} is labelled {quoted(label)}", (Setting.MISSING, Setting.NOT_MISSING)
                    self._faults.add(Fault(problem, advice, int(table.lines[rows[0]]), name, settled_by))

    def _amounts(self, name: str, levels: Levels) -> Numbers | None:
        """None if the levels are a category's."""
        if found := self.reader.amounts(name, levels):
            numbers, unit = found
            self.follow_up.notations.add(Notation.AMOUNTS)
            self.notes.append(f"column {name} is read as numbers of {unit}")
            return numbers
        dressed = dressed_numbers(levels.labels)
        if 2 * len(dressed) > len(levels.labels):
            line = int(self.reader.table.lines[(levels.codes == levels.labels.index(dressed[0])).argmax()])
            advice = f"write them all with one sign or unit, check --decimal, or {_AS_CATEGORY}"
            self._faults.add(
                Fault(
                    f"{quoted(dressed[0])} is not a plain number", advice, line, name, (Setting.ORDER, Setting.DECIMAL)
                )
            )
        return None

    def _levels(self, name: str) -> Levels:
        levels = self.reader.levels(name)
        self.missing[name] = levels.codes < 0
        merged = [
            f"{quoted(cell)} as {quoted(label)}" for cell, label in levels.merged.items() if not cell[:1].isdigit()
        ]
        if merged and (note := f"column {name} reads {listed(merged, 5)}") not in self.notes:
            self.notes.append(note)
        self._check_one_encoding(name, levels)
        return levels

    def _check_one_encoding(self, name: str, levels: Levels) -> None:
        """In a file pasted together from two, one word can be two levels."""
        table, known = self.reader.table, None
        for code, label in enumerate(levels.labels):
            if label.isascii():
                continue
            known = known or set(map(fold, levels.labels))
            with suppress(UnicodeError):
                meant = label.encode(table.style.encoding).decode()
                if meant != label and fold(meant) in known:
                    problem = f"{quoted(label)} is {quoted(meant)} in another encoding, so the file mixes two"
                    line = int(table.lines[(levels.codes == code).argmax()])
                    self._faults.add(Fault(problem, "write them alike, and save it as UTF-8", line, name))
