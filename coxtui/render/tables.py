"""Tables, figures and equations as terminal lines."""

from collections.abc import Sequence
from typing import TypeVar

from coxtui.document.parts import Equation, Figures, Fraction, Listing, Row, Table
from coxtui.document.text import Line, Tone, width_of
from coxtui.render.blocks import Block, heading, stack, window
from coxtui.render.text import left, line_width, right

Item = TypeVar("Item")
FEWEST_ROWS = 3
NARROWEST_LABEL = 6


def shown(rows: Sequence[Item] | Listing[Item], room: int) -> Sequence[Item]:
    if isinstance(rows, Listing):
        return rows.rows(window(rows.focus, rows.count, max(FEWEST_ROWS, room)))
    return rows


def grid(header: Sequence[str], rows: Sequence[Row], text_columns: int = 1, gutter: int = 2, width: int = 0) -> Block:
    """Given a width that it would overrun, it closes its gutters and then clips its widest text."""
    widths = [max(map(width_of, column)) for column in zip(header, *(row.cells for row in rows), strict=True)]
    if width and sum(widths) + gutter * (len(widths) - 1) > width:
        gutter = 1
        if text_columns:
            widest = max(range(text_columns), key=widths.__getitem__)
            excess = max(0, sum(widths) + len(widths) - 1 - width)
            widths[widest] = max(min(widths[widest], NARROWEST_LABEL), widths[widest] - excess)

    def line(cells: Sequence[str]) -> str:
        padded = ((left if i < text_columns else right)(cell, widths[i]) for i, cell in enumerate(cells))
        return (" " * gutter).join(padded)

    block = Block([[(line(header), Tone.DIM)]] if any(header) else [])
    for row in rows:
        block.add([(line(row.cells), row.tone)], row.pick, sum(widths) + gutter * (len(widths) - 1))
    return block


def draw_table(table: Table, width: int, height: int, *, snug: bool = False) -> Block:
    """A `snug` one takes no more width than it needs."""
    rows = list(shown(table.rows, height - 1 - bool(table.title) - bool(table.total)))
    if table.total:
        rows.append(table.total)
    header = table.header
    for briefer in table.brief_headers:
        if line_width(grid(header, rows, gutter=1).lines[0]) > width:
            header = briefer
    body = grid(header, rows, table.text_columns, 1 if snug else 2, width)
    return stack(heading(line_width(body.lines[0]) if snug else width, table.title), body)


def draw_figures(part: Figures, width: int) -> Block:
    indent = max(width_of(figure.label) for figure in part.figures) + 2
    lines = [[(left(figure.label, indent), Tone.DIM), (figure.value, Tone.PLAIN)] for figure in part.figures]
    return stack(heading(width, part.title), Block(lines))


def draw_equation(equation: Equation, width: int) -> Block:
    top: Line = []
    middle: Line = []
    bottom: Line = []
    for term in equation.terms:
        over, under = (term.top, term.bottom) if isinstance(term, Fraction) else ([], [])
        middle += [("─" * max(map(line_width, term)), Tone.PLAIN)] if isinstance(term, Fraction) else term
        for line, spans in ((top, over), (bottom, under)):
            line += [(" " * (line_width(middle) - line_width(line) - line_width(spans)), Tone.PLAIN), *spans]
    if line_width(middle) + 2 + width_of(equation.caption) <= width:
        middle.append((f"  {equation.caption}", Tone.DIM))
    return Block([top, middle, bottom])
