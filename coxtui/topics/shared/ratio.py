"""Findings about one hazard ratio: its interval, which way it points, and why there may be none."""

import math
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import result
from coxtui.files.ledger import Ledger
from coxtui.model.arrays import few_values
from coxtui.model.distributions import SIGNIFICANT, ChiSquared, Unreliable
from coxtui.model.fit import Estimate, Fit
from coxtui.model.terms import Form
lazy from coxtui.model.robust import fewest_clusters


class Method(StrEnum):
    PROFILE = "profile"
    WALD = "Wald"
    ROBUST = "robust"


class Direction(Enum):
    HIGHER = auto()
    LOWER = auto()
    UNSETTLED = auto()  # the interval includes 1
    UNKNOWN = auto()  # there is no interval


class Evidence(Enum):
    FOUND = auto()
    NOT_FOUND = auto()
    UNTESTABLE = auto()

    @classmethod
    def of(cls, test: ChiSquared) -> Evidence:
        if math.isnan(test.p) or isinstance(test, Unreliable):
            return cls.UNTESTABLE
        return cls.FOUND if test.p < SIGNIFICANT else cls.NOT_FOUND


@dataclass(frozen=True)
class Ratio:
    """An estimate with the interval that verdicts rest on."""

    estimate: Estimate
    interval: tuple[float, float]  # for β
    method: Method

    @property
    def direction(self) -> Direction:
        low, high = self.interval
        if math.isnan(low):
            return Direction.UNKNOWN
        if low > 0:
            return Direction.HIGHER
        return Direction.LOWER if high < 0 else Direction.UNSETTLED

    def holds(self, beta: float) -> bool:
        return self.interval[0] <= beta <= self.interval[1]


def is_at_estimate(estimate: Estimate, beta: float, grid_step: float) -> bool:
    """Whether β is as near as the grid can come, and near enough for the difference not to matter."""
    return abs(estimate.beta - beta) <= min(grid_step, estimate.se / 5) / 2


def wald_method(analysis: Analysis) -> Method:
    return Method.ROBUST if analysis.support.robust else Method.WALD


def best_ratio(analysis: Analysis, estimate: Estimate, profile: tuple[float, float]) -> Ratio:
    """By the profile interval where there is one."""
    if np.isfinite(profile).all():
        return Ratio(estimate, profile, Method.PROFILE)
    return Ratio(estimate, estimate.interval, wald_method(analysis))


def fitted_ratio(analysis: Analysis, term: int) -> Ratio:
    return best_ratio(analysis, analysis.fit().estimate(term), analysis.profile_interval(term))


def stand_in_reference(analysis: Analysis, term: int) -> int | None:
    """The level that a term is really compared with, if it shares no risk set with the reference."""
    covariate = analysis.ledger.covariate_of(term)
    if not covariate.levels:
        return None
    lost = (each for each, others in analysis.fit().absorbed.items() if term in others and each in covariate.terms)
    return next(map(covariate.level_of, lost), None)


class Absence(Enum):
    """Why a term has no estimate."""

    ALIASED = auto()
    GROUP_WITHOUT_EVENTS = auto()
    SEPARATES_ALONE = auto()
    SEPARATES_WITH_OTHERS = auto()
    SETTLED_BY_OTHERS = auto()
    NOT_CONVERGED = auto()


def absence(analysis: Analysis, term: int) -> Absence:
    fit = analysis.fit()
    if term in fit.aliased:
        return Absence.ALIASED
    if term not in fit.unbounded:
        return Absence.SETTLED_BY_OTHERS if fit.peak else Absence.NOT_CONVERGED
    if (scarce := scarcer_group(analysis, term)) and scarce.events == 0:
        return Absence.GROUP_WITHOUT_EVENTS
    return Absence.SEPARATES_ALONE if len(fit.unbounded) == 1 else Absence.SEPARATES_WITH_OTHERS


@dataclass(frozen=True)
class GroupEvents:
    group: int
    events: int


@result("", 0, keep=100)
def scarcer_group(analysis: Analysis, term: int) -> GroupEvents | None:
    """Of the two groups that the term compares, if it does, the one with fewer events."""
    if analysis.ledger.covariate_of(term).form not in (Form.PLAIN, Form.CONDITION):
        return None
    if few_values(analysis.cohort.x[term], 2) is None:  # a continuous term is not worth grouping
        return None
    groups = analysis.groups(term)
    if not groups.levels and (len(groups) != 2 or groups.cut is not None):
        return None
    events = np.bincount(groups.of_row[analysis.risk.event_rows], minlength=len(groups))
    group = min(groups.pair(term), key=events.__getitem__)
    return GroupEvents(group, int(events[group]))


@result("Counting clusters", 2, keep=100)
def clusters_behind(analysis: Analysis, term: int) -> int:
    return fewest_clusters(analysis.cohort, term)


def unbounded_names(ledger: Ledger, fit: Fit) -> list[str]:
    return list(dict.fromkeys(ledger.covariate_of(term).name for term in fit.unbounded))


def aliased_names(ledger: Ledger, fit: Fit) -> list[str]:
    """The column, or just the term where other levels of its column could be fitted."""
    names = []
    for term in fit.aliased:
        covariate = ledger.covariate_of(term)
        names.append(covariate.name if set(covariate.terms) <= set(fit.aliased) else covariate.term_name(term))
    return list(dict.fromkeys(names))
