"""Risk-set sums of exp(β·x) that neither overflow nor lose the small weights."""

from collections.abc import Callable

import numpy as np

from coxtui.model.arrays import Floats
from coxtui.model.risk import RiskSets, TiedSteps

SAFE_RANGE = 600.0  # weights within exp(600) of each other fit in a float, with room to sum them

type Summer = Callable[[Floats, np.ufunc], Floats]


class Weights:
    """The weights exp(eta), scaled so that the largest is 1."""

    def __init__(self, risk: RiskSets, eta: Floats, largest: float) -> None:
        self._risk = risk
        self._weight = eta - largest
        np.exp(self._weight, out=self._weight)
        self._total = risk.ranges.by_step(self._weight)
        self.log_total: Floats = np.log(self._total)
        self.log_total += largest

    def shares_of(self, tied: TiedSteps) -> Floats:
        """Each tied event's share of the weight in its risk set."""
        return self._weight.take(tied.rows) / self._total.take(tied.steps).repeat(tied.counts)

    def mean(self, values: Floats) -> Floats:
        """The weighted mean of a row value in each risk set."""
        sums = self._risk.ranges.by_step(self._weight * values)
        return np.divide(sums, self._total, out=sums)

    def share_out(self, amounts: Floats) -> Floats:
        """What each row gets when each step's amount is divided among its risk set by weight."""
        sums = self._risk.ranges.by_row(amounts / self._total)
        return np.multiply(sums, self._weight, out=sums)


class LogWeights:
    """The same sums in logarithms, for weights too far apart for any one scale. Slower."""

    def __init__(self, risk: RiskSets, eta: Floats) -> None:
        self._risk = risk
        self._eta = eta
        self.log_total: Floats = risk.ranges.by_step(eta, np.logaddexp)

    def shares_of(self, tied: TiedSteps) -> Floats:
        return np.exp(self._eta[tied.rows] - self.log_total[tied.steps].repeat(tied.counts))

    def mean(self, values: Floats) -> Floats:
        return _signed_sum(self._risk.ranges.by_step, values, self._eta, -self.log_total)

    def share_out(self, amounts: Floats) -> Floats:
        return _signed_sum(self._risk.ranges.by_row, amounts, -self.log_total, self._eta)


def _signed_sum(summer: Summer, values: Floats, log_before: Floats, log_after: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        above, below = (np.log(np.maximum(sign * values, 0)) + log_before for sign in (1, -1))
    return np.exp(summer(above, np.logaddexp) + log_after) - np.exp(summer(below, np.logaddexp) + log_after)


def weigh(risk: RiskSets, eta: Floats) -> Weights | LogWeights:
    largest = float(eta.max())
    return Weights(risk, eta, largest) if largest - eta.min() <= SAFE_RANGE else LogWeights(risk, eta)
