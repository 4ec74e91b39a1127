"""The ratio by each of three ways to model a late attribute. The ledger must have an assigned column."""

from dataclasses import dataclass

import numpy as np

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.jobs import result
from coxtui.model import assignment
from coxtui.model.fit import Estimate


@dataclass(frozen=True)
class Waits:
    """What the ledger says, whatever the landmark."""

    copied_back: Estimate
    time_varying: Estimate
    waited: int  # cases that were followed for a while before they got it
    total_wait: float
    median_time: float  # at which it was got


@result("Refitting", fit_passes(3), refits=True)
def waits(analysis: Analysis) -> Waits:
    recorded, assigned = analysis.ledger.recorded, analysis.ledger.assigned
    assert assigned is not None
    risk, of_row = recorded.risk, recorded.cases.of_row
    switched = assigned <= risk.time
    times = np.maximum(assigned[switched][np.unique(of_row[switched], return_index=True)[1]], 0)
    before = np.maximum(np.minimum(assigned, risk.time) - (0.0 if risk.entry is None else risk.entry), 0)
    by_case = np.bincount(of_row, before * recorded.in_cases_with(switched))
    return Waits(
        analysis.refitted(assignment.copied_back(recorded, assigned), 0),
        analysis.refitted(assignment.time_varying(recorded, assigned), 0),
        int(np.count_nonzero(by_case)),
        float(by_case.sum()),
        float(np.median(times)) if len(times) else 0.0,
    )


@dataclass(frozen=True)
class AtLandmark:
    estimate: Estimate
    cases: int


@result("Refitting at the landmark", fit_passes(1.5), keep=8, refits=True)
def at_landmark(analysis: Analysis, landmark: float) -> AtLandmark:
    assert analysis.ledger.assigned is not None
    cohort = assignment.at_landmark(analysis.ledger.recorded, analysis.ledger.assigned, landmark)
    return AtLandmark(analysis.refitted(cohort, 0), cohort.cases.count)
