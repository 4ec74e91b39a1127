"""The figures that a lesson can name. Each comes from the function that puts it on screen."""

import math
from collections.abc import Callable

import numpy as np

from coxtui.explain.screens.risk_set import standing
from coxtui.explain.voice import Voice
from coxtui.model.distributions import exp
from coxtui.model.kaplan_meier import Curve
from coxtui.state import checks, curves
from coxtui.state.state import State

Value = float | str


def _need(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"it needs {what}")


def _model(state: State, side: int) -> Curve:
    _need(not state.analysis.cohort.time_varying, "covariates that do not change")
    return curves.modelled(state.analysis, state.term, state.beta, state.pair, state.baseline_scale)[side]


def _observed(state: State, side: int) -> Curve:
    return curves.observed(state.analysis, state.term).curves[state.pair[side]]


def _waits(state: State) -> checks.Waits:
    _need(state.ledger.assigned is not None, "a ledger with an assigned column")
    return checks.waits(state.analysis)


def _with_later(state: State) -> State:
    _need(state.analysis.later, "a ledger whose TOML file names later cases")
    return state


def _drift_p(state: State) -> float:
    _need(state.analysis.fit().estimate(state.term).finite, "a finite estimate")
    return checks.proportionality(state.analysis).terms[state.term].p


def _case_sums(state: State) -> int:
    risk, rows = state.analysis.risk, state.analysis.cohort.cases.rows_of(state.featured_case)
    return int(np.maximum(risk.stop[rows] - risk.first[rows], 0).sum())


def _landmark_ratio(state: State) -> float:
    _waits(state)
    return checks.at_landmark(state.analysis, state.landmark)[0].hr


QUANTITIES: dict[str, Callable[[State], Value]] = {
    # The ledger
    "cases": lambda s: s.analysis.cohort.cases.count,
    "events": lambda s: len(s.analysis.risk.event_rows),
    "censored": lambda s: len(s.analysis.censored_rows),
    "steps": lambda s: s.last_position + 1,
    "last_time": lambda s: s.analysis.risk.last_time,
    # The current event
    "step": lambda s: s.position + 1,
    "time": lambda s: s.time,
    "event_case": lambda s: Voice(s).case_inside(s.event_case),
    "at_risk": lambda s: int(s.analysis.risk.at_risk[s.step]),
    "tied": lambda s: int(s.analysis.risk.events[s.step]),
    "events_before": lambda s: int(s.steps.events[: s.position].sum()),
    "censored_before": lambda s: int(np.searchsorted(s.analysis.censored_times, s.time)),
    "weight": lambda s: exp(s.steps.log_weights([int(s.analysis.risk.step_row[s.step])])[0]),
    "weight_sum": lambda s: exp(float(s.steps.log_weight_sum(s.position))),
    "last_denominator": lambda s: exp(s.steps.log_denominators(s.position)[-1]),
    "chance": lambda s: exp(s.steps.log_contribution[s.position]),
    "running": lambda s: s.steps.running_at(s.position),
    # The selected case
    "case": lambda s: Voice(s).case_inside(s.featured_case),
    "case_time": lambda s: float(s.analysis.risk.time[s.analysis.last_row(s.featured_case)]),
    "case_censored": lambda s: bool(s.analysis.cohort.censored[s.analysis.last_row(s.featured_case)]),
    "case_at_risk": lambda s: not standing(s, s.featured_case, s.step).reasons,
    "case_sums": _case_sums,
    # The slider and the fit
    "beta": lambda s: s.beta,
    "hr": lambda s: exp(s.beta),
    "log_likelihood": lambda s: s.steps.log_likelihood,
    "best_beta": lambda s: s.analysis.scan(s.term, s.grid).best,
    "fitted_beta": lambda s: s.analysis.fit().estimate(s.term).beta,
    "fitted_hr": lambda s: s.analysis.fit().estimate(s.term).hr,
    "se": lambda s: s.analysis.fit().estimate(s.term).se,
    "hr_low": lambda s: exp(s.analysis.fit().estimate(s.term).interval[0]),
    "hr_high": lambda s: exp(s.analysis.fit().estimate(s.term).interval[1]),
    "profile_high": lambda s: s.analysis.profile_interval(s.term)[1],
    "p": lambda s: s.analysis.fit().likelihood_ratio.p,
    "other_ties_beta": lambda s: float(s.analysis.betas_by_other_ties()[s.term]),
    # By the horizon, for the slider's group and for the one that it is compared with
    "horizon": lambda s: s.horizon,
    "baseline_scale": lambda s: s.baseline_scale,
    "time_stretch": lambda s: s.time_stretch,
    "model_probability": lambda s: _model(s, 0).probability(s.horizon / s.time_stretch),
    "model_base_probability": lambda s: _model(s, 1).probability(s.horizon / s.time_stretch),
    "model_mean": lambda s: _model(s, 0).restricted_mean(s.horizon),
    "model_base_mean": lambda s: _model(s, 1).restricted_mean(s.horizon),
    "observed_probability": lambda s: _observed(s, 0).probability(s.horizon),
    "observed_base_probability": lambda s: _observed(s, 1).probability(s.horizon),
    # Refits and checks
    "dropped_hr": lambda s: curves.treatments(s.analysis, s.term)[1].hr,
    "as_events_hr": lambda s: curves.treatments(s.analysis, s.term)[2].hr,
    "copied_back_hr": lambda s: _waits(s).copied_back.hr,
    "time_varying_hr": lambda s: _waits(s).time_varying.hr,
    "landmark_hr": _landmark_ratio,
    "total_wait": lambda s: _waits(s).total_wait,
    "crude_hr": lambda s: s.analysis.adjusted_for(s.term, ()).hr,
    "next_term_mean": lambda s: float(np.roll(checks.group_means(s.analysis, s.term)[0], -1)[s.term]),
    "next_term_base_mean": lambda s: float(np.roll(checks.group_means(s.analysis, s.term)[1], -1)[s.term]),
    "split": lambda s: s.split,
    "early_hr": lambda s: checks.early_and_late(s.analysis, s.term, s.split)[0].hr,
    "late_hr": lambda s: checks.early_and_late(s.analysis, s.term, s.split)[1].hr,
    "drift_p": _drift_p,
    "concordance": lambda s: checks.own_concordance(s.analysis),
    "later_concordance": lambda s: checks.later_concordance(_with_later(s).analysis),
    "later_predicted": lambda s: checks.later_calibration(_with_later(s).analysis, s.horizon).overall.predicted,
    "later_observed": lambda s: checks.later_calibration(_with_later(s).analysis, s.horizon).overall.observed,
}

FUNCTIONS: dict[str, Callable[[float], float]] = {"abs": abs, "exp": exp, "log": math.log}
