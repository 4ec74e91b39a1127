"""Finds cases that are in a file twice, as when two exports overlap."""

import re
from collections.abc import Sequence

import numpy as np

from coxtui.files.cells.reader import CellReader
from coxtui.files.faults import Fault
from coxtui.files.ids import Ids, first_rows_of_ids
from coxtui.files.names import plain_name
from coxtui.files.quoting import as_argument
from coxtui.files.settings import Setting
from coxtui.files.table import Column, Table
from coxtui.model.arrays import Bools, Ints

_NUMBERED = r"\w*(_id|_no|nr|_num|number|_key|_ref|_code)"
_RUN_TOGETHER = r".*[a-z](ID|Id|No)|.*#"
_NAMED = r"(\w+_)?(name|e_?mail|order)|invoice|customer|account|employee"
_CODE = r"[^\W\d]+[-_/ ]?\d[-\w/]*|\d{2,4}-?[^\W\d]+-?\d+|\d{5,}"  # as in RMA-1041, 24-CV-0113 or 100482
_OF_THE_EXPORT = r"source(_name|_file)?|file_?(name)?|export\w*"
_SAMPLE = 200
_MOST = 0.75  # of the repeats


def numbers_something(name: str) -> bool:
    return bool(re.fullmatch(rf"id|{_NUMBERED}", plain_name(name)) or re.fullmatch(_RUN_TOGETHER, name))


def copied_rows(reader: CellReader, unused: list[str], closed: Bools | None) -> Fault | None:
    """A column is the cases' own id if, where it repeats, so does the whole row or the opened date."""
    table, opened = reader.table, reader.settings.opened
    columns = [column for column in table.columns if not re.fullmatch(_OF_THE_EXPORT, plain_name(column.name))]
    name = _likeliest_id([column for column in columns if column.name in unused], columns[0])
    if name is None or (ids := first_rows_of_ids(table, name, reader.settings)).first is None:
        return None
    if not 0 < len(ids.repeats) <= len(table) / 2:
        return None
    some = ids.repeats[:_SAMPLE]
    are_copies = _alike(columns, some, ids.first[some])
    if are_copies.all():
        problem = f"this row is a copy of line {table.lines[ids.first[some[0]]]}; copies in all: {len(ids.repeats):,}"
        return _fault(table, name, int(some[0]), problem, "first")
    are_same = _alike([table[opened]], some, ids.first[some]) if closed is not None and opened else are_copies
    if are_same.mean() < _MOST:
        return None
    row = int(some[are_same][0])
    problem = (
        f"this row seems to be the case on line {table.lines[ids.first[row]]} again, as when two exports overlap; "
        f"repeats in all: {len(ids.repeats):,}"
    )
    return _fault(table, name, row, problem, _the_newer(ids, closed))


def _likeliest_id(unused: list[Column], first: Column) -> str | None:
    """The table's first if it holds codes, or else the first that numbers anything, or else that names anything."""
    names = [column.name for column in unused]
    found = [*filter(numbers_something, names), *(name for name in names if re.fullmatch(_NAMED, plain_name(name)))]
    if first in unused and all(re.fullmatch(_CODE, cell) for cell in first.head(20).cells()):
        found.insert(0, first.name)
    return next(iter(found), None)


def _alike(columns: Sequence[Column], rows: Ints, others: Ints) -> Bools:
    return np.all([np.equal(column.take(rows).raw(), column.take(others).raw()) for column in columns], axis=0)


def _the_newer(ids: Ids, closed: Bools | None) -> str:
    """Of the two exports, the one in which more cases have closed."""
    assert ids.first is not None
    if closed is not None and closed[ids.first[ids.repeats]].sum() > closed[ids.repeats].sum():
        return "first"
    return "last"


def _fault(table: Table, name: str, row: int, problem: str, kept: str) -> Fault:
    advice = f"keep one of each with --id {as_argument(name)} --per-case {kept}; --id '' takes each row as a case"
    return Fault(problem, advice, int(table.lines[row]), name, (Setting.ID, Setting.PER_CASE))
