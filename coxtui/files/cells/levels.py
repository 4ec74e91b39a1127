"""Reads cells as the levels of a category."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from coxtui.files.cells.markers import Markers, fold
from coxtui.files.table import Column, tidy
from coxtui.model.arrays import Ints


@dataclass(frozen=True, eq=False)
class Levels:
    """A column's distinct values, in order. A missing cell has the code −1."""

    labels: list[str]
    codes: Ints
    aliases: dict[str, str] = field(default_factory=dict)  # between a statistics package's codes and labels, folded
    merged: dict[str, str] = field(default_factory=dict)  # each other spelling, and the label that it was read as

    @property
    def counts(self) -> Ints:
        """How many rows have each level."""
        return np.bincount(self.codes + 1, minlength=len(self.labels) + 1)[1:]

    def among(self, rows: Ints) -> Levels:
        """Only these rows, and the levels that they have."""
        codes = self.codes[rows]
        present = np.bincount(codes, minlength=len(self.labels)) > 0
        labels = [label for label, used in zip(self.labels, present, strict=True) if used]
        return replace(self, labels=labels, codes=(np.cumsum(present) - 1)[codes])

    def find(self, value: str) -> int | None:
        keys = [fold(label) for label in self.labels]
        return next((keys.index(key) for key in (fold(value), self.aliases.get(fold(value))) if key in keys), None)

    def reordered(self, order: Sequence[int] | Ints) -> Levels:
        codes = np.append(np.argsort(order), -1)[self.codes]
        return replace(self, labels=[self.labels[index] for index in order], codes=codes)

    def starting_with(self, values: Sequence[str]) -> Levels:
        """Those of these values that it has come first."""
        first = dict.fromkeys(index for index in map(self.find, values) if index is not None)
        return self.reordered([*first, *(index for index in range(len(self.labels)) if index not in first)])

    def by_number(self) -> Levels:
        """In the order of their values, if they are all numbers."""
        try:
            return self.reordered(np.argsort(np.array(self.labels, dtype=float), kind="stable"))
        except ValueError:
            return self


def read_levels(column: Column, markers: Markers) -> Levels:
    """In code point order, or in that of the column's own codes."""
    distinct, codes = column.distinct()
    cells = list(map(tidy, distinct))
    keys, counts = list(map(fold, cells)), np.bincount(codes).tolist()
    pairs = [(fold(code), fold(label)) for code, label in column.labels.items()]
    aliases = dict(pairs) | {label: code for code, label in pairs}
    coded_missing = {key for key, alias in aliases.items() if alias in markers.added}
    spelling: dict[str, str] = {}
    # The commonest spelling names a level, so that one stray capital cannot change which is the reference.
    for index in sorted(range(len(cells)), key=lambda index: (-counts[index], cells[index])):
        if keys[index] not in spelling and keys[index] not in coded_missing and not markers.is_missing(cells[index]):
            spelling[keys[index]] = cells[index]
    place = {key: index for index, key in enumerate(sorted(spelling, key=spelling.__getitem__))}
    merged = {cell: spelling[key] for cell, key in zip(cells, keys, strict=True) if spelling.get(key, cell) != cell}
    levels = Levels(
        [spelling[key] for key in place], np.array([place.get(key, -1) for key in keys])[codes], aliases, merged
    )
    return levels.starting_with(list(column.labels.values())) if column.labels else levels
