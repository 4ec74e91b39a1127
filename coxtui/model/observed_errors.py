"""Standard errors of an observed probability and mean time: Greenwood's, extended to competing events and clusters."""

from typing import NamedTuple

import numpy as np

from coxtui.model.arrays import Bools, Floats
from coxtui.model.incidence import ObservedIncidence


class Slopes(NamedTuple):
    """How a figure moves with the share of each risk set that has the event, and with the share that ends otherwise."""

    event: Floats
    other: Floats


def slopes(incidence: ObservedIncidence, horizon: float) -> tuple[Slopes, Slopes]:
    """Of the probability and of the mean time."""
    curve, risk = incidence.waiting, incidence.waiting.risk
    passed = np.arange(len(risk)) < curve.steps_by(horizon)
    left = (risk.at_risk - risk.events) / risk.at_risk
    per_left = np.divide(passed, left, out=np.zeros(len(risk)), where=left > 0)
    before = np.append(1.0, curve.survival)[:-1]
    to_come = (incidence.spared.survival - incidence.spared.at(horizon)) * per_left
    widths = np.diff(np.minimum(curve.time, horizon), append=horizon)
    areas = np.cumsum((curve.survival * widths)[::-1])[::-1] * per_left
    return Slopes(before * passed - to_come, -to_come), Slopes(-areas, -areas)


def _mean_move(incidence: ObservedIncidence, figure: Slopes) -> Floats:
    risk = incidence.waiting.risk
    return (figure.event * incidence.events + figure.other * (risk.events - incidence.events)) / risk.at_risk


def variance(incidence: ObservedIncidence, figure: Slopes) -> float:
    risk = incidence.waiting.risk
    squares = figure.event**2 * incidence.events + figure.other**2 * (risk.events - incidence.events)
    by_step = (squares / risk.at_risk - _mean_move(incidence, figure) ** 2) / risk.at_risk
    return float(by_step[by_step > 1e-14 * squares / risk.at_risk**2].sum())


def influence(incidence: ObservedIncidence, figure: Slopes, is_event: Bools) -> Floats:
    """How much higher each of the curve's rows makes the figure, to first order."""
    risk = incidence.waiting.risk
    if not len(risk):
        return np.zeros(len(risk.time))
    by_row = -risk.ranges.by_row(_mean_move(incidence, figure) / risk.at_risk)
    step = risk.event_step
    by_row[risk.event_rows] += (
        np.where(is_event[risk.event_rows], figure.event[step], figure.other[step]) / risk.at_risk[step]
    )
    return by_row
