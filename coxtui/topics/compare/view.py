"""The two cases' values, and the keys that set them."""

from contextlib import suppress
from dataclasses import dataclass

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import result
from coxtui.analysis.supposing import Supposed
from coxtui.files.ledger import Ledger
from coxtui.model.grid import round_number
from coxtui.model.refusal import Refusal
from coxtui.model.terms import Variable
from coxtui.session import moves
from coxtui.session.commands import Asking, Command, Hint, Prompt, opposites, single
from coxtui.session.state import State
from coxtui.topics.compare import findings, settings
from coxtui.topics.compare.settings import Written, text_of
from coxtui.topics.compare.words import NAMES, Sides
from coxtui.topics.shared import zoom
from coxtui.topics.shared.keys import up_and_down
from coxtui.topics.shared.voice import Voice


@dataclass(frozen=True)
class CompareView(zoom.Zoomed):
    at: tuple[str, ...] = ()  # COL=V, where the first case is not as it starts
    versus: tuple[str, ...] = ()
    column: int = 0
    second: bool = False  # the keys set that case


def _usual(analysis: Analysis, term: int, side: int) -> Written:
    """A typical case, in one of the two groups that the term compares."""
    groups = analysis.groups(term)
    values = {variable: extent.middle for variable, extent in findings.extents(analysis).items()}
    values |= groups.setting(groups.pair(term)[side])
    strata = analysis.ledger.settings.strata or ()
    return {
        variable.name: text_of(variable, value) for variable, value in values.items() if variable.name not in strata
    }


def _texts(state: State, side: int) -> tuple[str, ...]:
    view = state.own(CompareView)
    return view.versus if side else view.at


def _changes(ledger: Ledger, texts: tuple[str, ...]) -> Written:
    """But for those that a change of model has made meaningless."""
    changes: Written = {}
    for text in texts:
        with suppress(Refusal):
            changes |= settings.by_column(ledger, [text])
    return changes


@result("", 0, keep=4)
def _side(analysis: Analysis, term: int, side: int, texts: tuple[str, ...]) -> tuple[Written, Supposed]:
    ledger, usual = analysis.ledger, _usual(analysis, term, side)
    changed = usual | _changes(ledger, texts)
    with suppress(Refusal):
        return changed, settings.supposed(ledger, changed)
    return usual, settings.supposed(ledger, usual)


def written(state: State, side: int) -> Written:
    return _side(state.analysis, state.term, side, _texts(state, side))[0]


def sides(state: State) -> Sides:
    first, second = (_side(state.analysis, state.term, side, _texts(state, side))[1] for side in (0, 1))
    return first, second


def cursor(state: State) -> tuple[int, int]:
    """The column's place, and the side."""
    view = state.own(CompareView)
    return moves.clamp(view.column, 0, len(settings.settable(state.ledger)) - 1), int(view.second)


def _name(state: State) -> str:
    return settings.settable(state.ledger)[cursor(state)[0]]


def _with(state: State, changes: Written) -> State:
    side = cursor(state)[1]
    settings.supposed(state.ledger, written(state, side) | changes)
    texts = tuple(f"{name}={value}" for name, value in (_changes(state.ledger, _texts(state, side)) | changes).items())
    return state.with_own(CompareView, **{("at", "versus")[side]: texts})


def _stratum_values(state: State, stratum: int) -> Written:
    ledger = state.ledger
    row = int(state.analysis.cohort.source[state.analysis.risk.stratum.searchsorted(stratum)])
    return {name: ledger.table[name][row] for name in ledger.settings.strata or ()}


def _stepped(state: State, variable: Variable, now: Supposed, by: int) -> float:
    extent = findings.extents(state.analysis)[variable]
    if (value := now.settings.get(variable)) is None:
        return extent.middle
    if extent.few:
        nearest = min(extent.few, key=lambda each: abs(each - value))
        return extent.few[(extent.few.index(nearest) + by) % len(extent.few)]
    step = round_number((extent.high - extent.low) / 20)
    if all(each % 1 == 0 for each in (extent.low, extent.middle, extent.high)):
        step = max(step, 1.0)
    return moves.stepped(value, step, by)


def _step(state: State, by: int) -> State:
    name, now = _name(state), sides(state)[cursor(state)[1]]
    if name in (state.ledger.settings.strata or ()):
        stratum = 0 if now.stratum is None else (now.stratum + by) % len(state.ledger.strata)
        return _with(state, _stratum_values(state, stratum))
    variable = next(each for each in state.ledger.formula.variables if each.name == name)
    return _with(state, {name: text_of(variable, _stepped(state, variable, now, by))})


def _unset(state: State) -> State:
    name, strata = _name(state), state.ledger.settings.strata or ()
    return _with(state, dict.fromkeys(strata if name in strata else [name], ""))


def _prompt(state: State) -> Prompt:
    name, side = _name(state), cursor(state)[1]
    question = f"{name} for {NAMES[side]}, or nothing to average over the ledger's own"
    return Prompt(question, written(state, side).get(name, ""), lambda state, text: _with(state, {name: text.strip()}))


def _copy_case(state: State) -> State:
    ledger, case = state.ledger, state.event_case if state.case is None else state.case
    row = state.analysis.last_row(case)
    values = {
        each.name: text_of(each, ledger.values_of(each, slice(row, row + 1))[0]) for each in ledger.formula.variables
    }
    state = _with(state, values | _stratum_values(state, int(state.analysis.risk.stratum[row])))
    return state.saying(f"{NAMES[cursor(state)[1]]} now has the values of {Voice.of(state).case_inside(case)}.")


def choose(state: State, column: int) -> State:
    return state.with_own(CompareView, column=moves.clamp(column, 0, len(settings.settable(state.ledger)) - 1))


CONTROLS = (
    opposites((("left",), ("right",)), ("Lower", "Raise"), "the value", _step, Hint("←→", "value")),
    up_and_down("column", lambda state, by: choose(state, cursor(state)[0] + by)),
    single(
        Command(("z",), "Set the other case", lambda state: state.with_own(CompareView, second=not cursor(state)[1])),
        Hint("z", "A/B"),
    ),
    single(Command(("c",), "Copy the selected case's values", _copy_case), Hint("c", "copy a case")),
    single(Command(("e", "enter"), "Type the value", Asking(_prompt)), Hint("e", "type")),
    single(Command(("d", "delete"), "Average over this column", _unset), Hint("d", "average")),
)
