"""All that a flow may ask of the app that runs it."""

from collections.abc import Callable
from typing import Any, Protocol

from textual.geometry import Size
from textual.screen import Screen

from coxtui.session.state import State
from coxtui.tui.controller import Controller
from coxtui.tui.keeper import Keeper


class Host(Protocol):
    controller: Controller
    keeper: Keeper
    first_state: State
    colours: int
    awaiting_ledger: bool
    farewell: str

    @property
    def size(self) -> Size: ...

    @property
    def text(self) -> str: ...

    @property
    def is_running(self) -> bool: ...

    def open_dialog(self, dialog: Screen[Any], answered: Callable[[Any], None] | None) -> None: ...

    def in_background(self, work: Callable[[], None]) -> None: ...

    def from_worker(self, call: Callable[..., Any], *args: object) -> Any: ...

    def picture(self) -> str: ...

    def copy_to_clipboard(self, text: str) -> None: ...

    def exit(self) -> None: ...
