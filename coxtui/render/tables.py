"""Tables, figures and equations as terminal lines."""

from collections.abc import Sequence
from itertools import repeat

from coxtui.document.parts import Equation, Figures, Fraction, Listing, Menu, Row, Table
from coxtui.document.text import Line, Tone, width_of
from coxtui.render.blocks import Block, beside, gap, heading, paragraph, stack, window
from coxtui.render.text import left, line_width, right
lazy from coxtui.render.charts import draw_legend

FEWEST_ROWS = 3
NARROWEST_LABEL = 6


def shown[Item](rows: Sequence[Item] | Listing[Item], room: int) -> Sequence[Item]:
    if isinstance(rows, Listing):
        return rows.rows(window(rows.focus, rows.count, max(FEWEST_ROWS, room)))
    return rows


def _widths(header: Sequence[str], rows: Sequence[Row]) -> list[int]:
    return [max(map(width_of, column)) for column in zip(header, *(row.cells for row in rows), strict=True)]


def grid(
    header: Sequence[str],
    rows: Sequence[Row],
    text_columns: int = 1,
    gutter: int = 2,
    width: int = 0,
    header_tones: Sequence[Tone] = (),
) -> Block:
    """Given a width that it would overrun, it closes its gutters and then clips its widest text."""
    widths = _widths(header, rows)
    if width and sum(widths) + gutter * (len(widths) - 1) > width:
        gutter = 1
        if text_columns:
            widest = max(range(text_columns), key=widths.__getitem__)
            excess = max(0, sum(widths) + len(widths) - 1 - width)
            widths[widest] = max(min(widths[widest], NARROWEST_LABEL), widths[widest] - excess)

    def padded(cells: Sequence[str]) -> list[str]:
        each = [(left if i < text_columns else right)(cell, widths[i]) for i, cell in enumerate(cells)]
        return [each[0], *(" " * gutter + cell for cell in each[1:])]

    block = Block([list(zip(padded(header), header_tones or repeat(Tone.DIM), strict=False))] if any(header) else [])
    for row in rows:
        block.add([("".join(padded(row.cells)), row.tone)], row.pick, sum(widths) + gutter * (len(widths) - 1))
    return block


def _folded(header: Sequence[str], rows: Sequence[Row], width: int, header_tones: Sequence[Tone]) -> Block:
    """Three lines to a row: its label, its figures, and their brackets."""
    halves = []
    for row in rows:
        parts = [cell.partition(" (") for cell in row.cells[1:]]
        halves.append(Row([figure for figure, _, _ in parts], row.tone))
        halves.append(Row([(opening + rest).strip() for _, opening, rest in parts], Tone.DIM))
    names, *figures = grid(header[1:], halves, 0, 2, width, header_tones[1:]).lines
    lines: list[Line] = [[(header[0], Tone.BOLD)], names]
    for place, row in enumerate(rows):
        lines += [[(row.cells[0], row.tone)], *figures[2 * place : 2 * place + 2]]
    return Block(lines)


def draw_table(table: Table, width: int, height: int, *, snug: bool = False) -> Block:
    """A `snug` one takes no more width than it needs."""
    rows = list(shown(table.rows, height - 1 - bool(table.title) - bool(table.total)))
    if table.total:
        rows.append(table.total)
    if table.folds and sum(each + 2 for each in _widths(table.header, rows)) - 2 > width:
        return stack(heading(width, table.title), _folded(table.header, rows, width, table.header_tones))
    body = grid(table.header, rows, table.text_columns, 1 if snug else 2, width, table.header_tones)
    return stack(heading(line_width(body.lines[0]) if snug else width, table.title), body)


def draw_figures(part: Figures, width: int) -> Block:
    indent = max(width_of(figure.label) for figure in part.figures) + 2
    lines = [[(left(figure.label, indent), Tone.DIM), (figure.value, Tone.PLAIN)] for figure in part.figures]
    return stack(heading(width, part.title), Block(lines))


def draw_menu(menu: Menu, width: int) -> Block:
    indent, block = max(width_of(item.name) for item in menu.items) + 4, heading(width, menu.title)
    for index, item in enumerate(menu.items):
        mark, tone = ("▶ ", Tone.SELECTED) if index == menu.chosen else ("  ", Tone.PLAIN)
        line = [(mark, Tone.KEY), (item.name, tone), (" " * (indent - 2 - width_of(item.name)), Tone.PLAIN)]
        first, *rest = paragraph(item.text, width - indent - 2, item.tone).lines
        block.add(line + first, item.pick, width)
        block = stack(block, beside(gap(0), indent + 2, Block(rest), 0))
    return stack(block, gap(), draw_legend(menu.legend, width))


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
