"""Moving about the Ledger screen's table."""

from dataclasses import replace

import numpy as np

from coxtui.files.cells import read_levels, read_numbers
from coxtui.files.faults import LedgerError
from coxtui.model.arrays import Ints
from coxtui.state.actions import clamp
from coxtui.state.analysis import Analysis
from coxtui.state.jobs import result
from coxtui.state.state import State


@result("Sorting", lambda _, sort: 0 if sort is None else 40)
def row_order(analysis: Analysis, sort: tuple[int, bool] | None) -> tuple[Ints, Ints]:
    """The table's rows as listed, and each row's place in that list. Empty cells go last."""
    table = analysis.ledger.table
    if sort is None:
        return (np.arange(len(table)),) * 2
    column = table.columns[sort[0]]
    try:
        numbers = read_numbers(replace(table, columns=(column,)), column.name, analysis.ledger.settings.decimal)
    except LedgerError:
        numbers = None
    if numbers and numbers.mostly_numbers:
        keys = numbers.values
    else:
        codes = read_levels(column).codes
        keys = np.where(codes < 0, np.nan, codes)
    order = np.argsort(-keys if sort[1] else keys, kind="stable")
    return order, np.argsort(order)


def cursor_row(state: State) -> int:
    return int(row_order(state.analysis, state.sort)[0][0]) if state.row is None else state.row


def move_row(state: State, by: int) -> State:
    order, place = row_order(state.analysis, state.sort)
    return replace(state, row=int(order[clamp(int(place[cursor_row(state)]) + by, 0, len(order) - 1)]), follow="case")


def move_column(state: State, by: int) -> State:
    return replace(state, column=clamp(state.column + by, 0, len(state.ledger.table.columns) - 1))


def cycle_sort(state: State) -> State:
    """Ascending, descending, then the file's own order."""
    following = {(state.column, False): (state.column, True), (state.column, True): None}
    return replace(state, sort=following.get(state.sort or (-1, False), (state.column, False)))
