"""The observed curves, built up event by event."""

import math
from dataclasses import dataclass, replace

from coxtui.analysis import curves
from coxtui.document.parts import Document, about_keys, asides, said
from coxtui.document.text import joined
from coxtui.session import controls
from coxtui.session.commands import LESS, MORE, Hint, opposites
from coxtui.session.state import State
from coxtui.session.view import PageView
from coxtui.topics.curves import words
from coxtui.topics.curves.chart import has_bands, observed_chart, shown_groups
from coxtui.topics.shared import claims
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.voice import Voice


@dataclass(frozen=True)
class CurvesView(PageView):
    band: int = 0  # which curve has it; one past the last is none


def _move_band(state: State, by: int) -> State:
    return state.with_own(CurvesView, band=state.own(CurvesView).band + by)


def document(state: State) -> Document:
    voice, support = Voice.of(state), state.analysis.support
    if support.probabilities:
        return claims.withheld_page(voice, "Curves", support.probabilities)
    groups, seen = shown_groups(voice), curves.observed(state.analysis, state.term)
    limits = words.limits(voice, groups)
    if not any(seen.curves[group].incidence for group in groups):
        return Document([], [*limits, *said(words.log_rank(voice))], "Curves")
    if support.observed_tests:
        limits.append(claims.withheld(voice, support.observed_tests, "bands and the log-rank test"))
    banded = [*groups, None][state.own(CurvesView).band % (len(groups) + 1)]
    until = math.inf if state.position == state.last_position else state.time
    return Document(
        [observed_chart(voice, until, banded)],
        [
            *said(words.this_step(voice, state.step), joined(words.medians(voice, groups), words.log_rank(voice))),
            *limits,
            *about_keys(
                "The grey part is yet to come: n draws the next step, and End them all." if until < math.inf else ""
            ),
            *asides(
                words.what_cox_adds(voice),
                words.split_note(voice),
                f"A censored {voice.words.case} makes no step. It leaves the number at risk, "
                "so later steps are larger.",
            ),
        ],
        steady_lines=6,
    )


_BAND = opposites((LESS, MORE), controls.ORDER, "confidence band", _move_band, Hint("+-", "band"))

PAGE = Page(
    "Curves",
    document,
    (
        controls.EVENT,
        controls.END_EVENT,
        controls.PLAY,
        replace(_BAND, useful=lambda state: has_bands(Voice.of(state))),
        controls.TERM,
    ),
    view=CurvesView,
    follows_events=True,
)
