"""A file's cells as text, before any column has a meaning."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from arro3 import compute
from arro3.core import Array, ChunkedArray, DataType, dictionary_dictionary, dictionary_indices

from coxtui.model.arrays import Bools, Ints

_FORMULA = re.compile(r"\s*[=@]|\s*[-+](?![\d.,]*(?:[eE][-+]?\d+)?\s*$)|[\t\r]")


def as_spreadsheet_text(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def tidy(cell: str) -> str:
    """A cell without its padding, or the apostrophe that `as_spreadsheet_text` gave it."""
    return (cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell).strip()


def text_array(cells: Iterable[str]) -> Array:
    return Array(list(cells), DataType.string())


def joined_arrays(parts: Sequence[Array]) -> Array:
    return ChunkedArray(list(parts)).combine_chunks() if parts else text_array([])


def nulls(array: Array) -> Bools:
    return compute.is_null(array).to_numpy() if array.null_count else np.zeros(len(array), dtype=bool)


def without_nulls(array: Array) -> Array:
    return compute.filter(array, compute.is_not_null(array)) if array.null_count else array


@dataclass(frozen=True, eq=False)
class Column:
    """The cells are Arrow's, as a Python string for each would take most of a large file's time and memory."""

    name: str
    texts: Array | ChunkedArray  # in the batches that were read, to save a copy. An empty cell may be null
    labels: dict[str, str] = field(default_factory=dict)  # a statistics package's codes in order, each with its label

    @classmethod
    def of(cls, name: str, cells: Iterable[str]) -> Column:
        return cls(name, text_array(cells))

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, row: int) -> str:
        return tidy(self.texts[int(row)].as_py() or "")

    def joined(self) -> Array:
        return self.texts if isinstance(self.texts, Array) else self.texts.combine_chunks()

    def raw(self) -> list[str]:
        return [cell or "" for cell in self.texts.to_pylist()]

    def cells(self) -> list[str]:
        return list(map(tidy, self.raw()))

    def distinct(self) -> tuple[list[str], Ints]:
        """The different cells, as they are written, and each row's place among them."""
        texts = self.joined()
        encoded = compute.dictionary_encode(without_nulls(texts))
        cells: list[str] = list(dictionary_dictionary(encoded).to_pylist())
        if not texts.null_count:
            return cells, dictionary_indices(encoded).to_numpy().astype(np.intp)
        codes = np.full(len(self), len(cells))
        codes[~nulls(texts)] = dictionary_indices(encoded).to_numpy()
        return [*cells, ""], codes

    def take(self, rows: Ints) -> Column:
        if len(rows) * 200 < len(self):  # a few are not worth joining the batches for
            return replace(self, texts=text_array(self.texts[row].as_py() or "" for row in rows.tolist()))
        return replace(self, texts=self.joined().take(np.ascontiguousarray(rows)))

    def head(self, count: int) -> Column:
        return replace(self, texts=self.texts.slice(0, min(count, len(self))))

    def spliced(self, start: int, stop: int, cells: list[str]) -> Column:
        texts = self.joined()
        parts = texts.slice(0, start), text_array(cells), texts.slice(stop)
        return replace(self, texts=joined_arrays(parts))


@dataclass(frozen=True)
class Style:
    """How a text file was written, so that a save can write it the same way, and a script can read it."""

    delimiter: str = ","
    encoding: str = "utf-8"
    line_end: str = "\n"
    above_header: tuple[tuple[str, ...], ...] = ()
    comments: tuple[str, ...] = ()  # whole lines, at the very top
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
    is_text: bool = True  # rather than a format with typed cells

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def __getitem__(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def take(self, rows: Ints) -> Table:
        return replace(self, columns=tuple(column.take(rows) for column in self.columns), lines=self.lines[rows])

    def with_cell(self, row: int, name: str, text: str) -> Table:
        target = self[name]
        columns = (column.spliced(row, row + 1, [text]) if column is target else column for column in self.columns)
        return replace(self, columns=tuple(columns))

    def with_row(self, at: int, cells: dict[str, str]) -> Table:
        columns = tuple(column.spliced(at, at, [cells.get(column.name, "")]) for column in self.columns)
        return replace(self, columns=columns, lines=np.insert(self.lines, at, 0))

    def with_column(self, column: Column) -> Table:
        return replace(self, columns=(*self.columns, column))
