"""How much of the time axis a chart shows."""

from collections.abc import Callable
from dataclasses import dataclass

from coxtui.model.refusal import Refusal
from coxtui.session.commands import Control, Hint, opposites
from coxtui.session.state import State
from coxtui.session.view import PageView

MOST = 8


@dataclass(frozen=True)
class Zoomed(PageView):
    zoom: int = 0  # halvings of the usual stretch; below 0, doublings

    def __post_init__(self) -> None:
        if abs(self.zoom) > 4 * MOST:
            raise Refusal(f"zoom must be from −{4 * MOST} to {4 * MOST}")


def shown_until(state: State, kind: type[Zoomed], usual: float) -> float:
    return min(usual / 2.0 ** state.own(kind).zoom, state.analysis.risk.last_time)


def zoom_control(kind: type[Zoomed], until: Callable[[State], float]) -> Control:
    def move(state: State, by: int) -> State:
        zoom = state.own(kind).zoom
        if by < 0 and (until(state) >= state.analysis.risk.last_time or zoom == -4 * MOST):
            return state.saying("That is all the follow-up.")
        return state.with_own(kind, zoom=min(zoom + by, MOST))

    keys = ("less_than_sign",), ("greater_than_sign",)
    return opposites(keys, ("Zoom out of", "Zoom in on"), "time", move, Hint("<>", "zoom"))
