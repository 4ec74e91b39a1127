"""Each word as it applies to the open ledger. An example is empty, or raises Refusal, where there is none."""

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import result
from coxtui.document import numbers
from coxtui.document.text import and_list, clip, counted
from coxtui.document.working import arithmetic
from coxtui.session.state import State
from coxtui.topics.curves import words as curve_words
from coxtui.topics.fit.findings import main_test
from coxtui.topics.ledger.words import counts
from coxtui.topics.shared import charts, follow_up, ratio_words
from coxtui.topics.shared.ratio import fitted_ratio
from coxtui.topics.shared.voice import Voice, at_most
from coxtui.topics.workings import likelihood as workings
from coxtui.topics.workings.observed import Seen
from coxtui.topics.workings.ratio import at_fit


def _fitted_beta(state: State) -> float:
    return float(at_fit(state).steps.beta[state.term])


def ledger(state: State) -> str:
    return counts(Voice.of(state))


def event(state: State) -> str:
    return f"{state.ledger.words.event}, seen {counted(len(state.analysis.risk.event_rows), 'time')}."


def time_zero(state: State) -> str:
    return f"{state.ledger.words.origin}."


def censored(state: State) -> str:
    rows = state.analysis.censored_rows
    if not len(rows):
        return ""
    return follow_up.case_story(Voice.of(state), int(state.analysis.cohort.cases.of_row[rows[len(rows) // 2]]))


def risk_set(state: State) -> str:
    voice, risk = Voice.of(state), state.analysis.risk
    where = f" in {voice.stratum(risk.step_stratum[state.step])}" if risk.strata > 1 else ""
    return f"{voice.cases(int(risk.at_risk[state.step]))}{where}, just before {voice.time(state.time)}."


@result("Adding up the time", 2)
def _time_at_risk(analysis: Analysis) -> float:
    risk = analysis.risk
    return float(np.sum(risk.time if risk.entry is None else risk.time - np.maximum(risk.entry, 0)))


def hazard(state: State) -> str:
    words, events, time = state.ledger.words, len(state.analysis.risk.event_rows), _time_at_risk(state.analysis)
    if not time or state.ledger.settings.landmark:
        return ""
    return (
        f"{counted(events, 'event')} in a total of {numbers.plain(time, 4)} {words.units} at risk is, on average, "
        f"{numbers.plain(events / time, 2)} for each {words.case} and {words.units.removesuffix('s')}."
    )


def hazard_ratio(state: State) -> str:
    if not Voice.of(state).has_one_ratio:
        return ratio_words.no_one_ratio(Voice.of(state))
    return f"the model estimates that {Voice.of(state).hazard_ratio(_fitted_beta(state))}."


def covariate(state: State) -> str:
    voice, row = Voice.of(state), int(state.analysis.risk.step_row[state.step])
    value = numbers.plain(state.analysis.cohort.x[state.term, row])
    return f"x is {voice.term_name}, which is {value} for {voice.case_inside(state.event_case)}."


def exp_and_log(state: State) -> str:
    voice, value = Voice.of(state), _fitted_beta(state)
    return f"exp({voice.fitted(value)}) is {voice.ratio(value)}."


def beta(state: State) -> str:
    voice, value = Voice.of(state), _fitted_beta(state)
    if not voice.has_one_ratio:
        return f"it is {voice.fitted(value)} for the term {voice.term_name}."
    return f"the fitted hazard ratio is {voice.ratio(value)}, and its log, β, is {voice.fitted(value)}."


def weight(state: State) -> str:
    found = workings.weight(state)
    assert found.op
    return (
        f"{charts.at_beta(state)}, the {found.label} is "
        f"{arithmetic(found.op, [found.parts()[0].shown])[0]} = {found.shown}."
    )


def chance(state: State) -> str:
    found, voice = workings.chance(state, state.event_case), Voice.of(state)
    top, bottom = (part.shown for part in found.parts())
    return f"{charts.at_beta(state)}, the {found.label} {voice.on(state.time)} is {top} / {bottom} = {found.shown}."


def ties(state: State) -> str:
    voice, risk = Voice.of(state), state.analysis.risk
    if not risk.tied:
        return "no events are tied."
    step = int(risk.events.argmax())
    return f"{risk.events[step]:,} {voice.words.happened} {voice.on(risk.step_time[step])}."


def likelihood(state: State) -> str:
    log = state.steps.log_likelihood
    return f"{charts.at_beta(state)}, it is {numbers.product(log)}, and its log is {numbers.fixed(log)}."


def fit(state: State) -> str:
    voice = Voice.of(state)
    return f"β = {voice.fitted(_fitted_beta(state))} for {voice.term_name}."


def grid(state: State) -> str:
    return f"{len(state.grid):,} values, from {numbers.plain(state.grid.low)} to {numbers.plain(state.grid.high)}."


def newton(state: State) -> str:
    return f"{ratio_words.status(Voice.of(state))}."


def standard_error(state: State) -> str:
    voice, estimate = at_fit(state).voice, state.analysis.fit().estimate(state.term)
    return "" if np.isnan(estimate.se) else f"{voice.fitted(estimate.se)}, for a β of {voice.fitted(estimate.beta)}."


def interval(state: State) -> str:
    return ratio_words.verdict(at_fit(state).voice, fitted_ratio(state.analysis, state.term))


def p(state: State) -> str:
    voice, test = at_fit(state).voice, main_test(state.analysis, state.term)
    return "" if np.isnan(test.p) else f"{numbers.p_equals(test.p)}, for the idea that β is 0 for {voice.term_name}."


def _is_plain(state: State) -> bool:
    """Whether the observed curves can be quoted without conditions."""
    return not curves.observed(state.analysis, state.term).conditions


def kaplan_meier(state: State) -> str:
    if not _is_plain(state):
        return ""
    found = Seen.of(state, state.pair[0], state.horizon).survival(state.horizon)
    return f"the {found.label}, is {numbers.percent(found.value)}."


def median(state: State) -> str:
    return curve_words.medians(Voice.of(state), list(dict.fromkeys(state.pair))) if _is_plain(state) else ""


def log_rank(state: State) -> str:
    return curve_words.log_rank(Voice.of(state))


def horizon(state: State) -> str:
    return f"{Voice.of(state).time(state.horizon)}."


def competing(state: State) -> str:
    return f"{Voice.of(state).rivals}." if state.analysis.support.competes else ""


def mean(state: State) -> str:
    if not _is_plain(state):
        return ""
    voice, group = Voice.of(state), state.pair[0]
    length = voice.length(Seen.of(state, group, state.horizon).mean(state.horizon).value)
    return (
        f"up to {voice.time(state.horizon)}, "
        f"{voice.group(group)} average {length} {voice.length_units} {voice.waiting}."
    )


def strata(state: State) -> str:
    names = at_most(4, [clip(name, 16) for name in state.ledger.strata])
    return f"each {clip(state.ledger.strata_name, 24)}: {and_list(names)}." if names else ""
