"""How a key is declared. The keymap, the footer, the help and the palette all read the one declaration."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from coxtui.session.state import Move, State

# A key as it is shown, and as Textual names it.
KEY_NAMES = {
    "←": "left", "→": "right", "↑": "up", "↓": "down", "[": "left_square_bracket", "]": "right_square_bracket",
    "=": "equals_sign", "?": "question_mark", "+": "plus", "-": "minus", ",": "comma", ".": "full_stop",
    "<": "less_than_sign", ">": "greater_than_sign", "PgUp": "pageup", "PgDn": "pagedown", "Esc": "escape",
    "Tab": "tab", "End": "end", "Enter": "enter", "Backspace": "backspace", ":": "colon", "/": "slash",
}  # fmt: skip

type Keys = tuple[str, ...]
UP, DOWN = ("up",), ("down",)
LESS, MORE = ("minus", "comma", "subtract"), ("plus", "full_stop", "add")  # the last are the keypad's


class Flow(Enum):
    """Something that only the app can do."""

    ACCEPT_OFFER = auto()
    ADD_TERM = auto()
    CHOOSE_LATER = auto()
    DROP_TERM = auto()
    HELP = auto()
    LESSONS = auto()
    NEW_LEDGER = auto()
    OPEN = auto()
    PALETTE = auto()
    PICK_COLUMNS = auto()
    QUIT = auto()
    SAVE = auto()
    SAVE_PICTURE = auto()
    SAVE_REPORT = auto()
    SCROLL_DOWN = auto()
    SCROLL_UP = auto()
    SHOW_COMMAND = auto()
    WORDS = auto()


class Prompt(NamedTuple):
    """Asks for a line of text, and makes a move with it."""

    question: str
    value: str
    move: Callable[[State, str], State]


class Asking(NamedTuple):
    prompt: Callable[[State], Prompt]


@dataclass(frozen=True)
class Command:
    keys: Keys  # as Textual names them
    title: str
    run: Move | Asking | Flow
    rebuilds: bool = False  # reads the whole ledger again, so may take a while
    uses_files: bool = False  # not offered when locked


class Hint(NamedTuple):
    """In the footer."""

    key: str
    does: str


def _always(_state: State) -> bool:
    return True


@dataclass(frozen=True)
class Control:
    """One command, or two that move something opposite ways, with what the footer says of them."""

    title: str
    commands: tuple[Command, ...]
    hints: tuple[Hint, ...] = ()
    useful: Callable[[State], bool] = _always  # if not, the footer leaves it out


def single(command: Command, *hints: Hint, useful: Callable[[State], bool] = _always) -> Control:
    return Control(command.title, (command,), hints, useful)


def opposites(
    keys: tuple[Keys, Keys],
    ways: tuple[str, str],
    thing: str,
    move: Callable[[State, int], State],
    *hints: Hint,
    by: int = 1,
) -> Control:
    """As in `opposites((UP, DOWN), ("Previous", "Next"), "case", move_case)`."""
    back = Command(keys[0], f"{ways[0]} {thing}", lambda state: move(state, -by))
    on = Command(keys[1], f"{ways[1]} {thing}", lambda state: move(state, by))
    return Control(f"{ways[0]}, {ways[1].lower()} {thing}", (back, on), hints)
