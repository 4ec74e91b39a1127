"""Tells which rows have the same id."""

from dataclasses import dataclass

import numpy as np
from arro3 import compute
from arro3.core import dictionary_dictionary

from coxtui.files.cells.markers import USUAL, Markers
from coxtui.files.settings import Settings
from coxtui.files.table import Column, Table, joined_arrays, text_array, tidy
from coxtui.model import progress
from coxtui.model.arrays import Bools, Ints

_BLANKS = sorted({spelling for marker in USUAL for spelling in (marker, marker.upper(), "NaN")})


@dataclass(frozen=True, eq=False)
class Ids:
    first: Ints | None  # for each row, the first with its id; None if no id repeats
    missing: Bools


def first_rows_of_ids(table: Table, name: str, settings: Settings) -> Ids:
    progress.report()
    column = table[name]
    if table.style.plain and _all_differ(column):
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


def _all_differ(column: Column) -> bool:
    """From each other and from the usual markers, which settles the usual case without a string for each row."""
    texts = joined_arrays([column.texts, text_array(_BLANKS)])
    return not texts.null_count and len(dictionary_dictionary(compute.dictionary_encode(texts))) == len(texts)
