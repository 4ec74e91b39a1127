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
AFTER_REPEATS = 0.05  # longer than the gap between the repeats of a held key
BETWEEN_PAGES = 0.002
MOST_REHEARSED = 5000  # rows; for a larger ledger, a bundled one stands in
SLIDER_KEYS = ("right", "left")
PAGE_KEYS = ("tab", *"1234567", "R")


class Idle:
    def __init__(self, controller: Controller) -> None:
        self.last_move: Move | None = None  # of a key whose frame has yet to be drawn
        self._controller = controller
        self._has_terminal = False
        self._rehearses = False
        self._analysis = weakref.ref(controller.state.analysis)
        self._foreseeing: asyncio.Task[None] | None = None
        self._preloading: asyncio.Task[None] | None = None

    def start(self, has_terminal: bool, rehearses: bool) -> None:
        """In a task of its own, as a Textual timer's callback would hold up the keys."""
        self._has_terminal, self._rehearses = has_terminal, rehearses and has_terminal
        self._preloading = asyncio.create_task(self._preload())

    @property
    def _is_small(self) -> bool:
        return self._controller.state.analysis.cohort.size <= MOST_REHEARSED

    async def _preload(self) -> None:
        """Importing and drawing are separate steps, as a key waits for the one under way."""
        await asyncio.sleep(AFTER_START)
        for entry in PAGES.values():
            await self._let_keys_in()
            _ = entry.page
        if not self._rehearses:
            return
        await self._let_keys_in()
        stand_in = None if self._is_small else open_bundled(DEFAULT)
        for name in PAGES:
            await self._let_keys_in()
            if stand_in:
                self._controller.rehearse(stand_in, partial(show_page, name=name))
            elif self._is_small:
                self._controller.foresee(partial(show_page, name=name))

    async def _let_keys_in(self) -> None:
        await asyncio.sleep(BETWEEN_PAGES)
        while self._controller.jobs.running:  # a step that shared the interpreter with it would be a long one
            await asyncio.sleep(AFTER_START)
        if self._has_terminal:  # otherwise the process is a test's, or another program's
            garbage.exempt_what_is_loaded()

    def after_frame(self, is_busy: bool) -> None:
        last, self.last_move = self.last_move, None
        if self._foreseeing:
            self._foreseeing.cancel()
        if last and not is_busy:
            self._foreseeing = asyncio.create_task(self._foresee(last))
        self._free_replaced_ledger()

    async def _foresee(self, last: Move) -> None:
        """The likely keys are the last one again and the arrows, and after a pause, those that open a page."""
        for move in dict.fromkeys([last, *self._moves(SLIDER_KEYS)]):
            await asyncio.sleep(AFTER_FRAME)
            self._controller.foresee(move)
        if self._rehearses and self._is_small:
            await asyncio.sleep(AFTER_REPEATS)
            for move in self._moves(PAGE_KEYS):
                self._controller.foresee(move)
                await asyncio.sleep(BETWEEN_PAGES)

    def _moves(self, keys: Sequence[str]) -> list[Move]:
        commands = map(keymap.keys_of(self._controller.state).get, keys)
        return [each.run for each in commands if each and callable(each.run) and not each.rebuilds]

    def _free_replaced_ledger(self) -> None:
        before, now = self._analysis(), self._controller.state.analysis
        if before is not now:
            self._analysis = weakref.ref(now)
            if self._has_terminal and before and before.pass_cost > LARGE:
                asyncio.get_running_loop().call_later(AFTER_FRAME, garbage.collect_all)

    def stop(self) -> None:
        for task in (self._foreseeing, self._preloading):
            if task:
                task.cancel()
