"""How much the estimate leans on each case."""

from dataclasses import dataclass

import numpy as np

from coxtui.model import progress
from coxtui.model.arrays import Floats, Ints
from coxtui.model.fit import Peak, estimate

MOST_REFITS = 200


@dataclass(frozen=True, eq=False)
class Influence:
    """β without each case: ±inf where it would run off for ever, and NaN where none would be left."""

    beta: Floats
    refitted: bool  # if not, it is the first-order estimate from score residuals
    ranking: Ints  # the cases, most influential first


def influence(peak: Peak, term: int) -> Influence:
    cohort, line = peak.cohort, peak.terms.index(term)
    cases, whole = cohort.cases, peak.top.beta[line] / peak.spread[line]
    refitted = cases.count <= MOST_REFITS
    if refitted:
        beta = np.empty(cases.count)
        for case in range(cases.count):
            without = estimate(cohort.altered(keep=cases.of_row != case), term)
            beta[case] = without.heading * np.inf if without.heading else without.beta
            progress.report(case / cases.count)
    else:
        pull = peak.covariance[line] @ peak.likelihood().score_residuals(peak.x) / peak.spread[line]
        beta = whole - np.bincount(cases.of_row, pull)
    return Influence(beta, refitted, np.argsort(-np.nan_to_num(np.abs(beta - whole), nan=np.inf), kind="stable"))
