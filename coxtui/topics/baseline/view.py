"""The baseline page's own view and keys."""

from bisect import bisect_left
from dataclasses import dataclass

from coxtui.model.refusal import Refusal
from coxtui.session import moves
from coxtui.session.commands import LESS, MORE, Hint, opposites
from coxtui.session.state import State
from coxtui.session.view import PageView

_FACTORS = [0.1, 0.2, 0.25, 0.33, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 10.0]


@dataclass(frozen=True)
class BaselineView(PageView):
    scale: float = 1.0  # of the baseline hazard
    stretch: float = 1.0  # of time

    def __post_init__(self) -> None:
        if not all(_FACTORS[0] <= factor <= _FACTORS[-1] for factor in (self.scale, self.stretch)):
            raise Refusal(f"scale and stretch must be from {_FACTORS[0]:g} to {_FACTORS[-1]:g}")


def _moved(factor: float, by: int) -> float:
    return _FACTORS[moves.clamp(bisect_left(_FACTORS, factor) + by, 0, len(_FACTORS) - 1)]


def _scale(state: State, by: int) -> State:
    return state.with_own(BaselineView, scale=_moved(state.own(BaselineView).scale, by))


def _stretch(state: State, by: int) -> State:
    return state.with_own(BaselineView, stretch=_moved(state.own(BaselineView).stretch, by))


SCALE = opposites((LESS, MORE), ("Lower", "Higher"), "baseline hazard", _scale, Hint("+-", "baseline"))
STRETCH = opposites(
    (("less_than_sign",), ("greater_than_sign",)), ("Squeeze", "Stretch"), "time", _stretch, Hint("<>", "time")
)
