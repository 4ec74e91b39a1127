"""The test for a ratio that drifts, and the ratio early and late."""

import math
from typing import NamedTuple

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


class _Tests(NamedTuple):
    """Kept apart from the residuals, which are as large as the ledger."""

    terms: dict[int, ChiSquared]
    beyond_others: dict[int, ChiSquared]
    overall: ChiSquared


@result("Testing proportional hazards", fit_passes(1))
def _tests(analysis: Analysis) -> _Tests:
    found = proportionality(analysis)
    return _Tests(found.terms, found.beyond_others, found.overall) if found else _Tests({}, {}, UNTESTED)


def drift_test(analysis: Analysis, term: int) -> ChiSquared:
    terms = _tests(analysis).terms
    return terms.get(term, UNTESTED) if analysis.fit().estimate(term).finite else UNTESTED


def overall_test(analysis: Analysis) -> ChiSquared:
    return _tests(analysis).overall


def _found(tests: dict[int, ChiSquared]) -> list[int]:
    """The clearest first."""
    found = (term for term, test in tests.items() if Evidence.of(test) is Evidence.FOUND)
    return sorted(found, key=lambda term: -tests[term].statistic)


def drift_sources(analysis: Analysis, term: int) -> list[int]:
    """A term's test also picks up the drift of those that go with it. These are they, if they account for all of it."""
    tests = _tests(analysis)
    alone, own = _found(tests.terms), _found(tests.beyond_others)
    return [each for each in own if each in alone] if term in alone and term not in own else []


def drifting_terms(analysis: Analysis) -> list[int]:
    """Those with a clear drift of their own, if the test of all together finds any."""
    if Evidence.of(overall_test(analysis)) is not Evidence.FOUND:
        return []
    return [term for term in _found(_tests(analysis).terms) if not drift_sources(analysis, term)]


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
