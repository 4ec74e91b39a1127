"""A list in which several lines can be ticked."""

from collections.abc import Collection, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList

from coxtui.document.text import visible
from coxtui.tui.dialogs import Choice


class Ticks(Choice):
    """The lines in `boxed` can be ticked. It answers with the line that Enter was pressed on."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "tick"), Binding("enter", "accept", priority=True)]

    KEYS = "↑↓ choose  Space tick several  Enter accept  Esc cancel"

    def __init__(self, question: str, options: Sequence[str], boxed: range, ticked: Collection[int]) -> None:
        self._texts = options
        self._boxed = boxed
        self._ticked_at_first = frozenset(ticked)
        self._ticked = set(ticked)
        super().__init__(question, [self._line(index) for index in range(len(options))], start=min(ticked, default=0))

    def chosen(self, index: int) -> list[int]:
        """With nothing ticked, Enter takes its own line, unless that has just been unticked."""
        return sorted(self._ticked or {index} - self._ticked_at_first)

    def _line(self, index: int) -> str:
        if index not in self._boxed:
            return f"    {self._texts[index]}"
        mark = "x" if index in self._ticked else " "
        return f"[{mark}] {self._texts[index]}"

    def action_tick(self) -> None:
        options = self.query_one(OptionList)
        index = options.highlighted
        if index is not None and index in self._boxed:
            self._ticked ^= {index}
            options.replace_option_prompt_at_index(index, Content(visible(self._line(index))))

    def action_accept(self) -> None:
        self.action_answer(self.query_one(OptionList).highlighted)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        """A click ticks a line that has a box, and chooses any other."""
        if event.option_index in self._boxed:
            event.prevent_default()
            self.action_tick()
