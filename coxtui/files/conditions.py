"""Conditions on a column, such as site=north|south or day>=3. Nothing in one is run as code."""

import operator
import re
from dataclasses import dataclass

import numpy as np

from coxtui.files.cells.numbers import parse_numbers
from coxtui.files.cells.reader import CellReader
from coxtui.files.faults import Fault, Faults, LedgerError, listed, quoted
from coxtui.files.names import column_called
from coxtui.files.settings import Setting
from coxtui.files.table import Table
from coxtui.model.arrays import Bools, Floats

_SIGN = re.compile(r"!=|<=|>=|==|[=<>]")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    value: str

    def __str__(self) -> str:
        return f"{self.column}{self.sign}{self.value}"

    @property
    def is_ordering(self) -> bool:
        return self.sign in _ORDERINGS


def parse_condition(table: Table, text: str) -> Condition | None:
    """A column's name may itself hold a sign, so an exact name is looked for first."""
    splits = [
        (text[: sign.start()].strip(), sign[0].replace("==", "="), text[sign.end() :].strip())
        for sign in _SIGN.finditer(text)
    ]
    for name, sign, value in sorted(splits, key=lambda split: split[0] not in table.names):
        if name and (column := column_called(table, name)):
            return Condition(column, sign, value)
    return None


def rows_meeting(reader: CellReader, text: str, must_occur: bool = True) -> Bools:
    """A missing value is neither below nor above anything. A value that no row has is most likely misspelt."""
    table = reader.table
    condition = parse_condition(table, text)
    if condition is None:
        advice = f"write it like COL=A|B, COL!=A or COL>=3; the header has {listed(table.names, 30)}"
        raise _error(table, f"{quoted(text)} is not a condition on a column", advice)
    if condition.is_ordering:
        return _ORDERINGS[condition.sign](*_both_sides(reader, condition))
    levels = reader.levels(condition.column)
    values = [condition.value] if levels.find(condition.value) is not None else condition.value.split("|")
    codes = []
    for value in map(str.strip, values):
        if reader.markers.is_missing(value):
            codes.append(-1)
        elif (code := levels.find(value)) is not None:
            codes.append(code)
        elif must_occur:
            raise _error(
                table, f"no row has {quoted(value)} in column {condition.column}", f"it holds {listed(levels.labels)}"
            )
    return np.isin(levels.codes, codes, invert=condition.sign == "!=")


def _both_sides(reader: CellReader, condition: Condition) -> tuple[Floats, float]:
    table, name = reader.table, condition.column
    numbers, faults = reader.numbers(name), Faults(table.file, table.lines)
    if numbers.mostly_numbers:
        limit = parse_numbers([condition.value], "point" if "." in condition.value else reader.decimal(name))[0]
        if np.isnan(limit):
            raise _error(table, f"in {condition}, {quoted(condition.value)} is not a number")
        cells = table[name]
        faults.in_rows(
            numbers.words,
            name,
            lambda row: f"{quoted(cells[row])} is not a number, so {condition} cannot be told",
            "correct it",
        )
        faults.check()
        return numbers.values, limit
    from coxtui.files.cells.instants import Instants  # dateutil is slow to import

    if not re.fullmatch(r"\d{4}-\d\d-\d\d.*", condition.value):
        raise _error(
            table,
            f"column {name} does not hold numbers",
            "compare text with = or !=, and dates with one like 2026-03-31",
        )
    dates = Instants(table, [name], reader.settings, reader.markers, faults)
    return dates.against(name, condition.value)


def _error(table: Table, problem: str, advice: str = "") -> LedgerError:
    return LedgerError(table.file, Fault(problem, advice, settled_by=(Setting.WHERE,)))
