"""A fitted model tried on later cases: does it rank them, and are its probabilities right?"""

from dataclasses import dataclass

import numpy as np

from coxtui.model.arrays import Bools, Floats
from coxtui.model.cohort import Cohort, linear_predictor
from coxtui.model.concordance import concordance
from coxtui.model.kaplan_meier import kaplan_meier
from coxtui.model.prediction import Baseline


@dataclass(frozen=True)
class Agreement:
    """The probability of the event by the horizon, for some later cases."""

    cases: int
    predicted: float
    observed: float


@dataclass(frozen=True)
class Calibration:
    overall: Agreement
    groups: list[Agreement]  # from the lowest predictions to the highest


def later_concordance(later: Cohort, beta: Floats) -> float:
    return concordance(later.risk, linear_predictor(later.centred, beta))


def calibration(baseline: Baseline, later: Cohort, horizon: float) -> Calibration:
    predicted = baseline.probabilities(later.x, later.risk.stratum, horizon)

    def agreement(rows: Bools) -> Agreement:
        cases = rows & later.last_rows
        observed = kaplan_meier(later.risk.pooled(rows)).probability(horizon)
        return Agreement(int(cases.sum()), float(predicted[cases].mean()), observed)

    each = predicted[later.last_rows]
    distinct = np.unique(each)
    cuts = distinct if len(distinct) <= 4 else np.unique(np.quantile(each, [0.25, 0.5, 0.75, 1], method="lower"))
    group = np.searchsorted(cuts, predicted)
    overall = agreement(np.ones(later.size, dtype=bool))
    return Calibration(overall, [agreement(group == index) for index in range(len(cuts))])
