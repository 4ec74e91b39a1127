"""Keeps keys in order around dialogs."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from textual import events
from textual.app import App

_CALM_TURNS = 4
_MOST_TURNS = 2000


class TypeAhead:
    """Textual acts on Enter only once it has bubbled back to the app, when later keys have reached the dialog.

    So over a slow link "7⏎2" would be taken as 72. Here each key waits until the one before has had its effect.
    """

    def __init__(self, app: App[Any], deliver: Callable[[events.Key], Awaitable[None]]) -> None:
        self._app = app
        self._deliver = deliver
        self._keys: deque[events.Key] = deque()
        self.opening: Awaitable[object] | None = None  # a dialog that is still being mounted

    @property
    def busy(self) -> bool:
        return bool(self._keys)

    def add(self, key: events.Key) -> None:
        self._keys.append(key)
        if len(self._keys) == 1:
            self._app.run_worker(self._feed(), group="keys")

    async def _feed(self) -> None:
        await self._calm()
        while self._keys and self._app.screen_stack:
            in_dialog = len(self._app.screen_stack) > 1
            await self._deliver(self._keys[0])
            if in_dialog or self.opening:
                await self._calm()
            self._keys.popleft()

    async def _calm(self) -> None:
        """Until no message is waiting anywhere."""
        calm = 0
        for _ in range(_MOST_TURNS):
            if opening := self.opening:
                self.opening, calm = None, 0
                await opening
            await asyncio.sleep(0)
            screens = self._app.screen_stack[-1:]
            nodes = [self._app, *(node for screen in screens for node in screen.walk_children(with_self=True))]
            calm = 0 if any(node.message_queue_size for node in nodes) else calm + 1
            if calm == _CALM_TURNS and not self.opening:
                return
