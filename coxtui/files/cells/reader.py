"""Reads a table's columns under one set of settings."""

import numpy as np

from coxtui.files.cells.amounts import split_amounts
from coxtui.files.cells.levels import Levels, read_levels
from coxtui.files.cells.markers import Markers
from coxtui.files.cells.numbers import Numbers, decimal_kind, parse_numbers, plain_numbers, read_numbers, with_the_rest
from coxtui.files.settings import Settings
from coxtui.files.table import Table
from coxtui.files.term_text import covariate_columns
from coxtui.model import progress
from coxtui.model.arrays import Floats


class CellReader:
    def __init__(self, table: Table, settings: Settings) -> None:
        self.table = table
        self.settings = settings
        self.markers = Markers(settings.missing or (), settings.not_missing or ())
        self.decimals: dict[str, str] = {}  # for each column that has been read as numbers

    def decimal(self, name: str) -> str:
        return self.decimals.get(name) or self._settle_decimal(name, plain_numbers(self.table[name]))

    def _settle_decimal(self, name: str, plain: Floats) -> str:
        """Only other columns that hold the model's numbers can help."""
        table, settings = self.table, self.settings
        helpers = {settings.time, settings.entry, settings.assigned, settings.last_seen}
        helpers.update(covariate_columns(table, settings))
        others = [column for column in table.columns if column.name in helpers - {name}]
        self.decimals[name] = settings.decimal or decimal_kind(table, table[name], plain, others)
        return self.decimals[name]

    def numbers(self, name: str) -> Numbers:
        progress.report()
        column = self.table[name]
        plain = plain_numbers(column)
        if (self.decimals.get(name) or self._settle_decimal(name, plain)) == "point":
            return with_the_rest(column, plain, "point", self.markers)
        return read_numbers(column, "comma", self.markers)

    def amounts(self, name: str, levels: Levels) -> tuple[Numbers, str] | None:
        """With their one currency or unit, if that is what the column's levels are."""
        if not (split := split_amounts(levels.labels)):
            return None
        values = np.append(parse_numbers(split[0], self.decimal(name)), np.nan)
        return Numbers(values[levels.codes], levels.codes < 0), split[1]

    def levels(self, name: str) -> Levels:
        progress.report()
        return read_levels(self.table[name], self.markers)
