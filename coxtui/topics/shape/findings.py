"""A number's straight line, against a spline that may bend."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.groups import MOST_VALUES
from coxtui.analysis.jobs import result
from coxtui.model.arrays import Floats, few_values
from coxtui.model.distributions import ChiSquared, chi_squared
from coxtui.model.fit import Estimate, Fit, fit
from coxtui.model.nested import leaving_out, with_terms
from coxtui.model.spline import Spline
from coxtui.model.terms import Covariate, Form
from coxtui.topics.shared.ratio import Evidence

SPLINE_TERMS = 3
_POINTS = 60


@result("Looking for numbers", lambda analysis: analysis.cohort.terms / 4)
def straight_lines(analysis: Analysis) -> list[Covariate]:
    """The covariates with three or more values that nothing else in the model already bends."""
    formula = analysis.ledger.formula
    return [
        each
        for each in formula.covariates
        if each.form in (Form.PLAIN, Form.PER_UNIT, Form.LOG)
        and few_values(analysis.cohort.x[each.start], 2) is None
        and all(other == each or other.form is None for other in formula.using(each.factors[0].variable))
    ]


@dataclass(frozen=True, eq=False)
class Shape:
    """The curves are log hazard ratios against the middle value, at some values. They are NaN without a fit."""

    name: str
    test: ChiSquared
    at: Floats
    line: Floats
    spline: Floats
    se: Floats


def _spline_for(values: Floats) -> Spline:
    """A few values, such as grades, may be too uneven for their quantiles to be knots."""
    few = few_values(values, MOST_VALUES)
    return Spline.through(values if few is None else few, spline_terms(values))


def _spline_lines(values: Floats) -> Floats:
    return _spline_for(values).lines(values)


def spline_terms(values: Floats) -> int:
    return SPLINE_TERMS if few_values(values, SPLINE_TERMS) is None else SPLINE_TERMS - 1


@result("Fitting a spline", fit_passes(2), keep=100, refits=True)
def shape(analysis: Analysis, term: int) -> Shape:
    cohort, values = analysis.cohort, analysis.cohort.x[term]
    spline = _spline_for(values)
    # The line is one mix of the spline's terms, so one of them is aliased and the others are the bend.
    bent = with_terms(cohort, cohort.x, spline.lines(values))
    larger = fit(bent)
    test = leaving_out(bent, larger, range(cohort.terms, bent.terms), analysis.fit())
    if larger.unbounded != analysis.fit().unbounded:  # so few events that a bend can be drawn through them all
        test = chi_squared(np.nan, test.df)
    ordered = np.sort(values)
    low, middle, high = ordered[(np.array([0.01, 0.5, 0.99]) * (len(ordered) - 1)).round().astype(int)]
    at = np.linspace(low, high, _POINTS) if low < high else np.linspace(ordered[0], ordered[-1], _POINTS)
    heights, errors = _against_middle(larger, term, spline, at, float(middle))
    name, line = analysis.ledger.covariate_of(term).name, analysis.fit().beta[term] * (at - middle)
    return Shape(name, test, at, line, heights, errors)


@result("Fitting two splines", fit_passes(4), keep=100, refits=True)
def _test_beside(analysis: Analysis, term: int, other: int) -> ChiSquared:
    """Of a bend in the term, with the other free to bend too."""
    cohort = analysis.cohort
    others, own = (_spline_lines(cohort.x[each]) for each in (other, term))
    bent = with_terms(cohort, cohort.x, others, own)
    return leaving_out(bent, fit(bent), range(bent.terms - len(own), bent.terms))


def _bends(analysis: Analysis, term: int) -> bool:
    return Evidence.of(shape(analysis, term).test) is Evidence.FOUND


def bend_source(analysis: Analysis, term: int) -> Covariate | None:
    """A number's test also picks up the bend of one that goes with it. This is that one, if it accounts for it all."""
    if not _bends(analysis, term):
        return None
    bending = [each for each in straight_lines(analysis) if _bends(analysis, each.start)]
    clearest = max(bending, key=lambda each: shape(analysis, each.start).test.statistic)
    if clearest.start == term or Evidence.of(_test_beside(analysis, term, clearest.start)) is not Evidence.NOT_FOUND:
        return None
    return clearest


def bends_itself(analysis: Analysis, term: int) -> bool:
    return _bends(analysis, term) and bend_source(analysis, term) is None


class Curved(NamedTuple):
    """A term's estimate, with a spline for each of the other covariates that bend."""

    names: list[str]
    estimate: Estimate


@result("Fitting the splines", fit_passes(3), keep=100, refits=True)
def _with_curves(analysis: Analysis, term: int, others: tuple[int, ...]) -> Estimate:
    cohort = analysis.cohort
    curves = (_spline_lines(cohort.x[each]) for each in others)
    return fit(with_terms(cohort, cohort.x, *curves)).estimate(term)


def swaying_bends(analysis: Analysis, term: int) -> Curved | None:
    """If lines hold them fixed so poorly that their splines move the estimate."""
    others = [each for each in straight_lines(analysis) if each.start != term and bends_itself(analysis, each.start)]
    if not others:
        return None
    estimate = _with_curves(analysis, term, tuple(each.start for each in others))
    is_swayed = estimate.se > 0 and estimate.is_far_from(analysis.fit().estimate(term))
    return Curved([each.name for each in others], estimate) if is_swayed else None


def _against_middle(fitted: Fit, term: int, spline: Spline, at: Floats, middle: float) -> tuple[Floats, Floats]:
    weights = np.zeros((len(fitted.beta), len(at)))
    bend = spline.lines(at) - spline.lines(np.array([middle]))
    weights[term], weights[-len(bend) :] = at - middle, bend
    estimates = [fitted.combined(each) for each in weights.T]
    return np.array([each.beta for each in estimates]), np.array([each.se for each in estimates])


def shapes(analysis: Analysis, with_few_values: bool = False) -> list[Shape]:
    """Of the numbers with many values, or of those with few."""
    return [
        shape(analysis, each.start)
        for each in straight_lines(analysis)
        if (few_values(analysis.cohort.x[each.start], MOST_VALUES) is not None) == with_few_values
    ]


@dataclass(frozen=True, eq=False)
class Residuals:
    """Some rows' martingale residuals against a term, and the running mean of them all."""

    values: Floats
    residuals: Floats
    mean_at: Floats
    mean: Floats


@result("Finding the residuals", 8, keep=4)
def residuals(analysis: Analysis, term: int) -> Residuals:
    order = np.argsort(analysis.cohort.x[term], kind="stable")
    values = analysis.cohort.x[term, order]
    surplus = analysis.along(term).likelihood(float(analysis.fit().held[term])).surplus[order]
    count, sums = len(values), np.append(0.0, np.cumsum(surplus))
    at = np.unique(values[np.linspace(0, count - 1, _POINTS).astype(int)])
    middles = (np.searchsorted(values, at) + np.searchsorted(values, at, side="right")) // 2
    reach = count // 6 if len(at) > MOST_VALUES else 0  # each of a few values has its own mean
    start = np.searchsorted(values, values[np.maximum(middles - reach, 0)])
    stop = np.searchsorted(values, values[np.minimum(middles + reach, count - 1)], side="right")
    some = slice(None, None, 1 + count // 400)
    return Residuals(values[some].copy(), surplus[some].copy(), at, (sums[stop] - sums[start]) / (stop - start))
