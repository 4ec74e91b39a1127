"""The log partial likelihood and its derivatives, by Efron's or Breslow's method.

With d tied events, Efron's j-th denominator is the risk set's total T less j/d of the tied weight.
Everything is worked as a share of T: with q the tied share, that denominator is T·(1 − q·j/d).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coxtui.model.arrays import Bools, Floats
from coxtui.model.cohort import Cohort
from coxtui.model.risk import TiedSteps
from coxtui.model.weights import weigh


def _remaining(tied: TiedSteps, tied_share: Floats) -> Floats:
    """Each Efron denominator as a share of T, along the last axis."""
    remaining = tied_share.repeat(tied.counts, axis=-1)
    remaining *= tied.gone
    return np.subtract(1, remaining, out=remaining)


def log_contributions(cohort: Cohort, log_numerator: Floats, log_total: Floats, tied_share: Floats) -> Floats:
    """Each step's term of the log likelihood. `tied_share` is for the cohort's `efron_steps`."""
    risk, tied = cohort.risk, cohort.efron_steps
    terms = log_numerator - (risk.events * log_total if risk.tied else log_total)
    remaining = _remaining(tied, tied_share)
    terms[..., tied.steps] -= tied.sums(np.log(remaining, out=remaining))
    return terms


@dataclass(frozen=True)
class Moments:
    """For each term, x's weighted sums as shares of T."""

    everyone: Floats  # over each risk set
    ending: Floats  # over those that end at each of the cohort's `efron_steps`


class Likelihood:
    """The likelihood where the rows' log weights are `eta`."""

    def __init__(self, cohort: Cohort, eta: Floats) -> None:
        self.cohort = cohort
        self._risk = risk = cohort.risk
        self._tied = cohort.efron_steps
        self.weights = weigh(risk, eta)
        self._shares = self.weights.shares_of(self._tied)
        self._tied_share = self._tied.sums(self._shares)
        log_numerator = risk.sum_events(eta.take(risk.event_rows))
        self.contributions = log_contributions(cohort, log_numerator, self.weights.log_total, self._tied_share)
        self.value = float(self.contributions.sum())

    def _tied_sum(self, gone_power: int, power: int) -> Floats:
        """For each of Efron's steps, Σ (j/d)^gone_power / (denominator/T)^power over its draws."""
        values = self._inverse_remaining
        for _ in range(power - 1):
            values = values * self._inverse_remaining
        for _ in range(gone_power):
            values = values * self._tied.gone
        return self._tied.sums(values)

    def _draw_sum(self, power: int) -> Floats:
        """For every step, Σ 1 / (denominator/T)^power over its draws."""
        sums = self._risk.events.astype(float)
        sums[self._tied.steps] = self._tied_sum(0, power)
        return sums

    @cached_property
    def _inverse_remaining(self) -> Floats:
        return 1 / _remaining(self._tied, self._tied_share)

    @cached_property
    def draws(self) -> Floats:
        """Each step's rise in the baseline cumulative hazard, times T."""
        return self._draw_sum(1)

    @cached_property
    def _forgone(self) -> Floats:
        """At each of Efron's steps, the part of those draws that the tied rows are kept out of."""
        return self._tied_sum(1, 1)

    @cached_property
    def _uncertain(self) -> Bools:
        """False where an event holds all of its risk set's weight. It adds nothing there but rounding error."""
        return self.contributions < -1e-15

    def _share_out(self, to_all: Floats, not_to_ending: Floats, step_weight: Floats | Bools) -> Floats:
        shared, tied = self.weights.share_out(to_all * step_weight), self._tied
        np.subtract.at(shared, tied.rows, self._shares * (not_to_ending * step_weight[tied.steps]).repeat(tied.counts))
        return shared

    @cached_property
    def expected(self) -> Floats:
        """How many events the model gives each row."""
        return self._share_out(self.draws, self._forgone, self._uncertain)

    @cached_property
    def surplus(self) -> Floats:
        """Observed minus expected events for each row: its martingale residual."""
        surplus = self._risk.event - self.expected
        surplus[self._risk.step_row[~self._uncertain]] -= 1  # such a step has one event
        return surplus

    def _weighted_surplus(self, step_weight: Floats | Bools) -> Floats:
        surplus = -self._share_out(self.draws, self._forgone, step_weight)
        surplus[self._risk.event_rows] += step_weight[self._risk.event_step]
        return surplus

    # These two are of a figure that moves by `slopes` with the log of the baseline's rise at each step.

    def rise_variance(self, slopes: Floats) -> float:
        return float((slopes / self.draws) ** 2 @ self._draw_sum(2))

    def rise_influence(self, slopes: Floats) -> Floats:
        """How much higher each row makes it, with β held."""
        return self._weighted_surplus(slopes / self._risk.events)

    def rises_by_beta(self, line: Floats) -> Floats:
        """For each step, how the log of the baseline's rise moves with one term's β."""
        return -self._second_order(self.moments(line[None])).everyone[0] / self.draws

    def score(self, x: Floats) -> Floats:
        """The log likelihood's slope along each term."""
        return x @ self.surplus

    def moments(self, x: Floats) -> Moments:
        found = Moments(np.empty((len(x), len(self._risk))), np.empty((len(x), len(self._tied.steps))))
        for term, line in enumerate(x):
            found.everyone[term] = self.weights.mean(line)
            found.ending[term] = self._tied.sums(self._shares * line.take(self._tied.rows))
        return found

    def expected_x(self, moments: Moments) -> Floats:
        """For each term and step, the total x that the model expects of those that end there."""
        expected = moments.everyone * self.draws
        expected[:, self._tied.steps] -= moments.ending * self._forgone
        return expected

    def information(self, x: Floats, moments: Moments, step_weight: Floats | None = None) -> Floats:
        """Minus the second derivatives: the variance of x within risk sets, summed over events."""
        weight = self._uncertain if step_weight is None else self._uncertain * step_weight
        expected = self.expected if step_weight is None else self._share_out(self.draws, self._forgone, weight)
        everyone, ending, steps = moments.everyone, moments.ending, self._tied.steps
        information = _weighted_products(x, expected, x)
        information -= _weighted_products(everyone, self._draw_sum(2) * weight, everyone)
        cross = _weighted_products(everyone[:, steps], self._tied_sum(1, 2) * weight[steps], ending)
        return information + cross + cross.T - _weighted_products(ending, self._tied_sum(2, 2) * weight[steps], ending)

    def _second_order(self, moments: Moments) -> Moments:
        """Σ over each step's draws of the mean x ÷ (denominator/T); and at Efron's steps, with each draw times j/d."""
        steps, mixed = self._tied.steps, self._tied_sum(1, 2)
        to_all = moments.everyone * self._draw_sum(2)
        to_all[:, steps] -= moments.ending * mixed
        return Moments(to_all, moments.everyone[:, steps] * mixed - moments.ending * self._tied_sum(2, 2))

    def squared_means(self, moments: Moments) -> Floats:
        """For each term and step, Σ over its draws of the mean x, squared."""
        second = self._second_order(moments)
        squares = moments.everyone * second.everyone
        squares[:, self._tied.steps] -= moments.ending * second.ending
        return squares

    def information_by_step(self, line: Floats) -> Floats:
        """Each step's part in one term's information."""
        return (self.expected_x(self.moments(line[None] ** 2)) - self.squared_means(self.moments(line[None])))[0]

    def residual_by_step(self, line: Floats, row: int, log_weight: float) -> Floats:
        """One row's part in one term's score, at each step at which it is at risk."""
        risk, moments = self._risk, self.moments(line[None])
        steps = slice(risk.first[row], risk.stop[row])
        second = self._second_order(moments)
        shares = np.exp(log_weight - self.weights.log_total[steps])
        parts = shares * (second.everyone[0, steps] - line[row] * self.draws[steps])
        if risk.event[row]:
            last = steps.stop - 1
            parts[-1] += line[row] - self.expected_x(moments)[0, last] / risk.events[last]
            if_tied = (second.ending[0] - line[row] * self._forgone)[self._tied.steps == last]
            parts[-1] -= shares[-1] * if_tied.sum()
        return parts

    def magnitude(self, x: Floats) -> Floats:
        """The size of the sums whose difference is each term's information: the yardstick for its rounding error."""
        return np.einsum("ij,ij,j->i", x, x, self.expected)

    def score_residuals(self, x: Floats, step_weight: Floats | None = None) -> Floats:
        """Each row's part in the score, for each term."""
        risk, residuals = self._risk, np.empty_like(x)
        weight = self._uncertain if step_weight is None else self._uncertain * step_weight
        surplus = self.surplus if step_weight is None else self._weighted_surplus(weight)
        for term, line in enumerate(x):
            moments = self.moments(line[None])
            second, average = self._second_order(moments), self.expected_x(moments)[0] * weight / risk.events
            residuals[term] = line * surplus + self._share_out(second.everyone[0], second.ending[0], weight)
            residuals[term, risk.event_rows] -= average[risk.event_step]
        return residuals


def _weighted_products(left: Floats, weight: Floats, right: Floats) -> Floats:
    """left · diag(weight) · rightᵀ, in blocks that stay in the processor's cache."""
    products = np.zeros((len(left), len(right)))
    for start in range(0, len(weight), 8192):
        block = slice(start, start + 8192)
        products += (left[:, block] * weight[block]) @ right[:, block].T
    return products
