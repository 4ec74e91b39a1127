"""Cached curves, observed and modelled, each with as much as the ledger supports."""

import math
from dataclasses import dataclass

import numpy as np

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.jobs import result
from coxtui.analysis.support import Condition, Reach, Reason, Support, Unsupported, different_starts
from coxtui.analysis.supposing import Supposed, cases_if
from coxtui.model.arrays import Bools, Floats, Ints
from coxtui.model.cohort import Cohort
from coxtui.model.competing import TwoHazards
from coxtui.model.distributions import ChiSquared
from coxtui.model.fit import NO_ESTIMATE, Estimate, fit
from coxtui.model.incidence import Incidence, ObservedIncidence, observe
from coxtui.model.kaplan_meier import LogRank
from coxtui.model.prediction import Baseline
from coxtui.model.uncertainty import Ending

_AVERAGING = "Working out the model's curves"


@dataclass(frozen=True)
class Outcome:
    """By one horizon. The figures are NaN if they are withheld."""

    probability: float = math.nan
    restricted_mean: float = math.nan
    withheld: Unsupported | None = None
    earliest: float = 0.0  # the least that the mean can be


@dataclass(frozen=True, eq=False)
class SupportedCurve[Kind: Incidence]:
    incidence: Kind | None  # None if it is withheld
    reach: Reach

    def by(self, horizon: float) -> Outcome:
        if withheld := self.reach.at(horizon):
            return Outcome(withheld=withheld)
        assert self.incidence
        figures = self.incidence.probability(horizon), self.incidence.restricted_mean(horizon)
        return Outcome(*figures, earliest=self.reach.span.earliest)


@dataclass(frozen=True, eq=False)
class Observed:
    """A curve for each of a covariate's groups."""

    curves: list[SupportedCurve[ObservedIncidence]]
    conditions: tuple[Condition, ...]
    log_rank: ChiSquared | Unsupported
    censored: list[Floats]  # each group's censoring times

    def incomparable(self, groups: tuple[int, ...]) -> Unsupported | None:
        """Why one curve's figures must not be taken from the other's."""
        if Condition.MOVING_GROUPS in self.conditions:
            return Unsupported(Reason.CHANGING_COVARIATE)
        drawn = [incidence.waiting.risk for group in groups if (incidence := self.curves[group].incidence)]
        return different_starts(*drawn) if len(drawn) > 1 else None

    def is_thin(self, group: int, horizon: float) -> bool:
        """Whether so few were followed that far that one of them counts for over a tenth."""
        incidence = self.curves[group].incidence
        return incidence is not None and incidence.one_case_share(horizon) > 0.1 + 1e-9

    def median(self, group: int) -> float:
        incidence = self.curves[group].incidence
        if incidence is None or self.curves[group].reach.span.ends_before(incidence.median):
            return math.nan
        return incidence.median


def observed_curve(cohort: Cohort, support: Support, rows: Bools) -> SupportedCurve[ObservedIncidence]:
    """Of some rows, following each case to its first event."""
    rows = rows & cohort.until_first_event
    incidence = observe(cohort, rows)
    risk = incidence.waiting.risk
    reach = support.observed_reach(risk, cohort.arrivals(rows.astype(int))[rows][risk.rows])
    if reach.withheld:
        return SupportedCurve(None, reach)
    # These are cached now, while off the keys' path.
    _ = incidence.median, incidence.waiting.band, incidence.waiting.at_risk(0), incidence.restricted_mean(0)
    return SupportedCurve(incidence, reach)


@result("Building the observed curves", 30, bulky=True)
def observed(analysis: Analysis, term: int) -> Observed:
    groups, cohort, support = analysis.groups(term), analysis.cohort, analysis.support
    group_censored = groups.of_row[analysis.censored_rows]
    return Observed(
        curves=[observed_curve(cohort, support, groups.of_row == group) for group in range(len(groups))],
        conditions=support.observed_conditions(groups.of_row),
        log_rank=support.observed_tests or _log_rank(analysis, term)[0].test,
        censored=[analysis.censored_times[group_censored == group] for group in range(len(groups))],
    )


def _log_rank(analysis: Analysis, term: int) -> tuple[LogRank, Ints]:
    """And the table row behind each of its rows."""
    groups, cohort = analysis.groups(term), analysis.cohort
    group = groups.of_row
    if analysis.support.repeats:
        cohort = cohort.altered(keep=cohort.until_first_event)
        group = group[analysis.cohort.until_first_event][cohort.risk.rows]
    return LogRank(cohort.risk, group, len(groups)), cohort.source


log_rank_parts = result("Comparing the groups", 10, bulky=True)(_log_rank)


# From here on, `beta` is a value to suppose for the term, or None for the fit.


@result("Finding the baseline hazard", 3, bulky=True)
def baseline(analysis: Analysis, term: int, beta: float | None) -> Baseline:
    coefficients = analysis.fit().held if beta is None else analysis.along(term).coefficients(beta)
    return Baseline.of(analysis.cohort, coefficients)


@result("Fitting the competing events", fit_passes(1), bulky=True)
def _rival(analysis: Analysis) -> Ending | None:
    """The same terms, fitted to all that rules the event out; None if that has no finite estimate."""
    cohort = analysis.cohort.altered(event=analysis.cohort.competing)
    fitted = fit(cohort)
    return Ending(Baseline.of(cohort, fitted.held), fitted) if fitted.converged else None


@result("Finding how far the model reaches", 5, keep=4)
def _reach_by_shape(analysis: Analysis, stratum: int | None) -> Reach:
    return analysis.support.model_reach(None if stratum is None else np.array([stratum]))


def model_reach(analysis: Analysis, term: int | None, beta: float | None) -> Reach:
    """Of the curves for a term's groups. `term` is None if nothing is set, and the cases are taken as they are."""
    return supposed_reach(analysis, Supposed() if term is None else Supposed.of(analysis.groups(term).setting(0)), beta)


def supposed_reach(analysis: Analysis, supposed: Supposed, beta: float | None) -> Reach:
    reach = _reach_by_shape(analysis, supposed.stratum)
    if reach.withheld:
        return reach
    if supposed.values and analysis.support.hand_made:
        return Reach(reach.span, Unsupported(Reason.HAND_MADE))
    needs_fit = beta is None or analysis.cohort.terms > 1
    if needs_fit and (not analysis.fit().converged or is_aliased(analysis, supposed)):
        return Reach(reach.span, Unsupported(Reason.NO_FIT))
    if analysis.support.competes and _rival(analysis) is None:
        return Reach(reach.span, Unsupported(Reason.NO_COMPETING_FIT))
    return reach


def is_aliased(analysis: Analysis, supposed: Supposed) -> bool:
    """Whether a column that is set is in a term that the data could not give a β, or in one that took its part."""
    fitted, ledger = analysis.fit(), analysis.ledger
    lost = [*fitted.aliased, *(term for others in fitted.absorbed.values() for term in others)]
    in_stratum = () if supposed.stratum is None else ledger.settings.strata or ()
    moved = [variable for variable in supposed.settings if variable.name not in in_stratum]
    return not all(ledger.covariate_of(term).variables.isdisjoint(moved) for term in lost)


def rival_estimate(analysis: Analysis, weights: Floats) -> Estimate:
    """A mix of the β for all that rules the event out."""
    rival = _rival(analysis)
    return rival.fit.combined(weights) if rival else NO_ESTIMATE


@result("Finding the baseline hazard", 3, bulky=True)
def endings(analysis: Analysis) -> list[Ending]:
    """At the fit: the event's, and that of all that competes with it. The probabilities must not be withheld."""
    own = Ending(baseline(analysis, 0, None), analysis.fit())
    rival = _rival(analysis) if analysis.support.competes else None
    return [own, rival] if rival else [own]


def hazards(analysis: Analysis, term: int, beta: float | None) -> Baseline | TwoHazards:
    """All that the model's probabilities need. They must not be withheld."""
    own = baseline(analysis, 0 if beta is None else term, beta)
    if not analysis.support.competes:
        return own
    rival = _rival(analysis)
    assert rival
    return TwoHazards(own, rival.baseline)


def competing_passes(analysis: Analysis) -> float:
    """Each distinct case is taken through every time."""
    if not analysis.support.competes:
        return 0
    return analysis.distinct_cases * np.count_nonzero(analysis.cohort.ended) / analysis.pass_cost


def _averaging_passes(analysis: Analysis, *_: object) -> float:
    if len(analysis.ledger.formula.variables) == 1 and analysis.risk.strata == 1:
        return 3
    return 20 + 2 * analysis.risk.strata + competing_passes(analysis)


def supposed_curves(
    analysis: Analysis, term: int, beta: float | None, sides: tuple[Supposed, ...], scale: float
) -> list[SupportedCurve[Incidence]]:
    """With the event's baseline hazard multiplied by `scale`."""
    if beta is None and scale == 1:
        return _fitted_curves(analysis, sides)
    return _what_if_curves(analysis, 0 if beta is None else term, beta, sides, scale)


@result(_AVERAGING, _averaging_passes, keep=8, bulky=True)
def _fitted_curves(analysis: Analysis, sides: tuple[Supposed, ...]) -> list[SupportedCurve[Incidence]]:
    """Kept apart, or a few moves of the slider would push them out of the cache."""
    return _averaged(analysis, 0, None, sides, 1.0)


def _averaged(
    analysis: Analysis, term: int, beta: float | None, sides: tuple[Supposed, ...], scale: float
) -> list[SupportedCurve[Incidence]]:
    found: dict[Supposed, SupportedCurve[Incidence]] = {}
    for supposed in dict.fromkeys(sides):
        reach, curve = supposed_reach(analysis, supposed, beta), None
        if not reach.withheld:
            curve = hazards(analysis, term, beta).scaled(scale).average_incidence(*cases_if(analysis.ledger, supposed))
            curve.restricted_mean(0)  # cached while off the keys' path
        found[supposed] = SupportedCurve(curve, reach)
    return [found[supposed] for supposed in sides]


_what_if_curves = result(_AVERAGING, _averaging_passes, keep=4, bulky=True)(_averaged)


def as_supposed(analysis: Analysis, term: int, groups: tuple[int, ...]) -> tuple[Supposed, ...]:
    return tuple(Supposed.of(analysis.groups(term).setting(group)) for group in groups)


def modelled(
    analysis: Analysis, term: int, beta: float | None, groups: tuple[int, ...], scale: float = 1.0
) -> list[SupportedCurve[Incidence]]:
    """The model's curve for some of a term's groups."""
    return supposed_curves(analysis, term, beta, as_supposed(analysis, term, groups), scale)


@result(_AVERAGING, _averaging_passes)
def fitted_outcomes(analysis: Analysis, term: int, horizon: float) -> list[Outcome]:
    """For all of a term's groups. Only the pair's curves are kept, as each is as long as the ledger."""
    groups = analysis.groups(term)
    pair = groups.pair(term)
    others = tuple(group for group in range(len(groups)) if group not in pair)
    found = {
        group: _averaged(analysis, 0, None, (side,), 1.0)[0].by(horizon)
        for group, side in zip(others, as_supposed(analysis, term, others), strict=True)
    }
    found |= {group: curve.by(horizon) for group, curve in zip(pair, modelled(analysis, term, None, pair), strict=True)}
    return [found[group] for group in range(len(groups))]


@result("Working out the model's probabilities", lambda analysis, *_: 5 + competing_passes(analysis))
def pair_probabilities(analysis: Analysis, term: int, beta: float, horizon: float) -> list[float] | Unsupported:
    """The same as the pair's `modelled` curves give at the horizon, for less work."""
    if withheld := model_reach(analysis, term, beta).at(horizon):
        return withheld
    model, pair = hazards(analysis, term, beta), as_supposed(analysis, term, analysis.groups(term).pair(term))
    return [float(model.probabilities(*cases_if(analysis.ledger, each), horizon).mean()) for each in pair]
