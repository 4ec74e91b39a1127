"""The ratio before and after adjusting, and how the groups differ in their other covariates."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.jobs import result
from coxtui.model.arrays import Floats
from coxtui.model.fit import fit
from coxtui.model.profile import profile_interval
from coxtui.topics.shared.ratio import Direction, Ratio, best_ratio, fitted_ratio


def can_adjust(analysis: Analysis) -> bool:
    return len(analysis.ledger.covariates) > 1 or analysis.support.stratified


@result("Refitting", fit_passes(3), keep=6, refits=True)
def adjusted_for(analysis: Analysis, term: int, others: tuple[int, ...], within_strata: bool) -> Ratio:
    """The term's ratio beside only its own covariate's terms and these."""
    terms = sorted({*analysis.ledger.covariate_of(term).terms, *others})
    cohort = replace(analysis.cohort, x=analysis.cohort.x[terms])
    if analysis.support.stratified and not within_strata:
        cohort = cohort.altered(stratum=np.zeros(cohort.size, dtype=int))
    fitted, place = fit(cohort), terms.index(term)
    return best_ratio(analysis, fitted.estimate(place), profile_interval(fitted, place))


class Shift(Enum):
    REVERSES = auto()  # the intervals lie on opposite sides of 1
    CROSSES_UNSURELY = auto()  # only the estimates do
    SAME_SIDE = auto()
    NOT_COMPARABLE = auto()


@dataclass(frozen=True)
class Adjustment:
    crude: Ratio  # with no other covariate, and no strata
    adjusted: Ratio

    @property
    def shift(self) -> Shift:
        crude, adjusted = self.crude, self.adjusted
        if not crude.estimate.finite or not adjusted.estimate.finite:
            return Shift.NOT_COMPARABLE
        if {crude.direction, adjusted.direction} == {Direction.HIGHER, Direction.LOWER}:
            return Shift.REVERSES
        return Shift.CROSSES_UNSURELY if crude.estimate.beta * adjusted.estimate.beta < 0 else Shift.SAME_SIDE


def adjustment(analysis: Analysis, term: int) -> Adjustment:
    return Adjustment(adjusted_for(analysis, term, (), False), fitted_ratio(analysis, term))


@result("Comparing the groups", lambda analysis, _: 4 + 2 * analysis.cohort.terms)
def group_means(analysis: Analysis, term: int) -> Floats:
    """For each of the pair of groups, every term's mean over its cases, or NaN for a term that changes within one."""
    groups, cohort = analysis.groups(term), analysis.cohort
    means = np.full((2, cohort.terms), np.nan)
    for mean, group in zip(means, groups.pair(term), strict=True):
        rows = np.flatnonzero(groups.of_row == group)
        if cohort.owner is not None:
            rows = rows[np.unique(cohort.owner[rows], return_index=True)[1]]
        if len(rows):
            mean[:] = cohort.x[:, rows].mean(axis=1)
    means[:, [cohort.changes(line) for line in cohort.x]] = np.nan
    return means
