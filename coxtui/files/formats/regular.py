"""Reads rows that are already square and cleanly quoted, as nearly all are, without a Python object for any cell."""

import re

import numpy as np
from arro3.core import Array, DataType, Field, Schema
from arro3.io import read_csv

from coxtui.files.table import joined_arrays, nulls
from coxtui.model import progress
from coxtui.model.arrays import Ints

_QUOTE, _FEED, _RETURN = b'"\n\r'
_BLOCK = 1 << 22


def places_of(byte: int, data: bytes) -> Ints:
    found = [np.zeros(0, dtype=np.intp)]
    if byte in data:
        every = np.frombuffer(data, np.uint8)
        found += [
            np.flatnonzero(every[start : start + _BLOCK] == byte) + start for start in range(0, len(data), _BLOCK)
        ]
    return np.concatenate(found)


def quotes_enclose_cells(data: bytes, quotes: Ints, delimiter: str) -> bool:
    """Whether each quote opens a cell, closes one, or is doubled inside one."""
    every, is_border = np.frombuffer(data, np.uint8), np.zeros(256, dtype=bool)
    is_border[[ord(delimiter), _QUOTE, _FEED, _RETURN]] = True
    before, after = quotes[::2][quotes[::2] > 0] - 1, quotes[1::2][quotes[1::2] < len(data) - 1] + 1
    return len(quotes) % 2 == 0 and bool(is_border[every[before]].all() and is_border[every[after]].all())


def row_lines(body: bytes, delimiter: str) -> Ints | None:
    """The line on which each row starts, from 0. None if the text needs squaring first."""
    if delimiter == " " or (b"\r" in body and body.count(b"\r") != body.count(b"\r\n")):
        return None
    if b" " in body and re.search(
        rb"\n[ \t%b]* [ \t%b]*\r?(?:\n|$)" % ((re.escape(delimiter.encode()),) * 2), b"\n" + body
    ):
        return None
    quotes, feeds = places_of(_QUOTE, body), places_of(_FEED, body)
    if not quotes_enclose_cells(body, quotes, delimiter):
        return None
    outside = np.flatnonzero(np.searchsorted(quotes, feeds) % 2 == 0) if len(quotes) else np.arange(len(feeds))
    lines, starts = np.append(0, outside + 1), np.append(0, feeds[outside] + 1)
    lines, starts = lines[starts < len(body)], starts[starts < len(body)]
    first_bytes = np.frombuffer(body, np.uint8)[starts]
    return lines[(first_bytes != _FEED) & (first_bytes != _RETURN)]


def read_regular(body: bytes, delimiter: str, width: int, lines: Ints) -> tuple[list[Array], Ints] | None:
    """The columns and the rows' lines, without rows of empty cells. None if the rows are ragged."""
    schema = Schema([Field(str(place), DataType.string()) for place in range(width)])
    batches = []
    reader = read_csv(body, schema, has_header=False, delimiter=delimiter, batch_size=max(1, (1 << 17) // width))
    rows = 0
    while True:
        try:
            batch = next(reader, None)
        except Exception:  # arro3 raises nothing narrower; squaring will name the line
            return None
        if batch is None:
            break
        batches.append(batch.columns)
        rows += batch.num_rows
        progress.report(rows / len(lines))
    if rows != len(lines) or not rows:
        return None
    columns = [joined_arrays(parts) for parts in zip(*batches, strict=True)]
    if all(column.null_count for column in columns):
        kept = np.flatnonzero(~np.logical_and.reduce(list(map(nulls, columns))))
        return [column.take(kept) for column in columns], lines[kept]
    return columns, lines
