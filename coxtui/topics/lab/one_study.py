"""One study's draws, played out."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from coxtui.document import numbers
from coxtui.document.chart import Axis, Chart, Layer, Scale, Stairs, Trace, Upright
from coxtui.document.parts import Document, Lane, Lanes, Later, Sentence, Stretch, about_keys, asides, said
from coxtui.document.text import Tone, counted
from coxtui.model.simulation import Flaw
from coxtui.session import controls, moves
from coxtui.session.commands import LESS, MORE, Hint, opposites
from coxtui.session.state import State
from coxtui.topics.lab import findings, view, words
from coxtui.topics.lab.findings import Draw, Holding, Study
from coxtui.topics.lab.view import LabView
from coxtui.topics.shared import charts
from coxtui.topics.shared.page import Page

TITLE = "One study"
_FRAMES = 50
_GROUPS = (("priority", Tone.FIRST), ("standard", Tone.SECOND))


def _study(state: State) -> Study:
    own = state.own(LabView)
    return findings.study(own.design, own.study - 1)


def _position(state: State) -> int:
    return min(state.own(LabView).draw, len(_study(state).winners)) - 1


def _move(state: State, by: int) -> State:
    return state.with_own(LabView, draw=moves.clamp(_position(state) + 1 + by, 1, len(_study(state).winners)))


def _is_over(state: State) -> bool:
    return _position(state) + 1 >= len(_study(state).winners)


def _rewind(state: State) -> State:
    return state.with_own(LabView, draw=1)


def _play(state: State) -> State:
    state = _move(state, math.ceil(len(_study(state).winners) / _FRAMES))
    return replace(state, playing=not _is_over(state))


def _move_study(state: State, by: int) -> State:
    return state.with_own(LabView, study=(state.own(LabView).study - 1 + by) % findings.STACKED + 1)


def _chart(state: State, study: Study, now: float) -> Chart:
    until = float(study.days[study.winners[-1]])
    until = max(now, min(until, 1.3 * float(np.quantile(study.days[study.winners], 0.9))))
    layers: list[Layer] = [Upright(now)]
    for (name, tone), curve in zip(_GROUPS, study.curves, strict=True):
        if curve is not None:
            so_far = charts.step_heights(curve, 0.0, min(now, curve.risk.last_time))
            to_come = charts.step_heights(curve, now, curve.risk.last_time)
            layers = [Trace(to_come, tone, dotted=True), Stairs(so_far, tone, charts.stroke_of(tone), name), *layers]
    title = f"Simulated study {state.own(LabView).study}: share still open, dotted where it is yet to come"
    return Chart(title, Axis("day", (0.0, until)), Scale((0.0, 1.0), numbers.percent), layers)


def _lane(name: str, tone: Tone, holding: Holding, each: float | None, won: bool) -> Lane:
    count = f"{counted(holding.cases, 'case')}, tickets"
    if each:
        count = f"{holding.cases:,} × {numbers.plain(each, 4)} ="
    fill = "█" if won else "░"
    bar = [Stretch(0.0, holding.tickets, tone, fill)] if holding.cases else []
    return Lane(name, bar, figure=f"{count} {numbers.plain(round(holding.tickets, 1))}", tone=tone)


def _tickets(study: Study, position: int, draw: Draw) -> Lanes:
    truth, total = study.truth, draw.priority.tickets + draw.standard.tickets
    each = (None, None) if truth.flaw is Flaw.CASE_MIX else (truth.hr, 1.0)
    lanes = [
        _lane(*_GROUPS[0], draw.priority, each[0], draw.priority_won),
        _lane(*_GROUPS[1], draw.standard, each[1], not draw.priority_won),
    ]
    name, winner = ("priority", draw.priority) if draw.priority_won else ("standard", draw.standard)
    place = f"Draw {position + 1:,} of {len(study.winners):,}"
    won = f"{name} won, with {numbers.percent(winner.tickets / total)} of the tickets"
    start = max(truth.hr, 1.0) * math.ceil(truth.cases / 2)
    titles = (f"{place}, day {draw.day:g}: {won}", f"{place}: {name} won")
    return Lanes(titles, lanes, until=max(start, draw.priority.tickets, draw.standard.tickets))


def _result(state: State) -> Sentence:
    own = state.own(LabView)
    studies, index = findings.stacked(own.design, own.study), own.study - 1
    found = words.estimate(studies, index)
    lead = "estimates" if studies.estimated[index] else "has"
    return Sentence(f"From all its draws, this study {lead} {found}. The truth is {numbers.plain(own.hr, 4)}.")


def document(state: State) -> Document:
    own, study = state.own(LabView), _study(state)
    if not len(study.winners):
        return Document([view.knobs(own)], said("This study has no events. Give it more cases, or fewer censored."))
    position = _position(state)
    draw = study.draw(position)
    lead = (
        "Here you set the truth. Each event is a draw, in which a priority case holds the true ratio in tickets. "
        "Press a to play it out, or l to start from your ledger."
    )
    wins = f"So far priority has won {draw.priority_wins:,} of {counted(position + 1, 'draw')}."
    return Document(
        [
            view.knobs(own),
            _chart(state, study, draw.day),
            _tickets(study, position, draw),
            Later(partial(_result, state), 1),
        ],
        [
            *said(words.flaw(own.design) or (wins if position else lead)),
            *asides("The analyst sees who resolved and when, but never the tickets. Brackets hold the 95% interval."),
            *about_keys("Enter opens this study in the other screens, and Tab shows a hundred like it."),
        ],
        offer=view.OPEN_STUDY,
        steady_lines=2,
    )


PAGE = Page(
    TITLE,
    document,
    (
        view.play_control("Play or pause", _is_over, _rewind),
        view.CHOOSE,
        view.TURN,
        view.OPEN,
        opposites(controls.STEP_KEYS, controls.ORDER, "draw", _move, Hint("n", "next")),
        opposites(controls.END_KEYS, controls.ENDS, "draw", _move, by=moves.FAR),
        opposites((LESS, MORE), controls.ORDER, "study", _move_study, Hint("+-", "study")),
        *view.SHARED,
    ),
    view=LabView,
    on_ledger=False,
    play=_play,
)
