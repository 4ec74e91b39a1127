"""Many simulated studies fitted at once: each is a stratum of one cohort, with a β of its own."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from coxtui.model import assignment, progress
from coxtui.model.arrays import Bools, Floats, Ints
from coxtui.model.cohort import Cohort
from coxtui.model.distributions import Z95
from coxtui.model.likelihood import Likelihood
from coxtui.model.newton import MAX_ITERATIONS
from coxtui.model.refusal import Refusal
from coxtui.model.simulation import Drawn, Truth, draw

MOST_STUDIES, MOST_ROWS = 1_000_000, 200_000_000
Z80 = 0.8416212335729143  # the normal distribution's 80th percentile
_BATCH = 50_000  # rows at a time, which stay in the processor's cache
_SETTLED = 1e-6  # a Newton step this short leaves an error of about its square


@dataclass(frozen=True, eq=False)
class Studies:
    """An entry for each study. One without a finite estimate has NaN."""

    truth: Truth
    events: Ints
    beta: Floats
    se: Floats
    drop: Floats | None = None  # of the log likelihood, from its peak to the true β

    def __len__(self) -> int:
        return len(self.beta)

    def only(self, chosen: slice | Ints) -> Studies:
        return Studies(self.truth, self.events[chosen], self.beta[chosen], self.se[chosen])

    @cached_property
    def estimated(self) -> Bools:
        return np.isfinite(self.beta)

    @property
    def interval(self) -> tuple[Floats, Floats]:
        return self.beta - Z95 * self.se, self.beta + Z95 * self.se

    @cached_property
    def misses(self) -> Bools:
        return np.abs(self.beta - self.truth.beta) > Z95 * self.se

    @cached_property
    def exclude_1(self) -> Bools:
        return np.abs(self.beta) > Z95 * self.se

    @property
    def coverage(self) -> float:
        """Among the studies that have an interval."""
        return 1 - self._mean(self.misses)

    @property
    def power(self) -> float:
        return float(self.exclude_1.mean())

    @property
    def mean_beta(self) -> float:
        return self._mean(self.beta)

    @property
    def mean_se(self) -> float:
        return self._mean(self.se)

    @property
    def mean_events(self) -> float:
        return float(self.events.mean())

    def _mean(self, values: Floats | Bools) -> float:
        return float(values[self.estimated].mean()) if self.estimated.any() else math.nan


def formula_power(beta: float, events: float) -> float:
    """Schoenfeld's, for two equal groups."""
    shift = abs(beta) * math.sqrt(events) / 2
    return sum(math.erfc((Z95 - side * shift) / math.sqrt(2)) for side in (1, -1)) / 2


def events_needed(beta: float) -> int | None:
    """For 80% power, by Schoenfeld's formula. No number will do if there is nothing to find."""
    return math.ceil((2 * (Z95 + Z80) / beta) ** 2) if beta else None


def simulate(truth: Truth, seed: int, count: int, remedy: bool = False, with_drop: bool = False) -> Studies:
    if not 1 <= count <= MOST_STUDIES:
        raise Refusal(f"there must be from 1 to {MOST_STUDIES:,} studies, not {count:,}")
    if count * truth.cases > MOST_ROWS:
        raise Refusal(f"that is {count * truth.cases:,} cases in all, and the limit is {MOST_ROWS:,}")
    events, (beta, se, drop) = np.zeros(count, dtype=np.intp), np.full((3, count), np.nan)
    size = max(1, _BATCH // truth.cases)
    for first in range(0, count, size):
        drawn, here = draw(truth, seed, range(count)[first : first + size]), slice(first, first + size)
        events[here] = drawn.events
        if drawn.event.any():
            batch = _Batch(drawn, remedy)
            beta[here], se[here] = batch.fitted()
            if with_drop:
                at_truth = batch.log_likelihood(np.full(batch.count, truth.beta))
                drop[here] = batch.log_likelihood(np.nan_to_num(beta[here])) - at_truth
        progress.report(first / count)
    return Studies(truth, events, beta, se, np.where(np.isfinite(beta), drop, np.nan) if with_drop else None)


class _Batch:
    """The remedy compares within each severity, or counts priority only from when it came."""

    def __init__(self, drawn: Drawn, remedy: bool) -> None:
        self.count, cases = drawn.time.shape
        stratum, strata_each = np.arange(self.count).repeat(cases), 1
        if remedy and drawn.severe is not None:
            stratum, strata_each = 2 * stratum + drawn.severe.ravel(), 2
        cohort = Cohort.form(
            drawn.time.ravel(), drawn.event.ravel(), [drawn.priority.astype(float).ravel()], stratum=stratum
        )
        if remedy and drawn.priority_from is not None:
            assigned = drawn.priority_from.ravel()[cohort.source]
            cohort = assignment.time_varying(replace(cohort, x=cohort.x[:0]), assigned)
        risk = cohort.risk
        self._cohort = cohort
        self._row_study, self._step_study = risk.stratum // strata_each, risk.step_stratum // strata_each
        self._priority_events = risk.sum_events(cohort.x[0, risk.event_rows])
        self._start = _crude_beta(drawn)

    def _by_study(self, step_values: Floats | Bools) -> Floats:
        return np.bincount(self._step_study, step_values, self.count).astype(float)

    def _likelihood(self, beta: Floats) -> Likelihood:
        return Likelihood(self._cohort, beta.take(self._row_study) * self._cohort.x[0])

    def log_likelihood(self, beta: Floats) -> Floats:
        return self._by_study(self._likelihood(beta).contributions)

    def _has_peak(self, priority_shares: Floats) -> Bools:
        """It has if each group, at some event of its own, had a rival from the other."""
        pulls_up = (self._priority_events > 0) & (priority_shares < 1)
        pulls_down = (self._priority_events < self._cohort.risk.events) & (priority_shares > 0)
        return (self._by_study(pulls_up) > 0) & (self._by_study(pulls_down) > 0)

    def fitted(self) -> tuple[Floats, Floats]:
        """β and its standard error, by a Newton step for every study at a time."""
        beta, observed = self._start, self._by_study(self._priority_events)
        for iteration in range(MAX_ITERATIONS):
            likelihood = self._likelihood(beta)
            moments = likelihood.moments(self._cohort.x)
            if iteration == 0:
                has_peak = self._has_peak(moments.everyone[0])
            expected = self._by_study(likelihood.expected_x(moments)[0])
            # x is 0 or 1, so it is its own square.
            information = np.where(has_peak, expected - self._by_study(likelihood.squared_means(moments)[0]), np.inf)
            step = np.clip((observed - expected) / information, -1, 1)
            beta = beta + step
            if np.abs(step).max() < _SETTLED:
                break
        return np.where(has_peak, beta, np.nan), np.where(has_peak, information**-0.5, np.nan)


def _crude_beta(drawn: Drawn) -> Floats:
    """From each group's events over its time watched: near enough to the peak to save two steps."""
    own_events, own_time = (
        np.einsum("ij,ij->i", each, drawn.priority, dtype=float) for each in (drawn.event, drawn.time)
    )
    own = (own_events + 0.5) / (own_time + 1)
    other = (drawn.events - own_events + 0.5) / (drawn.time.sum(axis=1) - own_time + 1)
    return np.clip(np.log(own / other), -4, 4)
