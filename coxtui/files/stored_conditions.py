"""Keeps a TOML file opening as it always has, though a number in its conditions would be refused if it were typed."""

import re
from contextlib import suppress
from dataclasses import replace

from coxtui.files.cells.reader import CellReader
from coxtui.files.cells.typed import TwoReadings, could_be_thousands, typed_value
from coxtui.files.condition_text import Condition, parse_condition
from coxtui.files.conditions import numbers_in
from coxtui.files.faults import LedgerError
from coxtui.files.settings import Settings
from coxtui.files.table import Table
from coxtui.files.term_text import covariate_factors


def with_decimal_points(table: Table, stored: Settings, given: Settings) -> tuple[Table, Settings]:
    """Each such number is respelled as the fraction that it was read as, and the table gets a note."""
    reader, notes = CellReader(table, given.over(stored)), []

    def respelled(text: str, conditions: list[Condition | None]) -> str:
        for condition in filter(None, conditions):
            for number in map(str.strip, condition.value.split("|")):
                if fraction := _as_fraction(reader, condition, number):
                    notes.append(f"in the TOML file's {condition}, the point in {number} is read as decimal")
                    text = re.sub(rf"(?<=[<>=|])\s*{re.escape(number)}(?!\d)", fraction, text)
        return text

    def in_term(text: str) -> list[Condition | None]:
        return [factor.condition for factor in covariate_factors(table, Settings(covariates=(text,)))]

    if stored.where and given.where is None:
        stored = replace(stored, where=tuple(respelled(text, [parse_condition(table, text)]) for text in stored.where))
    if stored.covariates and given.covariates is None:
        stored = replace(stored, covariates=tuple(respelled(text, in_term(text)) for text in stored.covariates))
    return replace(table, notes=(*table.notes, *notes)), stored


def _as_fraction(reader: CellReader, condition: Condition, number: str) -> str | None:
    """None unless it has two readings. Any other fault is reported when the ledger is built."""
    name = condition.column
    if not could_be_thousands(number) or (not condition.is_ordering and number in reader.levels(name).labels):
        return None
    try:
        with suppress(LedgerError):
            typed_value(number, reader.table, name, reader.decimal(name), numbers_in(reader, name).values)
    except TwoReadings as doubt:
        return doubt.as_fraction
    return None
