"""One ledger, and the cached results about its likelihood and fit."""

import math
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

import numpy as np

from coxtui.analysis.groups import Groups, groups_of
from coxtui.analysis.jobs import Pending, result
from coxtui.analysis.support import Support
from coxtui.files.ledger import Ledger
from coxtui.model import profile
from coxtui.model.arrays import Floats, Ints, few_values
from coxtui.model.cohort import Cohort
from coxtui.model.fit import Estimate, Fit, estimate, fit
from coxtui.model.terms import Variable
lazy from coxtui.analysis.clock import Clock
lazy from coxtui.model.grid import Grid, Scan, scan_running
lazy from coxtui.model.incidence import followed_until
lazy from coxtui.model.steps import Slice, Steps


def fit_passes(count: float) -> Callable[..., float]:
    """The cost of that many fits."""
    return lambda analysis, *_: count * (20 + 6 * analysis.cohort.terms)


class Analysis:
    def __init__(self, ledger: Ledger, later: Ledger | None = None, supposed: Floats | None = None) -> None:
        """`supposed` has a β for each term, at which to hold them in place of the fit."""
        self.supposed = supposed
        self.ledger = ledger
        self.later = later
        self.cohort = ledger.cohort
        self.risk = self.cohort.risk
        self.support = Support(ledger)
        self.results: defaultdict[str, OrderedDict[Hashable, Any]] = defaultdict(OrderedDict)
        self.pass_cost = self.cohort.size + 2000  # numpy's calls cost about that many rows

    def prepared(self, term: int = 0) -> Analysis:
        """Does now the one-off work that the first keys would otherwise wait for."""
        support = self.support
        _ = self.case_of_table_row, self.censored_times, self.default_horizon, self.cohort.time_varying, self.clock
        _ = support.probability_conditions, support.ratio_conditions, support.probabilities, support.hand_made
        _ = self.risk.at_risk, self.risk.in_time_order, support.model_span, self.late_time
        self._prepare_term(term)
        _ = [column[0] for column in self.ledger.table.columns[:30]]
        return self

    @cached_property
    def case_of_table_row(self) -> Ints:
        """−1 for a row that is not in the model."""
        cases = np.full(len(self.ledger.table), -1)
        cases[self.cohort.source] = self.cohort.cases.of_row
        return cases

    @cached_property
    def censored_rows(self) -> Ints:
        """In time order."""
        rows = np.flatnonzero(self.cohort.censored)
        return rows[np.argsort(self.risk.time[rows], kind="stable")]

    @cached_property
    def censored_times(self) -> Floats:
        return self.risk.time[self.censored_rows]

    @cached_property
    def distinct_cases(self) -> int:
        """About how many different sets of covariates there are, to judge the cost of averaging over them."""
        if self.cohort.size > 5000:
            return self.cohort.size
        return np.unique(self.cohort.x, axis=1).shape[1]

    @cached_property
    def first_event_time(self) -> float:
        return float(self.risk.step_time.min())

    def last_row(self, case: int) -> int:
        return max(self.cohort.cases.rows_of(case), key=self.risk.time.__getitem__)

    def case_id(self, case: int) -> str:
        return self.ledger.row_id(int(self.cohort.source[self.last_row(case)]))

    @cached_property
    def clock(self) -> Clock:
        return Clock(self.ledger.words.unit, self.risk.step_time)

    @cached_property
    def time_step(self) -> float:
        """How far one key moves a horizon or landmark."""
        step = self.clock.round_step(max(self.typical_time / 8, self.risk.last_time / 400) or 1.0)
        return max(step, 1.0) if (self.risk.step_time % 1 == 0).all() else step

    def rounded_up(self, time: float) -> float:
        """To a whole number of time steps."""
        return float(f"{math.ceil(time / self.time_step) * self.time_step:.12g}")

    def rounded_down(self, time: float) -> float:
        return -self.rounded_up(-time)

    @cached_property
    def typical_time(self) -> float:
        return float(np.median(self.risk.time[self.risk.event_rows]))

    @cached_property
    def default_horizon(self) -> float:
        stated = self.ledger.about.horizon
        if stated is None:
            stated = self.rounded_up(self.typical_time) or self.time_step
            if stated <= self.first_event_time:  # every mean time would be the same
                stated = self.rounded_up(stated + self.time_step / 2)
        if stated <= (self.ledger.settings.landmark or 0):
            stated = self.earliest_horizon
        return min(stated, self.risk.last_time)

    @result("", 0, keep=100)
    def horizon_for(self, term: int) -> float:
        """The default, drawn back to where the term's two groups and every stratum were followed, if that is near."""
        if self.ledger.about.horizon is not None:
            return self.default_horizon
        groups, horizon = self.groups(term), self.default_horizon
        ends = followed_until(self.risk.time, self.cohort.ended, groups.of_row, len(groups))[list(groups.pair(term))]
        too_soon = max(horizon / 4, self.first_event_time, self.support.model_span.since)
        near = [end for end in (*ends.tolist(), float(self.support.stratum_ends.min())) if too_soon < end < horizon]
        if not near:
            return horizon
        rounded = self.rounded_down(min(near))
        return rounded if rounded > too_soon else min(near)

    @cached_property
    def late_time(self) -> float:
        """By which nine in ten of the endings have come."""
        times = self.risk.time[self.cohort.ended]
        return self.rounded_up(float(np.partition(times, place := len(times) * 9 // 10)[place]))

    @property
    def earliest_horizon(self) -> float:
        return (self.ledger.settings.landmark or 0.0) + self.time_step

    @result("", 0, keep=100)
    def default_grid(self, term: int) -> Grid:
        return Grid.default(self.cohort, term)

    @result("", 0, keep=100)
    def is_indicator(self, term: int) -> bool:
        """Whether the term has just two values, one apart."""
        values = few_values(self.cohort.x[term], 2)
        return values is not None and bool(values[-1] - values[0] == 1)

    def pair_contrast(self, term: int) -> Floats | None:
        """How far apart the term's two groups are in every term; None if no one hazard ratio lies between them."""
        groups = self.groups(term)
        if self.support.is_hand_made(groups.variable):
            return None
        return self.ledger.formula.contrast(*map(groups.setting, groups.pair(term)))

    @cached_property
    def _leading_variables(self) -> list[Variable]:
        return [self.ledger.covariate_of(term).factors[0].variable for term in range(self.cohort.terms)]

    def groups(self, term: int) -> Groups:
        return self._groups(self._leading_variables[term])

    @result("Grouping the cases", 3, keep=1)
    def prepare_term(self, term: int) -> None:
        self._prepare_term(term)

    def _prepare_term(self, term: int) -> None:
        """What every page takes to be at hand for the slider's term."""
        _ = self.default_grid(term), self.groups(term), self.is_indicator(term), self.horizon_for(term)

    @result("", 0, keep=4)
    def _groups(self, variable: Variable) -> Groups:
        return groups_of(self.ledger, variable)

    @result("Fitting", fit_passes(1))
    def fit(self) -> Fit:
        return fit(self.cohort)

    def refitted(self, cohort: Cohort, term: int) -> Estimate:
        """The term's estimate on changed or fewer rows."""
        return estimate(cohort, term, self.fit().aliased)

    def held(self) -> Floats:
        """Where the terms that the slider does not move stay."""
        if self.supposed is not None:
            return self.supposed
        return self.fit().held if self.cohort.terms > 1 else np.zeros(1)

    @result("Summing the risk sets", 5)
    def along(self, term: int) -> Slice:
        return Slice(self.cohort, self.held(), term)

    @result("Summing the risk sets", lambda self, term, _: 0.2 if self.along(term).is_quick else 1)
    def steps(self, term: int, beta: float) -> Steps:
        return self.along(term).steps(beta)

    @result("", 0, keep=100)
    def term_range(self, term: int) -> tuple[float, float]:
        return float(self.cohort.x[term].min()), float(self.cohort.x[term].max())

    @result(
        "Scanning the grid", lambda self, term, grid, _: len(grid) * (0.2 if self.along(term).is_quick else 1), keep=3
    )
    def _running(self, term: int, grid: Grid, positions: range) -> Floats:
        return scan_running(self.along(term), grid, positions)

    def scan(self, term: int, grid: Grid, through: int | None = None, unfinished: bool = False) -> Scan:
        """The grid's log likelihoods, of all events or those up to a position. `unfinished` accepts one under way."""
        steps = len(self.risk)
        positions = range(steps - 1, steps)
        if through is not None and through < steps - 1:
            block = max(1, 1_000_000 // len(grid))  # neighbouring events come from one scan
            positions = range(through - through % block, min(steps, through - through % block + block))
        line = 0 if through is None else through - positions.start
        try:
            return Scan(grid, self._running(term, grid, positions)[line])
        except Pending as pending:
            if not unfinished or pending.job.partial is None:
                raise
            return Scan(grid, pending.job.partial[line].copy())

    @result("Finding the profile interval", fit_passes(2), keep=100)
    def profile_interval(self, term: int) -> tuple[float, float]:
        return profile.profile_interval(self.fit(), term)
