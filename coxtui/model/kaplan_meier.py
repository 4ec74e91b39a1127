"""What was observed: Kaplan–Meier curves and the log-rank test."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coxtui.model.arrays import Floats, Ints
from coxtui.model.curve import Curve
from coxtui.model.distributions import ChiSquared, chi_squared, log_log_limits
from coxtui.model.newton import independent
from coxtui.model.risk import RiskSets


@dataclass(frozen=True, eq=False)
class KaplanMeier(Curve):
    risk: RiskSets

    @cached_property
    def band(self) -> tuple[Curve, Curve]:
        """The pointwise 95% limits, from Greenwood's variance; NaN once the curve is at 0."""
        at_risk, events = self.risk.at_risk, self.risk.events
        left = np.where(at_risk > events, at_risk - events, np.nan)
        low, high = log_log_limits(self.survival, self.survival * np.sqrt(np.cumsum(events / at_risk / left)))
        return Curve(self.time, low), Curve(self.time, high)

    @cached_property
    def _entries(self) -> Floats | None:
        return None if self.risk.entry is None else np.sort(self.risk.entry)

    def at_risk(self, time: float) -> int:
        """How many are at risk just before a time; at 0, just after it."""
        entered = len(self.risk.time)
        if self._entries is not None:
            entered = int(np.searchsorted(self._entries, time, side="left" if time else "right"))
        return entered - int(np.searchsorted(self.risk.time, time))


def kaplan_meier(pooled: RiskSets) -> KaplanMeier:
    survival = np.cumprod(1 - pooled.events / pooled.at_risk)
    return KaplanMeier(pooled.step_time, survival, pooled)


class LogRank:
    """Tests whether the groups share one curve, within strata."""

    def __init__(self, risk: RiskSets, group: Ints, groups: int) -> None:
        self.risk = risk
        self.group = group
        self._shares = shares = np.array(
            [risk.ranges.by_step((group == each).astype(float)) / risk.at_risk for each in range(groups)]
        )
        surplus = np.bincount(group[risk.event_rows], minlength=groups) - shares @ risk.events
        self._weight = weight = risk.events * (risk.at_risk - risk.events) / np.maximum(risk.at_risk - 1, 1)
        magnitude = shares @ weight
        variance = np.diag(magnitude) - (shares * weight) @ shares.T
        self.kept = kept = independent(variance, 1e-10 * magnitude)
        self.solved = np.linalg.solve(variance[np.ix_(kept, kept)], surplus[kept])
        self.test: ChiSquared = chi_squared(surplus[kept] @ self.solved, len(kept))

    def gaps(self, group: int) -> Floats:
        """A group's observed minus expected events, at each step."""
        observed = self.risk.sum_events((self.group[self.risk.event_rows] == group).astype(float))
        return observed - self._shares[group] * self.risk.events

    def variances(self, group: int) -> Floats:
        return self._weight * self._shares[group] * (1 - self._shares[group])
