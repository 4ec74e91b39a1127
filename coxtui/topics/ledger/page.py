"""The Ledger page, laid out by hand."""

from functools import partial

import numpy as np

from coxtui.document.text import Line, Tone, capital, width_of
from coxtui.document.working import Working
from coxtui.model.refusal import Refusal
from coxtui.render.blocks import Block, ByHand, Zone, paragraph, prose, stack, text_when_ready, window
from coxtui.render.text import left
from coxtui.session.state import State
from coxtui.topics.ledger import view, words
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import ratio
from coxtui.topics.workings.weights import Weighing

WIDEST_CELL = 24


def _draw(state: State, width: int, height: int) -> Block:
    if state.bare:
        return _cells(state, width, height)
    ledger, voice = state.ledger, Voice.of(state)
    about = [*(f"{capital(note)}." for note in ledger.notes), ledger.about.description]
    if ledger.about.source:
        about.append(f"Source: {ledger.about.source}")
    details = prose([], about, width, max(3, height // 6) if height > 16 else 0)
    summary = stack(
        paragraph(f"{words.counts(voice)} {text_when_ready(partial(words.fitted, voice))}", width),
        Block([[(line[0][0], Tone.DIM)] for line in details.lines if line]),
    )
    cells = _cells(state, width, height - len(summary) - 1)
    return stack(cells.at_least(min(height - len(summary), len(ledger.table) + 3)), summary)


def _column(state: State, index: int, rows: list[int]) -> list[str]:
    """Its role, its name and its cells, all equally wide."""
    column = state.ledger.table.columns[index]
    roles = {name: role for role, name in state.ledger.columns}
    name = column.name
    if view.sorted_by(state) == index:
        name += " ↓" if state.own(view.LedgerView).descending else " ↑"
    cells = [roles.get(column.name, "unused"), name, *(column[row][:200] for row in rows)]
    size = min(WIDEST_CELL, max(map(width_of, cells)))
    return [left(cell, size) for cell in cells]


def _columns(state: State, rows: list[int], room: int) -> dict[int, list[str]]:
    """As many as fit, keeping the cursor's in view and showing the leftmost where possible."""
    cursor = view.cursor_column(state)
    columns: dict[int, list[str]] = {}
    for side in (range(cursor, -1, -1), range(cursor + 1, len(state.ledger.table.columns))):
        for index in side:
            cells = _column(state, index, rows)
            if columns and width_of(cells[0]) + 2 > room:
                break
            columns[index], room = cells, room - width_of(cells[0]) - 2
    return dict(sorted(columns.items()))


def _cells(state: State, width: int, height: int) -> Block:
    table, (order, place) = state.ledger.table, view.row_order(state)
    cursor = view.cursor_row(state), view.cursor_column(state)
    shown = window(int(place[cursor[0]]), len(order), max(3, height - 2))
    rows = order[shown.start : shown.stop].tolist()
    margin = max(4, len(str(table.lines[-1])), len(str(len(table)))) + 1
    columns = _columns(state, rows, width - margin - 2)
    block = Block()

    def add(start: str, tone: Tone, row: int | None = None) -> None:
        spans: Line = [(("▶" if row == cursor[0] else " ") + start.rjust(margin - 1), Tone.DIM)]
        x, y = margin + 2, len(block)
        for index, cells in columns.items():
            spans += [("  ", Tone.PLAIN), (cells[y], Tone.SELECTED if (row, index) == cursor else tone)]
            pick = (
                partial(view.cycle_sort, column=index)
                if row is None
                else partial(view.select_cell, row=row, column=index)
            )
            block.zones.append(Zone(x, y, width_of(cells[0]), pick))
            x += width_of(cells[0]) + 2
        block.add(spans)

    add("◀" if min(columns) else "", Tone.DIM)
    if max(columns) < len(table.columns) - 1:
        block.lines[0].append((" ▶", Tone.DIM))
    add("line", Tone.TITLE)
    for row in rows:
        add(str(table.lines[row] or "new"), _row_tone(state, row, cursor[0]), row)
    return block


def _row_tone(state: State, row: int, cursor: int) -> Tone:
    if state.analysis.case_of_table_row[row] < 0:
        return Tone.DIM
    return Tone.BOLD if row == cursor else Tone.PLAIN


def _weight(state: State) -> Working:
    """Of the row at the cursor."""
    rows = np.flatnonzero(state.analysis.cohort.source == view.cursor_row(state))
    if not len(rows):
        raise Refusal("this row is left out of the model")
    return Weighing.of(state).row_weight(int(rows[0]))


PAGE = Page(
    "Ledger",
    lambda state: ByHand(partial(_draw, state)),
    view.CONTROLS,
    view=view.LedgerView,
    lists_cases=True,
    figures={"weight": _weight, "hr": ratio.fitted_ratio},
)
