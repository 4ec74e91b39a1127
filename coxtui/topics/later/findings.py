"""How well the fitted model ranks cases, and how its probabilities compare with what later cases did."""

from dataclasses import dataclass

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import result
from coxtui.analysis.support import Condition, Support, Unsupported
from coxtui.model.arrays import Bools
from coxtui.model.calibration import prediction_groups
from coxtui.model.cohort import Cohort
from coxtui.model.concordance import concordance


def _concordance(analysis: Analysis, cohort: Cohort) -> float:
    return concordance(cohort.risk, cohort.log_weights(analysis.fit().held))


@result("Comparing pairs of cases", 40)
def own_concordance(analysis: Analysis) -> float:
    return _concordance(analysis, analysis.cohort)


def _later_passes(analysis: Analysis, *_: object) -> float:
    assert analysis.later
    return 40 * max(1.0, analysis.later.cohort.size / analysis.pass_cost)


@result("Comparing pairs of later cases", _later_passes)
def later_concordance(analysis: Analysis) -> float:
    assert analysis.later
    return _concordance(analysis, analysis.later.cohort)


@dataclass(frozen=True)
class Agreement:
    """The probability of the event by the horizon, for some later cases. The observed one is NaN if it is withheld."""

    cases: int
    predicted: float
    observed: float

    @property
    def is_off(self) -> bool:
        """By over ten points, and by more than three standard errors of a share of that many cases."""
        return abs(self.predicted - self.observed) > max(0.1, 1.5 / self.cases**0.5)


@dataclass(frozen=True)
class Calibration:
    overall: Agreement
    groups: list[Agreement]  # from the lowest predictions to the highest
    unobserved: Unsupported | None  # why there is no observed figure overall
    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class NoCalibration:
    unsupported: Unsupported
    lies_in_later: bool  # rather than in the ledger that was fitted


@result("Predicting the later cases", _later_passes, keep=8)
def calibration(analysis: Analysis, horizon: float) -> Calibration | NoCalibration:
    assert analysis.later
    later, support = analysis.later.cohort, Support(analysis.later)
    unsupported = (
        curves.model_reach(analysis, None, None).withheld
        or analysis.support.model_reach(np.unique(later.risk.stratum)).at(horizon)
        or analysis.support.comparison_with(analysis.later)
    )
    if unsupported:
        return NoCalibration(unsupported, False)
    if support.predictions:
        return NoCalibration(support.predictions, True)
    predicted = curves.hazards(analysis, 0, None).probabilities(later.x, later.risk.stratum, horizon)

    def compare(rows: Bools) -> tuple[Agreement, Unsupported | None]:
        cases, seen = rows & later.last_rows, curves.observed_curve(later, support, rows).by(horizon)
        return Agreement(int(cases.sum()), float(predicted[cases].mean()), seen.probability), seen.withheld

    overall, unobserved = compare(np.ones(later.size, dtype=bool))
    groups = [compare(rows)[0] for rows in prediction_groups(predicted, later.last_rows)]
    return Calibration(overall, groups, unobserved, analysis.support.probability_conditions)
