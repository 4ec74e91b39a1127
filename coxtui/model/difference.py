"""The interval for a difference between two shares.

A share from few events is lopsided, and so is its error, so ±1.96 standard errors would be too sure. On the scale of
log(−log(1 − p)), which is that of β, the two estimates are nearly normal. The interval holds every difference that
their 1.96-standard-error ellipse does, so for two single cases it includes 0 just when Wald's interval for β does.
"""

import math
from collections.abc import Sequence

import numpy as np

from coxtui.model.arrays import Floats
from coxtui.model.distributions import Z95

_AROUND = Z95 * np.exp(1j * np.linspace(0, 2 * np.pi, 240, endpoint=False))


def difference_interval(own: float, base: float, errors: Sequence[float]) -> tuple[float, float]:
    """`errors` are of each share and of their difference. NaN if a share has yet to vary, which is not certainty."""
    own_se, base_se, gap_se = errors
    if not (0 < own < 1 and 0 < base < 1 and all(error > 0 for error in errors)):
        return math.nan, math.nan
    own_hazard, base_hazard = -math.log1p(-own), -math.log1p(-base)
    own_slope, base_slope = 1 / ((1 - own) * own_hazard), 1 / ((1 - base) * base_hazard)
    # Written so that no digits are lost when the two are nearly the same case.
    variance = (own_slope - base_slope) * (own_slope * own_se**2 - base_slope * base_se**2)
    apart = math.sqrt(max(variance + own_slope * base_slope * gap_se**2, 1e-300))
    shared = base_slope * (own_slope * (own_se**2 + base_se**2 - gap_se**2) / 2 - base_slope * base_se**2) / apart
    along = min(max(shared, -base_slope * base_se), base_slope * base_se)
    across = math.sqrt((base_slope * base_se) ** 2 - along**2)
    moves = along * _AROUND.real + across * _AROUND.imag
    gaps = _escaping(base_hazard, moves) - _escaping(own_hazard, moves + apart * _AROUND.real)
    return float(gaps.min()), float(gaps.max())


def _escaping(hazard: float, log_moves: Floats) -> Floats:
    return np.exp(-hazard * np.exp(np.minimum(log_moves, 700)))
