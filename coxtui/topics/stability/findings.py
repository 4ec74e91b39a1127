"""The ratio refitted without one case at a time. The term must have an estimate."""

import math

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.jobs import result
from coxtui.model import influence
from coxtui.model.fit import Estimate


def _passes(analysis: Analysis, _: int) -> float:
    return fit_passes(influence.refit_count(analysis.cohort.cases.count))(analysis)


@result("Leaving out each case", _passes, refits=True)
def stability(analysis: Analysis, term: int) -> influence.Influence:
    peak = analysis.fit().peak
    assert peak
    return influence.influence(peak, term)


def lists_every_case(analysis: Analysis, term: int) -> bool:
    return len(stability(analysis, term).cases) == analysis.cohort.cases.count


def place_of(analysis: Analysis, term: int, case: int) -> int | None:
    """In the list of the most influential."""
    cases = stability(analysis, term).cases.tolist()
    return cases.index(case) if case in cases else None


@result("Leaving out this case", fit_passes(1), keep=8, refits=True)
def _refitted_without(analysis: Analysis, term: int, case: int) -> float:
    peak = analysis.fit().peak
    assert peak
    return influence.beta_without(peak, term, case)


def without(analysis: Analysis, term: int, case: int) -> Estimate:
    place = place_of(analysis, term, case)
    beta = _refitted_without(analysis, term, case) if place is None else float(stability(analysis, term).beta[place])
    return Estimate(math.nan, math.nan, int(math.copysign(1, beta))) if math.isinf(beta) else Estimate(beta, math.nan)


def changes_side(whole: Estimate, left_out: Estimate, places: int) -> bool:
    """Whether the two ratios, as shown, lie either side of 1."""
    low, high = sorted(round(each.hr, places) for each in (whole, left_out))
    return low < 1 < high
