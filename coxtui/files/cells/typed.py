"""Reads a number that is typed for a column: a plain one, or one spelled as the column's cells are."""

import math
import re

import numpy as np

from coxtui.files.cells.amounts import split_amount
from coxtui.files.cells.numbers import parse_numbers
from coxtui.files.faults import quoted
from coxtui.files.table import Table, tidy
from coxtui.model.arrays import Floats
from coxtui.model.refusal import Refusal

_SAMPLE = 3000  # cells in which a unit is looked for
_REACH = 10  # nobody means a value that is this many times the column's largest


class TwoReadings(Refusal):
    def __init__(self, text: str, name: str, fraction: float) -> None:
        self.as_fraction = plain_text(fraction)
        super().__init__(
            f"{quoted(text)} can be read in two ways for {name}, as its point may be decimal or mark thousands; "
            f"write {self.as_fraction} or {1000 * fraction:.0f}"
        )


def could_be_thousands(text: str) -> bool:
    return bool(re.fullmatch(r"[-+−]?[1-9]\d{0,2}\.\d{3}", text))


def is_in_reach(value: float, values: Floats) -> bool:
    return bool((np.abs(values) >= abs(value) / _REACH).any())


def plain_text(value: float) -> str:
    """It reads back the same in any column, as a point before four figures cannot mark thousands."""
    text = f"{value + 0:.12g}"
    return f"{text}0" if could_be_thousands(text) else text


def typed_value(text: str, table: Table, name: str, decimal: str, values: Floats) -> float:
    """NaN if it is no number. `decimal` and `values` are the column's."""
    text = tidy(text)
    plain = float(parse_numbers([text], "point")[0])
    if could_be_thousands(text):
        if _points_may_group(table, decimal, values) and is_in_reach(1000 * plain, values):
            raise TwoReadings(text, name, plain)
        return plain
    if math.isnan(plain):
        text = _without_unit(text, table, name)
    own, plain = (float(parse_numbers([text], kind)[0]) for kind in (decimal, "point"))
    return plain if math.isnan(own) else own


def _points_may_group(table: Table, decimal: str, values: Floats) -> bool:
    """Whole numbers show no decimal mark, but semicolons between them suggest a comma."""
    return decimal == "comma" or (table.style.delimiter == ";" and not (values > np.floor(values)).any())


def _without_unit(text: str, table: Table, name: str) -> str:
    """Any unit but the column's own stays, so that 50k is not read as 50."""
    number, unit = split_amount(text)
    if unit and any(split_amount(cell)[1] == unit for cell in table[name].head(_SAMPLE).cells()):
        return number
    return text
