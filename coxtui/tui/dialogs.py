"""The small questions that the app asks. Users' text reaches them as Content, never as markup."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from coxtui.document.text import as_sentence, visible
from coxtui.model.refusal import Refusal
from coxtui.render.blocks import Block
from coxtui.tui.tones import strip


def plain(text: str) -> Content:
    return Content("\n".join(map(visible, text.split("\n"))))


def rich_text(block: Block, colours: int) -> Text:
    lines = (Text.assemble(*((text, style or "") for text, style, _ in strip(line, colours))) for line in block.lines)
    return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)


def turn_page(options: OptionList, pages: int) -> None:
    """Textual's own way raises KeyError if the key comes before the list has been laid out."""
    if options.option_count:
        wanted = (options.highlighted or 0) + pages * max(1, options.size.height)
        options.highlighted = min(max(wanted, 0), options.option_count - 1)


class Options(OptionList):
    def action_page_up(self) -> None:
        turn_page(self, -1)

    def action_page_down(self) -> None:
        turn_page(self, 1)


class Dialog[Answer](ModalScreen[Answer | None]):
    """Escape answers None."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "answer", "Cancel")]

    def action_answer(self, answer: Answer | None = None) -> None:
        if self.is_active:  # a held key can answer twice
            self.dismiss(answer)


class TextInput[Answer](Dialog[Answer]):
    """Asks for a line of text, and stays open with the reason if `read` raises Refusal."""

    def __init__(self, question: str, read: Callable[[str], Answer], value: str = "") -> None:
        super().__init__()
        self._question = question
        self._read = read
        self._input = Input(visible(value))
        self._input.cursor_blink = False  # an idle app writes nothing

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Static(plain(self._question), classes="question")
            yield self._input
            yield Static("Enter accept  Esc cancel", classes="keys")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.action_answer(self._read(event.value))
        except Refusal as error:
            footer = self.query(Static).last()
            footer.update(plain(as_sentence(error)))
            footer.set_classes("problem")
            self._input.select_all()


class Choice(Dialog[int]):
    """Asks for one of some options, and answers with its index. `shortcuts` has a key for each of the first few."""

    KEYS = "↑↓ choose  Enter accept  Esc cancel"

    def __init__(self, question: str, options: Sequence[str], *, start: int = 0, shortcuts: str = "") -> None:
        super().__init__()
        self._question = question
        self._shortcuts = shortcuts
        self._start = start
        self._options = [
            f"{shortcuts[index]}  {text}" if index < len(shortcuts) else text for index, text in enumerate(options)
        ]

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Static(plain(self._question), classes="question")
            yield Options(*(Content(visible(option)) for option in self._options))
            yield Static(self.KEYS, classes="keys")

    def on_mount(self) -> None:
        self.query_one(OptionList).highlighted = self._start

    def on_resize(self) -> None:
        box, options = self.query_one(".box"), self.query_one(OptionList)
        others = sum(child.size.height for child in box.children if child is not options)
        options.styles.max_height = max(2, self.size.height - others - 2)
        options.call_after_refresh(options.scroll_to_highlight)

    def on_key(self, event: events.Key) -> None:
        if len(event.key) == 1 and event.key in self._shortcuts:
            self.action_answer(self._shortcuts.index(event.key))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_answer(event.option_index)


class Reader(Dialog[None]):
    """A page to read. `write` is told the width that it has."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,enter,question_mark,f1", "answer", "Close")]

    KEYS = "↑↓ PgDn scroll  Esc close"

    def __init__(self, write: Callable[[int], Block], colours: int) -> None:
        super().__init__()
        self._write = write
        self._colours = colours

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield VerticalScroll(Static(id="page"), classes="reading")
            yield Static(self.KEYS, classes="keys")

    def on_resize(self) -> None:
        self.query_one("#page", Static).update(
            rich_text(self._write(max(24, min(self.size.width, 110) - 6)), self._colours)
        )


class Glossary(Reader):
    """`write` is told what has been typed, too."""

    KEYS = "Type to find a word  ↑↓ PgDn scroll  Esc close"

    def __init__(self, write: Callable[[str, int], Block], colours: int) -> None:
        self._typed = ""
        super().__init__(lambda width: write(self._typed, width), colours)

    def on_key(self, event: events.Key) -> None:
        if event.key == "backspace":
            self._typed = self._typed[:-1]
        elif event.is_printable and (self._typed or event.character not in ("q", "?")):
            self._typed = f"{self._typed}{event.character}"[:30]
        else:
            return
        event.stop()
        self.on_resize()
        self.query_one(VerticalScroll).scroll_home(animate=False)


class Working(Dialog[Callable[[], None]]):
    """Shows a long task's progress. Escape cancels it, if it can be cancelled."""

    def __init__(self, label: str, cancellable: bool) -> None:
        super().__init__()
        self._cancellable = cancellable
        self._label = label
        self._line = Static(plain(f"{label}…"), classes="question")

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield self._line
            yield Static("Esc cancel" if self._cancellable else "", classes="keys")

    def action_answer(self, answer: Callable[[], None] | None = None) -> None:
        if answer or self._cancellable:
            super().action_answer(answer)

    def show_progress(self, fraction: float) -> None:
        filled = round(fraction * 20)
        self._line.update(plain(f"{self._label}… {'█' * filled}{'░' * (20 - filled)} {fraction:.0%}"))
