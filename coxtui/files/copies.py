"""Finds rows that are in a file twice, as when two exports overlap."""

import re

from coxtui.files.cells.reader import CellReader
from coxtui.files.faults import Fault
from coxtui.files.ids import first_rows_of_ids
from coxtui.files.names import plain_name
from coxtui.files.quoting import as_argument
from coxtui.files.settings import Setting

_NUMBERED = r"\w*(_id|_no|nr|_num|number|_key|_ref|_code)"
_RUN_TOGETHER = r".*[a-z](ID|Id|No)|.*#"
_NAMED = r"(\w+_)?(name|e_?mail)|order|invoice|customer|account|employee"
_SAMPLE = 200


def copied_rows(reader: CellReader, unused: list[str]) -> Fault | None:
    """The first column that numbers or names anything is the rows' own id, if it repeats where a whole row does."""
    table = reader.table
    numbered = (
        name for name in unused if re.fullmatch(_NUMBERED, plain_name(name)) or re.fullmatch(_RUN_TOGETHER, name)
    )
    named = (name for name in unused if re.fullmatch(_NAMED, plain_name(name)))
    name = next(numbered, None) or next(named, None)
    if name is None or (ids := first_rows_of_ids(table, name, reader.settings)).first is None:
        return None
    repeats = ids.repeats
    if not 0 < len(repeats) <= len(table) / 2:
        return None
    some = repeats[:_SAMPLE]
    rows, firsts = (
        zip(*(column.raw() for column in table.take(each).columns), strict=True) for each in (some, ids.first[some])
    )
    copies = some[[row == first for row, first in zip(rows, firsts, strict=True)]]
    if len(copies) < 0.75 * len(some):  # a later export has brought some up to date
        return None
    count = f"copies in all: {len(repeats):,}" if len(copies) == len(some) else f"repeats in all: {len(repeats):,}"
    problem = f"this row is a copy of line {table.lines[ids.first[copies[0]]]}; {count}"
    advice = (
        f"keep one of each with --id {as_argument(name)} --per-case first or last; --id '' takes each row as a case"
    )
    return Fault(problem, advice, int(table.lines[copies[0]]), name, (Setting.ID, Setting.PER_CASE))
