"""The table's cursor and order, and the keys that move and edit there."""

from dataclasses import dataclass, replace

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import result
from coxtui.files.cells.reader import CellReader
from coxtui.files.faults import LedgerError
from coxtui.model.arrays import Ints
from coxtui.model.refusal import Refusal
from coxtui.session import controls, editing, moves
from coxtui.session.commands import DOWN, UP, Asking, Command, Hint, Prompt, opposites, single
from coxtui.session.state import Move, State
from coxtui.session.view import PageView


@dataclass(frozen=True)
class LedgerView(PageView):
    column: int = 0
    sort: int | None = None  # a column; None for the file's own order
    descending: bool = False


def sorted_by(state: State) -> int | None:
    sort = state.own(LedgerView).sort
    return sort if sort in range(len(state.ledger.table.columns)) else None


def cursor_column(state: State) -> int:
    return moves.clamp(state.own(LedgerView).column, 0, len(state.ledger.table.columns) - 1)


@result("Sorting", lambda _, sort, __: 0 if sort is None else 40)
def _order(analysis: Analysis, sort: int | None, descending: bool) -> tuple[Ints, Ints]:
    table = analysis.ledger.table
    if sort is None:
        return np.arange(len(table)), np.arange(len(table))
    column = table.columns[sort]
    reader = CellReader(replace(table, columns=(column,)), analysis.ledger.settings)
    try:
        numbers = reader.numbers(column.name)
    except LedgerError:
        numbers = None
    if numbers and numbers.mostly_numbers:
        keys = numbers.values
    else:
        codes = reader.levels(column.name).codes
        keys = np.where(codes < 0, np.nan, codes)
    order = np.argsort(-keys if descending else keys, kind="stable")
    return order, np.argsort(order)


def row_order(state: State) -> tuple[Ints, Ints]:
    """The table's rows as listed, and each row's place in that list. Empty cells go last."""
    return _order(state.analysis, sorted_by(state), state.own(LedgerView).descending)


def cursor_row(state: State) -> int:
    return int(row_order(state)[0][0]) if state.view.row is None else state.view.row


def select_cell(state: State, row: int, column: int) -> State:
    return moves.select_row(state.with_own(LedgerView, column=column), row)


def cycle_sort(state: State, column: int) -> State:
    """Ascending, descending, then the file's own order."""
    if sorted_by(state) != column:
        return state.with_own(LedgerView, column=column, sort=column, descending=False)
    if not state.own(LedgerView).descending:
        return state.with_own(LedgerView, column=column, descending=True)
    return state.with_own(LedgerView, column=column, sort=None, descending=False)


def _move_row(state: State, by: int) -> State:
    order, place = row_order(state)
    return moves.select_row(state, int(order[moves.clamp(int(place[cursor_row(state)]) + by, 0, len(order) - 1)]))


def _move_column(state: State, by: int) -> State:
    return state.with_own(
        LedgerView, column=moves.clamp(cursor_column(state) + by, 0, len(state.ledger.table.columns) - 1)
    )


def _selecting_cursor(state: State) -> State:
    """The cursor is on a row even before one is selected."""
    return moves.select_row(state, cursor_row(state))


def _at_cursor(edit: Move) -> Move:
    return lambda state: edit(_selecting_cursor(state))


def _cell_prompt(state: State) -> Prompt:
    names, index = state.ledger.table.names, cursor_column(state)
    if names.index(names[index]) != index:
        raise Refusal("an earlier column has the same name, so this one cannot be edited")
    return editing.cell_prompt(_selecting_cursor(state), names[index])


def _covariate_prompt(state: State) -> Prompt:
    return editing.covariate_prompt(_selecting_cursor(state))


CONTROLS = (
    single(Command(("e", "enter"), "Edit this cell", Asking(_cell_prompt), rebuilds=True), Hint("e", "edit")),
    single(
        Command(("f",), "Flip event and censored", _at_cursor(editing.flip_event), rebuilds=True), Hint("f", "flip")
    ),
    single(
        Command(("i",), "Insert a copy of the row", _at_cursor(editing.add_case), rebuilds=True), Hint("i", "insert")
    ),
    single(
        Command(("d", "delete"), "Remove the row", _at_cursor(editing.remove_row), rebuilds=True), Hint("d", "remove")
    ),
    single(Command(("v",), "Edit the row's covariate", Asking(_covariate_prompt), rebuilds=True)),
    controls.UNDO,
    single(
        Command(("s",), "Sort by this column", lambda state: cycle_sort(state, cursor_column(state))), Hint("s", "sort")
    ),
    controls.SAVE,
    controls.REDO,
    controls.OPEN,
    controls.COLUMNS,
    opposites((UP, DOWN), controls.ORDER, "row", _move_row),
    opposites((("pageup",), ("pagedown",)), ("Back", "Forward"), "15 rows", _move_row, by=15),
    opposites(controls.END_KEYS, controls.ENDS, "row", _move_row, by=moves.FAR),
    opposites((("left",), ("right",)), controls.ORDER, "column", _move_column),
)
