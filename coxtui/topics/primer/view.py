"""How much of the screen the primer shows, and its slider."""

import math
from dataclasses import dataclass
from enum import StrEnum

from coxtui.document import numbers
from coxtui.document.parts import Knob, Knobs
from coxtui.model.distributions import exp
from coxtui.session import moves
from coxtui.session.state import State
from coxtui.session.view import PageView
from coxtui.topics.shared.voice import Voice

TICKETS = (0.1, 5.0)
_TICKET_STEP = 0.1


class Stage(StrEnum):
    TIMELINES = "timelines"
    AT_RISK = "at-risk"
    SURVIVAL = "survival"
    CURVE = "curve"
    RATES = "rates"
    HAZARD = "hazard"
    TICKETS = "tickets"
    DRAWS = "draws"
    CHANCES = "chances"
    BETA = "beta"
    LOGS = "logs"
    PEAK = "peak"


@dataclass(frozen=True)
class PrimerView(PageView):
    stage: Stage = Stage.TIMELINES


def stage_of(state: State) -> Stage:
    return state.own(PrimerView).stage


def shows_beta(state: State) -> bool:
    return stage_of(state) in (Stage.BETA, Stage.LOGS, Stage.PEAK)


def shows_slider(state: State) -> bool:
    return shows_beta(state) or stage_of(state) in (Stage.TICKETS, Stage.DRAWS, Stage.CHANCES)


def shows_horizon(state: State) -> bool:
    return stage_of(state) is Stage.HAZARD


def shows_one_event(state: State) -> bool:
    return stage_of(state) not in (Stage.TIMELINES, Stage.RATES, Stage.HAZARD)


def _with_tickets(state: State, tickets: float) -> State:
    return moves.set_beta(state, math.log(min(max(tickets, TICKETS[0]), TICKETS[1]))).saying("")


def slide(state: State, by: int) -> State:
    """It counts in tickets until β has been met."""
    if shows_beta(state):
        return moves.move_beta(state, 5 * by)
    return _with_tickets(state, moves.stepped(exp(state.beta), _TICKET_STEP, by))


def _drag(state: State, across: float) -> State:
    return _with_tickets(state, round(TICKETS[0] + across * (TICKETS[1] - TICKETS[0]), 1))


def tickets_text(log_tickets: float) -> str:
    return numbers.plain(exp(log_tickets), 3)


def ticket_slider(state: State) -> Knobs:
    voice = Voice.of(state)
    whose = f"{voice.label(state.pair[0])} tickets" if voice.compares_two else "tickets for each unit"
    place = (exp(state.beta) - TICKETS[0]) / (TICKETS[1] - TICKETS[0])
    return Knobs([Knob(whose, tickets_text(state.beta), lambda same: same, _drag, min(max(place, 0.0), 1.0))], 0)
