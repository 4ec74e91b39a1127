"""Some of the ledger's own rows, with those that a figure uses lit."""

import numpy as np

from coxtui.document.text import Line, Tone, clip, counted, width_of
from coxtui.document.working import Cell
from coxtui.model.arrays import Ints
from coxtui.render.blocks import Block, beside, heading, stack
from coxtui.render.text import left, line_width, right
from coxtui.session.state import State

WIDEST_CELL = 19
GUTTER = 3


def lit_rows(state: State, used: Ints, cell: Cell | None, width: int, height: int) -> Block:
    total, lines = len(state.ledger.table), max(1, height - 2)
    block = _table(state, _chosen(used, total, lines), used, cell, width)
    half = (width - GUTTER) // 2
    shown = _chosen(used, total, 2 * lines)
    if len(shown) > lines and line_width(block.lines[0]) <= half:
        block = beside(
            _table(state, shown[:lines], used, cell, half), half, _table(state, shown[lines:], used, cell, half), GUTTER
        )
    else:
        shown = _chosen(used, total, lines)
    return stack(heading(width, _title(len(used), len(shown))), block)


def _title(used: int, shown: int) -> str:
    if not used:
        return "The ledger: this part uses no row directly"
    if used > shown:
        return f"The ledger: it uses {used:,} rows, of which these are the first"
    return f"The ledger: it uses the {counted(used, 'row').removeprefix('1 ')} marked ▶"


def _chosen(used: Ints, total: int, most: int) -> list[int]:
    """The rows that are used, with their neighbours if there is room."""
    rows = set(used[:most].tolist())
    start = max(0, min(min(rows, default=0) - 1, total - most))
    for row in range(start, total):
        if len(rows) == most:
            break
        rows.add(row)
    return sorted(rows)


def _table(state: State, rows: list[int], used: Ints, cell: Cell | None, width: int) -> Block:
    table = state.ledger.table
    names = list(dict.fromkeys(name for _, name in state.ledger.columns))
    columns = {
        name: [clip(text, WIDEST_CELL) for text in (name, *(table[name][row] for row in rows))] for name in names[:12]
    }
    if cell and cell.row is not None:
        columns[cell.column] = [
            clip(text, WIDEST_CELL) for text in (cell.column, *(table[cell.column][row] for row in rows))
        ]
    widths = {name: max(map(width_of, texts)) for name, texts in columns.items()}
    numbers = ["line", *(str(table.lines[row] or "new") for row in rows)]
    margin = max(map(len, numbers))
    for name in reversed(list(columns)):
        if 1 + margin + sum(widths.values()) + 2 * len(widths) > width and not (cell and name == cell.column):
            del widths[name]
    lit = [False, *(np.searchsorted(used, rows, side="right") > np.searchsorted(used, rows)).tolist()]
    block = Block()
    for index, row in enumerate([None, *rows]):
        tone = Tone.PLAIN if lit[index] else Tone.DIM
        line: Line = [("▶" if lit[index] else " ", Tone.KEY), (right(numbers[index], margin), Tone.DIM)]
        for name, size in widths.items():
            is_cell = cell is not None and row is not None and (cell.row, cell.column) == (row, name)
            line += [("  ", Tone.PLAIN), (left(columns[name][index], size), Tone.SELECTED if is_cell else tone)]
        block.add(line)
    return block
