"""The baseline hazard: it moves every probability, and cancels from every chance."""

import math

import numpy as np

from coxtui.explain import numbers
from coxtui.explain.draw.blocks import Block, beside, gap, heading, stack, table, when_ready
from coxtui.explain.draw.plot import Plot
from coxtui.explain.draw.text import clip, line_width, width_of
from coxtui.explain.likelihood_plot import lone_slider
from coxtui.explain.screens.horizon import no_model_curves, one_group
from coxtui.explain.screens.layout import illustrated
from coxtui.explain.voice import Voice
from coxtui.state import curves
from coxtui.state.state import State


def baseline_page(state: State, width: int, height: int) -> Block:
    if refusal := one_group(state, "The baseline cancels", width):
        return refusal
    voice = Voice(state)

    def picture(width: int, height: int) -> Block:
        figures = when_ready(lambda: _figures(state))
        side = max(34, *map(line_width, figures.lines))
        right = stack(heading(side, "What moves, and what stays"), figures)
        equation = stack(gap(height > 14), _cancelling(state, width), lone_slider(state, width))
        if width - side < 28:
            return stack(when_ready(lambda: _hazards(state, width, 7), 7), right, equation)
        chart = when_ready(lambda: _hazards(state, width - side - 2, height - len(equation)), height - len(equation))
        return stack(beside(chart, width - side - 2, right), equation)

    needed = [
        "Everyone at risk shares h₀(t), so it cancels from every chance, and only the order of the times matters. "
        "Keys + and − scale it; < and > stretch time.",
        no_model_curves(voice) * state.analysis.cohort.time_varying,
    ]
    extra = [
        "That is why the model is semi-parametric: β is estimated, and the shape of h₀ is left free.",
        "So a hazard ratio alone cannot say how likely the event is. That takes the baseline too.",
    ]
    return illustrated(state, picture, needed, extra, width, height, reserve=4)


def _hazards(state: State, width: int, height: int) -> Block:
    analysis, voice, groups = state.analysis, Voice(state), state.groups
    risk, stratum = analysis.risk, int(analysis.risk.step_stratum[state.step])
    hazard = curves.baseline(analysis, state.term, state.beta)
    # The last few events are too sparse to show a rate.
    end = float(risk.step_time[risk.in_time_order[int((len(risk) - 1) * 0.85)]]) or 1.0
    edges = np.linspace(0, end, min(8, max(2, round(math.sqrt(len(risk)) * 1.8))) + 1)
    rates = []
    for group in state.pair:
        x = analysis.cohort.centre[:, stratum].copy()
        x[groups.covariate.terms] = groups.values[group]
        rates.append(hazard.mean_rates(x, stratum, edges))
    factor = state.baseline_scale / state.time_stretch
    top = float(np.max(rates)) * max(1.5, factor) or 1.0
    labels = {top: numbers.plain(top, 2), 0.0: "0"}
    margin = max(5, len(labels[top]) + 1)
    plot = Plot(width - margin, max(4, height - 3), (0.0, end * max(1.0, state.time_stretch)), (0.0, top))
    bins = np.searchsorted(edges[1:] * state.time_stretch, plot.xs)
    for rate, tone in zip(rates[::-1], ("second", "first"), strict=True):
        plot.curve(np.append(rate * factor, np.nan)[bins], tone, dotted=tone == "second", stairs=True)
    block = plot.with_y_axis(margin, labels)
    block.add([(plot.under(margin, clip(voice.words.unit, margin - 1), plot.ticks(), numbers.plain), "dim")])
    first, second = (voice.model_label(group) for group in state.pair)
    second = second if width_of(first + second) + 8 <= width else second.rpartition("= ")[2]
    block.add([(f"⠒⠒ {first}  ", "first"), (f"⠂⠂ {second}", "second")])
    return stack(heading(width, "Model hazard h(t) = h₀(t)·exp(β·x)", "h(t) = h₀(t)·exp(β·x)"), block)


def _figures(state: State) -> Block:
    analysis, voice = state.analysis, Voice(state)
    rows = [["baseline ×", "1", f"{state.baseline_scale:g}"], ["time ×", "1", f"{state.time_stretch:g}"]]
    tones = ["knob", "knob"]
    between = numbers.ratio(state.beta * state.groups.gap(state.term))
    if not analysis.cohort.time_varying:
        recorded, scaled = (
            curves.modelled(analysis, state.term, state.beta, state.pair, scale)
            for scale in (1.0, state.baseline_scale)
        )
        horizon = state.horizon / state.time_stretch
        rows.append([f"model, by {voice.time(state.horizon)}:", "", ""])
        for group, before, after in zip(state.pair, recorded, scaled, strict=True):
            now = after.probability(horizon) if horizon <= analysis.risk.last_time else math.nan
            rows.append(
                [
                    " " + clip(voice.model_label(group), 22),
                    numbers.percent(before.probability(state.horizon)),
                    numbers.percent(now),
                ]
            )
        tones += ["dim", "first", "second"]
    rows += [
        ["hazard ratio", *[between] * 2],
        ["log likelihood", *[numbers.fixed(state.steps.log_likelihood)] * 2],
    ]
    return table(["", "recorded", "now"], rows, [*tones, "bold", "bold"], gutter=1)


def _cancelling(state: State, width: int) -> Block:
    """This event's first draw, with h₀ struck out above and below."""
    steps, voice, row = state.steps, Voice(state), int(state.analysis.risk.step_row[state.step])
    scale = "" if state.baseline_scale == 1 else f"{state.baseline_scale:g}·"
    shared = f"{scale}h₀({numbers.plain(state.time * state.time_stretch, 4)})"
    top, bottom = (
        numbers.from_log(float(log)) for log in (steps.log_weights([row])[0], steps.log_weight_sum(state.position))
    )
    size = max(len(top), len(bottom))
    top, bottom = top.rjust(size), bottom.rjust(size)
    lead = f"chance of {clip(voice.case_inside(state.event_case), 14)} = " if width > 70 else "chance = "
    indent, between = " " * line_width([(lead, "")]), " " * 3
    chance = numbers.from_log(float(steps.log_shares(state.position, [row])[0]))
    note = f"  {voice.on(state.time * state.time_stretch)}" * (width > 76 and len(lead) < 20)
    return Block(
        [
            [(indent, ""), (shared, "struck"), (f" × {top}{between}{top}", "")],
            [(f"{lead}{'─' * (len(shared) + 3 + size)} = {'─' * size} = ", ""), (chance, "bold"), (note, "dim")],
            [(indent, ""), (shared, "struck"), (f" × {bottom}{between}{bottom}", "")],
        ]
    )
