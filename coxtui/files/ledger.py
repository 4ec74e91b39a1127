"""A ledger: a table whose columns have roles, checked and ready to model."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from coxtui.files.follow_up import Notation
from coxtui.files.roles import unused_columns
from coxtui.files.settings import Settings
from coxtui.files.sidecar import About
from coxtui.files.silence import Silence
from coxtui.files.stamp import Stamp
from coxtui.files.table import Table
from coxtui.files.term_text import used_columns
from coxtui.files.words import Words
from coxtui.model.arrays import Floats, Ints
from coxtui.model.cohort import Cohort, Ties
from coxtui.model.terms import Covariate, Formula, Variable
lazy from coxtui.model import assignment


@dataclass(frozen=True)
class Origin:
    """Where a ledger came from. `given` holds the settings that did not come from its TOML file."""

    name: str
    path: Path | None
    bundled: bool
    given: Settings
    stored: Settings = field(default_factory=Settings)  # from that file
    stamp: Stamp | None = None  # of the file, as it was read or saved
    is_copy: bool = False  # coxtui wrote the file, so every save guards its formula-like text
    is_simulated: bool = False  # in the Lab, or from a bundled ledger


@dataclass(frozen=True)
class Reading:
    """What was made of the cells, where the settings left it open."""

    unit: str | None
    date_order: str | None
    decimals: dict[str, str]  # for each column of numbers
    notations: frozenset[Notation]
    summaries: list[int]  # the table's rows of totals
    unselected: int  # rows that the conditions, or the rule of one row for each id, leave out
    incomplete_events: int  # among the rows that are dropped
    closed_late: Ints  # the table's rows, among those in use, that closed after the as-of date
    silence: Silence | None


@dataclass(frozen=True, eq=False)
class Ledger:
    origin: Origin
    table: Table
    settings: Settings
    about: About
    formula: Formula  # an assigned column comes first
    values: dict[Variable, Floats]  # for each table row, of the variables that no term holds as they are
    strata: tuple[str, ...]
    recorded: Cohort  # the rows as the file has them, without the assigned term
    assigned: Floats | None  # for each row of `recorded`; inf for never
    notes: tuple[str, ...]
    other_values: tuple[str, ...]  # in the event column, those that are not the event; an empty cell is ""
    reading: Reading

    @cached_property
    def cohort(self) -> Cohort:
        if self.assigned is None:
            return self.recorded
        if self.settings.landmark is None:
            return assignment.time_varying(self.recorded, self.assigned)
        return assignment.at_landmark(self.recorded, self.assigned, self.settings.landmark)

    @property
    def closed_late(self) -> int:
        """How many of the cohort's censored cases closed after the as-of date."""
        return int(np.isin(self.cohort.source[self.cohort.censored], self.reading.closed_late).sum())

    @property
    def covariates(self) -> tuple[Covariate, ...]:
        return self.formula.covariates

    def values_of(self, variable: Variable, rows: Ints | slice = slice(None)) -> Floats:
        """In some rows of the cohort."""
        term = self.formula.plain_term(variable)
        return self.values[variable][self.cohort.source[rows]] if term is None else self.cohort.x[term, rows]

    @cached_property
    def columns(self) -> list[tuple[str, str]]:
        """Each role in use, with its column."""
        return used_columns(self.table, self.settings)

    @property
    def title(self) -> str:
        return self.about.title or self.origin.name

    @cached_property
    def words(self) -> Words:
        return Words.of(self.settings, self.about.words, self.reading.unit)

    @cached_property
    def term_names(self) -> list[str]:
        return [covariate.term_name(term) for covariate in self.covariates for term in covariate.terms]

    @cached_property
    def unused(self) -> list[str]:
        return unused_columns(self.table, self.settings)

    @property
    def strata_name(self) -> str:
        return " and ".join(self.settings.strata or ())

    def covariate_of(self, term: int) -> Covariate:
        return next(covariate for covariate in self.covariates if term in covariate.terms)

    def row_id(self, row: int) -> str:
        """The id in a table row, or else its number."""
        return self.table[self.settings.id][row] if self.settings.id else str(row + 1)

    def with_ties(self, ties: Ties) -> Ledger:
        return replace(
            self,
            origin=replace(self.origin, given=replace(self.origin.given, ties=ties)),
            settings=replace(self.settings, ties=ties),
            recorded=replace(self.recorded, ties=ties),
        )
