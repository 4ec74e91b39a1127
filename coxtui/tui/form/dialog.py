"""The form on screen: its lines beside a preview, under what they come to."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList, Static

from coxtui.document.text import visible
from coxtui.tui.dialogs import Dialog, Options, plain


class Line(NamedTuple):
    text: str
    about: str


class Form(Dialog[int]):
    """Answers with the line that was chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "answer", "Cancel")]

    def __init__(
        self, title: str, status: str, at_fault: bool, lines: Sequence[Line], start: int, preview: Text
    ) -> None:
        super().__init__()
        self._title = title
        self._status = Static(plain(status), classes="status problem" if at_fault else "status")
        self._lines = lines
        self._start = start
        self._preview = preview
        self._about = Static(plain(lines[start].about), classes="about")

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = plain(self._title)
            yield self._status
            with Horizontal():
                yield Options(*(Content(visible(line.text)) for line in self._lines))
                yield Static(self._preview, classes="preview")
            yield self._about
            yield Static("↑↓ choose  Enter change  Home top  Esc cancel", classes="keys")

    def on_mount(self) -> None:
        self.query_one(OptionList).highlighted = self._start

    def on_resize(self) -> None:
        options = self.query_one(OptionList)
        options.call_after_refresh(options.scroll_to_highlight)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self._about.update(plain(self._lines[event.option_index].about))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_answer(event.option_index)
