"""The definitions, one risk set at a time, and generated ledgers to try them on."""

import math
from dataclasses import dataclass, replace

import numpy as np
from hypothesis import strategies as st

from coxtui.model.cohort import Cohort


@dataclass
class Rows:
    time: np.ndarray
    event: np.ndarray
    x: np.ndarray
    entry: np.ndarray | None = None
    stratum: np.ndarray | None = None
    ties: str = "efron"

    def cohort(self, **changes):
        rows = replace(self, **changes)
        return Cohort.form(rows.time, rows.event, rows.x, entry=rows.entry, stratum=rows.stratum, ties=rows.ties)

    def take(self, index):
        arrays = {name: value[..., index] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return replace(self, **arrays)

    def risk_sets(self):
        """For each step in time order, the rows at risk and those that end."""
        stratum = np.zeros(len(self.time)) if self.stratum is None else self.stratum
        entry = np.full(len(self.time), -np.inf) if self.entry is None else self.entry
        for time, own in sorted(set(zip(self.time[self.event], stratum[self.event], strict=True))):
            members = [i for i in range(len(entry)) if entry[i] < time <= self.time[i] and stratum[i] == own]
            yield members, [i for i in members if self.event[i] and self.time[i] == time]

    def contributions(self, beta):
        eta = np.asarray(beta) @ self.x
        for members, ending in self.risk_sets():
            top = max(eta[members])
            total, tied = (math.fsum(math.exp(eta[i] - top) for i in rows) for rows in (members, ending))
            gone = [j / len(ending) * (self.ties == "efron") for j in range(len(ending))]
            yield sum(eta[i] - top for i in ending) - sum(math.log(total - share * tied) for share in gone)


def generate(seed, size, terms=2, tied=False, entry=False, strata=1, ties="efron"):
    random = np.random.default_rng(seed)
    x = random.normal(size=(terms, size))
    x[0] = x[0] > 0 if seed % 2 else x[0]
    time = random.exponential(8, size) / np.exp(0.4 * x[0]) + 0.01
    time = np.ceil(time) if tied else time
    event = random.random(size) < 0.75
    event[0] = True
    start = np.floor(time * random.random(size) * 0.99) * (random.random(size) < 0.7) if entry else None
    return Rows(time, event, x, start, random.integers(0, strata, size) if strata > 1 else None, ties)


def ledgers(least=1):
    return st.builds(
        generate,
        seed=st.integers(0, 10**6),
        size=st.integers(least, 70),
        terms=st.integers(1, 3),
        tied=st.booleans(),
        entry=st.booleans(),
        strata=st.sampled_from([1, 1, 3]),
        ties=st.sampled_from(["efron", "breslow"]),
    )


def with_first_term_at_one(cohort):
    return np.vstack([np.ones(cohort.size), cohort.x[1:]]), cohort.risk.stratum
