"""A share of cases that falls in steps."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coxtui.model.arrays import Floats, Ints
from coxtui.model.risk import SAME_TIME


@dataclass(frozen=True, eq=False)
class Curve:
    """It starts at 1 and steps down at each of `time`."""

    time: Floats
    survival: Floats

    def _after(self, steps: Ints) -> Floats:
        survival = self.survival[steps - 1] if len(self.survival) else 1.0
        return np.where(steps > 0, survival, 1.0)[()]  # a number, for one time

    @cached_property
    def _areas(self) -> Floats:
        return np.append(0.0, np.cumsum(np.diff(self.time, prepend=0.0) * np.append(1.0, self.survival)[:-1]))

    def steps_by(self, time: Floats | float) -> Ints:
        return np.searchsorted(self.time, time * (1 + SAME_TIME), side="right")

    def at(self, time: Floats | float) -> Floats:
        return self._after(self.steps_by(time))

    def just_before(self, time: Floats | float) -> Floats:
        return self._after(np.searchsorted(self.time, time, side="left"))

    def area(self, horizon: float) -> float:
        """Under the curve, from time 0 to the horizon."""
        steps = int(self.steps_by(horizon))
        if not steps:
            return float(horizon)
        return float(self._areas[steps] + (horizon - self.time[steps - 1]) * self.survival[steps - 1])
