"""The figures that a lesson can name. Each comes from the function that puts it on screen."""

import math
from collections.abc import Callable

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.analysis import Analysis
from coxtui.analysis.curves import Outcome
from coxtui.analysis.support import Unsupported
from coxtui.model.arrays import Ints
from coxtui.model.distributions import Z95, exp
from coxtui.model.incidence import observe
from coxtui.model.refusal import Refusal
from coxtui.model.studies import Studies, events_needed
from coxtui.session.state import State
from coxtui.topics.assignment import findings as assignment
from coxtui.topics.assignment.page import landmark
from coxtui.topics.baseline.page import outcomes
from coxtui.topics.baseline.view import BaselineView
from coxtui.topics.by_group.page import found_for_page
from coxtui.topics.competing.findings import Comparison, comparison
from coxtui.topics.fit import findings as fit
from coxtui.topics.lab import findings as lab
from coxtui.topics.lab.view import LabView
from coxtui.topics.later import findings as later
from coxtui.topics.later.page import not_calibrated
from coxtui.topics.mistakes.findings import Treatment, treatments
from coxtui.topics.mix import findings as mix
from coxtui.topics.primer import findings as primer
from coxtui.topics.proportional import findings as proportional
from coxtui.topics.proportional.page import split
from coxtui.topics.shape.findings import shape, straight_lines
from coxtui.topics.shared import claims, follow_up
from coxtui.topics.shared.voice import Voice

type Value = float | str


def _need(condition: object, what: str) -> None:
    if not condition:
        raise Refusal(f"it needs {what}")


def _unless(state: State, unsupported: Unsupported | None, figures: str) -> None:
    """A lesson may not state what the screen withholds."""
    if unsupported:
        raise Refusal(claims.withheld(Voice.of(state), unsupported, figures).text)


def _given(state: State, outcome: Outcome) -> Outcome:
    _unless(state, outcome.withheld, "these figures")
    return outcome


def _model(state: State, side: int) -> Outcome:
    return _given(state, outcomes(state)[side])


def _model_mean(state: State, side: int) -> float:
    return _model(state.with_own(BaselineView, stretch=1.0), side).restricted_mean


def _observed(state: State, side: int) -> Outcome:
    return _given(state, curves.observed(state.analysis, state.term).curves[state.pair[side]].by(state.horizon))


def _waits(state: State) -> assignment.Waits:
    _need(state.ledger.assigned is not None, "a ledger with an assigned column")
    return assignment.waits(state.analysis)


def _landmark_ratio(state: State) -> float:
    _waits(state)
    return assignment.at_landmark(state.analysis, landmark(state)).estimate.hr


def _with_later(state: State) -> State:
    _need(state.analysis.later, "a ledger whose TOML file names later cases")
    return state


def _calibration(state: State) -> later.Agreement:
    found = later.calibration(_with_later(state).analysis, state.horizon)
    if isinstance(found, later.NoCalibration):
        raise Refusal(not_calibrated(Voice.of(state), found).text)
    return found.overall


def _estimated(state: State) -> State:
    _need(state.analysis.fit().estimate(state.term).finite, "a finite estimate")
    return state


def _profile_high(state: State) -> float:
    _unless(state, state.analysis.support.likelihood_tests, "profile intervals")
    return state.analysis.profile_interval(state.term)[1]


def _next_term_mean(state: State, side: int) -> float:
    return float(mix.group_means(state.analysis, state.term)[side, _next_term(state)])


def _next_term(state: State) -> int:
    return (state.term + 1) % state.analysis.cohort.terms


def _plain(state: State) -> Analysis:
    _need(primer.is_plain(state.analysis), "one row for each case, timed from zero, with no strata or competing event")
    return state.analysis


def _group_rate(state: State, side: int) -> primer.Rate:
    return primer.group_rates(_plain(state), state.term)[side]


def _period_rate(state: State, period: int) -> primer.Rate:
    return primer.period_rates(_plain(state), state.horizon)[period]


def _in_group(state: State, rows: Ints | int) -> int:
    return int(np.count_nonzero(state.groups.of_row[rows] == state.pair[0]))


def _half_time(state: State) -> float:
    curve = primer.everyone(_plain(state))
    below = curve.time[curve.survival < 0.5 - 1e-9]
    _need(len(below), "a curve that falls below a half")
    return float(below[0])


def _median(state: State) -> float:
    analysis = _plain(state)
    return observe(analysis.cohort, analysis.cohort.until_first_event).median


def _shape_p(state: State) -> float:
    _need(state.ledger.covariate_of(state.term) in straight_lines(state.analysis), "a number with three or more values")
    return shape(state.analysis, state.term).test.p


def _competing(state: State) -> Comparison:
    _need(state.analysis.support.competes, "a ledger with a competing event")
    return comparison(state.analysis)


def _lab(state: State) -> Studies:
    return lab.stacked(state.own(LabView).design)


def _lab_needed(state: State) -> int:
    needed = events_needed(state.own(LabView).truth.beta)
    _need(needed, "a true ratio other than 1")
    return needed or 0


QUANTITIES: dict[str, Callable[[State], Value]] = {
    # The ledger
    "cases": lambda s: s.analysis.cohort.cases.count,
    "events": lambda s: len(s.analysis.risk.event_rows),
    "censored": lambda s: len(s.analysis.censored_rows),
    "steps": lambda s: s.last_position + 1,
    "last_time": lambda s: s.analysis.risk.last_time,
    "terms": lambda s: s.analysis.cohort.terms,
    "page": lambda s: s.view.page,
    # Counted by hand
    "mean_event_time": lambda s: float(_plain(s).risk.time[s.analysis.risk.event].mean()),
    "watched": lambda s: float(_plain(s).risk.time.sum()),
    "group_events": lambda s: _group_rate(s, 0).events,
    "group_watched": lambda s: _group_rate(s, 0).watched,
    "base_events": lambda s: _group_rate(s, 1).events,
    "base_watched": lambda s: _group_rate(s, 1).watched,
    "late_events": lambda s: _period_rate(s, 1).events,
    "late_watched": lambda s: _period_rate(s, 1).watched,
    "survival": lambda s: float(primer.everyone(_plain(s)).survival[s.position]),
    "half_time": _half_time,
    "median": _median,
    # The current event
    "step": lambda s: s.position + 1,
    "time": lambda s: s.time,
    "event_case": lambda s: Voice.of(s).case_inside(s.event_case),
    "at_risk": lambda s: int(s.analysis.risk.at_risk[s.step]),
    "group_at_risk": lambda s: _in_group(s, s.analysis.risk.members(s.step)),
    "event_in_group": lambda s: bool(_in_group(s, int(s.analysis.risk.step_row[s.step]))),
    "tied": lambda s: int(s.analysis.risk.events[s.step]),
    "events_before": lambda s: int(s.steps.events[: s.position].sum()),
    "censored_before": lambda s: int(np.searchsorted(s.analysis.censored_times, s.time)),
    "weight": lambda s: exp(s.steps.log_weights([int(s.analysis.risk.step_row[s.step])])[0]),
    "weight_sum": lambda s: exp(float(s.steps.log_weight_sum(s.position))),
    "last_denominator": lambda s: exp(s.steps.log_denominators(s.position)[-1]),
    "chance": lambda s: exp(s.steps.log_contribution[s.position]),
    "running": lambda s: s.steps.running_at(s.position),
    # The selected case
    "case": lambda s: Voice.of(s).case_inside(s.featured_case),
    "case_time": lambda s: float(s.analysis.risk.time[s.analysis.last_row(s.featured_case)]),
    "case_censored": lambda s: bool(s.analysis.cohort.censored[s.analysis.last_row(s.featured_case)]),
    "case_at_risk": lambda s: not follow_up.standing(Voice.of(s), s.featured_case, s.step).reasons,
    "case_sums": lambda s: sum(map(len, follow_up.sums_of(s.analysis, s.featured_case))),
    # The slider and the fit
    "beta": lambda s: s.beta,
    "hr": lambda s: exp(s.beta),
    "log_likelihood": lambda s: s.steps.log_likelihood,
    "peak": lambda s: _estimated(s).analysis.fit().log_likelihood,
    "best_beta": lambda s: s.analysis.scan(s.term, s.grid).best,
    "fitted_beta": lambda s: s.analysis.fit().estimate(s.term).beta,
    "fitted_hr": lambda s: s.analysis.fit().estimate(s.term).hr,
    "se": lambda s: s.analysis.fit().estimate(s.term).se,
    "hr_low": lambda s: exp(s.analysis.fit().estimate(s.term).interval[0]),
    "hr_high": lambda s: exp(s.analysis.fit().estimate(s.term).interval[1]),
    "profile_high": _profile_high,
    "p": lambda s: fit.main_test(_estimated(s).analysis, s.term).p,
    "other_ties_beta": lambda s: float(fit.betas_by_other_ties(s.analysis)[s.term]),
    # By the horizon, for the slider's group and for the one that it is compared with
    "horizon": lambda s: s.horizon,
    "baseline_scale": lambda s: s.own(BaselineView).scale,
    "time_stretch": lambda s: s.own(BaselineView).stretch,
    "model_probability": lambda s: _model(s, 0).probability,
    "model_base_probability": lambda s: _model(s, 1).probability,
    "model_mean": lambda s: _model_mean(s, 0),
    "model_base_mean": lambda s: _model_mean(s, 1),
    "observed_probability": lambda s: _observed(s, 0).probability,
    "observed_base_probability": lambda s: _observed(s, 1).probability,
    # Refits and checks
    "dropped_hr": lambda s: treatments(s.analysis, s.term)[Treatment.DROP].hr,
    "as_events_hr": lambda s: treatments(s.analysis, s.term)[Treatment.AS_EVENTS].hr,
    "copied_back_hr": lambda s: _waits(s).copied_back.hr,
    "time_varying_hr": lambda s: _waits(s).time_varying.hr,
    "landmark_hr": _landmark_ratio,
    "total_wait": lambda s: _waits(s).total_wait,
    "crude_hr": lambda s: mix.adjustment(s.analysis, s.term).crude.estimate.hr,
    "next_term_mean": lambda s: _next_term_mean(s, 0),
    "next_term_base_mean": lambda s: _next_term_mean(s, 1),
    "next_term_hr": lambda s: s.analysis.fit().estimate(_next_term(s)).hr,
    "first_group_hr": lambda s: found_for_page(s).groups[0].estimate.hr,
    "second_group_hr": lambda s: found_for_page(s).groups[1].estimate.hr,
    "groups_p": lambda s: found_for_page(s).test.p,
    "shape_p": _shape_p,
    "incidence": lambda s: _given(s, _competing(s).right.by(s.horizon)).probability,
    "naive_incidence": lambda s: _competing(s).naive.probability(s.horizon),
    "split": split,
    "early_hr": lambda s: proportional.early_and_late(s.analysis, s.term, split(s))[0].hr,
    "late_hr": lambda s: proportional.early_and_late(s.analysis, s.term, split(s))[1].hr,
    "drift_p": lambda s: proportional.drift_test(_estimated(s).analysis, s.term).p,
    "concordance": lambda s: later.own_concordance(s.analysis),
    "later_concordance": lambda s: later.later_concordance(_with_later(s).analysis),
    "later_predicted": lambda s: _calibration(s).predicted,
    "later_observed": lambda s: _calibration(s).observed,
    # The Lab
    "lab_hr": lambda s: s.own(LabView).hr,
    "lab_cases": lambda s: s.own(LabView).cases,
    "lab_censored": lambda s: s.own(LabView).censored,
    "lab_remedy": lambda s: s.own(LabView).design.remedy,
    "lab_estimate": lambda s: exp(float(_lab(s).beta[s.own(LabView).study - 1])),
    "lab_centre": lambda s: exp(_lab(s).mean_beta),
    "lab_margin": lambda s: exp(Z95 * _lab(s).mean_se),
    "lab_misses": lambda s: int(_lab(s).misses.sum()),
    "lab_found": lambda s: int(_lab(s).exclude_1.sum()),
    "lab_as_far": lambda s: int((abs(_lab(s).beta) >= abs(_lab(s).beta[s.own(LabView).study - 1])).sum()),
    "lab_needed": _lab_needed,
}

FUNCTIONS: dict[str, Callable[[float], float]] = {"abs": abs, "exp": exp, "log": math.log}
