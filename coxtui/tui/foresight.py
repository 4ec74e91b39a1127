"""Works one key ahead. People press a key many times over, so its next frame is made while they look at this one."""

from collections import deque
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from coxtui.analysis.jobs import LARGE, Asked, Jobs, Pending
from coxtui.model.refusal import Refusal
from coxtui.screen.frame import Frame, frame
from coxtui.session.state import Move, State

KEPT = 12  # as many as are foreseen after one frame


class _Foreseen(NamedTuple):
    state: State
    size: tuple[int, int]
    frame: Frame
    wanted: Asked  # the slow results that it has left room for


class Foresight:
    def __init__(self) -> None:
        self._foreseen: deque[_Foreseen] = deque(maxlen=KEPT)

    def prepare(self, state: State, move: Move, width: int, height: int) -> None:
        if state.analysis.pass_cost > LARGE:  # its results would push this frame's out of the cache
            return
        with Jobs().deferring() as wanted, suppress(Pending, Refusal):
            following = move(replace(state, notice=""))
            if not self._found(following, width, height):
                self._foreseen.append(_Foreseen(following, (width, height), frame(following, width, height), wanted))

    def frame(self, state: State, width: int, height: int, wanted: Asked) -> Frame:
        """One that waits for a result serves only as the very next frame, as a result that arrives brings another."""
        found = self._found(state, width, height)
        lasting = [each for each in self._foreseen if not each.wanted.jobs and each.state.analysis is state.analysis]
        self._foreseen = deque(lasting, maxlen=KEPT)
        if found is None:
            return frame(state, width, height)
        wanted.jobs |= found.wanted.jobs
        return found.frame

    def _found(self, state: State, width: int, height: int) -> _Foreseen | None:
        return next((each for each in self._foreseen if (each.state, each.size) == (state, (width, height))), None)
