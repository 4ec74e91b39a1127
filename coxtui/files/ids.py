"""Tells which rows have the same id."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from string import ascii_letters, digits
from weakref import WeakKeyDictionary

import numpy as np
from arro3.core import DataType

from coxtui.files.cells.markers import USUAL, Markers
from coxtui.files.settings import Settings
from coxtui.files.table import Column, Table, tidy
from coxtui.model import progress
from coxtui.model.arrays import Bools, Ints, run_starts

_BLANKS = {"".join(each) for marker in USUAL for each in product(*zip(marker, marker.upper(), strict=True))}
_PLAIN = f"{ascii_letters}{digits}-_./:@".encode()
_BLOCK = 20_000
_verdicts: WeakKeyDictionary[Column, bool] = WeakKeyDictionary()  # guessing the id asks, and so does reading it


@dataclass(frozen=True, eq=False)
class Ids:
    first: Ints | None  # for each row, the first with its id; None if no id repeats
    missing: Bools

    @cached_property
    def repeats(self) -> Ints:
        """The rows whose id an earlier one has."""
        rows = np.arange(len(self.missing))
        return rows[:0] if self.first is None else rows[(self.first != rows) & ~self.missing]


def first_rows_of_ids(table: Table, name: str, settings: Settings) -> Ids:
    progress.report()
    column = table[name]
    if all_differ(column):
        return Ids(None, np.zeros(len(table), dtype=bool))
    distinct, codes = column.distinct()
    cells = list(map(tidy, distinct))
    # A code that was added for missing values, such as 999, may well be somebody's id.
    markers = Markers(removed=settings.not_missing or ())
    missing = np.array([not cell[-1:].isdigit() and markers.is_missing(cell) for cell in cells])[codes]
    if cells != distinct:
        codes = Column.of(name, cells).distinct()[1][codes]
    if codes.max() + 1 == len(table):
        return Ids(None, missing)
    first = np.full(codes.max() + 1, len(table))
    np.minimum.at(first, codes, np.arange(len(table)))
    return Ids(first[codes], missing)


def all_differ(column: Column) -> bool:
    """Whether the cells are plain codes, unlike each other and the usual markers."""
    if column not in _verdicts:
        _verdicts[column] = _hashes_differ(column)
    return _verdicts[column]


def _hashes_differ(column: Column) -> bool:
    """They tell in little memory."""
    if column.texts.null_count:
        return False
    texts = column.joined().cast(DataType.binary())
    hashes = [np.array([hash(blank.encode()) for blank in _BLANKS])]
    for start in range(0, len(texts), _BLOCK):
        cells = texts.slice(start, min(_BLOCK, len(texts) - start)).to_numpy().tolist()
        if b"".join(cells).translate(None, _PLAIN):
            return False
        hashes.append(np.fromiter(map(hash, cells), np.int64, len(cells)))
    return bool(run_starts(np.sort(np.concatenate(hashes))).all())
