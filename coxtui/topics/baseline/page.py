"""The model's hazards, what moves with the baseline, and the baseline struck out of a chance."""

import math
from functools import partial

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.curves import Outcome
from coxtui.analysis.support import Reason, Unsupported
from coxtui.document import numbers
from coxtui.document.chart import Chart, Scale, Stairs
from coxtui.document.parts import (
    Beside,
    Document,
    Equation,
    Fraction,
    Later,
    LaterWords,
    Row,
    Sentence,
    Table,
    Withheld,
    asides,
    said,
)
from coxtui.document.text import Tone, clip
from coxtui.document.working import Working
from coxtui.model.arrays import Floats
from coxtui.model.refusal import Refusal
from coxtui.session import controls
from coxtui.session.state import State
from coxtui.topics.baseline.view import SCALE, STRETCH, BaselineView
from coxtui.topics.shared import charts, claims, ratio_words
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.typical import typical_row
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import likelihood, modelled, ratio, sides

TITLE = "The baseline cancels"


def outcomes(state: State) -> list[Outcome]:
    """The pair's, by the horizon, with the baseline scaled and time stretched."""
    view = state.own(BaselineView)
    pair = curves.modelled(state.analysis, state.term, state.supposed_beta, state.pair, view.scale)
    return [curve.by(state.horizon / view.stretch) for curve in pair]


def document(state: State) -> Document:
    voice = Voice.of(state)
    missing = ratio_words.needs_groups(voice, TITLE)
    if not state.slider_touched:
        missing = missing or ratio_words.needs_estimate(voice, TITLE)
    if missing:
        return missing
    if state.analysis.support.is_hand_made(voice.variable):
        return claims.withheld_page(voice, TITLE, Unsupported(Reason.HAND_MADE))
    who = "Everyone in a risk set" if state.analysis.support.stratified else "Everyone at risk"
    return Document(
        [
            Beside([[Later(partial(_hazards, state))], [Later(partial(_figures, state))]]),
            _cancelling(state),
            charts.lone_slider(state),
        ],
        [
            Sentence(
                f"{who} shares the baseline hazard h₀(t), so it cancels from every chance, "
                "and only the order of the times matters."
            ),
            LaterWords(partial(_limits, state)),
            *asides(
                "That is why the model is semi-parametric: β is estimated, and the shape of h₀ is left free.",
                "So a hazard ratio alone cannot say how likely the event is. That takes the baseline too.",
            ),
        ],
        steady_lines=4,
    )


def _limits(state: State) -> list[Sentence | Withheld]:
    voice = Voice.of(state)
    if unsupported := curves.model_reach(state.analysis, state.term, state.supposed_beta).at(state.horizon):
        return [claims.withheld(voice, unsupported, claims.MODEL)]
    return [*said(*claims.conditions(voice, state.analysis.support.model_conditions))]


def _hazards(state: State) -> Chart:
    analysis, voice, groups, view = state.analysis, Voice.of(state), state.groups, state.own(BaselineView)
    risk, stratum = analysis.risk, int(analysis.risk.step_stratum[state.step])
    hazard = curves.baseline(analysis, state.term, state.supposed_beta)
    times = hazard.rises_in(stratum)[0]
    end = float(times[int((len(times) - 1) * 0.85)]) or 1.0  # the last few events are too sparse to show a rate
    start = max(0.0, float(risk.first_entries[stratum]))
    edges = np.linspace(start, end, min(8, max(2, round(math.sqrt(len(times)) * 1.8))) + 1)
    rates, typical = {}, np.array([typical_row(analysis)])
    for group in reversed(state.pair):
        x = state.ledger.formula.set_to(
            analysis.cohort.x[:, typical], groups.setting(group), lambda each: state.ledger.values_of(each, typical)
        )[:, 0]
        rates[group] = hazard.mean_rates(x, stratum, edges)
    factor = view.scale / view.stretch
    names = {
        group: voice.label(group) if groups.cut is None else f"x = {numbers.plain(groups.values[group], 4)}"
        for group in rates
    }

    def heights(rate: Floats, at: Floats) -> Floats:
        values = np.append(rate * factor, np.nan)[np.searchsorted(edges[1:] * view.stretch, at)]
        return np.where(at >= start * view.stretch, values, np.nan)

    axis = voice.time_axis(end * max(1.0, view.stretch))
    factor /= axis.per_unit
    top = float(np.max(list(rates.values()))) * max(1.25 / axis.per_unit, factor) or 1.0
    stairs = [
        Stairs(partial(heights, rate), voice.tone(group), charts.stroke_of(voice.tone(group)), clip(names[group], 12))
        for group, rate in rates.items()
    ]
    return Chart(_hazards_title(voice, stratum), axis, Scale((0.0, top)), stairs)


def _hazards_title(voice: Voice, stratum: int) -> tuple[str, ...]:
    whose = f" in {voice.stratum(stratum)}" if voice.analysis.support.stratified else ""
    if len(voice.ledger.formula.variables) > 1:
        whose = f" of a typical {voice.words.case}{whose}"
    if whose:
        return f"Model hazard h₀(t)·exp(β·x){whose}", f"Model hazard{whose}", f"Hazard{whose}"
    return "Model hazard h(t) = h₀(t)·exp(β·x)", "h(t) = h₀(t)·exp(β·x)"


def _figures(state: State) -> Table:
    voice, view = Voice.of(state), state.own(BaselineView)
    rows = [
        Row(["baseline ×", "1", f"{view.scale:g}"], Tone.KNOB),
        Row(["time ×", "1", f"{view.stretch:g}"], Tone.KNOB),
    ]
    if not curves.model_reach(state.analysis, state.term, state.supposed_beta).at(state.horizon):
        rows.append(Row([f"model, by {voice.time(state.horizon)}:", "", ""], Tone.DIM))
        recorded = outcomes(state.with_own(BaselineView, scale=1.0, stretch=1.0))
        for group, *both in zip(state.pair, recorded, outcomes(state), strict=True):
            cells = [" " + clip(voice.model_label(group), 22), *(numbers.percent(each.probability) for each in both)]
            rows.append(Row(cells, voice.tone(group)))
    if (log_ratio := ratio_words.pair_log_ratio(state)) is not None:
        rows.append(Row([_ratio_name(state), *[numbers.ratio(log_ratio)] * 2], Tone.BOLD))
    rows.append(Row(["log likelihood", *[numbers.fixed(state.steps.log_likelihood)] * 2], Tone.BOLD))
    return Table(["", "recorded", "now"], rows, "What moves, and what stays")


def _ratio_name(state: State) -> str:
    """The slider's is for one unit, and this for the two values drawn."""
    if Voice.of(state).compares_two or state.groups.levels:
        return "hazard ratio"
    own, base = (numbers.plain(state.groups.values[group], 4) for group in state.pair)
    return f"HR, {own} against {base}"


def _cancelling(state: State) -> Equation:
    """This event's first draw, with h₀ struck out above and below."""
    steps, voice, view = state.steps, Voice.of(state), state.own(BaselineView)
    row, time = int(state.analysis.risk.step_row[state.step]), state.time * view.stretch
    scale = "" if view.scale == 1 else f"{view.scale:g}·"
    shared = (f"{scale}h₀({voice.moment(time, 4)})", Tone.STRUCK)
    top, bottom = (
        numbers.from_log(float(steps.log_weights([row])[0])),
        numbers.from_log(float(steps.log_weight_sum(state.position))),
    )
    size = max(len(top), len(bottom))
    top, bottom = top.rjust(size), bottom.rjust(size)
    chance = numbers.from_log(float(steps.log_shares(state.position, [row])[0]))
    return Equation(
        [
            [("chance = ", Tone.PLAIN)],
            Fraction([shared, (f" × {top}", Tone.PLAIN)], [shared, (f" × {bottom}", Tone.PLAIN)]),
            [(" = ", Tone.PLAIN)],
            Fraction([(top, Tone.PLAIN)], [(bottom, Tone.PLAIN)]),
            [(" = ", Tone.PLAIN), (chance, Tone.BOLD)],
        ],
        f"for {clip(voice.case_inside(state.event_case), 14)}, {voice.on(time)}",
    )


def _probability_now(state: State, group: int) -> Working:
    view = state.own(BaselineView)
    if view == BaselineView():
        raise Refusal("nothing has been changed")
    found = modelled.probability(state, group, state.horizon / view.stretch, view.scale)
    return found._replace(label=f"now: {found.label}")


PAGE = Page(
    TITLE,
    document,
    (SCALE, STRETCH, controls.BETA, controls.EVENT, controls.TYPE_HORIZON),
    view=BaselineView,
    follows_events=True,
    short_title="Baseline",
    figures={
        "baseline": lambda state: modelled.baseline(state, state.horizon),
        "chance": lambda state: likelihood.chance(state, state.event_case),
        **sides.for_pair("probability", sides.model_probability),
        **sides.for_pair("now", _probability_now),
        "hr": ratio.pair_ratio,
        "likelihood": likelihood.whole,
    },
)
