"""Where workings end: in a ledger's cells and rows."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from coxtui.document.text import clip
from coxtui.document.working import Cell, Working
from coxtui.model.arrays import Floats, Ints
from coxtui.model.cohort import Cohort
from coxtui.model.terms import Variable
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.terms import term_from


class Subject(NamedTuple):
    """A case, or one that is supposed."""

    name: str
    x: Floats
    stratum: int
    value_of: Callable[[int], Working]  # for each term


class Source:
    """A cohort's rows as the file has them. Only the open ledger's can be lit, so another is `foreign`."""

    def __init__(self, voice: Voice, cohort: Cohort | None = None, foreign: bool = False) -> None:
        self.voice = voice
        self.cohort = cohort or voice.analysis.cohort
        self._foreign = foreign

    def table_rows(self, rows: Ints | range) -> Ints:
        return np.zeros(0, dtype=int) if self._foreign else self.cohort.source[rows]

    def name(self, row: int) -> str:
        return self.voice.row_name(int(self.cohort.source[row]))

    def _cell(self, row: int, column: str) -> Cell:
        table, place = self.voice.ledger.table, int(self.cohort.source[row])
        return Cell(int(table.lines[place]), column, table[column][place], None if self._foreign else place)

    def _value(self, variable: Variable, row: int) -> Working:
        ledger, name = self.voice.ledger, clip(variable.name, 24)
        term = ledger.formula.plain_term(variable)
        value = ledger.values[variable][self.cohort.source[row]] if term is None else self.cohort.x[term, row]
        label, meaning = f"{name} of {self.name(row)}", "A cell of the ledger."
        if variable.name == ledger.settings.assigned:
            label = f"{name} passed by then?"
            meaning = "The term is 0 up to the time in this cell, and 1 after it. An empty cell means never."
            if ledger.settings.landmark is not None:
                meaning = "The term is 1 if the time in this cell is not after the landmark, and else 0."
        return Working(label, float(value), cell=self._cell(row, variable.column), meaning=meaning)

    def x(self, term: int, row: int) -> Working:
        return term_from(self.voice.ledger.covariate_of(term), term, lambda variable: self._value(variable, row))

    def time(self, row: int) -> Working:
        """Of a row that ends in an event."""
        settings = self.voice.ledger.settings
        meaning = "A cell of the ledger." if settings.time else f"The days from {settings.opened} to this date."
        return Working(
            f"time of {self.name(row)}",
            float(self.cohort.risk.time[row]),
            cell=self._cell(row, settings.time or settings.closed or ""),
            meaning=meaning,
        )

    def subject(self, row: int) -> Subject:
        stratum = int(self.cohort.risk.stratum[row])
        return Subject(self.name(row), self.cohort.x[:, row], stratum, lambda term: self.x(term, row))

    def supposed(self, row: int, name: str, settings: Mapping[Variable, float], x: Floats, stratum: int) -> Subject:
        """The row, had it had these values, which give it those terms."""

        def value(variable: Variable) -> Working:
            if variable not in settings:
                return self._value(variable, row)
            meaning = "The value that the model is asked about, not a cell."
            return Working(f"{clip(variable.name, 30)}, as supposed", settings[variable], meaning=meaning)

        return Subject(name, x, stratum, lambda term: term_from(self.voice.ledger.covariate_of(term), term, value))
