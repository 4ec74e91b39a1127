"""The Ledger screen: the file's own cells, to browse and edit."""

from dataclasses import replace
from functools import partial

from coxtui.explain.draw.blocks import Block, Zone, paragraph, prose, stack, text_when_ready, window
from coxtui.explain.draw.text import Line, left, width_of
from coxtui.explain.voice import Voice, capital, counted
from coxtui.state import browsing
from coxtui.state.state import State

WIDEST_CELL = 24


def fitted_ratio(state: State, original: bool = False) -> str:
    """The fitted HR of the slider's term, now or before any edit."""
    analysis, name = state.history.original if original else state.analysis, state.ledger.term_names[state.term]
    if name not in analysis.ledger.term_names:
        return "none"
    estimate = analysis.fit().estimate(analysis.ledger.term_names.index(name))
    return Voice(state).ratio(estimate.beta) if estimate.finite else "no finite estimate"


def _pick(row: int, column: int, state: State, _across: float) -> State:
    return replace(state, row=row, column=column, follow="case")


def _sort(column: int, state: State, _across: float) -> State:
    return browsing.cycle_sort(replace(state, column=column))


def ledger_page(state: State, width: int, height: int) -> Block:
    ledger, analysis, voice = state.ledger, state.analysis, Voice(state)
    counts = (
        f"{voice.cases(analysis.cohort.cases.count)}: {counted(len(analysis.risk.event_rows), 'event')}, "
        f"{len(analysis.censored_rows):,} censored. "
        f"{text_when_ready(lambda: f'Fitted HR for {voice.term_name}: {fitted_ratio(state)}.')}"
    )
    if state.bare:
        return _cells(state, width, height)
    about = [
        *(f"{capital(note)}." for note in ledger.notes),
        ledger.about.description,
        f"Source: {ledger.about.source}" * bool(ledger.about.source),
    ]
    details = prose([], about, width, max(3, height // 6) if height > 16 else 0)
    summary = stack(paragraph(counts, width), Block([[(line[0][0], "dim")] for line in details.lines if line]))
    return stack(
        _cells(state, width, height - len(summary) - 1).at_least(min(height - len(summary), len(ledger.table) + 3)),
        summary,
    )


def _cells(state: State, width: int, height: int) -> Block:
    table, analysis = state.ledger.table, state.analysis
    order, place = browsing.row_order(analysis, state.sort)
    cursor = browsing.cursor_row(state)
    shown = window(int(place[cursor]), len(order), max(3, height - 2))
    rows = order[shown.start : shown.stop].tolist()
    roles = {name: role for role, name in state.ledger.settings.columns}
    margin = max(4, len(str(table.lines[-1])), len(str(len(table)))) + 1

    def column_at(index: int) -> list[str]:
        column = table.columns[index]
        arrow = "" if not state.sort or state.sort[0] != index else " ↓" if state.sort[1] else " ↑"
        cells = [roles.get(column.name, "unused"), column.name + arrow, *(column[row][:200] for row in rows)]
        size = min(WIDEST_CELL, max(map(width_of, cells)))
        return [left(cell, size) for cell in cells]

    # As many columns as fit, keeping the cursor's in view and showing the leftmost where possible.
    columns: dict[int, list[str]] = {}
    room = width - margin - 2
    for side in (range(state.column, -1, -1), range(state.column + 1, len(table.columns))):
        for index in side:
            cells = column_at(index)
            if columns and width_of(cells[0]) + 2 > room:
                break
            columns[index], room = cells, room - width_of(cells[0]) - 2
    block = Block()
    more = " ▶" * (max(columns) < len(table.columns) - 1)
    for line, row in enumerate([None, None, *rows]):
        if row is None:
            tone, start = ("dim", "◀" * bool(min(columns))) if line == 0 else ("title", "line")
        else:
            tone = "dim" if analysis.case_of_table_row[row] < 0 else "bold" * (row == cursor)
            start = str(table.lines[row] or "new")
        spans: Line = [(("▶" if row == cursor else " ") + start.rjust(margin - 1), "dim")]
        x = margin + 2
        for index, cells in sorted(columns.items()):
            spans += [("  ", ""), (cells[line], "selected" if (row, index) == (cursor, state.column) else tone)]
            block.zones.append(
                Zone(x, line, width_of(cells[0]), partial(_sort, index) if row is None else partial(_pick, row, index))
            )
            x += width_of(cells[0]) + 2
        block.add([*spans, (more * (line == 0), "dim")])
    return block
