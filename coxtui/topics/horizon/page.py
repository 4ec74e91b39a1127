"""The model's curves beside the observed ones, with their figures by the horizon."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.curves import SupportedCurve
from coxtui.analysis.jobs import if_ready
from coxtui.document import numbers
from coxtui.document.chart import Area, Chart, Heights, Layer, Upright
from coxtui.document.parts import (
    Beside,
    Document,
    Heading,
    Later,
    LaterWords,
    Part,
    Row,
    Sentence,
    Table,
    about_keys,
    asides,
    said,
)
from coxtui.document.text import Tone, Wording
from coxtui.model.arrays import Floats
from coxtui.model.incidence import Incidence
from coxtui.session import controls
from coxtui.session.state import State
from coxtui.topics.curves.words import method
from coxtui.topics.horizon import words
from coxtui.topics.horizon.findings import Contrast
from coxtui.topics.shared import charts, claims, ratio_words
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.voice import Voice

TITLE = "Against probability"
Pair = Sequence[SupportedCurve[Incidence]]


def document(state: State) -> Document:
    analysis, voice = state.analysis, Voice.of(state)
    if missing := ratio_words.needs_groups(voice, TITLE):
        return missing
    if unsupported := analysis.support.probabilities:
        return claims.withheld_page(voice, TITLE, unsupported)
    has_model = not curves.model_reach(analysis, state.term, state.supposed_beta).withheld
    seen = if_ready(lambda: [curves.observed(analysis, state.term).curves[group] for group in state.pair])
    model = (
        if_ready(lambda: curves.modelled(analysis, state.term, state.supposed_beta, state.pair)) if has_model else None
    )
    top = charts.top_for(voice, [*(seen or ()), *(model or ())], _shown_until(state))
    sides = []
    if has_model:
        labels = [voice.model_label(group) for group in state.pair]
        sides.append(_side(state, (f"Model, {charts.at_beta(state)}", "Model"), model, labels, top))
    if seen is None or any(curve.incidence for curve in seen):
        labels = [voice.label(group) for group in state.pair]
        comparable = seen is None or not curves.observed(analysis, state.term).incomparable(state.pair)
        sides.append(_side(state, (f"Observed ({method(voice)})", "Observed"), seen, labels, top, comparable))
    picture: list[Part] = [Beside(sides)] if sides else []
    sentences = [LaterWords(partial(words.model_says, state)), LaterWords(partial(words.limits, state, state.pair))]
    if not has_model:
        return Document(picture, [*sentences, *(_mean(voice) if sides else [])], TITLE, steady_lines=4)
    return Document(
        [*picture, Later(partial(charts.lone_slider, state), 1)],
        [
            *sentences,
            *_mean(voice),
            *asides(*words.why_they_differ(voice)),
            *about_keys(
                "Move the horizon with + and −: the probabilities change, while the hazard ratio does not.",
                "Move β with ← and → to see what the model would say then.",
            ),
        ],
        steady_lines=4,
    )


def _mean(voice: Voice) -> list[Sentence]:
    if voice.analysis.support.competes:
        return said(f"The mean counts {voice.words.units} {voice.waiting}, up to the horizon.")
    return asides(f"The mean is the shaded area: {voice.words.units} {voice.waiting}, counted up to the horizon.")


def _side(
    state: State, title: Wording, pair: Pair | None, labels: list[str], top: float, comparable: bool = True
) -> list[Part]:
    if pair is None:
        return [Heading(title), Sentence("Working…")]
    return [_chart(state, title, pair, top), _figures(state, Contrast.of(pair, state.horizon, comparable), labels)]


def _shown_until(state: State) -> float:
    """A long tail would squeeze the horizon against the axis, so the view grows in doublings."""
    last, needed = state.analysis.risk.last_time, 1.5 * max(state.horizon, state.analysis.default_horizon)
    return last / 2 ** max(0, math.floor(math.log2(last / needed))) if needed else last


def _chart(state: State, title: Wording, pair: Pair, top: float) -> Chart:
    voice, horizon = Voice.of(state), state.horizon
    drawn = [(group, curve) for group, curve in zip(state.pair, pair, strict=True) if curve.incidence]
    layers: list[Layer] = [
        charts.group_trace(voice, group, charts.group_heights(curve, rising=True)) for group, curve in reversed(drawn)
    ]
    if not state.analysis.support.competes:
        areas = {group: _area_floor(curve, horizon) for group, curve in drawn if not curve.reach.at(horizon)}
        if len(areas) == 2:
            layers.append(
                Area(lambda times: np.max([each(times) for each in areas.values()], axis=0), np.ones_like, Tone.RULE)
            )
        layers += [Area(heights, np.ones_like, voice.tone(group), "▒") for group, heights in areas.items()]
    layers.append(Upright(horizon, Tone.BOLD, "│"))
    return charts.share_chart(title, voice, _shown_until(state), layers, top)


def _area_floor(curve: SupportedCurve[Incidence], horizon: float) -> Heights:
    def heights(times: Floats) -> Floats:
        assert curve.incidence
        return np.where(times <= horizon, 1 - curve.incidence.waiting.at(times), np.nan)

    return heights


def _figures(state: State, found: Contrast, labels: list[str]) -> Table:
    voice = Voice.of(state)
    points = "–" if math.isnan(found.difference) else f"{numbers.signed(100 * found.difference, 0)} pts"
    mean = voice.length(found.mean_difference)
    rows = [
        Row([labels[0], numbers.percent(found.own.probability), voice.length(found.own.restricted_mean)], Tone.FIRST),
        Row(
            [labels[1], numbers.percent(found.base.probability), voice.length(found.base.restricted_mean)], Tone.SECOND
        ),
        Row(["difference", points, f"+{mean}" if found.mean_difference > 0 else mean]),
        Row(["ratio", numbers.ratio(found.log_ratio), ""], Tone.BOLD),
    ]
    mean_title = f"mean {voice.words.units}"
    brief = [["", f"by {voice.time(state.horizon)}", mean_title], ["", f"by {numbers.plain(state.horizon, 4)}", "mean"]]
    return Table(["", f"{voice.words.happened} by {voice.time(state.horizon)}", mean_title], rows, brief_headers=brief)


PAGE = Page(
    TITLE,
    document,
    (
        controls.HORIZON,
        replace(controls.BETA, useful=lambda state: not state.analysis.support.predictions),
        controls.TYPE_HORIZON,
        controls.TERM,
    ),
)
