"""A hundred studies' intervals, against the truth."""

from dataclasses import replace
from functools import partial

from coxtui.document.parts import Document, Intervals, Later, LaterWords, Sentence, about_keys, asides, said
from coxtui.document.text import joined
from coxtui.model.studies import Studies
from coxtui.session import controls, moves
from coxtui.session.commands import LESS, MORE, Hint, opposites
from coxtui.session.state import State
from coxtui.topics.lab import findings, view, words
from coxtui.topics.lab.findings import STACKED
from coxtui.topics.lab.view import LabView
from coxtui.topics.shared.page import Page


def _so_far(own: LabView) -> Studies:
    return findings.stacked(own.design).only(slice(own.stacked))


def _pick(index: int, state: State) -> State:
    own = state.own(LabView)
    return state.with_own(LabView, study=index + 1, stacked=max(own.stacked, index + 1))


def _move(state: State, by: int) -> State:
    return _pick(moves.clamp(state.own(LabView).study - 1 + by, 0, STACKED - 1), state)


def _is_over(state: State) -> bool:
    return state.own(LabView).stacked == STACKED


def _rewind(state: State) -> State:
    return state.with_own(LabView, stacked=1, study=1)


def _play(state: State) -> State:
    stacked = state.own(LabView).stacked
    stacked = min(STACKED, stacked + 1 + stacked // 20)
    return replace(_pick(stacked - 1, state), playing=stacked < STACKED)


def _intervals(own: LabView) -> Intervals:
    studies, chosen = findings.stacked(own.design), min(own.study, own.stacked) - 1
    return Intervals(
        ("Each line is a simulated study's 95% interval for the hazard ratio", "Each study's 95% interval"),
        studies,
        own.stacked,
        words.tally(_so_far(own)),
        chosen,
        f"Study {chosen + 1}: {words.estimate(studies, chosen)}",
        _pick,
    )


def _verdict(own: LabView) -> list[Sentence]:
    studies, design = _so_far(own), own.design
    return [
        *said(
            joined(
                words.flaw(design),
                words.meaning(design, studies),
                words.way_out(design),
                words.without_estimate(studies),
            )
        ),
        *asides(words.width(studies)),
    ]


def document(state: State) -> Document:
    own = state.own(LabView)
    return Document(
        [view.knobs(own), Later(partial(_intervals, own))],
        [
            LaterWords(partial(_verdict, own)),
            *asides(
                "A study finds a difference when its interval does not include a ratio of 1.",
                "These are Wald's intervals. Four times the events halve their width.",
            ),
            *about_keys("Set the true ratio to 1 to see what a p-value means, or press f to break an assumption."),
        ],
        offer=view.OPEN_STUDY,
        steady_lines=3,
    )


PAGE = Page(
    "A hundred studies",
    document,
    (
        view.CHOOSE,
        view.TURN,
        *view.SHARED[:2],
        view.play_control("Stack them up, or pause", _is_over, _rewind),
        opposites((("p", *LESS), ("n", "space", *MORE)), controls.ORDER, "study", _move, Hint("n", "next")),
        opposites(controls.END_KEYS, controls.ENDS, "study", _move, by=moves.FAR),
        view.OPEN,
        *view.SHARED[2:],
    ),
    short_title="Hundred",
    view=LabView,
    on_ledger=False,
    play=_play,
)
