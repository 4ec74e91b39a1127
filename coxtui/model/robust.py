"""Variances and tests that let the rows of one cluster be alike: the sandwich of Lin and Wei."""

import numpy as np

from coxtui.model.arrays import Floats, Ints, few_values
from coxtui.model.cohort import Cohort, linear_predictor
from coxtui.model.distributions import SIGNIFICANT, ChiSquared, Unreliable, chi_squared
from coxtui.model.newton import independent

_ENOUGH_FOR_SEVERAL = 50  # clusters
_FEW = 10


def cluster_sums(cohort: Cohort, residuals: Floats) -> Floats:
    """Each line of row residuals, totalled by cluster."""
    assert cohort.cluster is not None
    sums = np.zeros((len(residuals), cohort.cluster.max() + 1))
    for total, line in zip(sums, residuals, strict=True):
        total[:] = np.bincount(cohort.cluster, line)
    return sums[:, np.bincount(cohort.cluster) > 0]


def fewest_clusters(cohort: Cohort, term: int) -> int:
    """How many clusters a term rests on: for one with two values, those that have the rarer."""
    assert cohort.cluster is not None
    values = few_values(cohort.x[term], 2)
    return _count(cohort.cluster) if values is None else _with_the_rarest(cohort.cluster, cohort.x[term], values)


def _count(clusters: Ints) -> int:
    return int(np.count_nonzero(np.bincount(clusters)))


def _with_the_rarest(clusters: Ints, line: Floats, values: Floats) -> int:
    return min(_count(clusters[line == value]) for value in values)


def rests_on_few(cohort: Cohort, terms: list[int]) -> bool:
    """Whether the terms together take a few values, and one of those is in few clusters."""
    assert cohort.cluster is not None
    mixed = linear_predictor(cohort.x[terms], np.sqrt(np.arange(2, len(terms) + 2) + np.pi))  # tells the values apart
    values = few_values(mixed, len(terms) + _FEW)
    return values is not None and _with_the_rarest(cohort.cluster, mixed, values) < _FEW


def quadratic_test(values: Floats, variance: Floats, usual_variance: Floats) -> ChiSquared:
    """Whether the values are 0. With too few clusters their variance is lost beside the usual one, and it is NaN."""
    if len(independent(variance, 1e-10 * np.diag(usual_variance))) < len(values):
        return chi_squared(np.nan, len(values))
    return chi_squared(values @ np.linalg.solve(variance, values), len(values))


def wald_test(beta: Floats, pulls: Floats, usual_variance: Floats) -> ChiSquared:
    """From each cluster's pull on each β. With few, a test of several at once often finds what is not there."""
    test, clusters = quadratic_test(beta, pulls @ pulls.T, usual_variance), pulls.shape[1]
    if test.df > 1 and clusters < _ENOUGH_FOR_SEVERAL and test.p < SIGNIFICANT:
        # With the clusters' spread taken about 0, as the score test takes it, and not about their mean.
        guarded = chi_squared(test.statistic / (1 + test.statistic / clusters), test.df)
        if guarded.p >= SIGNIFICANT:
            return Unreliable(test.statistic, test.df, test.p)
    return test


def effective_clusters(cohort: Cohort) -> float:
    """How many of equal size they are worth, going by their events."""
    assert cohort.cluster is not None
    events = np.bincount(cohort.cluster[cohort.risk.event_rows]).astype(float)
    return float(events.sum() ** 2 / (events @ events))


def score_test(cohort: Cohort, sums: Floats, information: Floats) -> ChiSquared:
    """From each cluster's part in the score, under the hypothesis."""
    return bounded_test(sums.sum(axis=1), sums @ sums.T, information, effective_clusters(cohort))


def bounded_test(score: Floats, variance: Floats, information: Floats, clusters: float) -> ChiSquared:
    """However large the effect, a robust score statistic tends only to the effective number of clusters."""
    test = quadratic_test(score, variance, information)
    if test.p >= SIGNIFICANT and chi_squared(clusters, test.df).p >= SIGNIFICANT:
        return Unreliable(test.statistic, test.df, test.p)
    return test
