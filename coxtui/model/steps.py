"""Each event time's part in the likelihood, as one coefficient moves and the others are held."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coxtui.model import progress
from coxtui.model.arrays import Floats, Ints, few_values
from coxtui.model.cohort import Cohort, linear_predictor
from coxtui.model.likelihood import Likelihood, log_contributions
from coxtui.model.weights import SAFE_RANGE


@dataclass(frozen=True, eq=False)
class Steps:
    """The likelihood at one β. Arrays and `position` arguments run in time order."""

    cohort: Cohort
    beta: Floats
    log_contribution: Floats
    _log_total: Floats  # for weights measured from `_origin`, in the risk sets' own step order
    _origin: Floats  # a value of each term in each stratum

    @property
    def running(self) -> Floats:
        return self.running_over(range(len(self.log_contribution)))

    def running_over(self, positions: range) -> Floats:
        return running_sums(self.log_contribution, positions)

    def running_at(self, position: int) -> float:
        return float(self.running_over(range(position, position + 1))[0])

    @cached_property
    def log_likelihood(self) -> float:
        return float(self.log_contribution.sum())

    @property
    def time(self) -> Floats:
        return _by_time(self.cohort, self.cohort.risk.step_time)

    @property
    def at_risk(self) -> Ints:
        return _by_time(self.cohort, self.cohort.risk.at_risk)

    @property
    def events(self) -> Ints:
        return _by_time(self.cohort, self.cohort.risk.events)

    def log_weight_sum(self, position: int | slice = slice(None)) -> Floats:
        """ln Σ exp(β·x) over the risk set."""
        step = self.cohort.risk.in_time_order[position]
        return self._log_total[step] + self.beta @ self._origin[:, self.cohort.risk.step_stratum[step]]

    def log_weights(self, rows: Ints | list[int] | range) -> Floats:
        """β·x of some rows."""
        return linear_predictor(self.cohort.x[:, rows], self.beta)

    def log_shares(self, position: int, rows: Ints | list[int] | range) -> Floats:
        """ln (weight ÷ sum) of rows in this risk set, exact however large x's offset is."""
        step = self.cohort.risk.in_time_order[position]
        origin = self._origin[:, self.cohort.risk.step_stratum[step], None]
        return linear_predictor(self.cohort.x[:, rows] - origin, self.beta) - self._log_total[step]

    def log_shares_left(self, position: int) -> Floats:
        """The log of each denominator that the tie method gives this step, as a share of the sum."""
        ending = self.cohort.risk.ending(self.cohort.risk.in_time_order[position])
        gone = self.cohort.shares_gone(len(ending))
        return np.log1p(-gone * np.exp(self.log_shares(position, ending)).sum())

    def log_denominators(self, position: int) -> Floats:
        return self.log_weight_sum(position) + self.log_shares_left(position)


class Slice:
    """The likelihood along one term, with the others at their values in `held`."""

    def __init__(self, cohort: Cohort, held: Floats, term: int) -> None:
        self.cohort = cohort
        self.term = term
        self._held = held
        self._x = cohort.centred(term)
        self._others = cohort.log_weights(self.coefficients(0.0))
        values = few_values(cohort.x[term], 2)
        self._two_groups = None if values is None else _TwoGroups(cohort, self._others, term, values)

    @property
    def is_quick(self) -> bool:
        """Whether many β cost little more than one."""
        return self._two_groups is not None

    def coefficients(self, beta: float) -> Floats:
        coefficients = self._held.astype(float)
        coefficients[self.term] = beta
        return coefficients

    def _log_weights(self, beta: float) -> Floats:
        eta = beta * self._x
        if self.cohort.terms > 1:
            eta += self._others
        return eta

    def likelihood(self, beta: float) -> Likelihood:
        return Likelihood(self.cohort, self._log_weights(beta))

    def information_by_step(self, beta: float) -> Floats:
        """In time order."""
        return _by_time(self.cohort, self.likelihood(beta).information_by_step(self._x))

    def residual_by_step(self, beta: float, row: int) -> Floats:
        log_weight = float(self._log_weights(beta)[row])
        return self.likelihood(beta).residual_by_step(self._x, row, log_weight)

    def steps(self, beta: float) -> Steps:
        if self._two_groups and self._two_groups.covers(beta):
            contributions, log_total = (line[0] for line in self._two_groups.at(np.array([beta])))
            origin = self._two_groups.origin
        else:
            likelihood = self.likelihood(beta)
            contributions, log_total = likelihood.contributions, likelihood.weights.log_total
            origin = self.cohort.centre
        return Steps(self.cohort, self.coefficients(beta), _by_time(self.cohort, contributions), log_total, origin)

    def contributions(self, betas: Floats) -> Floats:
        """A line of log contributions, in time order, for each β."""
        progress.report()
        if self._two_groups and self._two_groups.covers(np.abs(betas).max()):
            return _by_time(self.cohort, self._two_groups.at(betas)[0])
        return np.array([self.steps(beta).log_contribution for beta in betas])

    def observed_and_expected(self, beta: float) -> tuple[Floats, Floats, Floats]:
        """For each step in time order: the total x of those that ended, the model's expectation, and the gap."""
        cohort, likelihood = self.cohort, self.likelihood(beta)
        risk, x = cohort.risk, self._x
        gap = risk.sum_events(x.take(risk.event_rows)) - likelihood.expected_x(likelihood.moments(x[None]))[0]
        observed = _by_time(cohort, risk.sum_events(cohort.x[self.term].take(risk.event_rows)))
        gap = _by_time(cohort, gap)
        return observed, observed - gap, gap


class _TwoGroups:
    """Where x has two values, a risk set's sum is low + high·exp(β·gap), and low and high are found once."""

    def __init__(self, cohort: Cohort, others: Floats, term: int, values: Floats) -> None:
        risk = cohort.risk
        high = cohort.x[term] > values[0]
        self._cohort = cohort
        self._gap = float(values[-1] - values[0])
        self._room = SAFE_RANGE / 2 - float(np.abs(others).max())
        self.origin = cohort.centre.copy()
        self.origin[term] = values[0]
        if self._room > 0:
            weights = np.exp(others) * np.array([~high, high])
            self._totals = [risk.ranges.by_step(weight) for weight in weights]
            self._ending = cohort.efron_steps.sums(weights[:, cohort.efron_steps.rows])
            self._others = risk.sum_events(others[risk.event_rows])
            self._high_events = risk.sum_events(high[risk.event_rows].astype(float))

    def covers(self, beta: float) -> bool:
        return abs(beta) * self._gap < self._room

    def at(self, betas: Floats) -> tuple[Floats, Floats]:
        lift = betas[:, None] * self._gap
        factor = np.exp(lift)
        total = self._totals[1] * factor
        total += self._totals[0]
        tied_share = (self._ending[0] + self._ending[1] * factor) / total[:, self._cohort.efron_steps.steps]
        log_total = np.log(total, out=total)
        log_numerator = self._high_events * lift
        log_numerator += self._others
        return log_contributions(self._cohort, log_numerator, log_total, tied_share), log_total


def running_sums(terms: Floats, positions: range) -> Floats:
    """The totals up to each of some steps, along the last axis. Earlier steps need only a plain, quicker sum."""
    before = terms[..., : positions.start].sum(axis=-1, keepdims=True)
    return before + terms[..., positions.start : positions.stop].cumsum(axis=-1)


def _by_time[Array: (Floats, Ints)](cohort: Cohort, values: Array) -> Array:
    return values if cohort.risk.strata == 1 else values.take(cohort.risk.in_time_order, axis=-1)
