"""Cached findings about the maximum, and the shape of the likelihood around it."""

from dataclasses import replace
from enum import Enum, auto

import numpy as np

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.jobs import result
from coxtui.model import parabola, profile
from coxtui.model.arrays import Floats
from coxtui.model.distributions import ChiSquared
from coxtui.model.fit import fit
from coxtui.topics.shared.ratio import Ratio, fitted_ratio, is_at_estimate
from coxtui.topics.shared.slope import slope

TOO_GENTLE_TO_SHOW = 5e-4


class Climb(Enum):
    AT_PEAK = auto()
    NO_PEAK = auto()
    TOO_GENTLE = auto()
    RIGHT = auto()
    LEFT = auto()


def climb(analysis: Analysis, term: int, beta: float, grid_step: float) -> Climb:
    """Which way the curve goes up from β."""
    estimate, value = analysis.fit().estimate(term), slope(analysis, term, beta).value
    if is_at_estimate(estimate, beta, grid_step):
        return Climb.AT_PEAK
    if term in analysis.fit().aliased:
        return Climb.NO_PEAK
    if estimate.heading and abs(value) < TOO_GENTLE_TO_SHOW:
        return Climb.TOO_GENTLE
    return Climb.RIGHT if value > 0 else Climb.LEFT


@result("Fitting by the other tie method", fit_passes(1), refits=True)
def betas_by_other_ties(analysis: Analysis) -> Floats:
    return fit(replace(analysis.cohort, ties=analysis.cohort.other_ties)).beta


@result("Tracing Newton's step", 40, keep=20)
def newton_step(analysis: Analysis, term: int, iteration: int) -> parabola.Parabola:
    widest = analysis.default_grid(term).high
    return parabola.parabola(analysis.cohort, analysis.fit().iterations[iteration], term, widest)


@result("Tracing the profile likelihood", fit_passes(4))
def profile_curve(analysis: Analysis, term: int) -> profile.Profile:
    """Wide enough for both intervals and for 0. The term must have an estimate."""
    fitted = analysis.fit()
    assert fitted.peak
    ends = [0.0, *fitted.estimate(term).interval, *analysis.profile_interval(term)]
    low, high = np.nanmin(ends), np.nanmax(ends)
    return profile.profile(fitted.peak, term, low - (high - low) / 8, high + (high - low) / 8)


@result("Testing β = 0", fit_passes(1.5), keep=8)
def term_tests(analysis: Analysis, term: int) -> profile.TermTests:
    return profile.term_tests(analysis.fit(), term)


@result("Finding the intervals", lambda analysis, terms: len(terms) * fit_passes(2)(analysis), keep=4)
def ratios(analysis: Analysis, terms: range) -> list[Ratio]:
    return [fitted_ratio(analysis, term) for term in terms]


@result("Sorting the clusters' pulls", 5)
def cluster_pulls(analysis: Analysis, term: int) -> Floats:
    """How much higher each cluster makes β, to first order, from the lowest to the highest."""
    peak = analysis.fit().peak
    assert peak
    line = peak.terms.index(term)
    return np.sort(peak.cluster_pulls[line]) / peak.spread[line]


def main_test(analysis: Analysis, term: int) -> ChiSquared:
    """The test of β = 0 that agrees with the term's interval. The term must have an estimate."""
    tests = term_tests(analysis, term)
    return tests.wald if analysis.support.likelihood_tests else tests.likelihood_ratio
