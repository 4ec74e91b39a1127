"""A file's cells as text, before any column has a meaning."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np

from coxtui.model.arrays import Ints

_FORMULA = re.compile(r"\s*[=@]|\s*[-+](?![\d.,]*(?:[eE][-+]?\d+)?\s*$)|[\t\r]")


def as_spreadsheet_text(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def tidy(cell: str) -> str:
    """A cell without its padding, or the apostrophe that `as_spreadsheet_text` gave it."""
    return (cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell).strip()


@dataclass(frozen=True, eq=False)
class Column:
    """Cells are packed as UTF-8, each ending in a NUL: a list of strings would take ten times the memory."""

    name: str
    packed: bytes

    @classmethod
    def of(cls, name: str, cells: Iterable[str]) -> Column:
        return cls(name, pack(cells))

    @cached_property
    def _edges(self) -> Ints:
        return np.append(0, np.flatnonzero(np.frombuffer(self.packed, dtype=np.uint8) == 0) + 1).astype(np.uint32)

    def __getitem__(self, row: int) -> str:
        return tidy(self.packed[self._edges[row] : self._edges[row + 1] - 1].decode())

    def pieces(self) -> Iterator[str]:
        """Runs of cells with NULs between, short enough to be worked on inside the processor's cache."""
        start = 0
        while start < len(self.packed):
            end = self.packed.index(0, min(start + 32768, len(self.packed) - 1))
            yield self.packed[start:end].decode()
            start = end + 1

    def raw(self) -> Iterator[str]:
        return chain.from_iterable(piece.split("\0") for piece in self.pieces())

    def cells(self) -> Iterator[str]:
        plain = self.packed.isascii() and not any(mark in self.packed for mark in b" '\t\r\n")
        return self.raw() if plain else map(tidy, self.raw())

    def spliced(self, start: int, stop: int, cells: list[str]) -> Column:
        packed = self.packed[: self._edges[start]] + pack(cells) + self.packed[self._edges[stop] :]
        return Column(self.name, packed)


def pack(cells: Iterable[str]) -> bytes:
    return "\0".join((*cells, "")).encode(errors="replace")


@dataclass(frozen=True)
class Style:
    """How the file was written, so that a save can write it the same way."""

    delimiter: str = ","
    encoding: str = "utf-8"
    line_end: str = "\n"
    above_header: tuple[tuple[str, ...], ...] = ()
    rows_open_quoted: bool = False
    widest: int = 0  # cells in the longest row, empty ones included


@dataclass(frozen=True, eq=False)
class Table:
    file: str  # as messages name it
    columns: tuple[Column, ...]
    lines: Ints  # where each row starts in the file; 0 for one added since
    style: Style = field(default_factory=Style)
    notes: tuple[str, ...] = ()
    sheet: str | None = None  # if it came from a workbook

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.names.index(name)]

    def with_cell(self, row: int, name: str, text: str) -> Table:
        target = self[name]
        columns = (column.spliced(row, row + 1, [text]) if column is target else column for column in self.columns)
        return replace(self, columns=tuple(columns))

    def with_row(self, cells: dict[str, str]) -> Table:
        columns = (Column(column.name, column.packed + pack([cells.get(column.name, "")])) for column in self.columns)
        return replace(self, columns=tuple(columns), lines=np.append(self.lines, 0))

    def without_row(self, row: int) -> Table:
        columns = (column.spliced(row, row + 1, []) for column in self.columns)
        return replace(self, columns=tuple(columns), lines=np.delete(self.lines, row))

    def with_column(self, column: Column) -> Table:
        return replace(self, columns=(*self.columns, column))
