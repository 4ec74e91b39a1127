"""Conditions on a column as they are typed, such as site=north|south or day>=3. Nothing in one is run as code."""

import re
from dataclasses import dataclass

from coxtui.files.names import column_called
from coxtui.files.table import Table
from coxtui.model.terms import ORDERINGS

_SIGN = re.compile(r"!=|<=|>=|==|[=<>]")


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    value: str

    def __str__(self) -> str:
        return f"{self.column}{self.sign}{self.value}"

    @property
    def is_ordering(self) -> bool:
        return self.sign in ORDERINGS

    @property
    def is_on_dates(self) -> bool:
        return self.is_ordering and bool(re.fullmatch(r"\d{4}-\d\d-\d\d.*", self.value))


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
