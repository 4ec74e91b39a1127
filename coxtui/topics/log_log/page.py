"""The groups' log-minus-log curves."""

import math

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.support import Condition
from coxtui.document.chart import Axis, Chart, Heights, Scale, Stairs
from coxtui.document.parts import Document, asides, said
from coxtui.document.text import joined
from coxtui.model.arrays import Floats
from coxtui.model.grid import round_number
from coxtui.session import controls
from coxtui.session.state import State
from coxtui.topics.curves import words as curve_words
from coxtui.topics.curves.chart import shown_groups
from coxtui.topics.log_log.findings import LogLog, log_minus_log
from coxtui.topics.shared import charts, claims
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.voice import Voice

TITLE = "Log-minus-log"


def document(state: State) -> Document:
    analysis, voice = state.analysis, Voice.of(state)
    if analysis.support.probabilities:
        return claims.withheld_page(voice, TITLE, analysis.support.probabilities)
    found = log_minus_log(analysis, state.term)
    drawn = {group: found[group] for group in shown_groups(voice) if group in found}
    if len(drawn) < 2:
        return Document([], said("This page needs two groups that each have a curve with some events."), TITLE)
    limits = [each for each in curves.observed(analysis, state.term).conditions if each is not Condition.COMPETING]
    rule = "If one hazard ratio holds, the curves stay the same height apart, and that height is its log."
    crude = (
        "They adjust for nothing, so other covariates can bend them." if len(state.ledger.formula.variables) > 1 else ""
    )
    return Document(
        [_chart(voice, drawn)],
        [
            *said(joined(rule, crude), *claims.conditions(voice, limits, curve_words.starts(voice, list(drawn)))),
            *asides(
                "The left end rests on the first few events, so it wanders. Curves that cross, "
                "or keep closing, speak against one ratio.",
                curve_words.split_note(voice),
            ),
        ],
        steady_lines=3,
    )


def _heights(curve: LogLog) -> Heights:
    logs = np.log(curve.time)

    def heights(at: Floats) -> Floats:
        values = np.append(np.nan, curve.value)[np.searchsorted(logs, at, side="right")]
        return np.where(at <= logs[-1] + np.diff(at).max(), values, np.nan)

    return heights


def _chart(voice: Voice, drawn: dict[int, LogLog]) -> Chart:
    """The first hundredth of the events is left off, as it would take much of a log axis."""
    firsts = {group: len(curve.time) // 100 for group, curve in drawn.items()}
    start = min(math.log(curve.time[firsts[group]]) for group, curve in drawn.items())
    end = max(math.log(curve.time[-1]) for curve in drawn.values())
    low = min(
        float(curve.value[max(int(np.searchsorted(curve.time, math.exp(start), "right")) - 1, 0)])
        for curve in drawn.values()
    )

    def labels(places: Floats) -> dict[float, str]:
        times = sorted({round_number(math.exp(place)) for place in places.tolist()})
        return {math.log(time): voice.moment(time, 3) for time in times if start <= math.log(time) <= end}

    layers = [
        Stairs(_heights(curve), voice.tone(group), charts.stroke_of(voice.tone(group)), voice.short_label(group))
        for group, curve in reversed(drawn.items())
    ]
    subject = "Log of each group's observed hazard, added up"
    return Chart(
        (f"{subject} (log-minus-log), against log time", subject, TITLE),
        Axis(voice.time_heading, (start, end + (end - start) / 50), labels),
        Scale((low, max(float(curve.value[-1]) for curve in drawn.values()))),
        layers,
    )


PAGE = Page(TITLE, document, (controls.TERM,), short_title="Log-log", applies=lambda state: len(state.groups) > 1)
