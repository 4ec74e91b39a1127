"""Works one key ahead. People press a key many times over, so its next frame is made while they look at this one."""

from collections import deque
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from coxtui.analysis.jobs import LARGE, Jobs, Pending
from coxtui.model.refusal import Refusal
from coxtui.screen.frame import Frame, frame
from coxtui.session.state import Move, State

KEPT = 11  # as many as are foreseen after one frame


class _Foreseen(NamedTuple):
    state: State
    size: tuple[int, int]
    frame: Frame


class Foresight:
    def __init__(self) -> None:
        self._foreseen: deque[_Foreseen] = deque(maxlen=KEPT)

    def prepare(self, state: State, move: Move, width: int, height: int) -> None:
        """A frame that would wait for a slow result is not kept."""
        if state.analysis.pass_cost > LARGE:  # its results would push this frame's out of the cache
            return
        with Jobs().deferring() as wanted, suppress(Pending, Refusal):
            following = move(replace(state, notice=""))
            drawn = self.frame(following, width, height)
            if not wanted.jobs:
                self._foreseen.append(_Foreseen(following, (width, height), drawn))

    def frame(self, state: State, width: int, height: int) -> Frame:
        if self._foreseen and self._foreseen[-1].state.analysis is not state.analysis:
            self._foreseen.clear()
        found = (each.frame for each in self._foreseen if (each.state, each.size) == (state, (width, height)))
        return next(found, None) or frame(state, width, height)
