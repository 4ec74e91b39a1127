"""Reads a table's columns under one set of settings."""

from coxtui.files.cells.levels import Levels, read_levels
from coxtui.files.cells.markers import Markers
from coxtui.files.cells.numbers import Numbers, decimal_kind, read_numbers
from coxtui.files.settings import Settings
from coxtui.files.table import Table
from coxtui.files.term_text import covariate_columns
from coxtui.model import progress


class CellReader:
    def __init__(self, table: Table, settings: Settings) -> None:
        self.table = table
        self.settings = settings
        self.markers = Markers(settings.missing or (), settings.not_missing or ())
        self.decimals: dict[str, str] = {}  # for each column that has been read as numbers

    def decimal(self, name: str) -> str:
        """Only other columns that hold the model's numbers can help to settle it."""
        if name not in self.decimals:
            settings = self.settings
            helpers = {
                settings.time,
                settings.entry,
                settings.assigned,
                settings.last_seen,
                *covariate_columns(self.table, settings),
            }
            others = [column for column in self.table.columns if column.name in helpers - {name}]
            self.decimals[name] = settings.decimal or decimal_kind(self.table, self.table[name], others)
        return self.decimals[name]

    def numbers(self, name: str) -> Numbers:
        progress.report()
        return read_numbers(self.table[name], self.decimal(name), self.markers)

    def levels(self, name: str) -> Levels:
        progress.report()
        return read_levels(self.table[name], self.markers)
