"""Keeps a copy of unsaved edits for as long as they are unsaved."""

from pathlib import Path

from coxtui.files import recovery
from coxtui.files.faults import os_reason
from coxtui.files.ledger import Ledger
from coxtui.tui.controller import Controller


class Keeper:
    def __init__(self, controller: Controller, active: bool) -> None:
        self.active = active and not controller.state.locked
        self.path: Path | None = None  # the copy that belongs to this run
        self._controller = controller
        self._kept: Ledger | None = None

    def keep_up(self) -> None:
        ledger = self._controller.state.ledger
        if not self.active or not self._controller.unsaved:
            self._drop()
        elif ledger is not self._kept:
            self._kept = ledger
            self.path = self.path or recovery.new_path(ledger.origin)
            try:
                recovery.keep(ledger, self.path)
            except OSError as error:
                self._controller.say(f"edited, but no spare copy can be kept ({os_reason(error)}); w saves")

    def discard(self) -> None:
        """The user has chosen to leave without them."""
        self.active = False
        self._drop()

    def _drop(self) -> None:
        if self.path:
            recovery.forget(self.path)
        self.path = self._kept = None
