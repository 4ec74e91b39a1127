"""Every key, in one table that the app, the footer, the help and the palette all read."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from coxtui.state import actions, browsing, editing
from coxtui.state.pages import EXAMPLES, PAGES, SCREEN_OF, SCREENS
from coxtui.state.state import State

Action = Callable[[State], State]
FAR = 10**9

# A key as it is shown, and as Textual names it.
KEY_NAMES = {
    "←": "left", "→": "right", "↑": "up", "↓": "down", "[": "left_square_bracket", "]": "right_square_bracket",
    "=": "equals_sign", "?": "question_mark", "+": "plus", "-": "minus", ",": "comma", ".": "full_stop",
    "<": "less_than_sign", ">": "greater_than_sign", "PgUp": "pageup", "PgDn": "pagedown", "Esc": "escape",
    "Tab": "tab", "End": "end", "Enter": "enter",
}  # fmt: skip


@dataclass(frozen=True)
class Command:
    """`run` is a move between states, or the name of something that only the app can do, such as asking."""

    keys: tuple[str, ...]  # as Textual names them
    title: str
    run: Action | str
    pages: tuple[str, ...] = PAGES
    rebuilds: bool = False  # reads the whole ledger again, so may take a while
    uses_files: bool = False  # not offered when locked
    pair: str = ""  # the title that it shares with its opposite


def _key(
    keys: str, title: str, run: Action | str, pages: str = "", *, rebuilds: bool = False, uses_files: bool = False
) -> Command:
    return Command(tuple(keys.split()), title, run, tuple(pages.split()) or PAGES, rebuilds, uses_files)


def _pair(
    back: str, on: str, titles: str, move: Callable[[State, int], State], pages: str = "", by: int = 1
) -> list[Command]:
    """Two keys that move something opposite ways. `titles` reads like "Previous|Next event"."""
    first, rest = titles.split("|")
    second, thing = rest.split(" ", 1)
    commands = [
        _key(back, f"{first} {thing}", lambda state: move(state, -by), pages),
        _key(on, f"{second} {thing}", lambda state: move(state, by), pages),
    ]
    return [replace(command, pair=f"{first}, {second.lower()} {thing}") for command in commands]


def _move_choice(state: State, by: int) -> State:
    return replace(state, choice=state.choice + by)


def _move_term(state: State, by: int) -> State:
    return actions.choose_term(state, state.term + by)


_LESS, _MORE = "minus comma", "plus full_stop"

# A page's own keys come first: the first command that has a key gets it.
COMMANDS = [
    *_pair("up", "down", "Previous|Next row", browsing.move_row, "ledger"),
    *_pair("pageup", "pagedown", "Back|Forward 15 rows", browsing.move_row, "ledger", 15),
    *_pair("home", "end", "First|Last row", browsing.move_row, "ledger", FAR),
    *_pair("left", "right", "Previous|Next column", browsing.move_column, "ledger"),
    _key("s", "Sort by this column", browsing.cycle_sort, "ledger"),
    _key("e enter", "Edit this cell", "edit_cell", "ledger"),
    *_pair("p", "n space", "Previous|Next iteration", actions.move_iteration, "newton"),
    *_pair("home", "end", "First|Last iteration", actions.move_iteration, "newton", FAR),
    *_pair("up", "down", "Previous|Next term", _move_term, "terms"),
    *_pair(_LESS, _MORE, "Previous|Next confidence band", _move_choice, "curves"),
    *_pair(f"up {_LESS}", f"down {_MORE}", "Previous|Next treatment", _move_choice, "mistakes"),
    *_pair(f"up {_LESS}", f"down {_MORE}", "Previous|Next covariate to adjust for", _move_choice, "mix"),
    *_pair(_LESS, _MORE, "Fewer|More of the censored cases", actions.move_share, "assumption"),
    *_pair(_LESS, _MORE, "Lower|Higher baseline hazard", actions.scale_baseline, "baseline"),
    *_pair("less_than_sign", "greater_than_sign", "Squeeze|Stretch time", actions.stretch_time, "baseline"),
    *_pair(_LESS, _MORE, "Earlier|Later split", actions.move_split, "proportional"),
    *_pair(_LESS, _MORE, "Earlier|Later landmark", actions.move_landmark, "assignment"),
    *_pair("up", "down", "More|Less influential case", actions.move_by_influence, "stability"),
    _key("l", "Choose a file of later cases", "choose_later", "later", uses_files=True),
    _key("enter", "Open an example ledger for this page", "open_example", " ".join(EXAMPLES)),
    *_pair("p", "n space", "Previous|Next event", actions.move_event),
    *_pair("P", "N", "Back|Forward 10 events", actions.move_event, by=10),
    *_pair("home", "end", "First|Last event", actions.move_event, by=FAR),
    _key("a", "Play or pause", actions.toggle_play),
    *_pair("left", "right", "Lower|Raise β", actions.move_beta),
    *_pair("left_square_bracket", "right_square_bracket", "Lower|Raise β by 10 steps", actions.move_beta, by=10),
    _key("b", "Best β on the grid", actions.best_beta),
    _key("0", "Reset β to 0", partial(actions.set_beta, beta=0.0)),
    _key("equals_sign", "Type a β", "type_beta"),
    _key("s", "Sweep the grid", actions.start_sweep),
    _key("g", "Edit the grid", "edit_grid"),
    _key("c", "Curve of events so far", lambda state: replace(state, so_far=not state.so_far), "step"),
    _key("z", "Group the risk set", lambda state: replace(state, grouped=not state.grouped), "step"),
    *_pair(_LESS, _MORE, "Earlier|Later horizon", actions.move_horizon, "step horizon later"),
    _key("h", "Type a horizon", "type_horizon", "step horizon baseline later"),
    _key("x", "Slide the next term's β", partial(_move_term, by=1)),
    _key("t", "Ties: Efron or Breslow", editing.switch_ties, rebuilds=True),
    *_pair("up", "down", "Previous|Next case", actions.move_case),
    _key("escape", "Clear the selected case", lambda state: replace(state, row=None, follow="event")),
    _key("f", "Flip event and censored", editing.flip_event, rebuilds=True),
    _key("e", "Edit the case's time", "edit_time"),
    _key("v", "Edit the case's covariate", "edit_covariate"),
    _key("i", "Insert a copy of the case", editing.add_case, rebuilds=True),
    _key("d delete", "Remove the case", editing.remove, rebuilds=True),
    _key("u ctrl+z", "Undo", editing.undo, rebuilds=True),
    _key("r ctrl+y", "Redo", editing.redo, rebuilds=True),
    *(
        _key(str(n), f"{screen} screen", partial(actions.show_screen, screen=screen))
        for n, screen in enumerate(SCREENS, 1)
    ),
    _key("tab", "Next page", partial(actions.turn_page, by=1)),
    _key("shift+tab", "Previous page", partial(actions.turn_page, by=-1)),
    _key("pageup", "Scroll up", "scroll_up"),
    _key("pagedown", "Scroll down", "scroll_down"),
    _key("o", "Open a ledger", "open"),
    _key("m", "Choose the model's columns", "pick_columns"),
    _key("ctrl+n", "Start a new ledger", "new_ledger"),
    _key("w ctrl+s", "Save the ledger", "save", uses_files=True),
    _key("S", "Save the screen as SVG", "save_picture", uses_files=True),
    _key("y", "Command for this view", "show_command"),
    _key("L", "Lessons", "lessons"),
    _key("ctrl+p", "Command palette", "palette"),
    _key("question_mark f1", "Help and glossary", "help"),
    _key("q ctrl+c ctrl+q", "Quit", "quit"),
    *(
        _key("", f"{SCREEN_OF[page]}: {title}", partial(actions.show_page, page=page))
        for pages in SCREENS.values()
        for page, title in pages.items()
        if len(pages) > 1
    ),
]


@cache
def bindings(page: str, locked: bool) -> dict[str, Command]:
    bound: dict[str, Command] = {}
    for command in COMMANDS:
        if page in command.pages and not (locked and command.uses_files):
            bound = dict.fromkeys(command.keys, command) | bound
    return bound


def available(page: str, locked: bool) -> list[Command]:
    bound = bindings(page, locked)
    return [command for command in COMMANDS if not command.keys or bound.get(command.keys[0]) is command]
