"""Where workings end: in a ledger's cells and rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from coxtui.document.text import clip
from coxtui.document.working import Cell, Working
from coxtui.model.arrays import Floats, Ints
from coxtui.model.cohort import Cohort
from coxtui.topics.shared.voice import Voice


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

    def x(self, term: int, row: int) -> Working:
        ledger, value = self.voice.ledger, float(self.cohort.x[term, row])
        covariate = ledger.covariate_of(term)
        cell, name = self._cell(row, covariate.name), clip(covariate.name, 24)
        label, meaning = f"{name} of {self.name(row)}", "A cell of the ledger."
        if covariate.levels:
            level = clip(covariate.levels[covariate.level_of(term)], 16)
            label = f"is {name} {level}?"
            meaning = f"The cell says “{clip(cell.text, 30)}”. The term is 1 for {level}, and 0 for any other level."
        elif covariate.name == ledger.settings.assigned:
            label = f"{self.voice.label(1)} by then?" if term == self.voice.term else f"{name} passed by then?"
            meaning = "The term is 0 up to the time in this cell, and 1 after it. An empty cell means never."
            if ledger.settings.landmark is not None:
                meaning = "The term is 1 if the time in this cell is not after the landmark, and else 0."
        return Working(label, value, cell=cell, meaning=meaning)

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

    def supposed(self, row: int, name: str, terms: range, values: Floats) -> Subject:
        """The row, had it had these values of these terms."""
        real = self.subject(row)
        x = real.x.copy()
        x[terms] = values

        def value_of(term: int) -> Working:
            if term not in terms:
                return real.value_of(term)
            label = f"{clip(self.voice.ledger.term_names[term], 30)}, as supposed"
            return Working(label, float(x[term]), meaning="The value that the model is asked about, not a cell.")

        return Subject(name, x, real.stratum, value_of)
