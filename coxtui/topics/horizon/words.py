"""What the figures by a horizon say, and what limits them."""

import math
from collections.abc import Sequence

from coxtui.analysis import curves, intervals
from coxtui.analysis.intervals import Compared
from coxtui.analysis.jobs import if_ready
from coxtui.analysis.support import Condition
from coxtui.document import numbers
from coxtui.document.parts import Sentence, Withheld, said
from coxtui.document.text import capital, joined
from coxtui.session.state import State
from coxtui.topics.curves import words as curve_words
from coxtui.topics.horizon.pair import model_pair
from coxtui.topics.shared import charts, claims, ratio_words
from coxtui.topics.shared.ratio import is_at_estimate
from coxtui.topics.shared.voice import Voice


def has_intervals(state: State) -> bool:
    """They belong to the fit, so the slider must be there."""
    return state.shows_fit or is_at_estimate(state.analysis.fit().estimate(state.term), state.beta, state.grid.step)


def model_figures(state: State) -> Compared:
    """At once; the intervals follow when they are ready."""
    analysis, horizon = state.analysis, state.horizon
    outcomes = [curve.by(horizon) for curve in model_pair(state)]
    own, base = curves.as_supposed(analysis, state.term, state.pair)
    fitted = if_ready(lambda: intervals.modelled(analysis, own, base, horizon)) if has_intervals(state) else None
    return Compared.of(outcomes, horizon, None if fitted is None else fitted.errors)


def observed_figures(state: State) -> Compared:
    return intervals.observed(state.analysis, state.term, state.pair, state.horizon)


def model_says(state: State) -> list[Sentence | Withheld]:
    analysis, voice, horizon = state.analysis, Voice.of(state), state.horizon
    if unsupported := curves.model_reach(analysis, state.term, state.supposed_beta).at(horizon):
        estimate, fitted = analysis.fit().estimate(state.term), ""
        if estimate.finite and voice.has_one_ratio:
            fitted = f"The fitted hazard ratio for {voice.term_name} is {voice.ratio(estimate.beta)}."
        return [*said(fitted), claims.withheld(voice, unsupported, claims.MODEL)]
    found, log_ratio = model_figures(state), ratio_words.pair_log_ratio(state)
    hazard = ratio_words.no_one_ratio(voice)
    if log_ratio is not None:
        between = "" if voice.compares_two else f" for {voice.model_pair('against')}"
        hazard = (
            f"{capital(charts.at_beta(state))}, "
            f"the hazard ratio{between} is {numbers.ratio(log_ratio)} at every instant."
        )
    shares = f"By {voice.time(horizon)} the model's probabilities have a ratio of {numbers.ratio(found.log_ratio)}."
    if math.isnan(found.log_ratio):
        shares = f"By {voice.time(horizon)} the model's probabilities are too near 0 to compare."
    away = "" if has_intervals(state) else "Only the fitted β has intervals."
    return [*said(joined(hazard, shares, away), _rival_part(state) if analysis.support.competes else "")]


def _rival_part(state: State) -> str:
    voice, gap = Voice.of(state), state.analysis.pair_contrast(state.term)
    lead = f"They also depend on {voice.rivals}, which rules {voice.words.event} out"
    if gap is None:
        return f"{lead}."
    return f"{lead} and has its own hazard ratio, {numbers.ratio(curves.rival_estimate(state.analysis, gap).beta)}."


def limits(state: State, groups: Sequence[int]) -> list[Sentence | Withheld]:
    """The observed figures that are withheld, and the conditions on all that are given."""
    analysis, voice = state.analysis, Voice.of(state)
    seen, reach = curves.observed(analysis, state.term), curves.model_reach(analysis, state.term, state.supposed_beta)
    words: list[Sentence | Withheld] = [
        curve_words.withheld_for(voice, group, why)
        for group in groups
        if (why := seen.curves[group].reach.at(state.horizon))
    ]
    starts = curve_words.starts_with_model(voice, groups, state.supposed_beta)
    holding = list(seen.conditions) if curve_words.starts(voice, groups) else []
    if not reach.withheld:
        holding += analysis.support.probability_conditions
    if not reach.at(state.horizon):
        holding = [each for each in holding if each is not Condition.COMPETING]  # the model's sentence says it
    words += said(*claims.conditions(voice, holding, starts))
    if Condition.MOVING_GROUPS in holding:
        return words  # which says why they are not compared
    if unsupported := seen.incomparable(state.pair):
        words.append(claims.withheld(voice, unsupported, "observed differences"))
    if Condition.LANDMARK in holding or any(span.since > 0 for _, span in starts):
        words += said(claims.MEANS_FROM_ZERO)
    return words


def why_they_differ(voice: Voice) -> list[str]:
    """What else sets the model's figures apart from the observed ones."""
    groups, reasons = voice.analysis.groups(voice.term), []
    if groups.cut is not None:
        reasons.append(
            f"The model is asked about two values, {voice.model_pair('and')}; "
            f"the observed curves split the {voice.words.cases} at {numbers.plain(groups.cut)}."
        )
    if Condition.AVERAGED in voice.analysis.support.model_conditions:
        reasons.append(f"{claims.conditions(voice, [Condition.AVERAGED])[0]} The observed ones adjust for nothing.")
    return reasons
