"""The Step page's own view and keys."""

from dataclasses import dataclass

from coxtui.session import moves
from coxtui.session.commands import Command, Hint, single
from coxtui.session.state import State
from coxtui.session.view import PageView


@dataclass(frozen=True)
class StepView(PageView):
    so_far: bool = False  # the curve is of the events up to this one
    grouped: bool = False
    hides_curve: bool = False  # beneath a question, so that the peak must be searched for


def curve_through(state: State) -> int | None:
    """The last event that the curve counts, if it is not all of them."""
    return state.position if state.own(StepView).so_far else None


def _toggle_so_far(state: State) -> State:
    return state.with_own(StepView, so_far=not state.own(StepView).so_far)


def _toggle_grouped(state: State) -> State:
    return state.with_own(StepView, grouped=not state.own(StepView).grouped)


def _best(state: State) -> State:
    return moves.best_beta(state, curve_through(state))


def _sweep(state: State) -> State:
    return moves.start_sweep(state.with_own(StepView, so_far=False))


BEST = single(Command(("b",), "Best β on the grid", _best), Hint("b", "best β"))
SWEEP = single(Command(("s",), "Sweep the grid", _sweep), Hint("s", "sweep"))
SO_FAR = single(Command(("c",), "Curve of events so far", _toggle_so_far), Hint("c", "so far"))
GROUP = single(Command(("z",), "Group the risk set", _toggle_grouped), Hint("z", "group"))
