"""The probability of the event for all the cases together, with and without regard to what rules it out."""

from dataclasses import dataclass, replace

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.curves import SupportedCurve, observed_curve
from coxtui.analysis.jobs import result
from coxtui.model.incidence import ObservedIncidence, observe
from coxtui.model.risk import SAME_TIME


@dataclass(frozen=True, eq=False)
class Comparison:
    right: SupportedCurve[ObservedIncidence]
    naive: ObservedIncidence  # with competing endings taken for censoring

    def overstates(self, horizon: float) -> bool:
        """They part at the first event that follows a competing ending."""
        return self.naive.probability(horizon) - self.right.by(horizon).probability > 1e-12


@result("Building both curves", 20, bulky=True)
def comparison(analysis: Analysis) -> Comparison:
    cohort = analysis.cohort
    right = observed_curve(cohort, analysis.support, np.ones(cohort.size, dtype=bool))
    return Comparison(right, observe(replace(cohort, competing=None), cohort.until_first_event))


@dataclass(frozen=True)
class Whereabouts:
    """Where each case had gone by a horizon, counting only its first ending."""

    event: int
    competing: int
    censored: int
    remaining: int


@result("Counting the cases", 2)
def whereabouts(analysis: Analysis, horizon: float) -> Whereabouts:
    cohort, risk = analysis.cohort, analysis.risk
    assert cohort.competing is not None
    passed = cohort.until_first_event & (risk.time <= horizon * (1 + SAME_TIME))
    event, competing, censored = (
        int(np.count_nonzero(passed & rows)) for rows in (risk.event, cohort.competing, cohort.censored)
    )
    return Whereabouts(event, competing, censored, cohort.cases.count - event - competing - censored)
