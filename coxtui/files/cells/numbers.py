"""Reads cells as numbers, with either decimal mark."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from arro3.core import Array, DataType

from coxtui.files.cells.markers import Markers, fold
from coxtui.files.faults import Fault, LedgerError, quoted
from coxtui.files.settings import Setting
from coxtui.files.table import Column, Table, nulls, text_array, tidy, without_nulls
from coxtui.model.arrays import Bools, Floats

MARKS = {"point": (".", ","), "comma": (",", ".")}  # the decimal mark, and the one for thousands
_SAMPLE = 3000  # cells
_WIDE_FORMS = str.maketrans("０１２３４５６７８９．，−", "0123456789.,-")


@dataclass(frozen=True, eq=False)
class Numbers:
    """NaN stands wherever a cell is missing or is not a number."""

    values: Floats
    missing: Bools

    @property
    def words(self) -> Bools:
        return np.isnan(self.values) & ~self.missing

    @property
    def mostly_numbers(self) -> bool:
        return bool(2 * np.count_nonzero(self.words) <= np.count_nonzero(~self.missing))


def _cast(texts: Array, kind: DataType) -> Floats:
    """NaN for each cell that is not a plain number."""
    cast = texts.cast(kind)
    if not cast.null_count:
        return cast.to_numpy().astype(float)
    values = np.full(len(texts), np.nan)
    values[~nulls(cast)] = without_nulls(cast).to_numpy()
    return values


@cache
def _grouped(kind: str) -> re.Pattern[str]:
    decimal, group = map(re.escape, MARKS[kind])
    return re.compile(rf"(?<![^\0])[-+]?[1-9]\d{{0,2}}(?:[{group} \xa0\u202f'’]\d{{3}})+(?:{decimal}\d*)?(?![^\0])")


def parse_numbers(cells: Sequence[str], kind: str) -> Floats:
    """Of tidy cells, which may have thousands separators."""
    if not cells:
        return np.zeros(0)
    decimal, group = MARKS[kind]
    text = "\0".join(cells)
    if not text.isascii():
        text = text.translate(_WIDE_FORMS)
    text = _grouped(kind).sub(lambda number: re.sub(rf"[^-+\d{decimal}]", "", number[0]), text)
    return _cast(text_array(text.replace(group, "!").replace(decimal, ".").split("\0")), DataType.float64())


def plain_numbers(column: Column, kind: str = "point") -> Floats:
    """The cells that Arrow can read, with NaN for the rest. It knows no decimal comma."""
    return _cast(column.joined(), DataType.float64() if kind == "point" else DataType.int64())


def read_numbers(column: Column, kind: str, markers: Markers) -> Numbers:
    return with_the_rest(column, plain_numbers(column, kind), kind, markers)


def with_the_rest(column: Column, values: Floats, kind: str, markers: Markers) -> Numbers:
    """Fills in a column's plain numbers, reading each different one of its other cells once."""
    missing = np.zeros(len(values), dtype=bool)
    if len(rest := np.flatnonzero(np.isnan(values))):
        distinct, codes = column.take(rest).distinct()
        cells = list(map(tidy, distinct))
        parsed = parse_numbers(cells, kind)
        absent = np.zeros(len(cells), dtype=bool)
        for place in np.flatnonzero(np.isnan(parsed)).tolist():
            absent[place] = len(cells[place]) < 30 and markers.is_missing(cells[place])
        values[rest], missing[rest] = parsed[codes], absent[codes]
    if markers.added:
        labelled = [code for code, label in column.labels.items() if fold(label) in markers.added]
        missing |= np.isin(values, parse_numbers(markers.added + labelled, kind))
        values[missing] = np.nan
    return Numbers(values, missing)


def _cell_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\0]) *(?:[$€£¥] ?|[A-Z]{{3}} )?[-+−]?(?:{pattern}) *(?:[^\W\d]+|[+%$€£])? *(?![^\0])")


@cache
def _proof(kind: str) -> re.Pattern[str]:
    """A cell that can be read only with this mark."""
    decimal, group = map(re.escape, MARKS[kind])
    return _cell_pattern(
        rf"(?![1-9]\d{{0,2}}{decimal}\d{{3}}(?![\deE]))\d*{decimal}\d+(?:[eE][-+]?\d+)?"
        rf"|[1-9]\d{{0,2}}(?:[{group} \xa0\u202f]\d{{3}})+{decimal}\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}}){{2,}}"
    )


def _shown_marks(text: str) -> list[str]:
    return [
        kind
        for kind, (decimal, group) in MARKS.items()
        if (decimal in text or group in text) and _proof(kind).search(text)
    ]


def _joined(column: Column) -> str:
    return "\0".join(column.raw())


def _surely_point(column: Column, plain: Floats, delimiter: str) -> bool:
    """Settles the usual columns without a look at each cell."""
    unread = column.take(np.flatnonzero(np.isnan(plain)))
    if any("," in cell for cell in unread.distinct()[0]):
        return False
    if delimiter == "," or _shown_marks(_joined(column.head(_SAMPLE))) == ["point"]:
        return True
    return column.joined().cast(DataType.int64()).null_count == len(unread) and "." not in _joined(unread)


def decimal_kind(table: Table, column: Column, plain: Floats, others: Sequence[Column]) -> str:
    """Whether 1,234 and 1.234 hold a fraction: the column decides if it can, then the others in use; else we ask."""
    delimiter = table.style.delimiter
    if _surely_point(column, plain, delimiter):
        return "point"
    text = _joined(column)
    if len(shown := _shown_marks(text)) == 1:
        return shown[0]
    doubtful = _proof("comma").search(text) or _cell_pattern(r"[1-9]\d{0,2}[.,]\d{3}").search(text)
    if doubtful is None:
        return "point"
    if not shown:
        shown = _shown_marks("\0".join(_joined(other.head(_SAMPLE)) for other in others))
        if len(shown) == 1:
            return shown[0]
        # Beside whole numbers, as in 950 and 1,200, the mark may well be for thousands.
        grouping = delimiter != "," and _cell_pattern(r"[1-9]\d{0,2}").search(text)
        if not shown and not grouping and ("," in doubtful[0]) == (delimiter == ";"):
            return "comma" if delimiter == ";" else "point"
    problem = (
        f"{quoted(doubtful[0].strip())} can be read in two ways, and the file does not settle which mark is decimal"
    )
    line = int(table.lines[text.count("\0", 0, doubtful.start())])
    raise LedgerError(
        table.file,
        Fault(problem, "say so with --decimal point or --decimal comma", line, column.name, (Setting.DECIMAL,)),
    )
