"""The data of one Cox model: risk sets, covariates and the tie method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from coxtui.model.arrays import Bools, Floats, Ints, run_starts, taken
from coxtui.model.risk import NO_TIES, RiskSets, TiedSteps

type Ties = Literal["efron", "breslow"]


@dataclass(frozen=True, eq=False)
class Cohort:
    """All arrays are in the risk sets' row order. `x` has one line for each term."""

    risk: RiskSets
    x: Floats
    source: Ints  # the ledger row behind each row
    owner: Ints | None  # equal for the rows of one case; None where each row is a case
    ties: Ties = "efron"
    cluster: Ints | None = None  # equal for rows that may be alike; None where all are independent
    competing: Bools | None = None  # rows that end in something that rules the event out

    @classmethod
    def form(
        cls,
        time: Floats,
        event: Bools,
        x: Floats | list[Floats],
        *,
        entry: Floats | None = None,
        stratum: Ints | None = None,
        owner: Ints | None = None,
        source: Ints | None = None,
        ties: Ties = "efron",
        cluster: Ints | None = None,
        competing: Bools | None = None,
    ) -> Cohort:
        risk = RiskSets.form(time, event, entry, stratum)
        source = risk.rows if source is None else source[risk.rows]
        ordered = np.empty((len(x), len(time)))
        for line, values in zip(ordered, x, strict=True):
            np.take(values, risk.rows, out=line, mode="clip")  # the default mode works on a copy
        if competing is not None and not competing.any():
            competing = None
        rows = risk.rows
        return cls(risk, ordered, source, taken(owner, rows), ties, taken(cluster, rows), taken(competing, rows))

    def altered(
        self,
        *,
        keep: Bools | None = None,
        time: Floats | None = None,
        event: Bools | None = None,
        stratum: Ints | None = None,
    ) -> Cohort:
        """The same model on changed or fewer rows."""
        risk = self.risk
        rows = slice(None) if keep is None else keep
        return Cohort.form(
            (risk.time if time is None else time)[rows],
            (risk.event if event is None else event)[rows],
            self.x if keep is None else self.x.compress(keep, axis=1),
            entry=taken(risk.entry, rows),
            stratum=(risk.stratum if stratum is None else stratum)[rows],
            owner=taken(self.owner, rows),
            source=self.source[rows],
            ties=self.ties,
            cluster=taken(self.cluster, rows),
            competing=taken(self.competing, rows),
        )

    @property
    def other_ties(self) -> Ties:
        return "breslow" if self.ties == "efron" else "efron"

    @property
    def efron_steps(self) -> TiedSteps:
        """Those at which Efron's method is at work."""
        return self.risk.tied_steps if self.ties == "efron" else NO_TIES

    def shares_gone(self, events: int) -> Floats:
        """Of the tied weight, before each draw of one step."""
        return np.arange(events) / events if self.ties == "efron" else np.zeros(events)

    @property
    def size(self) -> int:
        return self.x.shape[1]

    @property
    def terms(self) -> int:
        return self.x.shape[0]

    @cached_property
    def centre(self) -> Floats:
        """A typical value of each term in each stratum. It is one that occurs, so a constant centres to exactly 0."""
        edges = np.searchsorted(self.risk.stratum, np.arange(self.risk.strata + 1))
        picks = edges[:-1, None] + np.diff(edges)[:, None] * np.arange(1, 18, 2) // 18
        return np.sort(self.x[:, np.minimum(picks, self.size - 1)], axis=2)[:, :, 4]

    @property
    def _own_strata(self) -> Ints | int:
        """One number where it serves every row, which saves a pass."""
        return 0 if self.risk.strata == 1 else self.risk.stratum

    def centred(self, term: int) -> Floats:
        return self.centred_of(self.x, self._own_strata, term)

    def centred_of(self, x: Floats, stratum: Ints | int, term: int) -> Floats:
        """One term of any cases, measured from its centre."""
        return x[term] - self.centre[term].take(stratum)

    def log_weights(self, beta: Floats) -> Floats:
        return self.log_weights_of(self.x, self._own_strata, beta)

    def log_weights_of(self, x: Floats, stratum: Ints | int, beta: Floats) -> Floats:
        """β·x for any cases, with x measured from its centre."""
        total = np.zeros(x.shape[1])
        for term in np.flatnonzero(beta).tolist():
            total += beta[term] * self.centred_of(x, stratum, term)
        return total

    def scaled(self, terms: Sequence[int], by: Floats) -> Floats:
        """Some terms, centred and divided by their entries in `by`."""
        lines = np.empty((len(terms), self.size))
        for line, term in zip(lines, terms, strict=True):
            np.divide(self.centred(term), by[term], out=line)
        return lines

    @cached_property
    def spread(self) -> Floats:
        """Each term's standard deviation within strata, or 1 for a constant."""
        deviation = np.array([self.centred(term).std() for term in range(self.terms)])
        return np.where(deviation > 0, deviation, 1.0)

    @cached_property
    def cases(self) -> Cases:
        return Cases.of(self.owner, self.size)

    @cached_property
    def censored(self) -> Bools:
        """The last rows of the cases whose outcome is unknown: they had no event, and nothing ruled it out."""
        return self.last_rows & ~self.in_cases_with(self.ended)

    @property
    def unfinished(self) -> Bools:
        """Rows with which follow-up just stops, whether or not the case had an event before."""
        return self.last_rows & ~self.ended

    @cached_property
    def ended(self) -> Bools:
        """Rows that end in the event, or in something that rules it out."""
        return self.risk.event if self.competing is None else self.risk.event | self.competing

    def in_cases_with(self, marked: Bools) -> Bools:
        """All the rows of the cases that have a marked one."""
        if self.owner is None:
            return marked
        return (np.bincount(self.cases.of_row, marked) > 0)[self.cases.of_row]

    @cached_property
    def until_first_event(self) -> Bools:
        """The rows that no event of their case comes before."""
        if self.owner is None:
            return np.ones(self.size, dtype=bool)
        first_event = np.full(self.cases.count, np.inf)
        np.minimum.at(first_event, self.cases.of_row[self.risk.event], self.risk.time[self.risk.event])
        return self.risk.time <= first_event[self.cases.of_row]

    def arrivals(self, group: Ints) -> Bools:
        """The rows that bring a case into its group, rather than carry on from a row that was in it."""
        arrives = np.ones(self.size, dtype=bool)
        if self.owner is not None and self.risk.entry is not None:
            order = np.lexsort((self.risk.time, self.owner))
            before, after = order[:-1], order[1:]
            same = (self.owner[before] == self.owner[after]) & (group[before] == group[after])
            arrives[after] = ~(same & (self.risk.time[before] == self.risk.entry[after]))
        return arrives

    @cached_property
    def last_rows(self) -> Bools:
        if self.owner is None:
            return np.ones(self.size, dtype=bool)
        latest = np.full(self.cases.count, -np.inf)
        np.maximum.at(latest, self.cases.of_row, self.risk.time)
        return self.risk.time == latest[self.cases.of_row]

    def changes(self, values: Floats | Ints) -> bool:
        """Whether any case's rows differ in these values."""
        if self.owner is None:
            return False
        return bool((values != values[..., self.cases.first_rows[self.cases.of_row]]).any())

    @cached_property
    def time_varying(self) -> bool:
        """Whether any case's covariates change while it is followed."""
        return self.changes(self.x)


@dataclass(frozen=True, eq=False)
class Cases:
    """Which rows make up each case. Cases are numbered in the order of their last rows."""

    of_row: Ints
    rows: Ints  # grouped by case
    edges: Ints

    @classmethod
    def of(cls, owner: Ints | None, size: int) -> Cases:
        if owner is None:
            edges = np.arange(size + 1)
            return cls(edges[:-1], edges[:-1], edges)
        last = np.zeros(owner.max(initial=0) + 1, dtype=np.intp)
        np.maximum.at(last, owner, np.arange(size))
        of_row = (np.cumsum(last[owner] == np.arange(size)) - 1)[last[owner]]
        rows = np.argsort(of_row, kind="stable")
        return cls(of_row, rows, np.append(np.flatnonzero(run_starts(of_row[rows])), size))

    @property
    def count(self) -> int:
        return len(self.edges) - 1

    @cached_property
    def first_rows(self) -> Ints:
        return self.rows[self.edges[:-1]]

    def rows_of(self, case: int) -> list[int]:
        return self.rows[self.edges[case] : self.edges[case + 1]].tolist()


def linear_predictor(x: Floats, beta: Floats) -> Floats:
    """β·x, term by term: a matrix product may round equal rows differently, and they must stay tied."""
    total = np.zeros(x.shape[1])
    for line, coefficient in zip(x, beta, strict=True):
        if coefficient:
            total += coefficient * line
    return total
