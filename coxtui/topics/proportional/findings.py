"""The test for a ratio that drifts, and the ratio early and late."""

import math

import numpy as np

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.jobs import result
from coxtui.model import proportional
from coxtui.model.distributions import ChiSquared, chi_squared
from coxtui.model.fit import Estimate
from coxtui.topics.shared.ratio import Evidence

UNTESTED = chi_squared(math.nan, 1)


@result("Testing proportional hazards", fit_passes(1), bulky=True, refits=True)
def proportionality(analysis: Analysis) -> proportional.Proportionality | None:
    """None if no term has an estimate."""
    peak = analysis.fit().peak
    return proportional.proportionality(peak) if peak and peak.terms else None


@result("Testing proportional hazards", fit_passes(1))
def _tests(analysis: Analysis) -> tuple[dict[int, ChiSquared], ChiSquared]:
    """For each term, and for all. They are kept apart from the residuals, which are as large as the ledger."""
    found = proportionality(analysis)
    return (found.terms, found.overall) if found else ({}, UNTESTED)


def drift_test(analysis: Analysis, term: int) -> ChiSquared:
    terms = _tests(analysis)[0]
    return terms.get(term, UNTESTED) if analysis.fit().estimate(term).finite else UNTESTED


def overall_test(analysis: Analysis) -> ChiSquared:
    return _tests(analysis)[1]


def drifting_terms(analysis: Analysis) -> list[int]:
    """If the test of all together finds any: the one with the clearest drift, and then any others that have one."""
    terms, overall = _tests(analysis)
    if Evidence.of(overall) is not Evidence.FOUND:
        return []
    clearest, *others = sorted(terms, key=lambda term: -np.nan_to_num(terms[term].statistic))
    return [clearest, *(term for term in others if Evidence.of(terms[term]) is Evidence.FOUND)]


@result("Smoothing the residuals", 8)
def residual_trend(analysis: Analysis, term: int) -> proportional.Trend:
    found = proportionality(analysis)
    assert found
    peak = analysis.fit().peak
    assert peak
    return found.trend(peak, term)


@result("Finding the middle event", 2)
def middle_time(analysis: Analysis) -> float:
    return proportional.middle_event_time(analysis.cohort)


@result("Refitting early and late", fit_passes(2), keep=8, refits=True)
def early_and_late(analysis: Analysis, term: int, split: float) -> tuple[Estimate, Estimate]:
    return proportional.early_and_late(analysis.cohort, term, split, analysis.fit().aliased)
