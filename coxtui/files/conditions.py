"""Which rows meet a condition."""

import numpy as np

from coxtui.files.cells.levels import Levels
from coxtui.files.cells.numbers import Numbers
from coxtui.files.cells.reader import CellReader
from coxtui.files.condition_text import Condition, parse_condition
from coxtui.files.faults import Fault, Faults, LedgerError, listed, quoted
from coxtui.files.settings import Setting
from coxtui.files.table import Table
from coxtui.model.arrays import Bools, Floats
from coxtui.model.refusal import Refusal
from coxtui.model.terms import ORDERINGS
lazy from coxtui.files.cells.instants import Instants  # dateutil is slow to import
lazy from coxtui.files.cells.typed import typed_value  # most ledgers have no condition


def rows_meeting(reader: CellReader, text: str, must_occur: bool = True) -> Bools:
    """A missing value is neither below nor above anything. A value that no row has is most likely misspelt."""
    table = reader.table
    condition = parse_condition(table, text)
    if condition is None:
        advice = f"write it like COL=A|B, COL!=A or COL>=3; the header has {listed(table.names, 30)}"
        raise _error(table, f"{quoted(text)} is not a condition on a column", advice)
    if condition.is_ordering:
        return ORDERINGS[condition.sign](*both_sides(reader, condition))
    levels = reader.levels(condition.column)
    codes = []
    for value in listed_values(condition, levels):
        if reader.markers.is_missing(value):
            codes.append(-1)
        elif found := _codes_for(reader, condition, levels, value):
            codes += found
        elif must_occur:
            raise _error(
                table, f"no row has {quoted(value)} in column {condition.column}", f"it holds {listed(levels.labels)}"
            )
    return np.isin(levels.codes, codes, invert=condition.sign == "!=")


def _codes_for(reader: CellReader, condition: Condition, levels: Levels, text: str) -> list[int]:
    """A number need not be spelled as its cells are."""
    code = levels.find(text)
    named = [] if code is None else [code]
    if named and (text in levels.labels or not text.endswith((".000", ",000"))):  # as a level, 50.000 would pass for 50
        return named
    numbers = numbers_in(reader, condition.column)
    if not numbers.mostly_numbers:
        return named
    value = value_in(reader, condition, text, numbers.values)
    return named if np.isnan(value) else np.unique(levels.codes[numbers.values == value]).tolist()


def numbers_in(reader: CellReader, name: str) -> Numbers:
    """Amounts count, as they do in a covariate."""
    numbers = reader.numbers(name)
    if not numbers.mostly_numbers and (found := reader.amounts(name, reader.levels(name))):
        return found[0]
    return numbers


def listed_values(condition: Condition, levels: Levels | None) -> list[str]:
    """A level may itself hold a bar."""
    if levels and levels.find(condition.value) is not None:
        return [condition.value]
    return [value.strip() for value in condition.value.split("|")]


def value_in(
    reader: CellReader, condition: Condition, text: str, values: Floats, setting: Setting = Setting.WHERE
) -> float:
    """One of a condition's values, or NaN if it is no number. `values` are the column's."""
    try:
        return typed_value(text, reader.table, condition.column, reader.decimal(condition.column), values)
    except Refusal as problem:
        raise _error(reader.table, str(problem), setting=setting) from None


def limit_of(reader: CellReader, condition: Condition, values: Floats, setting: Setting = Setting.WHERE) -> float:
    limit = value_in(reader, condition, condition.value, values, setting)
    if np.isnan(limit):
        raise _error(reader.table, f"in {condition}, {quoted(condition.value)} is not a number", setting=setting)
    return limit


def both_sides(reader: CellReader, condition: Condition) -> tuple[Floats, float]:
    table, name = reader.table, condition.column
    numbers = reader.numbers(name) if condition.is_on_dates else numbers_in(reader, name)
    faults = Faults(table.file, table.lines)
    if numbers.mostly_numbers:
        limit, cells = limit_of(reader, condition, numbers.values), table[name]
        faults.in_rows(
            numbers.words,
            name,
            lambda row: f"{quoted(cells[row])} is not a number, so {condition} cannot be told",
            "correct it",
        )
        faults.check()
        return numbers.values, limit

    if not condition.is_on_dates:
        raise _error(
            table,
            f"column {name} does not hold numbers",
            "compare text with = or !=, and dates with one like 2026-03-31",
        )
    dates = Instants(table, [name], reader.settings, reader.markers, faults)
    return dates.against(name, condition.value)


def _error(table: Table, problem: str, advice: str = "", setting: Setting = Setting.WHERE) -> LedgerError:
    return LedgerError(table.file, Fault(problem, advice, settled_by=(setting,)))
