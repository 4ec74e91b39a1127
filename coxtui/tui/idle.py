"""What the app does between keys, a little at a time, so that the next one finds its frame ready."""

import asyncio
import weakref
from collections.abc import Sequence
from functools import partial

from coxtui.analysis.jobs import LARGE
from coxtui.files.bundled import DEFAULT
from coxtui.screen import keymap
from coxtui.session.opening import open_bundled
from coxtui.session.state import Move
from coxtui.topics.navigation import show_page
from coxtui.topics.pages import PAGES
from coxtui.tui import garbage
from coxtui.tui.controller import Controller

AFTER_START = 0.15  # seconds
AFTER_FRAME = 0.008  # for the frame to reach the terminal first
BETWEEN_PAGES = 0.002
MOST_REHEARSED = 5000  # rows; for a larger ledger, a bundled one stands in


class Idle:
    def __init__(self, controller: Controller) -> None:
        self.last_move: Move | None = None  # of a key whose frame has yet to be drawn
        self._controller = controller
        self._has_terminal = False
        self._analysis = weakref.ref(controller.state.analysis)
        self._foreseeing: asyncio.TimerHandle | None = None
        self._preloading: asyncio.Task[None] | None = None

    def start(self, has_terminal: bool, rehearses: bool) -> None:
        """In a task of its own, as a Textual timer's callback would hold up the keys."""
        self._has_terminal = has_terminal
        self._preloading = asyncio.create_task(self._preload(rehearses and has_terminal))

    async def _preload(self, rehearses: bool) -> None:
        await asyncio.sleep(AFTER_START)
        is_small = self._controller.state.analysis.cohort.size <= MOST_REHEARSED
        stand_in = open_bundled(DEFAULT) if rehearses and not is_small else None
        for name, entry in PAGES.items():
            if self._has_terminal:  # otherwise the process is a test's, or another program's
                garbage.exempt_what_is_loaded()
            _ = entry.page
            if stand_in:
                self._controller.rehearse(stand_in, partial(show_page, name=name))
            elif rehearses and self._controller.state.analysis.cohort.size <= MOST_REHEARSED:
                self._controller.foresee(partial(show_page, name=name))
            await asyncio.sleep(BETWEEN_PAGES)

    def after_frame(self, is_busy: bool) -> None:
        """The likely keys are the last one again, and the arrows, which move a slider."""
        last, self.last_move = self.last_move, None
        commands = (keymap.keys_of(self._controller.state).get(key) for key in ("right", "left"))
        arrows = [each.run for each in commands if each and callable(each.run) and not each.rebuilds]
        self._foresee(list(dict.fromkeys([last, *arrows])) if last and not is_busy else [])
        self._free_replaced_ledger()

    def _free_replaced_ledger(self) -> None:
        before, now = self._analysis(), self._controller.state.analysis
        if before is not now:
            self._analysis = weakref.ref(now)
            if self._has_terminal and before and before.pass_cost > LARGE:
                asyncio.get_running_loop().call_later(AFTER_FRAME, garbage.collect_all)

    def _foresee(self, moves: Sequence[Move]) -> None:
        def first() -> None:
            self._controller.foresee(moves[0])
            self._foresee(moves[1:])

        if self._foreseeing:
            self._foreseeing.cancel()
        if moves:
            self._foreseeing = asyncio.get_running_loop().call_later(AFTER_FRAME, first)

    def stop(self) -> None:
        self._foresee([])
        if self._preloading:
            self._preloading.cancel()
