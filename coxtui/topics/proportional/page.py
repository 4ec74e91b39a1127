"""Each event's own vote for β, and the ratio either side of a split."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from coxtui.document import numbers
from coxtui.document.chart import Axis, Chart, Dots, Layer, Level, Mark, Trace, Upright
from coxtui.document.parts import Document, Forest, Later, Row, Table, asides, said
from coxtui.document.text import Tone
from coxtui.model.arrays import Floats
from coxtui.session import controls, moves
from coxtui.session.commands import LESS, MORE, Hint, opposites
from coxtui.session.state import State
from coxtui.session.view import PageView
from coxtui.topics.proportional import findings
from coxtui.topics.shared import ratio_words
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.ratio import Evidence, wald_method
from coxtui.topics.shared.voice import Voice

MOST_LARGE_DOTS = 40


@dataclass(frozen=True)
class ProportionalView(PageView):
    split: float | None = None  # None for the middle event


def split(state: State) -> float:
    chosen = state.own(ProportionalView).split
    return findings.middle_time(state.analysis) if chosen is None else chosen


def _move_split(state: State, by: int) -> State:
    times = state.analysis.risk.step_time
    return state.with_own(ProportionalView, split=moves.moved_time(state, split(state), by, times.min(), times.max()))


def document(state: State) -> Document:
    analysis, voice = state.analysis, Voice.of(state)
    if missing := ratio_words.needs_estimate(voice, "Proportional hazards"):
        return missing
    together = f"All terms together: {numbers.test_result(findings.overall_test(analysis))}."
    return Document(
        [Later(partial(_chart, state)), Later(partial(_early_and_late, state), 3)],
        [
            *said("Each dot is one event's vote for β. If one ratio holds, the trend is level.", *_verdict(voice)),
            *ratio_words.variance_words(voice),
            *asides(
                together if analysis.cohort.terms > 1 else "",
                "The dots are scaled Schoenfeld residuals. "
                "Time is spaced by how far the Kaplan–Meier curve has fallen.",
            ),
        ],
    )


def _verdict(voice: Voice) -> list[str]:
    test = findings.drift_test(voice.analysis, voice.term)
    change = f"a change over time in the ratio for {voice.term_name}"
    match Evidence.of(test):
        case Evidence.UNTESTABLE:
            return [f"There is too little data to test for {change}."]
        case Evidence.NOT_FOUND:
            return [
                f"The test finds no clear evidence of {change} ({numbers.p_equals(test.p)}). "
                "That does not show that hazards are proportional."
            ]
        case Evidence.FOUND:
            return [
                f"The test finds evidence of {change} ({numbers.p_equals(test.p)}), so one HR is only an average.",
                f"No one {voice.words.case}'s ratio need have changed: as those most prone to the event leave, "
                "the groups that remain are no longer alike.",
            ]


def tests_table(voice: Voice) -> Table:
    analysis, names = voice.analysis, voice.ledger.term_names
    tests = [
        (name, findings.drift_test(analysis, term))
        for term, name in enumerate(names)
        if term not in analysis.fit().aliased
    ]
    tests.append(("GLOBAL", findings.overall_test(analysis)))
    rows = [Row([name, numbers.fixed(test.statistic), str(test.df), numbers.p_value(test.p)]) for name, test in tests]
    return Table(["Proportional hazards", "χ²", "df", "p"], rows)


def _chart(state: State) -> Chart:
    found, voice = findings.proportionality(state.analysis), Voice.of(state)
    assert found
    residuals, beta = found.residuals[state.term], float(state.analysis.fit().beta[state.term])
    sample = slice(None, None, 1 + len(residuals) // 300)
    trend_at, trend = findings.residual_trend(state.analysis, state.term)
    low, high = np.quantile(residuals[sample], [0.01, 0.99] if len(residuals) > 100 else [0, 1])
    low, high = min(low, trend.min(), 0.0), max(high, trend.max(), 0.0)
    last_early = max(0, int(np.searchsorted(found.time, split(state), side="right")) - 1)
    layers: list[Layer] = [
        Trace(lambda places: np.interp(places, trend_at, trend), Tone.FIRST),
        Level(beta, Tone.DIM),
        Upright(float(found.scale[last_early]), Tone.KNOB, "│"),
    ]
    if len(residuals) > MOST_LARGE_DOTS:
        layers.insert(0, Dots(found.scale[sample], residuals[sample], Tone.DIM))
    else:
        layers += [Mark(at, value, "●", Tone.PLAIN) for at, value in zip(found.scale, residuals, strict=True)]

    def times(places: Floats) -> dict[float, str]:
        events = np.unique(np.minimum(np.searchsorted(found.scale, places), len(residuals) - 1))
        return {float(found.scale[event]): numbers.plain(found.time[event], 3) for event in events.tolist()}

    return Chart(
        (f"β for {voice.term_name}, event by event, with its trend", "β, event by event"),
        Axis(voice.words.unit, (0.0, float(found.scale[-1])), times),
        (low, high),
        {beta: f"β {numbers.plain(beta, 2)}", high: numbers.plain(high, 2), low: numbers.plain(low, 2)},
        layers,
    )


def _early_and_late(state: State) -> Forest:
    voice = Voice.of(state)
    early, late = findings.early_and_late(state.analysis, state.term, split(state))
    rows = [
        ratio_words.refit_row(voice, f"early: to {voice.time(split(state))}", early),
        ratio_words.refit_row(voice, "late: after it", late),
    ]
    return Forest(rows, wald_method(state.analysis))


PAGE = Page(
    "Proportional",
    document,
    (opposites((LESS, MORE), controls.WHEN, "split", _move_split, Hint("+-", "split")), controls.TERM),
    short_title="Drift",
    view=ProportionalView,
)
