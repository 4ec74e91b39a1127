"""Tests whether a model does better than one that it contains."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from coxtui.model import robust
from coxtui.model.arrays import Floats
from coxtui.model.cohort import Cohort
from coxtui.model.distributions import SIGNIFICANT, ChiSquared, Unreliable, chi_squared
from coxtui.model.fit import Fit, fit


def with_terms(cohort: Cohort, *lines: Floats) -> Cohort:
    return replace(cohort, x=np.vstack(lines))


def leaving_out(cohort: Cohort, larger: Fit, terms: Collection[int], smaller: Fit | None = None) -> ChiSquared:
    """Of leaving some terms out: by the likelihood ratio, or with clusters by Wald's test."""
    if cohort.cluster is None:
        return _by_likelihood(cohort, larger, terms, smaller)
    tested = [term for term in terms if term not in larger.aliased]
    test = _wald(larger, tested)
    # A value in few clusters is fitted so closely that its robust variance collapses, so the usual test must agree.
    needs_backing = test.p < SIGNIFICANT and robust.rests_on_few(cohort, tested)
    if needs_backing and not _by_likelihood(cohort, larger, terms, smaller).p < SIGNIFICANT:
        return Unreliable(test.statistic, test.df, test.p)
    return test


def _by_likelihood(cohort: Cohort, larger: Fit, terms: Collection[int], smaller: Fit | None) -> ChiSquared:
    if kept := [term for term in range(cohort.terms) if term not in terms]:
        return likelihood_ratio(larger, smaller or fit(replace(cohort, x=cohort.x[kept])))
    return chi_squared(2 * (larger.log_likelihood - larger.null_log_likelihood), larger.likelihood_ratio.df)


def likelihood_ratio(larger: Fit, smaller: Fit) -> ChiSquared:
    df = larger.likelihood_ratio.df - smaller.likelihood_ratio.df
    return chi_squared(2 * (larger.log_likelihood - smaller.log_likelihood), df)


def _wald(fitted: Fit, terms: list[int]) -> ChiSquared:
    peak = fitted.peak
    if peak is None or not terms or np.isnan(fitted.se[terms]).any():
        return chi_squared(np.nan, len(terms))
    lines = [peak.terms.index(term) for term in terms]
    return robust.wald_test(peak.top.beta[lines], peak.cluster_pulls[lines], peak.covariance[np.ix_(lines, lines)])
