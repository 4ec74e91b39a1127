"""A smooth function at many points, from its values at a few."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import Chebyshev

from coxtui.model.arrays import Floats

_DEGREES = (8, 16, 32, 64, 128)  # each has the nodes of the one before
_TOLERANCE = 3e-14  # as a share of the largest value: about the rounding error of a long sum


def interpolated(function: Callable[[Floats], Floats], points: Floats) -> Floats | None:
    """By Chebyshev's polynomials, once their last terms are lost in rounding. None if that would save no work."""
    low, high = float(points[0]), float(points[-1])
    values = np.empty(0)
    for degree in (each for each in _DEGREES if 3 * each < len(points)):
        nodes = (low + high) / 2 - (high - low) / 2 * np.cos(np.pi * np.arange(degree + 1) / degree)
        known, values = values, np.empty(degree + 1)
        if len(known):
            values[::2], values[1::2] = known, function(nodes[1::2])
        else:
            values[:] = function(nodes)
        curve = Chebyshev.fit(nodes, values - values.mean(), degree, domain=[low, high])
        if np.abs(curve.coef[-3:]).max() <= _TOLERANCE * np.abs(values).max():
            return curve(points) + values.mean()
    return None
