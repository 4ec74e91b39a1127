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

    def just_before(self, time: Floats | float) -> Floats:
        return self._levels[np.searchsorted(self.time, time, side="left")]

    def area(self, horizon: float) -> float:
        """Under the curve, from time 0 to the horizon."""
        steps = int(self.steps_by(horizon))
        last_step = self.time[steps - 1] if steps else 0.0
        return float(self._areas[steps] + (horizon - last_step) * self._levels[steps])
