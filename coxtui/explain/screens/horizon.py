"""The hazard ratio beside what it is mistaken for: probabilities by a horizon, and time gained or lost."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from coxtui.explain import numbers
from coxtui.explain.draw.blocks import Block, beside, heading, stack, table, text_when_ready, when_ready
from coxtui.explain.draw.text import clip, line_width
from coxtui.explain.likelihood_plot import lone_slider
from coxtui.explain.screens.layout import illustrated, not_applicable
from coxtui.explain.survival_plot import SurvivalPlot
from coxtui.explain.voice import Voice, capital
from coxtui.model.kaplan_meier import Curve
from coxtui.state import curves
from coxtui.state.jobs import if_ready
from coxtui.state.state import State


def no_model_curves(voice: Voice) -> str:
    return (
        "The model's probabilities are not given: a covariate changes during follow-up, "
        f"so {voice.words.a_case}'s probability depends on when it changes."
    )


def moving_groups(voice: Voice) -> str:
    return f"{capital(voice.words.a_case)} can move between the observed curves, so they describe no fixed group."


def one_group(state: State, title: str, width: int) -> Block | None:
    if len(state.groups) > 1:
        return None
    voice = Voice(state)
    return not_applicable(
        state, title, [f"This page compares groups, but every {voice.words.case} has the same {voice.name}."], width
    )


def _pairs(state: State) -> tuple[Sequence[Curve] | None, Sequence[Curve] | None]:
    """The model's and the observed curves of the slider's pair, where they exist and are ready."""
    analysis = state.analysis
    model = (
        None
        if analysis.cohort.time_varying
        else if_ready(lambda: curves.modelled(analysis, state.term, state.beta, state.pair, 1.0))
    )
    return model, if_ready(lambda: [curves.observed(analysis, state.term).curves[group] for group in state.pair])


def horizon_page(state: State, width: int, height: int) -> Block:
    if refusal := one_group(state, "Against probability", width):
        return refusal
    voice = Voice(state)
    needed = [text_when_ready(partial(model_sentence, state)), voice.after_landmark]
    extra = [
        f"The mean is the shaded area: {voice.words.units} {voice.words.at_risk}, counted up to the horizon.",
        observed_caveat(state),
        "Move the horizon with + and −: the probabilities and their ratio change, while the hazard ratio does not.",
        "The model's figures follow the slider; b puts it at the best β. The observed ones are Kaplan–Meier's.",
    ]
    if state.analysis.cohort.time_varying:
        needed, extra = [*needed, moving_groups(voice)], extra[:1]
    return illustrated(state, partial(_picture, state), needed, extra, width, height, reserve=4)


def _picture(state: State, width: int, height: int) -> Block:
    voice, (model, seen) = Voice(state), _pairs(state)
    half = (width - 2) // 2
    sides = []
    for title, pair, label in (
        (f"Model, if β = {voice.beta(state.beta)}", model, voice.model_label),
        ("Observed (Kaplan–Meier)", seen, voice.label),
    ):
        if pair is None:
            varying = state.analysis.cohort.time_varying and label == voice.model_label
            body = Block([[("Not drawn: a covariate changes." if varying else "Working…", "dim")]])
        else:
            body = stack(
                _areas(state, pair, half, height - 8),
                _figures(state, pair, [label(group) for group in state.pair], half),
            )
        sides.append(stack(heading(half, title), body))
    return stack(beside(sides[0], half, sides[1]).at_least(height - 1), when_ready(lambda: lone_slider(state, width)))


def _areas(state: State, pair: Sequence[Curve], width: int, height: int) -> Block:
    voice, horizon = Voice(state), state.horizon
    last = state.analysis.risk.last_time
    # A long tail would squeeze the horizon against the axis, so the view grows in doublings.
    until = (
        last / 2 ** max(0, math.floor(math.log2(last / (1.5 * max(horizon, state.analysis.default_horizon)))))
        if horizon
        else last
    )
    chart = SurvivalPlot(state, width, height, until)
    for curve, group in zip(pair[::-1], state.pair[::-1], strict=True):
        chart.draw(curve, group)
    heights = [np.where(chart.plot.xs <= horizon, chart.heights(curve), np.nan) for curve in pair]
    chart.plot.shade(0.0, np.minimum(*heights), "rule")
    for own, group in zip(heights, state.pair, strict=True):
        chart.plot.shade(0.0, own, voice.tone(group), "▒")
    chart.plot.vertical(horizon, "bold", "│")
    return chart.block()


def _figures(state: State, pair: Sequence[Curve], labels: list[str], width: int) -> Block:
    voice, horizon = Voice(state), state.horizon
    (first, second), means = (
        [curve.probability(horizon) for curve in pair],
        [curve.restricted_mean(horizon) for curve in pair],
    )
    ratio = numbers.ratio(math.log(first) - math.log(second)) if first > 0 and second > 0 else "–"
    points = "–" if math.isnan(first - second) else f"{numbers.signed(100 * (first - second), 0)} pts"
    saved = means[0] - means[1]
    rows = [
        [labels[0], numbers.percent(first), voice.length(means[0])],
        [labels[1], numbers.percent(second), voice.length(means[1])],
        ["difference", points, "+" * (saved > 0) + voice.length(saved)],
        ["ratio", ratio, ""],
    ]
    for header in (
        ["", f"by {voice.time(horizon)}", f"mean {voice.words.units}"],
        ["", f"by {numbers.plain(horizon, 4)}", "mean"],
    ):
        block = table(header, rows, ["first", "second", "", "bold"])
        if line_width(block.lines[0]) <= width:
            return block
    return table(
        header,
        [[clip(row[0], max(5, width - 17)), *row[1:]] for row in rows],
        ["first", "second", "", "bold"],
        gutter=1,
    )


def model_sentence(state: State, fitted: bool = False) -> str:
    voice, horizon = Voice(state), state.horizon
    if state.analysis.cohort.time_varying:
        return no_model_curves(voice)
    if state.beta == 0:
        return "If β = 0 the model gives both groups one curve. Press b for the best β, or → to pull them apart."
    first, second = (
        curve.probability(horizon) for curve in curves.modelled(state.analysis, state.term, state.beta, state.pair, 1.0)
    )
    opening = f"At the fitted β = {voice.fitted(state.beta)}" if fitted else f"If β = {voice.beta(state.beta)}"
    between = (
        ""
        if voice.compares_two
        else f" between {voice.model_label(state.pair[0])} and {voice.model_label(state.pair[1]).rpartition(' ')[2]}"
    )
    hazard = (
        f"{opening}, the hazard ratio{between} is "
        f"{numbers.ratio(state.beta * state.groups.gap(state.term))} at every instant."
    )
    if not first or not second:
        return f"{hazard} By {voice.time(horizon)} the model's probabilities are too near 0 to compare."
    return (
        f"{hazard} The model's probabilities of {voice.words.event} "
        f"by {voice.time(horizon)} are {numbers.percent(first)} and "
        f"{numbers.percent(second)}: a ratio of {numbers.ratio(math.log(first) - math.log(second))}."
    )


def observed_caveat(state: State) -> str:
    voice, seen = Voice(state), _pairs(state)[1] or []
    short = [
        voice.label(group)
        for group, curve in zip(state.pair, seen, strict=False)
        if math.isnan(curve.probability(state.horizon))
    ]
    if short:
        return capital(f"follow-up of {' and '.join(short)} ends before the horizon, so nothing was observed there.")
    if state.groups.cut is not None:
        return f"The model is asked about the quartiles of {voice.name}; the observed curves split it at its median."
    if len(state.ledger.covariates) > 1 or state.analysis.risk.strata > 1:
        return (
            f"The model's curves average over all the {voice.words.cases}' other covariates; "
            "the observed ones adjust for nothing."
        )
    return ""
