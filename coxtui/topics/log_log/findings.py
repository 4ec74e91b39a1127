"""Each group's observed cumulative hazard, whose logs are parallel if one ratio holds."""

from typing import NamedTuple

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import result
from coxtui.model.arrays import Floats


class LogLog(NamedTuple):
    """At each of a group's event times after 0, while its curve is above 0."""

    label: str
    time: Floats
    value: Floats


@result("Taking logs", 3, bulky=True)
def log_minus_log(analysis: Analysis, term: int) -> dict[int, LogLog]:
    """log(−log S) from Kaplan–Meier; where something competes, the log of Nelson–Aalen's sum for the event alone."""
    found = {}
    for group, curve in enumerate(curves.observed(analysis, term).curves):
        if incidence := curve.incidence:
            waiting = incidence.waiting
            with np.errstate(divide="ignore"):
                hazard = (
                    np.cumsum(incidence.events / waiting.risk.at_risk)
                    if analysis.support.competes
                    else -np.log(waiting.survival)
                )
            kept = (
                (waiting.time > 0)
                & (incidence.events > 0)
                & np.isfinite(hazard)
                & (waiting.time <= curve.reach.span.until)
            )
            if kept.any():
                found[group] = LogLog(analysis.groups(term).labels[group], waiting.time[kept], np.log(hazard[kept]))
    return found
