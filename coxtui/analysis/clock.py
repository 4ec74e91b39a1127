"""Times that are parts of a day, an hour or a minute, as a clock gives them."""

import math
from typing import NamedTuple

import numpy as np

from coxtui.model.arrays import Floats
from coxtui.model.grid import round_number


class Unit(NamedTuple):
    name: str
    sign: str
    seconds: int


_UNITS = [Unit("day", "d", 86_400), Unit("hour", "h", 3600), Unit("minute", "min", 60), Unit("second", "s", 1)]
_ROUND_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400]


class Clock:
    """It is `needed` where the ledger's unit has smaller ones, and its times are not short decimals."""

    def __init__(self, unit: str, times: Floats) -> None:
        self._own = next((each for each in _UNITS[:-1] if each.name == unit), None)
        self.needed = self._own is not None and bool((np.abs(times * 100 - np.rint(times * 100)) > 1e-6).any())
        self.mixes_units = self.needed and bool(((times > 0) & (times < 1)).any())
        self.sign = self._own.sign if self._own else ""

    def smaller_unit(self, time: float) -> tuple[Unit, float] | None:
        """For a time below one of the ledger's units: the unit to give it in, and how many of those make one."""
        if not (self._own and self.needed and 0 < abs(time) < 1):
            return None
        seconds = abs(time) * self._own.seconds * (1 + 1e-9)
        unit = next((each for each in _UNITS if each.seconds <= seconds and each != self._own), _UNITS[-1])
        return unit, self._own.seconds / unit.seconds

    def round_step(self, step: float) -> float:
        if not (self._own and self.needed and 1 <= step * self._own.seconds < self._own.seconds):
            return round_number(step)
        wanted = step * self._own.seconds
        return min(_ROUND_SECONDS, key=lambda seconds: abs(math.log(seconds / wanted))) / self._own.seconds
