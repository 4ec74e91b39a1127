"""The test for a ratio that drifts, and the ratio early and late."""

import math
from collections.abc import Iterable

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.jobs import result
from coxtui.model import proportional
from coxtui.model.distributions import ChiSquared, chi_squared
from coxtui.model.fit import Estimate
from coxtui.topics.shared.ratio import Evidence

UNTESTED = chi_squared(math.nan, 1)
_TESTING = "Testing proportional hazards"


@result(_TESTING, fit_passes(1), bulky=True, refits=True)
def proportionality(analysis: Analysis) -> proportional.Proportionality | None:
    """None if no term has an estimate."""
    peak = analysis.fit().peak
    return proportional.proportionality(peak) if peak and peak.terms else None


@result(_TESTING, fit_passes(1))
def _scores(analysis: Analysis) -> proportional.DriftScores | None:
    """Kept apart from the residuals, which are as large as the ledger."""
    found = proportionality(analysis)
    return found.scores if found else None


@result("", 0, keep=1000)
def _test(analysis: Analysis, term: int, free: tuple[int, ...]) -> ChiSquared:
    scores = _scores(analysis)
    if scores is None or not analysis.fit().estimate(term).finite:
        return UNTESTED
    return scores.test([term], [each for each in free if each in scores.terms])


def listed_test(analysis: Analysis, term: int) -> ChiSquared:
    """With every other term steady, as R lists it."""
    return _test(analysis, term, ())


def other_levels(analysis: Analysis, term: int) -> list[int]:
    """The other terms of its column, if that is text."""
    covariate = analysis.ledger.covariate_of(term)
    return [each for each in covariate.terms if each != term] if covariate.levels else []


def drift_test(analysis: Analysis, term: int, free: Iterable[int] = ()) -> ChiSquared:
    """A level is tested against the reference alone, so its column's other levels are always free to drift."""
    freed = {*free, *other_levels(analysis, term)} - {term}
    return _test(analysis, term, tuple(sorted(freed)))


@result("", 0)
def overall_test(analysis: Analysis) -> ChiSquared:
    scores = _scores(analysis)
    return scores.test(scores.terms) if scores else UNTESTED


def _drifts(analysis: Analysis, term: int, free: Iterable[int] = ()) -> bool:
    return Evidence.of(drift_test(analysis, term, free)) is Evidence.FOUND


def _inversions(analysis: Analysis, *_: object) -> float:
    """Each term's tests invert a matrix of them all, which is slow only where they are many."""
    return 10 * analysis.cohort.terms**3 / analysis.pass_cost


@result(_TESTING, _inversions)
def _suspects(analysis: Analysis) -> dict[int, bool]:
    """Those whose own test finds a drift, the clearest first, and whether it does so with all the others free."""
    terms = range(analysis.cohort.terms)
    found = [term for term in terms if _drifts(analysis, term)]
    found.sort(key=lambda term: -drift_test(analysis, term).statistic)
    return {term: _drifts(analysis, term, terms) for term in found}


def _is_explained(analysis: Analysis, term: int, by: Iterable[int]) -> bool:
    return Evidence.of(drift_test(analysis, term, by)) is Evidence.NOT_FOUND


def _proven(analysis: Analysis) -> list[int]:
    return [term for term, is_proven in _suspects(analysis).items() if is_proven]


def _is_in_doubt(analysis: Analysis, term: int) -> bool:
    return term in _suspects(analysis) and term not in _proven(analysis)


def _is_borrowed(analysis: Analysis, term: int) -> bool:
    """A term's test also picks up the drift of those that go with it."""
    return _is_in_doubt(analysis, term) and _is_explained(analysis, term, _proven(analysis))


@result(_TESTING, _inversions, keep=100)
def drift_sources(analysis: Analysis, term: int) -> list[int]:
    """The fewest others whose drift accounts for all of this one's."""
    sources = _proven(analysis) if _is_borrowed(analysis, term) else []
    for each in sources[::-1]:
        if _is_explained(analysis, term, set(sources) - {each}):
            sources.remove(each)
    return sources


@result(_TESTING, _inversions, keep=100)
def drift_twins(analysis: Analysis, term: int) -> list[int]:
    """Those that go with the term so closely that the drift could be either's."""
    if not _is_in_doubt(analysis, term) or _is_borrowed(analysis, term):
        return []
    return [each for each in _suspects(analysis) if each != term and _is_explained(analysis, term, [each])]


@result(_TESTING, _inversions)
def drifting_terms(analysis: Analysis) -> list[int]:
    """Those with a clear drift of their own, unless the test of all together finds none."""
    if Evidence.of(overall_test(analysis)) is Evidence.NOT_FOUND:
        return []
    return [term for term in _suspects(analysis) if not _is_borrowed(analysis, term)]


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
