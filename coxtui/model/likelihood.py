"""The log partial likelihood and its derivatives, by Efron's or Breslow's method.

With d tied events, Efron's j-th denominator is the risk set's total T less j/d of the tied weight.
Everything is worked as a share of T: with q the tied share, that denominator is T·(1 − q·j/d).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coxtui.model.arrays import Floats
from coxtui.model.cohort import Cohort
from coxtui.model.weights import weigh


def uses_efron(cohort: Cohort) -> bool:
    return cohort.ties == "efron" and cohort.risk.tied


def efron_remaining(cohort: Cohort, tied_share: Floats) -> Floats:
    """Each Efron denominator of each tied step, as a share of T. Steps run along the last axis."""
    steps, _, gone = cohort.risk.efron_slots
    remaining = tied_share[..., steps].repeat(cohort.risk.events[steps], axis=-1)
    remaining *= gone
    return np.subtract(1, remaining, out=remaining)


def log_contributions(cohort: Cohort, log_numerator: Floats, log_total: Floats, tied_share: Floats | None) -> Floats:
    """Each step's term of the log likelihood. `tied_share` is None unless Efron's method applies."""
    risk = cohort.risk
    terms = log_numerator - (risk.events * log_total if risk.tied else log_total)
    if tied_share is not None:
        steps, starts, _ = risk.efron_slots
        remaining = efron_remaining(cohort, tied_share)
        terms[..., steps] -= np.add.reduceat(np.log(remaining, out=remaining), starts, axis=-1)
    return terms


@dataclass(frozen=True)
class Moments:
    """For each term and step, x's weighted sums as shares of T: over the risk set, and over those that end."""

    everyone: Floats
    ending: Floats | None


class Likelihood:
    """The likelihood where the rows' log weights are `eta`."""

    def __init__(self, cohort: Cohort, eta: Floats) -> None:
        self.cohort = cohort
        self._risk = risk = cohort.risk
        self.weights = weigh(risk, eta)
        self._tied_share = risk.sum_events(self.weights.event_shares) if uses_efron(cohort) else None
        log_numerator = risk.sum_events(eta.take(risk.event_rows))
        self.contributions = log_contributions(cohort, log_numerator, self.weights.log_total, self._tied_share)
        self.value = float(self.contributions.sum())

    def _slot_sum(self, gone_power: int, power: int) -> Floats:
        """For each step, Σ (j/d)^gone_power / (denominator/T)^power over its events."""
        sums = self._risk.events * float(gone_power == 0)
        if self._tied_share is not None:
            steps, starts, gone = self._risk.efron_slots
            values = self._inverse_remaining
            for _ in range(power - 1):
                values = values * self._inverse_remaining
            for _ in range(gone_power):
                values = values * gone
            sums[steps] = np.add.reduceat(values, starts)
        return sums

    @cached_property
    def _inverse_remaining(self) -> Floats:
        assert self._tied_share is not None
        return 1 / efron_remaining(self.cohort, self._tied_share)

    @cached_property
    def draws(self) -> Floats:
        """Each step's rise in the baseline cumulative hazard, times T."""
        return self._slot_sum(0, 1)

    @cached_property
    def _forgone(self) -> Floats:
        """The part of those draws that Efron's method keeps the tied rows out of."""
        return self._slot_sum(1, 1)

    @cached_property
    def _uncertain(self) -> Floats:
        """0 where an event holds all of its risk set's weight. It adds nothing there but rounding error."""
        return (self.contributions < -1e-15).astype(float)

    def _share_out(self, to_all: Floats, not_to_ending: Floats) -> Floats:
        shared = self.weights.share_out(to_all)
        if self._tied_share is not None:
            forgone = self.weights.event_shares * not_to_ending.repeat(self._risk.events)
            np.subtract.at(shared, self._risk.event_rows, forgone)
        return shared

    @cached_property
    def expected(self) -> Floats:
        """How many events the model gives each row."""
        return self._share_out(self.draws * self._uncertain, self._forgone)

    @cached_property
    def surplus(self) -> Floats:
        """Observed minus expected events for each row: its martingale residual."""
        surplus = self._risk.event - self.expected
        surplus[self._risk.step_row[self._uncertain == 0]] -= 1  # such a step has one event
        return surplus

    def _weighted_surplus(self, step_weight: Floats) -> Floats:
        surplus = -self._share_out(self.draws * step_weight, self._forgone * step_weight)
        surplus[self._risk.event_rows] += step_weight[self._risk.event_step]
        return surplus

    # These two are of a figure that moves by `slopes` with the log of the baseline's rise at each step.

    def rise_variance(self, slopes: Floats) -> float:
        return float((slopes / self.draws) ** 2 @ self._slot_sum(0, 2))

    def rise_influence(self, slopes: Floats) -> Floats:
        """How much higher each row makes it, with β held."""
        return self._weighted_surplus(slopes / self._risk.events)

    def rises_by_beta(self, x: Floats) -> Floats:
        """For each term and step, how the log of the baseline's rise moves with its β."""
        return -self._second_order(self.moments(x))[0] / self.draws

    def score(self, x: Floats) -> Floats:
        """The log likelihood's slope along each term."""
        return x @ self.surplus

    def moments(self, x: Floats) -> Moments:
        everyone = np.array([self.weights.mean(line) for line in x]).reshape(len(x), len(self._risk))
        if self._tied_share is None:
            return Moments(everyone, None)
        shares, rows = self.weights.event_shares, self._risk.event_rows
        ending = np.array([self._risk.sum_events(shares * line.take(rows)) for line in x])
        return Moments(everyone, ending.reshape(everyone.shape))

    def expected_x(self, moments: Moments) -> Floats:
        """For each term and step, the total x that the model expects of those that end there."""
        expected = moments.everyone * self.draws
        return expected if moments.ending is None else expected - moments.ending * self._forgone

    def information(self, x: Floats, moments: Moments, step_weight: Floats | None = None) -> Floats:
        """Minus the second derivatives: the variance of x within risk sets, summed over events."""
        if step_weight is None:
            weight, expected = self._uncertain, self.expected
        else:
            weight = self._uncertain * step_weight
            expected = self._share_out(self.draws * weight, self._forgone * weight)
        everyone, ending = moments.everyone, moments.ending
        information = _weighted_products(x, expected, x)
        information -= _weighted_products(everyone, self._slot_sum(0, 2) * weight, everyone)
        if ending is not None:
            cross = _weighted_products(everyone, self._slot_sum(1, 2) * weight, ending)
            information += cross + cross.T - _weighted_products(ending, self._slot_sum(2, 2) * weight, ending)
        return information

    def _second_order(self, moments: Moments) -> tuple[Floats, Floats]:
        """For each step, Σ over its draws of the mean x ÷ (denominator/T); and the same with each draw times j/d."""
        ending = 0.0 if moments.ending is None else moments.ending
        squares = [self._slot_sum(gone_power, 2) for gone_power in range(3)]
        return (
            moments.everyone * squares[0] - ending * squares[1],
            moments.everyone * squares[1] - ending * squares[2],
        )

    def squared_means(self, moments: Moments) -> Floats:
        """For each term and step, Σ over its draws of the mean x, squared."""
        to_all, to_ending = self._second_order(moments)
        ending = 0.0 if moments.ending is None else moments.ending
        return moments.everyone * to_all - ending * to_ending

    def information_by_step(self, line: Floats) -> Floats:
        """Each step's part in one term's information."""
        return (self.expected_x(self.moments(line[None] ** 2)) - self.squared_means(self.moments(line[None])))[0]

    def residual_by_step(self, line: Floats, row: int, log_weight: float) -> Floats:
        """One row's part in one term's score, at each step at which it is at risk."""
        risk, moments = self._risk, self.moments(line[None])
        steps = slice(risk.first[row], risk.stop[row])
        to_all, to_ending = (each[0, steps] for each in self._second_order(moments))
        shares = np.exp(log_weight - self.weights.log_total[steps])
        parts = shares * (to_all - line[row] * self.draws[steps])
        if risk.event[row]:
            last = steps.stop - 1
            parts[-1] += line[row] - self.expected_x(moments)[0, last] / risk.events[last]
            parts[-1] -= shares[-1] * (to_ending[-1] - line[row] * self._forgone[last])
        return parts

    def magnitude(self, x: Floats) -> Floats:
        """The size of the sums whose difference is each term's information: the yardstick for its rounding error."""
        return np.einsum("ij,ij,j->i", x, x, self.expected)

    def score_residuals(self, x: Floats, step_weight: Floats | None = None) -> Floats:
        """Each row's part in the score, for each term."""
        risk, moments = self._risk, self.moments(x)
        weight, surplus = self._uncertain, self.surplus
        if step_weight is not None:
            weight = weight * step_weight
            surplus = self._weighted_surplus(weight)
        to_all, to_ending = self._second_order(moments)
        average = self.expected_x(moments) * weight / risk.events
        residuals = x * surplus
        for term in range(len(x)):
            residuals[term] += self._share_out(to_all[term] * weight, to_ending[term] * weight)
            residuals[term, risk.event_rows] -= average[term, risk.event_step]
        return residuals


def _weighted_products(left: Floats, weight: Floats, right: Floats) -> Floats:
    """left · diag(weight) · rightᵀ, in blocks that stay in the processor's cache."""
    products = np.zeros((len(left), len(right)))
    for start in range(0, len(weight), 8192):
        block = slice(start, start + 8192)
        products += (left[:, block] * weight[block]) @ right[:, block].T
    return products
