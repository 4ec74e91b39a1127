"""One event time, draw by draw. Tied events make several draws, between which Efron's method shrinks their weights."""

import numpy as np

from coxtui.model.arrays import Floats
from coxtui.model.steps import Steps


class Draws:
    def __init__(self, steps: Steps, position: int) -> None:
        risk = steps.cohort.risk
        step = int(risk.in_time_order[position])
        self.rows = risk.members(step)  # those that end here come first
        self._shares = np.exp(steps.log_shares(position, self.rows))
        self._gone = steps.cohort.shares_gone(int(risk.events[step]))

    def shares(self, draw: int) -> Floats:
        """Each row's chance in one draw."""
        shares = self._shares.copy()
        shares[: len(self._gone)] *= 1 - self._gone[draw]
        return shares / shares.sum()

    def shares_of(self, place: int) -> Floats:
        """One row's chance in each draw."""
        return self.means(np.eye(1, len(self.rows), place)[0])

    def means(self, values: Floats) -> Floats:
        """Of a value for each of `rows`, by their chances in each draw."""
        weighted, count = self._shares * values, len(self._gone)
        return (weighted.sum() - self._gone * weighted[:count].sum()) / (1 - self._gone * self._shares[:count].sum())

    def variances(self, values: Floats) -> Floats:
        centred = values - self.means(values)[0]
        return self.means(centred**2) - self.means(centred) ** 2
