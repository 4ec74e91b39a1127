"""The maximum, and the slope that points to it."""

from functools import partial

import numpy as np

from coxtui.analysis.jobs import if_ready
from coxtui.document import numbers
from coxtui.document.chart import Chart, Layer, Mark, Slider, Trace
from coxtui.document.parts import Beside, Document, Later, LaterWords, Listing, Row, Sentence, Table, asides, said
from coxtui.document.text import Tone, clip, joined
from coxtui.session import controls, moves
from coxtui.session.state import State
from coxtui.topics.fit import findings
from coxtui.topics.fit.findings import Climb
from coxtui.topics.fit.words import headline
from coxtui.topics.shared import charts, ratio_words
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.ratio import fitted_ratio
from coxtui.topics.shared.slope import slope as slope_of
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import likelihood
from coxtui.topics.workings import ratio as ratio_working
from coxtui.topics.workings import slope as slope_working

_CLIMBS = {
    Climb.AT_PEAK: "They all but balance, which is what makes a peak.",
    Climb.NO_PEAK: "The curve has no peak of its own.",
    Climb.TOO_GENTLE: "The curve is still climbing, too gently to show.",
    Climb.RIGHT: "So the curve climbs to the right.",
    Climb.LEFT: "So the curve climbs to the left.",
}


def document(state: State) -> Document:
    voice = Voice.of(state)
    return Document(
        [Beside([[Later(partial(_chart, state))], [Later(partial(_gaps, state))]])],
        [
            LaterWords(lambda: said(headline(voice))),
            LaterWords(lambda: said(_slope(state))),
            LaterWords(lambda: asides(_tie_methods(voice))),
            LaterWords(lambda: if_ready(partial(_meaning, voice)) or []),
            *ratio_words.variance_words(voice),
        ],
        steady_lines=5,
    )


def _chart(state: State) -> Chart:
    analysis, voice, beta, value = state.analysis, Voice.of(state), state.beta, state.steps.log_likelihood
    scan = analysis.scan(state.term, state.grid, unfinished=True)
    low, high = charts.grid_range(scan)
    layers: list[Layer] = [charts.scan_trace(scan, state.sweep)]
    legend = [("● slider", Tone.KNOB)]
    if slope := if_ready(lambda: slope_of(analysis, state.term, beta)):
        rise, reach = slope.value, (high - low) / 2.5
        layers.append(
            Trace(lambda xs: np.where(np.abs(xs - beta) < reach, value + rise * (xs - beta), np.nan), Tone.KNOB)
        )
        legend.append((f"{charts.SOLID} slope", Tone.KNOB))
    layers += charts.slider_marks(beta, value)
    if scan.has_peak:
        layers.append(charts.best_mark(scan))
        legend.append((f"▲ grid {voice.beta(scan.best)}", Tone.PEAK))
    fit = if_ready(analysis.fit)
    if fit and (estimate := fit.estimate(state.term)).finite:
        layers.append(Mark(estimate.beta, float(np.nanmax(scan.log_likelihood)), "◆", Tone.PEAK, lines_under=-1))
        maximum = f"◆ peak {voice.fitted(estimate.beta)}" if low <= estimate.beta <= high else "peak off the grid"
        legend.append((maximum, Tone.PEAK))
    title = (
        f"How well β fits (log likelihood): {numbers.fixed(value)}",
        f"Log likelihood: {numbers.fixed(value)}",
        "Log likelihood",
    )
    bottom, top = float(np.nanmin(scan.log_likelihood)), float(np.nanmax(scan.log_likelihood))
    heights = np.array([bottom, top + (top - bottom) / 4])  # with room for the slope to rise clear of the curve
    return charts.likelihood_chart(title, Slider((low, high), beta, ticked=True), heights, layers, legend)


def _gaps(state: State) -> Table:
    voice, risk, slope = Voice.of(state), state.analysis.risk, slope_of(state.analysis, state.term, state.beta)
    places = 3 if np.abs(slope.observed[:50]).max() < 10 else 1

    def figures(observed: float, expected: float, gap: float) -> list[str]:
        return [numbers.plain(observed, 5), numbers.fixed(expected, places), numbers.signed(gap, places)]

    def row(position: int) -> Row:
        time = voice.moment(risk.step_time[risk.in_time_order[position]])
        cells = [time, *figures(slope.observed[position], slope.expected[position], slope.gap[position])]
        tone = Tone.SELECTED if position == state.position else Tone.PLAIN
        return Row(cells, tone, partial(moves.go_to_event, position=position))

    return Table(
        [clip(voice.time_heading, 5), "observed", "expected", "gap"],
        Listing(len(risk), lambda shown: [row(position) for position in shown], state.position),
        (f"Each event's {voice.term_name}", "Each event's x"),
        Row(["all", *figures(slope.observed.sum(), slope.expected.sum(), slope.value)], Tone.BOLD),
        text_columns=0,
    )


def _slope(state: State) -> str:
    voice, slope = Voice.of(state), slope_of(state.analysis, state.term, state.beta)
    where = f"At β = {voice.beta(state.beta)}" if state.slider_touched else "At β = 0, where the search begins"
    if held := ratio_words.others_held(voice):
        where = f"{where} ({held})"
    return (
        f"{where}, the slope is observed minus expected x: "
        f"{numbers.plain(slope.observed.sum())} − {numbers.fixed(slope.expected.sum())} "
        f"= {numbers.signed(slope.value)}. "
        f"{_CLIMBS[findings.climb(state.analysis, state.term, state.beta, state.grid.step)]}"
    )


def _tie_methods(voice: Voice) -> str:
    analysis = voice.analysis
    estimate, cohort = analysis.fit().estimate(voice.term), analysis.cohort
    if not analysis.risk.tied or not estimate.finite:
        return ""
    other = voice.fitted(findings.betas_by_other_ties(analysis)[voice.term])
    return (
        f"Ties: β is {voice.fitted(estimate.beta)} by {cohort.ties.title()}'s method, in use, "
        f"and {other} by {cohort.other_ties.title()}'s; t switches."
    )


def _meaning(voice: Voice) -> list[Sentence]:
    ratio = fitted_ratio(voice.analysis, voice.term)
    if not ratio.estimate.finite:
        return []
    return asides(
        joined(ratio_words.verdict(voice, ratio), ratio_words.few_events(voice)),
        f"The model estimates that {voice.hazard_ratio(ratio.estimate.beta)}.",
        ratio_words.ASSOCIATION,
    )


PAGE = Page(
    "Peak",
    document,
    (controls.BETA, controls.BEST, controls.EVENT, controls.TIES, controls.TERM, controls.GRID),
    searches=True,
    follows_events=True,
    figures={
        "gap": slope_working.gap,
        "expected": slope_working.expected,
        "slope": slope_working.slope,
        "all-expected": slope_working.all_expected,
        "likelihood": likelihood.whole,
        "hr": ratio_working.fitted_ratio,
        "se": ratio_working.standard_error,
        "interval": ratio_working.main_interval,
    },
)
