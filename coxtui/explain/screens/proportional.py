"""Check: does one hazard ratio hold at all times?"""

import math
from functools import partial

import numpy as np

from coxtui.explain import fit_words, numbers
from coxtui.explain.draw.blocks import Block, heading, stack, when_ready
from coxtui.explain.draw.forest import Row, forest
from coxtui.explain.draw.plot import Plot
from coxtui.explain.draw.text import clip
from coxtui.explain.screens.layout import illustrated
from coxtui.explain.screens.uncertainty import without_estimate
from coxtui.explain.voice import Voice
from coxtui.state import checks
from coxtui.state.state import State


def proportional_page(state: State, width: int, height: int) -> Block:
    if refusal := without_estimate(state, "Proportional hazards", width):
        return refusal
    found, voice = checks.proportionality(state.analysis), Voice(state)
    p = found.terms[state.term].p
    meaning = (
        "One HR then averages over the follow-up, and may describe no part of it."
        if p < 0.05
        else "That does not show that hazards are proportional: a small ledger can miss a large change."
    )
    needed = [
        "Each dot is one event's own vote for β. If one ratio holds throughout, their trend is level.",
        (
            f"{fit_words.evidence(p, f'a change over time in the ratio for {voice.term_name}')} "
            f"{meaning * (not math.isnan(p))}"
        ).strip(),
    ]
    extra = [
        f"All terms together: {numbers.test_result(found.overall)}." * (len(found.terms) > 1),
        "The dots are scaled Schoenfeld residuals. The time axis is spaced so that events fall evenly along it.",
    ]
    return illustrated(state, partial(_picture, state), needed, extra, width, height)


def _picture(state: State, width: int, height: int) -> Block:
    found, voice, split = checks.proportionality(state.analysis), Voice(state), state.split
    residuals, beta = found.residuals[state.term], float(state.analysis.fit().beta[state.term])
    sample = slice(None, None, 1 + len(residuals) // 300)
    trend_at, trend = checks.residual_trend(state.analysis, state.term)
    low, high = np.quantile(residuals[sample], [0.01, 0.99] if len(residuals) > 100 else [0, 1])
    low, high = min(low, trend.min(), 0.0), max(high, trend.max(), 0.0)
    labels = {beta: f"β {numbers.plain(beta, 2)}", high: numbers.plain(high, 2), low: numbers.plain(low, 2)}
    margin = max(map(len, labels.values())) + 1
    plot = Plot(width - margin, max(4, height - 5), (0.0, float(found.scale[-1])), (low, high))
    if len(residuals) > 40:
        plot.points(found.scale[sample], residuals[sample], "dim")
    plot.curve(np.interp(plot.xs, trend_at, trend), "first")
    plot.horizontal(beta, "dim")
    plot.vertical(float(found.scale[max(0, int(np.searchsorted(found.time, split, side="right")) - 1)]), "knob", "│")
    for at, value in zip(found.scale, residuals, strict=True) if len(residuals) <= 40 else ():
        plot.mark(at, value, "●", "")
    places = np.unique(
        np.minimum(np.searchsorted(found.scale, np.linspace(*plot.x_range, max(2, width // 10))), len(residuals) - 1)
    )
    times = dict(zip(found.scale[places].tolist(), found.time[places].tolist(), strict=True))
    block = plot.with_y_axis(margin, labels)
    block.add(
        [
            (
                plot.under(
                    margin, clip(voice.words.unit, margin - 1), list(times), lambda at: numbers.plain(times[at], 3)
                ),
                "dim",
            )
        ]
    )

    def ratios() -> Block:
        early, late = checks.early_and_late(state.analysis, state.term, split)
        rows = [
            Row(f"early: to {voice.time(split)}", early, "", voice.places),
            Row("late: after it", late, "", voice.places),
        ]
        return forest(rows, width)

    title = heading(width, f"β for {voice.term_name}, event by event, with its trend", "β, event by event")
    return stack(title, block, when_ready(ratios, 3))
