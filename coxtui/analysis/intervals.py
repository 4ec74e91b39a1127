"""Probabilities and mean times with their intervals, for two sides and for their difference."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.analysis import Analysis
from coxtui.analysis.curves import Outcome
from coxtui.analysis.jobs import result
from coxtui.analysis.support import Unsupported
from coxtui.analysis.supposing import Supposed, cases_if
from coxtui.model import observed_errors
from coxtui.model.arrays import Floats
from coxtui.model.difference import difference_interval
from coxtui.model.uncertainty import Gradient, Measured, gradients, standard_error

type Share = Callable[[float, float], Measured]  # from an estimate and its standard error


@dataclass(frozen=True)
class ByHorizon:
    probability: Measured = field(default_factory=Measured)
    restricted_mean: Measured = field(default_factory=Measured)
    withheld: Unsupported | None = None

    @classmethod
    def of(cls, outcome: Outcome, errors: tuple[float, float], horizon: float, share: Share) -> ByHorizon:
        mean = Measured.between(outcome.earliest, horizon, outcome.restricted_mean, errors[1])
        return cls(share(outcome.probability, errors[0]), mean, outcome.withheld)


@dataclass(frozen=True)
class Compared:
    own: ByHorizon
    base: ByHorizon
    difference: ByHorizon  # own less base

    @classmethod
    def of(
        cls,
        outcomes: list[Outcome],
        horizon: float,
        errors: list[tuple[float, float]] | None = None,
        incomparable: Unsupported | None = None,
        share: Share = Measured.modelled_share,
    ) -> Compared:
        """`errors` has those of each side and of the difference. Without them there are no intervals."""
        own, base = outcomes
        errors = errors or [(math.nan, math.nan)] * 3
        difference = ByHorizon(withheld=own.withheld or base.withheld or incomparable)
        if not difference.withheld:
            of_shares, of_means = zip(*errors, strict=True)
            difference = ByHorizon(
                _share_difference(own.probability, base.probability, of_shares),
                _mean_difference(own, base, of_means, horizon),
            )
        return cls(
            ByHorizon.of(own, errors[0], horizon, share), ByHorizon.of(base, errors[1], horizon, share), difference
        )

    @property
    def errors(self) -> list[tuple[float, float]]:
        return [(each.probability.se, each.restricted_mean.se) for each in (self.own, self.base, self.difference)]

    @property
    def log_ratio(self) -> float:
        """Of the probabilities; NaN unless both are above 0."""
        own, base = self.own.probability.estimate, self.base.probability.estimate
        return math.log(own) - math.log(base) if own > 0 and base > 0 and not self.difference.withheld else math.nan


def _share_difference(own: float, base: float, errors: Sequence[float]) -> Measured:
    return Measured(own - base, errors[2] or math.nan, difference_interval(own, base, errors))


def _mean_difference(own: Outcome, base: Outcome, errors: Sequence[float], horizon: float) -> Measured:
    """By way of the share that each has lost, of the time that could be lost."""
    span = (horizon - min(own.earliest, base.earliest)) or math.nan
    base_lost, own_lost = ((horizon - side.restricted_mean) / span for side in (base, own))
    low, high = difference_interval(base_lost, own_lost, [errors[side] / span for side in (1, 0, 2)])
    return Measured(own.restricted_mean - base.restricted_mean, errors[2] or math.nan, (low * span, high * span))


@result("Working out the intervals", 12, keep=8)
def observed(analysis: Analysis, term: int, pair: tuple[int, int], horizon: float) -> Compared:
    seen = curves.observed(analysis, term)
    outcomes = [seen.curves[group].by(horizon) for group in pair]
    own, base = (_observed_parts(analysis, term, group, horizon) for group in pair)
    gap = own - base if analysis.support.observed_tests else np.hstack([own, base])
    parts = [own, base, gap]
    errors = [(float(np.linalg.norm(each[0])), float(np.linalg.norm(each[1]))) for each in parts]
    return Compared.of(outcomes, horizon, errors, seen.incomparable(pair), Measured.log_log_share)


def _observed_parts(analysis: Analysis, term: int, group: int, horizon: float) -> Floats:
    """For each figure, independent parts whose squares add up to its variance: each cluster's, or else just one."""
    cohort, curve = analysis.cohort, curves.observed(analysis, term).curves[group]
    if curve.incidence is None or curve.reach.at(horizon):
        return np.full((2, 1), np.nan)
    figures = observed_errors.slopes(curve.incidence, horizon)
    if not analysis.support.observed_tests:
        return np.sqrt([[observed_errors.variance(curve.incidence, figure)] for figure in figures])
    assert cohort.cluster is not None
    rows = np.flatnonzero((analysis.groups(term).of_row == group) & cohort.until_first_event)
    rows = rows[curve.incidence.waiting.risk.rows]
    if np.count_nonzero(np.bincount(cohort.cluster[rows])) < 2:
        return np.full((2, 1), np.nan)
    by_row = (observed_errors.influence(curve.incidence, figure, cohort.risk.event[rows]) for figure in figures)
    return np.array([np.bincount(cohort.cluster[rows], each, cohort.cluster.max() + 1) for each in by_row])


def _passes(analysis: Analysis, *_: object) -> float:
    return 50 * (1 + analysis.support.competes) + curves.competing_passes(analysis)


@result("Working out the intervals", _passes, keep=8)
def modelled(analysis: Analysis, one: Supposed, other: Supposed, horizon: float) -> Compared:
    """At the fit."""
    sides = (one, other)
    outcomes = [curve.by(horizon) for curve in curves.supposed_curves(analysis, 0, None, sides, 1.0)]
    if all(outcome.withheld for outcome in outcomes):
        return Compared.of(outcomes, horizon)
    cohort, endings = analysis.cohort, curves.endings(analysis)
    given = dict.fromkeys(side for side, outcome in zip(sides, outcomes, strict=True) if not outcome.withheld)
    found = [gradients(endings, *cases_if(analysis.ledger, side), horizon) for side in given]
    own, base = found[0], found[-1]  # a side that is withheld makes no use of its errors
    clusters = None
    if cohort.cluster is not None:
        clusters = (np.cumsum(np.bincount(cohort.cluster) > 0) - 1)[cohort.cluster[cohort.last_rows]]

    def errors(probability: Gradient, mean: Gradient) -> tuple[float, float]:
        return standard_error(endings, probability, clusters), standard_error(endings, mean, clusters)

    of_difference = errors(own[0].less(base[0]), own[1].less(base[1]))
    incomparable = analysis.support.between_strata(one.stratum, other.stratum)
    return Compared.of(outcomes, horizon, [errors(*own), errors(*base), of_difference], incomparable)
