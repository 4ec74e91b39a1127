"""Cached results of the checks. Those that need the fit's peak must not be asked for without one."""

from dataclasses import dataclass

import numpy as np

from coxtui.model import assignment, calibration, influence, proportional
from coxtui.model.arrays import Floats, Ints
from coxtui.model.cohort import linear_predictor
from coxtui.model.concordance import concordance
from coxtui.model.fit import Estimate, estimate
from coxtui.model.prediction import Baseline
from coxtui.state.analysis import Analysis, fit_passes
from coxtui.state.jobs import result


@result("Testing proportional hazards", fit_passes(1), bulky=True)
def proportionality(analysis: Analysis) -> proportional.Proportionality:
    peak = analysis.fit().peak
    assert peak
    return proportional.proportionality(peak)


@result("Smoothing the residuals", 2)
def residual_trend(analysis: Analysis, term: int) -> tuple[Floats, Floats]:
    return proportionality(analysis).trend(term)


@result("Finding the middle event", 2)
def middle_time(analysis: Analysis) -> float:
    return proportional.middle_event_time(analysis.cohort)


@result("Refitting early and late", fit_passes(2), keep=8)
def early_and_late(analysis: Analysis, term: int, split: float) -> tuple[Estimate, Estimate]:
    return proportional.early_and_late(analysis.cohort, term, split)


@dataclass(frozen=True, eq=False)
class Waits:
    """What the ledger says about late assignment, whatever the landmark."""

    copied_back: Estimate
    time_varying: Estimate
    assigned: int  # how many cases got it while followed
    total_wait: float
    median_wait: float


@result("Refitting", fit_passes(3))
def waits(analysis: Analysis) -> Waits:
    recorded, assigned = analysis.ledger.recorded, analysis.ledger.assigned
    assert assigned is not None
    switched = np.flatnonzero(assigned <= recorded.risk.time)
    times = np.maximum(assigned[switched[np.unique(recorded.cases.of_row[switched], return_index=True)[1]]], 0)
    return Waits(
        estimate(assignment.copied_back(recorded, assigned), 0),
        estimate(assignment.time_varying(recorded, assigned), 0),
        len(times),
        float(times.sum()),
        float(np.median(times)) if len(times) else 0.0,
    )


@result("Refitting at the landmark", fit_passes(1.5), keep=8)
def at_landmark(analysis: Analysis, landmark: float) -> tuple[Estimate, int]:
    """The estimate, and how many cases it rests on."""
    assert analysis.ledger.assigned is not None
    cohort = assignment.at_landmark(analysis.ledger.recorded, analysis.ledger.assigned, landmark)
    return estimate(cohort, 0), cohort.cases.count


@result("Comparing the groups", lambda analysis, _: 2 * analysis.cohort.terms)
def group_means(analysis: Analysis, term: int) -> Floats:
    """For each of the pair of groups, the mean of every term."""
    groups, x = analysis.groups(term), analysis.cohort.x
    members = [groups.of_row == group for group in groups.pair(term)]
    return np.array([x[:, rows].mean(axis=1) if rows.any() else np.full(len(x), np.nan) for rows in members])


@result("", 0, keep=100)
def term_range(analysis: Analysis, term: int) -> tuple[float, float]:
    return float(analysis.cohort.x[term].min()), float(analysis.cohort.x[term].max())


def _influence_passes(analysis: Analysis, _: int) -> float:
    cases = analysis.cohort.cases.count
    return fit_passes(cases if cases <= influence.MOST_REFITS else 1)(analysis)


@result("Leaving out each case", _influence_passes)
def stability(analysis: Analysis, term: int) -> tuple[influence.Influence, Ints]:
    """The influences, and each case's place among them."""
    peak = analysis.fit().peak
    assert peak
    found = influence.influence(peak, term)
    return found, np.argsort(found.ranking)


@result("Comparing pairs of cases", 40)
def own_concordance(analysis: Analysis) -> float:
    return concordance(analysis.risk, linear_predictor(analysis.cohort.centred, analysis.fit().held))


def can_predict_later(analysis: Analysis) -> bool:
    assert analysis.later
    return analysis.fit().converged and not analysis.cohort.time_varying and not analysis.later.cohort.time_varying


def _later_passes(analysis: Analysis, *_: object) -> float:
    assert analysis.later
    return 40 * max(1.0, analysis.later.cohort.size / analysis.pass_cost)


@result("Comparing pairs of later cases", _later_passes)
def later_concordance(analysis: Analysis) -> float:
    assert analysis.later
    return calibration.later_concordance(analysis.later.cohort, analysis.fit().held)


@result("Predicting the later cases", _later_passes, keep=8)
def later_calibration(analysis: Analysis, horizon: float) -> calibration.Calibration:
    assert analysis.later
    return calibration.calibration(Baseline.of(analysis.cohort, analysis.fit().held), analysis.later.cohort, horizon)
