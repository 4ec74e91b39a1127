"""What was observed: Kaplan–Meier curves and the log-rank test."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coxtui.model.arrays import Floats, Ints
from coxtui.model.distributions import Z95, ChiSquared, chi_squared
from coxtui.model.newton import independent
from coxtui.model.risk import SAME_TIME, RiskSets


@dataclass(frozen=True, eq=False)
class Curve:
    """A survival curve that starts at 1 and steps down at each of `time`."""

    time: Floats
    survival: Floats

    @cached_property
    def _levels(self) -> Floats:
        return np.append(1.0, self.survival)

    @cached_property
    def _areas(self) -> Floats:
        return np.append(0.0, np.cumsum(np.diff(self.time, prepend=0.0) * self._levels[:-1]))

    def steps_by(self, time: Floats | float) -> Ints:
        return np.searchsorted(self.time, time * (1 + SAME_TIME), side="right")

    def at(self, time: Floats | float) -> Floats:
        return self._levels[self.steps_by(time)]

    def just_before(self, time: Floats) -> Floats:
        return self._levels[np.searchsorted(self.time, time, side="left")]

    def probability(self, horizon: float) -> float:
        """Of the event by the horizon."""
        return float(1 - self.at(horizon))

    def restricted_mean(self, horizon: float) -> float:
        """The mean time without the event, up to the horizon: the area under the curve."""
        steps = int(self.steps_by(horizon))
        return float(self._areas[steps] + (horizon - (self.time[steps - 1] if steps else 0.0)) * self._levels[steps])


@dataclass(frozen=True, eq=False)
class KaplanMeier(Curve):
    """Its figures are NaN past its own follow-up, unless the curve has reached 0."""

    risk: RiskSets

    def reaches(self, horizon: float) -> bool:
        return bool(horizon <= self.risk.last_time * (1 + SAME_TIME) or self._levels[-1] == 0)

    def probability(self, horizon: float) -> float:
        return super().probability(horizon) if self.reaches(horizon) else np.nan

    def restricted_mean(self, horizon: float) -> float:
        return super().restricted_mean(horizon) if self.reaches(horizon) else np.nan

    @cached_property
    def median(self) -> float:
        rounding = 1.5e-8
        reached = int(np.count_nonzero(self.survival > 0.5 + rounding))
        if reached == len(self.time):
            return np.nan
        if self.survival[reached] < 0.5 - rounding:
            return float(self.time[reached])
        until = self.time[reached + 1] if reached + 1 < len(self.time) else self.risk.last_time
        return float((self.time[reached] + until) / 2)

    @cached_property
    def band(self) -> tuple[Curve, Curve]:
        """The pointwise 95% limits, from Greenwood's variance on the log scale; NaN once the curve is at 0."""
        at_risk, events = self.risk.at_risk, self.risk.events
        left = np.where(at_risk > events, at_risk - events, np.nan)
        factor = np.exp(Z95 * np.sqrt(np.cumsum(events / at_risk / left)))
        return Curve(self.time, self.survival / factor), Curve(self.time, np.minimum(self.survival * factor, 1.0))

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


def log_rank(risk: RiskSets, group: Ints, groups: int) -> ChiSquared:
    """Tests whether the groups share one curve, within strata."""
    shares = np.array([risk.ranges.by_step((group == each).astype(float)) / risk.at_risk for each in range(groups)])
    surplus = np.bincount(group[risk.event_rows], minlength=groups) - shares @ risk.events
    weight = risk.events * (risk.at_risk - risk.events) / np.maximum(risk.at_risk - 1, 1)
    magnitude = shares @ weight
    variance = np.diag(magnitude) - (shares * weight) @ shares.T
    kept = independent(variance, 1e-10 * magnitude)
    return chi_squared(surplus[kept] @ np.linalg.solve(variance[np.ix_(kept, kept)], surplus[kept]), len(kept))
