"""The moves and keys that open a figure into its arithmetic."""

from dataclasses import replace

from coxtui.analysis.jobs import if_ready
from coxtui.document.working import Op
from coxtui.model.refusal import Refusal
from coxtui.screen import outline
from coxtui.screen.outline import Entry
from coxtui.session import controls, moves
from coxtui.session.commands import DOWN, UP, Command, Hint, opposites, single
from coxtui.session.state import State
from coxtui.session.view import OpenWorking, Place
from coxtui.topics.navigation import page_of

_OF_ONE_PART = (Op.EXP, Op.LOG, Op.SQRT)
_NO_FIGURE = "this page has no figure to open"
NO_FIGURE_YET = f"{_NO_FIGURE}; after this question, try the Step screen, with 1"  # until then, 1 is an answer


def asks_in_vain(state: State, key: str) -> bool:
    """Whether the key asks for a working on a page that has no figure."""
    return key == "W" and not page_of(state).figures


def opened_at(state: State, place: Place) -> State:
    return replace(state.viewing(working=OpenWorking(place, frozenset(place.lineage))), playing=False)


def open_first(state: State) -> State:
    figures = if_ready(lambda: outline.figures(state))
    if figures is None and page_of(state).figures:  # it opens at once, and says what it is waiting for
        return opened_at(state, Place(next(iter(page_of(state).figures))))
    if not figures:
        raise Refusal(f"{_NO_FIGURE}; try the Step screen, with 1")
    place = Place(next(iter(figures)))
    return _unfold(opened_at(state, place), place, figures[place.figure].op)


def open_number(state: State, text: str) -> State:
    """Nothing happens if it is not a figure, as a time or an id is not."""
    place = outline.written_as(state, text)
    if place is None:
        return state
    state = opened_at(state, place)
    return _unfold(state, place, _at_cursor(state).line.working.op)


def _open(state: State) -> OpenWorking:
    return state.view.working or OpenWorking(Place(""))


def _listed(state: State) -> tuple[list[Entry], int]:
    listed = outline.entries(state, _open(state).opened)
    if not listed:
        raise Refusal("no figure can be opened here; Esc goes back to the page")
    return listed, outline.index_of(listed, _open(state).cursor)


def _at_cursor(state: State) -> Entry:
    listed, index = _listed(state)
    return listed[index]


def _with(state: State, cursor: Place, opened: frozenset[Place]) -> State:
    return state.viewing(working=OpenWorking(cursor, opened))


def _unfold(state: State, place: Place, op: Op | None) -> State:
    """A lone part would be the next to open, so it opens too."""
    return _with(state, place, _open(state).opened | {place, place.part(0) if op in _OF_ONE_PART else place})


def _fold(state: State, place: Place) -> State:
    return _with(state, place, frozenset(each for each in _open(state).opened if place not in each.lineage))


def pick(state: State, entry: Entry) -> State:
    """Opens a closed part, and closes an open one."""
    if state.view.working is None:
        state = opened_at(state, entry.place)
    elif entry.line.is_open:
        return _fold(state, entry.place)
    return _unfold(state, entry.place, entry.line.working.op)


def _move(state: State, by: int) -> State:
    listed, index = _listed(state)
    return _with(state, listed[moves.clamp(index + by, 0, len(listed) - 1)].place, _open(state).opened)


def _back_up(state: State) -> State:
    return _fold(state, _at_cursor(state).place.lineage[-2:][0])


OPEN = single(
    Command(("W",), "Why? Open a figure's working", open_first),
    Hint("W", "why"),
    useful=lambda state: bool(page_of(state).figures),
)

# While a working is open, these come before the page's own.
CONTROLS = (
    opposites((UP, DOWN), controls.ORDER, "part", _move, Hint("↑↓", "part")),
    single(
        Command(("enter",), "Open or close this part", lambda state: pick(state, _at_cursor(state))),
        Hint("Enter", "open/close"),
    ),
    single(
        Command(("escape", "W"), "Back to the page", lambda state: state.viewing(working=None)), Hint("Esc", "back")
    ),
    controls.BETA,
    single(Command(("backspace",), "Close what holds this part", _back_up)),
    opposites((("pageup",), ("pagedown",)), ("Back", "Forward"), "8 parts", _move, by=8),
)
