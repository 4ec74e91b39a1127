"""Squares ragged records into columns, and makes a table of columns."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np
from arro3.core import Array, ChunkedArray

from coxtui.files.faults import Fault, LedgerError, quoted
from coxtui.files.formats.layout import Record
from coxtui.files.table import Column, Style, Table, joined_arrays, text_array
from coxtui.model.arrays import Ints

MAX_ROWS = 5_000_000
BATCH = 1000  # records at a time

type Batch = tuple[list[Record], Ints]  # records, and the line on which each starts


def check_row_count(file: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise LedgerError(file, Fault(f"it has more than {MAX_ROWS:,} rows, which is the limit", "take a sample of it"))


def make_table(file: str, names: list[str], arrays: Sequence[Array | ChunkedArray], lines: Ints, style: Style) -> Table:
    """Without any empty columns at its right that have no name."""
    if not len(lines):
        raise LedgerError(file, "there are no rows below the header")
    columns = [Column(name, array) for name, array in zip(names, arrays, strict=True)]
    while not columns[-1].name and not "".join(columns[-1].distinct()[0]).strip():
        columns.pop()
    return Table(file, tuple(columns), lines, replace(style, widest=max(style.widest, len(names))))


def squared(file: str, names: list[str], batches: Iterable[Batch], style: Style) -> Table:
    """Empty rows are left out, and short ones end in empty cells."""
    width, widest, count = len(names), 0, 0
    parts: list[list[Array]] = [[] for _ in names]
    kept_lines: list[Ints] = [np.zeros(0, dtype=np.intp)]
    short = []
    for records, lines in batches:
        kept = [index for index, record in enumerate(records) if "".join(record).strip() and record != ["```"]]
        for index in kept:
            if len(records[index]) != width:
                _check_ragged(file, records[index], width, style.delimiter, int(lines[index]))
                widest = max(widest, len(records[index]))
            if len(records[index]) < width:
                short.append(int(lines[index]))
        # The header goes first, so that there are never fewer columns than it has.
        for part, (_, *cells) in zip(
            parts, zip_longest(names, *(records[index] for index in kept), fillvalue=""), strict=False
        ):
            part.append(text_array(cells))
        kept_lines.append(lines[kept])
        check_row_count(file, count := count + len(kept))
    table = make_table(
        file, names, list(map(joined_arrays, parts)), np.concatenate(kept_lines), replace(style, widest=widest)
    )
    if not short or len(table.columns) < width:
        return table
    note = (
        f"{len(short):,} of the rows stop short of the last column, first on line {short[0]}; "
        "their last cells were read as empty"
    )
    return replace(table, notes=(note,))


def _check_ragged(file: str, record: Record, width: int, delimiter: str, line: int) -> None:
    if extra := next((cell for cell in record[width:] if cell.strip()), None):
        problem = f"this row has {len(record)} cells but the header has {width}, so {quoted(extra)} has no column"
        raise LedgerError(file, Fault(problem, f"put quotes around any cell that holds a {delimiter!r}", line))
    if len(record) == 1 and width > 2:
        advice = "if it is a note, or a row that was cut off, delete it"
        raise LedgerError(file, Fault(f"{quoted(record[0])} is alone on its line", advice, line))
