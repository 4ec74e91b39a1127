"""Reads rows that are already square and cleanly quoted, as nearly all are, without a Python object for any cell."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from arro3.core import Array, ChunkedArray, DataType, Field, Schema
from arro3.io import read_csv

from coxtui.files.table import nulls
from coxtui.model import progress
from coxtui.model.arrays import Bools, Ints

_QUOTE, _FEED, _RETURN = b'"\n\r'
_BLOCK = 1 << 18


class Body:
    """The part of a text that is below its header. It is not copied out, as it is nearly all of a large file."""

    def __init__(self, text: bytes, start: int = 0) -> None:
        self.text, self.start = text, start
        self.bytes = np.frombuffer(text, np.uint8, offset=start)

    def holds(self, byte: int) -> bool:
        return self.text.find(byte, self.start) >= 0

    def _matches(self, byte: int) -> Iterator[tuple[int, Bools]]:
        for start in range(0, len(self.bytes) if self.holds(byte) else 0, _BLOCK):
            yield start, self.bytes[start : start + _BLOCK] == byte

    def count(self, byte: int) -> int:
        return sum(int(np.count_nonzero(found)) for _, found in self._matches(byte))

    def places_of(self, byte: int) -> Ints:
        places = (np.flatnonzero(found) + start for start, found in self._matches(byte))
        return np.concatenate([np.zeros(0, dtype=np.intp), *places])


def _quotes_enclose_cells(body: Body, quotes: Ints, delimiter: str) -> bool:
    """Whether each quote opens a cell, closes one, or is doubled inside one."""
    every, is_border = body.bytes, np.zeros(256, dtype=bool)
    is_border[[ord(delimiter), _QUOTE, _FEED, _RETURN]] = True
    before, after = quotes[::2][quotes[::2] > 0] - 1, quotes[1::2][quotes[1::2] < len(every) - 1] + 1
    return len(quotes) % 2 == 0 and bool(is_border[every[before]].all() and is_border[every[after]].all())


def _has_row_of_padding(body: Body, starts: Ints, delimiter: str) -> bool:
    """Only a row that starts with padding or an empty cell can be one."""
    if not body.holds(ord(" ")):
        return False
    padding = b" \t" + delimiter.encode()
    row = re.compile(rb"[%b]* [%b]*\r?(?:\n|$)" % (re.escape(padding), re.escape(padding)))
    suspects = starts[np.isin(body.bytes[starts], list(padding))] + body.start
    return any(row.match(body.text, start) for start in suspects.tolist())


def row_lines(body: Body, delimiter: str) -> Ints | None:
    """The line on which each row starts, from 0. None if the text needs squaring first."""
    if delimiter == " " or (body.bytes.take(body.places_of(_RETURN) + 1, mode="clip") != _FEED).any():
        return None
    quotes, starts = body.places_of(_QUOTE), np.append(0, body.places_of(_FEED) + 1)
    if not _quotes_enclose_cells(body, quotes, delimiter):
        return None
    starts = starts[: np.searchsorted(starts, len(body.bytes))]
    first_bytes = body.bytes.take(starts)
    is_row = (first_bytes != _FEED) & (first_bytes != _RETURN)
    if len(quotes):
        is_row &= np.searchsorted(quotes, starts) % 2 == 0
    lines = np.flatnonzero(is_row)
    return None if _has_row_of_padding(body, starts.take(lines), delimiter) else lines


def _without_empty_rows(columns: list[Array]) -> tuple[list[Array], Bools]:
    """And which rows stay."""
    if not all(column.null_count for column in columns):
        return columns, np.ones(len(columns[0]), dtype=bool)
    is_filled = ~np.logical_and.reduce(list(map(nulls, columns)))
    return [column.take(np.flatnonzero(is_filled)) for column in columns], is_filled


def read_regular(body: Body, delimiter: str, width: int, lines: Ints) -> tuple[list[ChunkedArray], Ints] | None:
    """The columns and the rows' lines, without rows of empty cells. None if the rows are ragged."""
    schema = Schema([Field(str(place), DataType.string()) for place in range(width)])
    batches, filled = [], []
    data: Any = body.bytes  # arro3 takes any buffer, and would copy a bytes object
    reader = read_csv(data, schema, has_header=False, delimiter=delimiter, batch_size=max(1, (1 << 16) // width))
    rows = 0
    while True:
        try:
            batch = next(reader, None)
        except Exception:  # arro3 raises nothing narrower; squaring will name the line
            return None
        if batch is None:
            break
        columns, is_filled = _without_empty_rows(batch.columns)
        batches.append(columns)
        filled.append(is_filled)
        rows += batch.num_rows
        progress.report(rows / len(lines))
    if rows != len(lines) or not rows:
        return None
    return [ChunkedArray(list(parts)) for parts in zip(*batches, strict=True)], lines[np.concatenate(filled)]
