"""The strata's baselines, four at a time."""

from dataclasses import dataclass

import numpy as np

from coxtui.document.chart import Chart, Heights, Scale, Stairs
from coxtui.document.parts import Document, asides, said
from coxtui.document.text import Tone, clip
from coxtui.model.arrays import Floats
from coxtui.session import controls, moves
from coxtui.session.commands import DOWN, UP, Hint, opposites
from coxtui.session.state import State
from coxtui.topics.shared import charts, zoom
from coxtui.topics.shared.page import Page, not_applicable
from coxtui.topics.shared.typical import typical_row
from coxtui.topics.shared.voice import Voice
from coxtui.topics.strata.findings import StratumBaseline, stratum_baseline

TITLE = "Each stratum"
_TONES = (Tone.FIRST, Tone.SECOND, Tone.THIRD, Tone.FOURTH)


@dataclass(frozen=True)
class StrataView(zoom.Zoomed):
    first: int = 0


def _first(state: State, by: int = 0) -> int:
    last = max(0, state.analysis.risk.strata - len(_TONES))
    return moves.clamp(moves.clamp(state.own(StrataView).first, 0, last) + by, 0, last)


def _shown_until(state: State) -> float:
    return zoom.shown_until(state, StrataView, charts.busy_until(state.analysis))


def _heights(baseline: StratumBaseline) -> Heights:
    def heights(times: Floats) -> Floats:
        values = np.append(0.0, baseline.cumulative_hazard)[np.searchsorted(baseline.time, times, side="right")]
        return np.where(times <= baseline.followed_until + np.diff(times).max(), values, np.nan)

    return heights


def document(state: State) -> Document:
    analysis, voice, count = state.analysis, Voice.of(state), state.analysis.risk.strata
    if not analysis.support.stratified:
        return not_applicable(
            state,
            TITLE,
            said(
                "This page needs strata: groups with baselines of their own. Name a column with --strata, or press m."
            ),
        )
    if not analysis.fit().converged:
        return Document([], said("This page needs a finite estimate for every term."), TITLE)
    shown, until = range(count)[_first(state) :][: len(_TONES)], _shown_until(state)
    baselines = [stratum_baseline(analysis, stratum) for stratum in shown]
    layers = [
        Stairs(_heights(each), tone, charts.stroke_of(tone), voice.value_label(state.ledger.strata_name, each.label))
        for each, tone in zip(baselines, _TONES, strict=False)
    ]
    top = max(float(each.cumulative_hazard[each.time <= until].max(initial=0.0)) for each in baselines) or 1.0
    title = f"Baseline hazard, added up, in each {clip(state.ledger.strata_name, 24)}"
    place = f" ({shown.start + 1:,} to {shown.stop:,} of {count:,})" if count > len(shown) else ""
    typical = voice.row_name(int(analysis.cohort.source[typical_row(analysis)]))
    late = "With late entry, each adds up only from its own first entry." if analysis.support.enters_late else ""
    return Document(
        [Chart((title + place, title), voice.time_axis(until), Scale((0.0, top)), layers[::-1])],
        [
            *said(
                f"Each curve is for {voice.words.a_case} with the covariates of {typical}. "
                f"Where it is steeper, the {voice.rate} is higher.",
                late,
            ),
            *asides(
                "Strata may differ in any way, even cross. Only β is shared, so the model gives no ratio between them.",
                "A hazard that is added up is not a probability, and can pass 1.",
            ),
        ],
        steady_lines=3,
    )


PAGE = Page(
    TITLE,
    document,
    (
        opposites(
            (UP, DOWN),
            controls.ORDER,
            "stratum",
            lambda state, by: state.with_own(StrataView, first=_first(state, by)),
            Hint("↑↓", "strata"),
        ),
        zoom.zoom_control(StrataView, _shown_until),
    ),
    short_title="Strata",
    view=StrataView,
    applies=lambda state: state.analysis.support.stratified,
)
