"""Which command each key runs on a page: the page's own, or else one that every page has."""

from functools import cache, partial

from coxtui.screen import why
from coxtui.session import controls
from coxtui.session.commands import Command, Control, Flow, Hint, single
from coxtui.session.state import State
from coxtui.topics import navigation
from coxtui.topics.pages import PAGES, Screen
from coxtui.topics.shared.page import Page

WORDS = single(Command(("slash",), "Look up a word", Flow.WORDS), Hint("/", "words"))

ON_A_LEDGER = (
    why.OPEN,
    controls.EVENT,
    controls.TEN_EVENTS,
    controls.END_EVENT,
    controls.PLAY,
    controls.BETA,
    controls.TEN_BETAS,
    controls.BEST,
    controls.ZERO,
    controls.TYPE_BETA,
    controls.SWEEP,
    controls.GRID,
    controls.TERM,
    controls.TIES,
    controls.CASE,
    controls.CLEAR_CASE,
    controls.FLIP,
    controls.EDIT_TIME,
    controls.EDIT_COVARIATE,
    controls.INSERT,
    controls.REMOVE,
    controls.UNDO,
    controls.REDO,
    controls.COLUMNS,
    controls.ADD_TERM,
    controls.DROP_TERM,
)

EVERYWHERE = (
    WORDS,
    *(
        single(Command((str(number),), f"{screen.title} screen", partial(navigation.show_screen, screen=screen)))
        for number, screen in enumerate(Screen, 1)
    ),
    single(Command(("tab",), "Next page", partial(navigation.turn_page, by=1))),
    single(Command(("shift+tab",), "Previous page", partial(navigation.turn_page, by=-1))),
    single(Command(("pageup",), "Scroll up", Flow.SCROLL_UP)),
    single(Command(("pagedown",), "Scroll down", Flow.SCROLL_DOWN)),
    single(Command(("enter",), "Take up the page's offer", Flow.ACCEPT_OFFER)),
    controls.OPEN,
    controls.LEAVE_EXAMPLE,
    single(Command(("R",), "Report: the answer on one page", partial(navigation.show_page, name="report"))),
    single(Command(("ctrl+n",), "Start a new ledger", Flow.NEW_LEDGER)),
    controls.SAVE,
    single(Command(("S",), "Save the screen as SVG", Flow.SAVE_PICTURE, uses_files=True)),
    single(Command(("y",), "Command for this view", Flow.SHOW_COMMAND)),
    controls.LESSONS,
    single(Command(("colon", "ctrl+p"), "Command palette", Flow.PALETTE)),
    single(Command(("question_mark", "f1"), "Help, and more on this page", Flow.HELP)),
    single(Command(("q", "ctrl+c", "ctrl+q"), "Quit", Flow.QUIT)),
)


@cache
def active(page: Page, locked: bool, in_working: bool = False) -> list[Control]:
    """The controls that work on a page, its own first, but after those of an open working."""
    taken: set[str] = set()
    found = []
    working, usual = why.CONTROLS if in_working else (), ON_A_LEDGER if page.on_ledger else ()
    for control in (*working, *page.controls, *usual, *EVERYWHERE):
        keys = {key for command in control.commands for key in command.keys}
        if not keys & taken and not (locked and any(command.uses_files for command in control.commands)):
            taken |= keys
            found.append(control)
    return found


@cache
def bindings(page: Page, locked: bool, in_working: bool = False) -> dict[str, Command]:
    commands = (command for control in active(page, locked, in_working) for command in control.commands)
    return {key: command for command in commands for key in command.keys}


def keys_of(state: State) -> dict[str, Command]:
    return bindings(navigation.page_of(state), state.locked, state.view.working is not None)


def available(page: Page, locked: bool) -> list[Command]:
    """For the palette."""
    to_pages = [
        Command((), f"{entry.screen.title}: {entry.page.title}", partial(navigation.show_page, name=name))
        for name, entry in PAGES.items()
        if len(navigation.PAGES_OF[entry.screen]) > 1
    ]
    return [*(command for control in active(page, locked) for command in control.commands), *to_pages]
