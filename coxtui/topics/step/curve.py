"""The likelihood curve, whose axis is the β slider, with its captions."""

import numpy as np

from coxtui.analysis.jobs import Pending, if_ready
from coxtui.document import numbers
from coxtui.document.chart import Slider
from coxtui.document.text import Tone, Wording, capital
from coxtui.model.grid import Scan
from coxtui.render.blocks import Block, heading, paragraph, stack
from coxtui.render.charts import draw_chart
from coxtui.render.slider import draw_slider
from coxtui.render.text import first_fitting
from coxtui.session.state import State
from coxtui.topics.shared import charts, ratio_words
from coxtui.topics.shared.ratio import Direction, fitted_ratio, is_at_estimate
from coxtui.topics.shared.voice import Voice
from coxtui.topics.step.findings import Shape, shape_of
from coxtui.topics.step.view import curve_through


def curve(state: State, width: int, height: int) -> Block:
    through = curve_through(state)
    value = if_ready(lambda: state.steps.log_likelihood if through is None else state.steps.running_at(through))
    title = heading(
        width, tuple(f"{scope}: {'…' if value is None else numbers.fixed(value)}" for scope in _scopes(state))
    )
    captions = Block(
        [[(first_fitting(width, wording), Tone.PLAIN)] for wording in (_ratio(state), _held(state)) if wording]
    )
    try:
        scan = state.analysis.scan(state.term, state.grid, through, unfinished=True)
    except Pending:
        waiting = paragraph("Scanning the grid…", width, Tone.DIM).at_least(height - 2 - len(captions))
        return stack(title, waiting, draw_slider(charts.lone_slider(state), width), captions)
    if value is None:
        value = float(charts.scan_trace(scan).heights(np.array([state.beta]))[0])
    layers = [charts.scan_trace(scan, state.sweep), *charts.slider_marks(state.beta, value)]
    if scan.has_peak and not state.bare and (state.sweep is None or state.sweep >= scan.best_index):
        layers.append(charts.best_mark(scan))
    chart = charts.likelihood_chart("", Slider(charts.grid_range(scan), state.beta), scan.log_likelihood, layers)
    body = draw_chart(chart, width, height - 2 - len(captions), lowest=1)
    body.add([(first_fitting(width, _place(state, scan)), Tone.BOLD)])
    return stack(title, body, captions)


def _scopes(state: State) -> tuple[str, ...]:
    events, noun = state.last_position + 1, "event times" if state.analysis.risk.tied else "events"
    if curve_through(state) is None:
        return (
            f"How well β fits all {events:,} {noun} (log likelihood)",
            f"Log likelihood of all {events:,} {noun}",
            "Log likelihood of all events",
            "Log likelihood",
        )
    return (
        f"Log likelihood of the {noun} so far, {state.position + 1:,} of {events:,}",
        "Log likelihood, events so far",
        "Events so far",
    )


def _place(state: State, scan: Scan) -> Wording:
    """Where the slider's β is on the curve."""
    voice, count = Voice.of(state), f"{len(scan.grid):,}"
    here, best = f"β {voice.beta(state.beta)}", voice.beta(scan.best)
    if state.bare:
        return here
    if state.sweep is not None:
        so_far = float(scan.grid.points[scan.log_likelihood[: state.sweep + 1].argmax()])
        return f"{here}; best so far {voice.beta(so_far)}"
    match shape_of(scan):
        case Shape.UNFINISHED:
            return f"{here}; scanning… {np.isfinite(scan.log_likelihood).mean():.0%}"
        case Shape.FLAT:
            return f"{here}; every β is as good"
        case Shape.RISING_AT_EDGE:
            return f"{here}; still rising at the grid's edge, {best}", f"{here}; still rising at {best}"
        case Shape.PEAKED if not state.slider_touched:
            return (
                f"{here}, where the search begins; ▲ the grid's best is {best}",
                f"{here} begins the search; ▲ best {best}",
                f"Search begins at 0; ▲ best {best}",
            )
        case Shape.PEAKED if state.beta == scan.best:
            return f"{here}, the best of {count} grid points", f"{here}, the grid's best"
        case Shape.PEAKED:
            return (
                f"{here}; ▲ the best of {count} grid points is {best}",
                f"{here}; ▲ the grid's best is {best}",
                f"{here}; ▲ best {best}",
            )


def _ratio(state: State) -> Wording:
    """The interval belongs to the fitted ratio, so it is put beside the slider's only when they are the same."""
    voice = Voice.of(state)
    here = f"{voice.hr} {voice.ratio(state.beta)}"
    ratio = None if state.bare else if_ready(lambda: fitted_ratio(state.analysis, state.term))
    if ratio is None:
        return here
    estimate = ratio.estimate
    if not estimate.finite:
        missing = "no finite estimate" if estimate.heading else "no estimate"
        return f"{here}; {missing} (press 2)", f"{here}; no estimate"
    lead = f"{here}; fitted {voice.ratio(estimate.beta)}"
    if ratio.direction is Direction.UNKNOWN:
        return lead
    if state.slider_touched and is_at_estimate(estimate, state.beta, state.grid.step):
        lead = here
    ends = voice.ratio_range(ratio.interval)
    return (
        f"{lead}, {ratio_words.interval(voice, ratio)}",
        f"{lead}, 95% interval {ends}",
        f"{lead} ({ends})",
        lead,
        here,
    )


def _held(state: State) -> Wording:
    voice = Voice.of(state)
    held = ratio_words.others_held(voice)
    if not held:
        return ""
    short = "Other terms stay at fitted values" if state.analysis.fit().converged else "Other terms are held"
    return f"β is for {voice.term_name}; {held}", capital(held), short
