"""The normal and χ² figures that tests and intervals need."""

import math
from dataclasses import dataclass
from typing import SupportsFloat

import numpy as np

from coxtui.model.arrays import Floats

Z95 = 1.959963984540054  # the normal distribution's 97.5th percentile
SIGNIFICANT = 0.05
PROFILE_DROP = Z95**2 / 2  # how far the log likelihood falls at the ends of a 95% interval


@dataclass(frozen=True)
class ChiSquared:
    """A test. The statistic and p are NaN where the data cannot give one."""

    statistic: float
    df: int
    p: float


class Unreliable(ChiSquared):
    """A test whose p is as others compute it, but which on so few clusters is far too small, or cannot be small."""


def chi_squared(statistic: SupportsFloat, df: int) -> ChiSquared:
    if df < 1 or not math.isfinite(statistic):
        return ChiSquared(math.nan, df, math.nan)
    statistic = max(float(statistic), 0.0)
    return ChiSquared(statistic, df, _upper_tail(statistic / 2, df))


def log_log_limits(share: Floats | float, se: Floats | float) -> tuple[Floats, Floats]:
    """The 95% limits of a share still waiting, on the scale of log(−log S). They stay inside 0 and 1."""
    with np.errstate(all="ignore"):
        power = np.exp(Z95 * se / (share * -np.log(share)))
        return np.power(share, power), np.power(share, 1 / power)


def _upper_tail(half: float, df: int) -> float:
    """With whole degrees of freedom the tail is a finite sum, plus a normal tail if they are odd."""
    if half == 0:
        return 1.0
    powers = (df % 2 / 2 + index for index in range(df // 2))
    tail = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, tail + (math.erfc(math.sqrt(half)) if df % 2 else 0.0))


def exp(value: float) -> float:
    """math.exp, but infinite where that overflows."""
    return math.inf if value > 709.78 else math.exp(value)
