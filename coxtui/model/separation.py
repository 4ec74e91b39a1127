"""Finds a direction along which the likelihood rises for ever.

There is one when every event has the highest value of some combination of the terms in its risk set.
"""

import numpy as np

from coxtui.model.arrays import Floats, Ints
from coxtui.model.risk import RiskSets

# Newton's step gives a combination of several terms to about this precision.
ROUGHNESS = 1e-6


def endless_direction(risk: RiskSets, x: Floats, step: Floats) -> Floats | None:
    """A separating direction with no needless term, if Newton's step points along one."""
    direction = np.where(np.abs(step) > 1e-4 * np.abs(step).max(), step, 0.0)
    if not _events_on_top(risk, x, direction):
        return None
    axes = np.eye(len(x))
    alone = [sign * axis for axis in axes for sign in (1, -1) if _events_on_top(risk, x, sign * axis)]
    if alone:
        return np.sum(alone, axis=0)
    for term in np.argsort(np.abs(direction)):
        simpler = direction * (1 - axes[term])
        if direction[term] and simpler.any() and _events_on_top(risk, x, simpler):
            direction = simpler
    return direction


def limit_strata(risk: RiskSets, x: Floats, direction: Floats) -> Ints:
    """Far along the direction, an event competes only with rows of its own height: they act as a stratum."""
    height, slack = _heights(x, direction)
    order = np.lexsort((height, risk.stratum))
    fresh = (np.diff(height[order]) > slack[order][1:] + slack[order][:-1]) | (np.diff(risk.stratum[order]) > 0)
    strata = np.zeros(len(order), dtype=np.intp)
    strata[order[1:]] = np.cumsum(fresh)
    return strata


def _heights(x: Floats, direction: Floats) -> tuple[Floats, Floats]:
    used = np.flatnonzero(direction)
    if len(used) == 1:
        return x[used[0]] * np.sign(direction[used[0]]), np.zeros(x.shape[1])
    return direction[used] @ x[used], ROUGHNESS * (np.abs(direction[used]) @ np.abs(x[used]))


def _events_on_top(risk: RiskSets, x: Floats, direction: Floats) -> bool:
    height, slack = _heights(x, direction)
    highest = risk.ranges.by_step(height - slack, np.maximum)
    return bool(((height + slack)[risk.event_rows] >= highest[risk.event_step]).all())
