"""What the figures by a horizon say, and what limits them."""

import math
from collections.abc import Sequence

from coxtui.analysis import curves
from coxtui.analysis.support import Condition
from coxtui.document import numbers
from coxtui.document.parts import Sentence, Withheld, said
from coxtui.document.text import capital
from coxtui.session.state import State
from coxtui.topics.horizon.findings import Contrast
from coxtui.topics.shared import charts, claims
from coxtui.topics.shared.voice import Voice


def model_says(state: State) -> list[Sentence | Withheld]:
    analysis, voice, horizon = state.analysis, Voice.of(state), state.horizon
    if unsupported := curves.model_reach(analysis, state.term, state.supposed_beta).at(horizon):
        estimate = analysis.fit().estimate(state.term)
        fitted = (
            f"The fitted hazard ratio for {voice.term_name} is {voice.ratio(estimate.beta)}." if estimate.finite else ""
        )
        return [*said(fitted), claims.withheld(voice, unsupported, claims.MODEL)]
    found = Contrast.of(curves.modelled(analysis, state.term, state.supposed_beta, state.pair), horizon)
    between = "" if voice.compares_two else f" between {voice.model_pair('and')}"
    ratio = numbers.ratio(state.beta * state.groups.gap(state.term))
    hazard = (
        f"{capital(charts.at_beta(state))}, the model's hazard ratio{between} "
        f"is {ratio} at every instant{voice.held_fixed}."
    )
    if math.isnan(found.log_ratio):
        return [Sentence(f"{hazard} By {voice.time(horizon)} its probabilities are too near 0 to compare.")]
    own, base = numbers.percent(found.own.probability), numbers.percent(found.base.probability)
    averaged = (
        f", averaged over all the {voice.words.cases},"
        if Condition.AVERAGED in analysis.support.model_conditions
        else ""
    )
    return [
        Sentence(
            f"{hazard} Its probabilities of {voice.words.event} by {voice.time(horizon)}{averaged} "
            f"are {own} and {base}: a ratio of {numbers.ratio(found.log_ratio)}."
        ),
        *said(_rival_part(state) if analysis.support.competes else ""),
    ]


def _rival_part(state: State) -> str:
    voice = Voice.of(state)
    ratio = numbers.ratio(curves.rival_beta(state.analysis, state.term) * state.groups.gap(state.term))
    return (
        f"They also depend on {voice.rivals}, which rules {voice.words.event} out and has its own hazard ratio, "
        f"{ratio}."
    )


def limits(state: State, groups: Sequence[int]) -> list[Sentence | Withheld]:
    """The observed figures that are withheld, and the conditions on all that are given."""
    analysis, voice = state.analysis, Voice.of(state)
    seen, reach = curves.observed(analysis, state.term), curves.model_reach(analysis, state.term, state.supposed_beta)
    words: list[Sentence | Withheld] = []
    holding: list[Condition] = []
    starts = []
    for group in groups:
        if unsupported := seen.curves[group].reach.at(state.horizon):
            words.append(claims.withheld(voice, unsupported, f"observed figures for {voice.label(group)}"))
        if seen.curves[group].incidence:
            starts.append((voice.short_label(group), seen.curves[group].reach.span))
            holding += seen.conditions
    if not reach.withheld:
        starts.append(("the model", reach.span))
        holding += analysis.support.probability_conditions
    if not reach.at(state.horizon):
        holding = [each for each in holding if each is not Condition.COMPETING]  # the model's sentence says it
    words += said(*claims.conditions(voice, holding, starts))
    if Condition.MOVING_GROUPS in holding:
        return words  # which says why they are not compared
    if unsupported := seen.incomparable(state.pair):
        words.append(claims.withheld(voice, unsupported, "observed differences"))
    if Condition.LANDMARK in holding or any(span.since > 0 for _, span in starts):
        words += said("The means still count from time zero.")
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
