"""The ratio refitted without one case at a time. The term must have an estimate."""

import math
from dataclasses import dataclass

import numpy as np

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.jobs import result
from coxtui.model import influence
from coxtui.model.fit import Estimate
from coxtui.model.terms import Form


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


def matters(whole: Estimate, left_out: Estimate, places: int) -> bool:
    """A ratio that is all but 1 crosses it at the least touch."""
    crosses = changes_side(whole, left_out, places) and abs(left_out.beta - whole.beta) > whole.se / 2
    return crosses or left_out.is_far_from(whole)


@dataclass(frozen=True)
class FarValues:
    """In one column, and the ratio without the cases that have them."""

    column: str
    cases: int
    farthest: float
    without: Estimate


@result("Looking for extreme values", fit_passes(1), keep=8, refits=True)
def swaying_values(analysis: Analysis, term: int) -> FarValues | None:
    """Several can hide each other from a check of one case at a time. The term's own column is looked at first."""
    cohort, ledger, whole = analysis.cohort, analysis.ledger, analysis.fit().estimate(term)
    numbers = [each for each in ledger.covariates if each.form in (Form.PLAIN, Form.PER_UNIT) and not each.levels]
    for covariate in sorted(numbers, key=lambda each: term not in each.terms):
        if (far := influence.far_values(cohort.x[covariate.start])).any():
            rows = cohort.in_cases_with(far)
            without = analysis.refitted(cohort.altered(keep=~rows), term)
            if without.is_far_from(whole):
                variable = covariate.factors[0].variable
                values = ledger.values_of(variable)
                farthest = values[np.abs(values - values[~far].mean()).argmax()]
                return FarValues(
                    variable.name, int(np.count_nonzero(rows & cohort.last_rows)), float(farthest), without
                )
    return None
