"""The observed curves, and the arithmetic of each step."""

from dataclasses import dataclass, replace
from functools import partial

from coxtui.analysis import curves
from coxtui.document.parts import Document, asides, said
from coxtui.document.text import joined
from coxtui.document.working import Working
from coxtui.model.refusal import Refusal
from coxtui.session import controls
from coxtui.session.commands import LESS, MORE, Hint, opposites
from coxtui.session.state import State
from coxtui.topics.curves import words
from coxtui.topics.curves.chart import MOST_CURVES, has_bands, observed_chart, shown_groups
from coxtui.topics.shared import charts, claims, zoom
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import log_rank, observed, sides


@dataclass(frozen=True)
class CurvesView(zoom.Zoomed):
    band: int = 0  # which curve has it, from 1; 0 for none


def _move_band(state: State, by: int) -> State:
    return state.with_own(CurvesView, band=state.own(CurvesView).band + by)


def _shown_until(state: State) -> float:
    """It widens to keep the current event in view, unless it has been zoomed in."""
    usual = charts.busy_until(state.analysis)
    return zoom.shown_until(state, CurvesView, usual if state.time <= usual else state.analysis.risk.last_time)


def _height(state: State, group: int, time: float) -> Working:
    seen = observed.Seen.of(state, group, time)
    return seen.probability(time) if state.analysis.support.competes else seen.survival(time)


def _this_step(state: State) -> Working:
    group = words.stepping_group(Voice.of(state), state.step)
    return _height(state, state.pair[0] if group is None else group, state.time)


def _height_at_end(state: State, group: int) -> Working:
    curve = curves.observed(state.analysis, state.term).curves[group]
    return _height(state, group, min(_shown_until(state), charts.drawn_until(curve)))


def _of_shown(figure: sides.OfGroup, place: int, state: State) -> Working:
    groups = shown_groups(Voice.of(state))
    if place >= len(groups):
        raise Refusal("there is no such curve")
    return figure(state, groups[place])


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
    banded = [None, *groups][state.own(CurvesView).band % (len(groups) + 1)]
    return Document(
        [observed_chart(voice, _shown_until(state), banded, state.step)],
        [
            *said(words.this_step(voice, state.step), joined(words.medians(voice, groups), words.log_rank(voice))),
            *limits,
            *asides(
                words.what_cox_adds(voice),
                words.split_note(voice),
                f"A censored {voice.words.case} makes no step. It leaves the number at risk, "
                "so later steps are larger.",
            ),
        ],
        steady_lines=4,
    )


_BAND = opposites((LESS, MORE), controls.ORDER, "confidence band", _move_band, Hint("+-", "band"))

PAGE = Page(
    "Curves",
    document,
    (
        controls.EVENT,
        zoom.zoom_control(CurvesView, _shown_until),
        replace(_BAND, useful=lambda state: has_bands(Voice.of(state))),
        controls.TERM,
        controls.PLAY,
    ),
    view=CurvesView,
    follows_events=True,
    figures={
        "survival": _this_step,
        **{f"median-{place + 1}": partial(_of_shown, observed.median, place) for place in range(MOST_CURVES)},
        "log-rank": log_rank.log_rank,
        **{f"end-{place + 1}": partial(_of_shown, _height_at_end, place) for place in range(MOST_CURVES)},
    },
)
