"""Headings, sentences and tables as Markdown."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from coxtui.document.parts import Heading, Listing, Sentence, Table
from coxtui.document.text import GLUE, Line, Tone, visible


class Numbered(NamedTuple):
    items: Sequence[Line]


MarkdownPart = Heading | Sentence | Numbered | Table


def markdown(parts: Sequence[MarkdownPart]) -> str:
    return "\n\n".join(map(_part, parts)) + "\n"


def _part(part: MarkdownPart) -> str:
    match part:
        case Heading():
            title = part.title if isinstance(part.title, str) else part.title[0]
            return f"{'#' * part.level} {_text(title)}"
        case Sentence():
            return _text(part.text)
        case Numbered():
            return "\n".join(f"{number}. {_spans(item)}" for number, item in enumerate(part.items, 1))
        case Table():
            return _table(part)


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
