"""What a report on one pair of groups would leave unsaid: a column's other levels, and its products."""

import math
from itertools import combinations

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.jobs import if_ready
from coxtui.analysis.support import Condition
from coxtui.analysis.supposing import Supposed
from coxtui.document import numbers
from coxtui.document.text import and_list, clip, joined
from coxtui.model.fit import Estimate
from coxtui.model.terms import Variable
from coxtui.session.state import State
from coxtui.topics.compare.findings import extents, log_ratio
from coxtui.topics.leave_out.findings import without_terms
from coxtui.topics.proportional.findings import UNTESTED, drift_test
from coxtui.topics.report import answer
from coxtui.topics.shared import ratio_words
from coxtui.topics.shared.ratio import Direction, Evidence, fitted_ratio, stand_in_reference
from coxtui.topics.shared.voice import Voice, at_most

MOST_LISTED = 5
MOST_SHARES = 8


def clearer_level(state: State) -> str:
    """Where the page's pair is unsettled, another level may hold the answer that the reader came for."""
    voice, analysis = Voice.of(state), state.analysis
    if len(voice.covariate.levels) < 3 or not answer.has_ratio(voice):
        return ""
    terms = voice.covariate.terms
    if fitted_ratio(analysis, state.term).direction is not Direction.UNSETTLED:
        return ""
    if Evidence.of(without_terms(analysis, tuple(terms))) is not Evidence.FOUND:
        return ""
    lead = f"The {voice.rate} clearly differs with {voice.name}."
    term = min(terms, key=lambda each: np.nan_to_num(analysis.fit().estimate(each).wald.p, nan=1.0))
    if fitted_ratio(analysis, term).direction not in (Direction.HIGHER, Direction.LOWER):
        return joined(lead, _clearest_of_the_rest(state))
    beta, own = analysis.fit().estimate(term).beta, Voice(analysis, term)
    clearest = f"For example, it is {answer.rate_change(beta)} for {answer.sides(own, beta)}{voice.held_fixed}."
    drifts = Evidence.of(if_ready(lambda: drift_test(analysis, term)) or UNTESTED) is Evidence.FOUND
    drifting = "That ratio seems to change over time, so one figure may mislead." if drifts else ""
    return joined(lead, clearest, ratio_words.few_events(own), ratio_words.few_clusters(own), drifting)


def _clearest_of_the_rest(state: State) -> str:
    """A small reference level makes every comparison with it rough."""
    voice, fit = Voice.of(state), state.analysis.fit()
    known = sorted((term for term in voice.covariate.terms if fit.se[term] > 0), key=fit.se.__getitem__)[:MOST_SHARES]
    if len(known) < 2:
        return ""
    axes = np.eye(len(fit.beta))
    gaps = {(one, other): fit.combined(axes[one] - axes[other]) for one, other in combinations(known, 2)}
    pair = min(gaps, key=lambda each: np.nan_to_num(gaps[each].wald.p, nan=1.0))
    if Evidence.of(gaps[pair].wald) is not Evidence.FOUND:
        return ""
    lower, higher = (voice.group(state.groups.pair(term)[0]) for term in sorted(pair, key=fit.beta.__getitem__))
    change = answer.rate_change(-abs(gaps[pair].beta))
    return f"For example, it is {change} for {lower} than for {higher}{voice.held_fixed}."


def other_levels(state: State) -> str:
    voice, analysis = Voice.of(state), state.analysis
    if len(voice.variable.levels) < 3:
        return ""
    own, base = (voice.label(group) for group in state.pair)
    scope = f"There are {len(voice.variable.levels)} values of {voice.name}, and this page compares {own} with {base}."
    if not voice.has_one_ratio or stand_in_reference(analysis, state.term) is not None:
        return scope
    terms = voice.covariate.terms
    test = without_terms(analysis, tuple(terms))
    together = {
        Evidence.FOUND: f"Taken together, their rates clearly differ ({numbers.p_equals(test.p)}).",
        Evidence.NOT_FOUND: f"Taken together, their rates do not clearly differ ({numbers.p_equals(test.p)}).",
        Evidence.UNTESTABLE: "",
    }[Evidence.of(test)]
    estimates = {term: analysis.fit().estimate(term) for term in terms if term != state.term}
    clearest = sorted((term for term in estimates if estimates[term].se > 0), key=lambda term: estimates[term].wald.p)
    ratios = []
    for term in clearest[:MOST_LISTED]:
        ratio = fitted_ratio(analysis, term)
        level = voice.label(state.groups.pair(term)[0])
        ratios.append(f"{voice.ratio(ratio.estimate.beta)} for {level} ({ratio_words.interval(voice, ratio)})")
    listed = f"Against {base}, the hazard ratio (one rate over the other) is {and_list(ratios)}." if ratios else ""
    cut = f"Those are the {MOST_LISTED} clearest of {len(clearest)}." if len(clearest) > MOST_LISTED else ""
    lacking = [voice.label(state.groups.pair(term)[0]) for term in estimates if term not in clearest]
    unknown = (
        f"No ratio with an interval can be given for {and_list(at_most(MOST_LISTED, lacking))}." if lacking else ""
    )
    narrow = (ratio_words.few_clusters(Voice(analysis, term)) for term in clearest[:MOST_LISTED])
    return joined(scope, together, listed, next(filter(None, narrow), ""), cut, unknown)


def every_share(state: State, horizon: float) -> str:
    """So that the page can say which of several values does best. Like the ratios, they hold the rest fixed."""
    analysis, voice = state.analysis, Voice.of(state)
    if not 2 < len(state.groups) <= MOST_SHARES:
        return ""
    seen, groups = curves.observed(analysis, state.term), range(len(state.groups))
    whose, outcomes = "the observed share", [curve.by(horizon) for curve in seen.curves]
    if Condition.AVERAGED in analysis.support.model_conditions:
        whose, outcomes = "the model's share", curves.fitted_outcomes(analysis, state.term, horizon)
    elif seen.incomparable(tuple(groups)):
        return ""
    if any(math.isnan(each.probability) for each in outcomes):
        return ""
    ranked = sorted(groups, key=lambda group: outcomes[group].probability, reverse=True)
    each = and_list([f"{numbers.percent(outcomes[group].probability)} for {voice.label(group)}" for group in ranked])
    ranking = f"Over all the values of {voice.name}, {whose} by {voice.time(horizon)} is {each}."
    thin = [voice.label(group) for group in ranked if seen.is_thin(group, horizon)]
    return joined(ranking, f"Too few were followed that long to rank {and_list(thin, 'or')}." if thin else "")


def products(state: State) -> str:
    voice, analysis = Voice.of(state), state.analysis
    crossed = [each for each in state.ledger.formula.using(voice.variable) if len(each.variables) > 1]
    if not crossed:
        return ""
    test = without_terms(analysis, tuple(term for each in crossed for term in each.terms))
    verdict = {
        Evidence.FOUND: f"It clearly does depend on that ({numbers.p_equals(test.p)}).",
        Evidence.NOT_FOUND: f"This ledger does not show clearly that it does ({numbers.p_equals(test.p)}).",
        Evidence.UNTESTABLE: "",
    }[Evidence.of(test)]
    partners = {variable for each in crossed for variable in each.variables} - {voice.variable}
    ratios = _at_each_value(state, partners.pop()) if len(partners) == 1 else ""
    return joined(verdict, ratios, "The figures below are averages, in which opposite effects can cancel.")


def _at_each_value(state: State, partner: Variable) -> str:
    voice, analysis = Voice.of(state), state.analysis
    sides, ratios = curves.as_supposed(analysis, state.term, state.pair), []
    for value in extents(analysis)[partner].few[:MOST_LISTED]:
        own, base = (Supposed.of({**side.settings, partner: value}) for side in sides)
        found = log_ratio(analysis, own, base)
        if isinstance(found, Estimate) and found.se > 0:
            label = partner.levels[int(value)] if partner.levels else numbers.plain(value)
            low, high = map(voice.ratio, found.interval)
            ratios.append(f"{voice.ratio(found.beta)} ({low} to {high}) where {partner.name} is {clip(label, 20)}")
    if not ratios:
        return ""
    own_label, base_label = map(voice.model_label, state.pair)
    return (
        f"For {own_label} against {base_label}, the hazard ratio (one rate over the other, with its 95% interval) "
        f"is {and_list(ratios)}."
    )
