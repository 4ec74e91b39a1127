"""What the model predicts for two cases, and the hazard ratio between them."""

from dataclasses import dataclass

import numpy as np

from coxtui.analysis import curves, intervals
from coxtui.analysis.analysis import Analysis
from coxtui.analysis.intervals import Compared
from coxtui.analysis.jobs import result
from coxtui.analysis.support import Reason, Unsupported
from coxtui.analysis.supposing import Supposed, contrast
from coxtui.model.fit import Estimate
from coxtui.model.terms import Variable


@dataclass(frozen=True)
class Extent:
    """A number's values in the ledger."""

    low: float
    middle: float
    high: float
    few: tuple[float, ...]  # all of them, if they are few

    def holds(self, value: float) -> bool:
        return value in self.few if self.few else self.low <= value <= self.high


@result("Looking over the columns", lambda analysis: 3 * len(analysis.ledger.formula.variables))
def extents(analysis: Analysis) -> dict[Variable, Extent]:
    """The middle of a text column is its commonest level."""
    found = {}
    for variable in analysis.ledger.formula.variables:
        values = np.sort(analysis.ledger.values_of(variable))
        distinct = values[np.append(True, values[1:] != values[:-1])]
        middle = np.bincount(values.astype(int)).argmax() if variable.levels else values[(len(values) - 1) // 2]
        few = tuple(distinct.tolist()) if variable.levels or len(distinct) <= 2 else ()
        found[variable] = Extent(float(values[0]), float(middle), float(values[-1]), few)
    return found


def outside(analysis: Analysis, supposed: Supposed) -> list[Variable]:
    return [variable for variable, value in supposed.values if not extents(analysis)[variable].holds(value)]


def log_ratio(analysis: Analysis, one: Supposed, other: Supposed) -> Estimate | Unsupported:
    gap = contrast(analysis.ledger, one, other)
    if gap is None:
        return Unsupported(Reason.NO_ONE_RATIO if one.stratum == other.stratum else Reason.OTHER_STRATUM)
    differing = Supposed.of({each: value for each, value in one.values if other.settings.get(each) != value})
    if any(map(analysis.support.is_hand_made, differing.settings)):
        return Unsupported(Reason.HAND_MADE)
    estimate = analysis.fit().combined(gap)
    return estimate if estimate.finite and not curves.is_aliased(analysis, differing) else Unsupported(Reason.NO_FIT)


@dataclass(frozen=True)
class Prediction:
    figures: Compared
    log_ratio: Estimate | Unsupported


def prediction(analysis: Analysis, one: Supposed, other: Supposed, horizon: float) -> Prediction:
    return Prediction(intervals.modelled(analysis, one, other, horizon), log_ratio(analysis, one, other))
