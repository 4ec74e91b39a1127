"""Cached survival curves: observed, modelled, and under other stories about censoring."""

from dataclasses import dataclass

import numpy as np

from coxtui.model import censoring
from coxtui.model.distributions import ChiSquared
from coxtui.model.fit import Estimate, estimate
from coxtui.model.kaplan_meier import Curve, KaplanMeier, kaplan_meier, log_rank
from coxtui.model.prediction import Baseline
from coxtui.state.analysis import Analysis, fit_passes
from coxtui.state.jobs import result


@dataclass(frozen=True, eq=False)
class Observed:
    curves: list[KaplanMeier]
    log_rank: ChiSquared
    censored: list[np.ndarray]  # each group's censoring times


@result("Building Kaplan–Meier curves", 30, bulky=True)
def observed(analysis: Analysis, term: int) -> Observed:
    groups, risk = analysis.groups(term), analysis.risk
    curves = [kaplan_meier(risk.pooled(groups.of_row == group)) for group in range(len(groups))]
    for curve in curves:
        _ = curve.band, curve.median, curve.at_risk(0), curve.restricted_mean(0)  # cached while off the keys' path
    group_censored = groups.of_row[analysis.censored_rows]
    censored = [analysis.censored_times[group_censored == group] for group in range(len(groups))]
    return Observed(curves, log_rank(risk, groups.of_row, len(groups)), censored)


@result("Finding the baseline hazard", 3, bulky=True)
def baseline(analysis: Analysis, term: int, beta: float) -> Baseline:
    return Baseline.of(analysis.cohort, analysis.along(term).coefficients(beta))


def _averaging_passes(analysis: Analysis, *_: object) -> float:
    return 3 if analysis.cohort.terms == 1 and analysis.risk.strata == 1 else 20 + 2 * analysis.risk.strata


@result("Working out the model's curves", _averaging_passes, keep=4, bulky=True)
def modelled(analysis: Analysis, term: int, beta: float, groups: tuple[int, ...], scale: float) -> list[Curve]:
    """The model's curve for some groups, with the baseline hazard multiplied by `scale`."""
    hazard, grouping = baseline(analysis, term, beta).scaled(scale), analysis.groups(term)
    curves = [hazard.average_curve(grouping.covariate.terms, grouping.values[group]) for group in groups]
    for curve in curves:
        curve.restricted_mean(0)  # cached while off the keys' path
    return curves


@result("Working out the model's probabilities", 5)
def pair_probabilities(analysis: Analysis, term: int, beta: float, horizon: float) -> list[float]:
    """The same as the pair's `modelled` curves give at the horizon, for less work."""
    hazard, groups = baseline(analysis, term, beta), analysis.groups(term)
    return [hazard.average_probability(groups.covariate.terms, groups.values[g], horizon) for g in groups.pair(term)]


@result("Refitting", fit_passes(3))
def treatments(analysis: Analysis, term: int) -> list[Estimate]:
    """With censored cases kept, dropped, and counted as events."""
    mistakes = (censoring.without_censored, censoring.censored_as_events)
    return [analysis.fit().estimate(term), *(estimate(mistake(analysis.cohort), term) for mistake in mistakes)]


# Whether the censored cases of the pair's first and second group ended at once, or else lasted.
STORIES = ((True, False), (True, True), (False, False), (False, True))


@result("Refitting", fit_passes(4), keep=5)
def stories(analysis: Analysis, term: int, share: float) -> list[Estimate]:
    groups = analysis.groups(term)
    first, second = (groups.of_row == group for group in groups.pair(term))
    estimates = []
    for first_ended, second_ended in STORIES:
        ended = (first & first_ended) | (second & second_ended)
        estimates.append(estimate(censoring.supposing(analysis.cohort, ended, (first | second) & ~ended, share), term))
    return estimates
