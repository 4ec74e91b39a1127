"""Headings, sentences, tables and charts as Markdown."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from coxtui.document.chart import Chart
from coxtui.document.parts import Heading, Listing, Sentence, Table, Verbatim
from coxtui.document.text import GLUE, Line, Tone, fullest, visible
from coxtui.render.charts import draw_chart


class Numbered(NamedTuple):
    items: Sequence[Line]


type MarkdownPart = Heading | Sentence | Numbered | Table | Chart | Verbatim


def markdown(parts: Sequence[MarkdownPart]) -> str:
    return "\n\n".join(map(_part, parts)) + "\n"


def _part(part: MarkdownPart) -> str:
    match part:
        case Heading():
            return f"{'#' * part.level} {_text(fullest(part.title))}"
        case Sentence():
            return _text(part.text)
        case Numbered():
            return "\n".join(f"{number}. {_spans(item)}" for number, item in enumerate(part.items, 1))
        case Table():
            return _table(part)
        case Verbatim():
            return _indented(visible(part.text))
        case Chart():
            return _indented(draw_chart(part, 78, 16).text.replace(GLUE, " "))


def _indented(text: str) -> str:
    """A block of code, which no text in it can close."""
    return "\n".join(f"    {line}" for line in text.splitlines())


def _text(text: str) -> str:
    """Text that Markdown will not read as anything else."""
    escaped = re.sub(r"[\\`*\[\]<>|&~#!$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", r"\\\g<0>", visible(text))
    return re.sub(r"^(\d*)([-+=.)])(?= |$)", r"\1\\\2", escaped).replace(GLUE, " ")


def _spans(spans: Line) -> str:
    return "".join(f"**{_text(text)}**" if tone is Tone.BOLD else _text(text) for text, tone in spans)


def _table(table: Table) -> str:
    rows = list(table.rows.rows(range(table.rows.count)) if isinstance(table.rows, Listing) else table.rows)
    if table.total:
        rows.append(table.total)
    lines = [[_text(cell) for cell in table.header], ["---" for _ in table.header]]
    lines += [[_spans([(cell, row.tone)]) for cell in row.cells] for row in rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
