"""What helps in choosing a column: some of its values, and where the cursor should start."""

import re

from coxtui.document.text import clip
from coxtui.files.cells.dates import ORDERS, read_moment
from coxtui.files.cells.markers import fold
from coxtui.files.copies import numbers_something
from coxtui.files.events import OPPOSITES
from coxtui.files.faults import LedgerError
from coxtui.files.names import is_named
from coxtui.files.settings import Setting
from coxtui.files.table import Column, Table
from coxtui.tui.form.answers import Answers

SAMPLE = 500  # rows
SHOWN = 4
MOST_ENDINGS = 8
_DATED = (Setting.OPENED, Setting.CLOSED)


def _different(column: Column) -> list[str]:
    return list(dict.fromkeys(column.head(SAMPLE).cells()))


def examples(column: Column) -> str:
    values = _different(column)
    more = "…" if len(values) > SHOWN or len(column) > SAMPLE else ""
    return ", ".join(clip(value, 20) or "(empty)" for value in values[:SHOWN]) + more


def likeliest(answers: Answers, role: Setting) -> str | None:
    """The spare column that a fault names for the role, else the one that has it, else a spare one that suits it."""
    table, used = answers.draft.table, {name for _, name in answers.columns}
    spare = [name for name in table.names if is_named(name) and name not in used]
    faults = answers.outcome.faults if isinstance(answers.outcome, LedgerError) else []
    for fault in faults:
        if role in fault.settled_by and fault.column in spare:
            return fault.column
    if now := getattr(answers.settings, role):
        return str(now)
    if role is Setting.EVENT:
        spare.sort(key=lambda name: _unlike_an_event(table[name]))
    if role in _DATED:
        dated = date_columns(table, spare)
        if role is Setting.CLOSED:  # open cases leave it empty
            dated.sort(key=lambda name: "" not in _different(table[name]))
        spare = dated or spare
    return next(iter(spare), None)


def first_to_compare_by(table: Table, names: list[str]) -> int:
    """The place of the first that is neither dates nor, like an id, a different word in most rows."""
    for place, name in enumerate(names):
        words = [cell for cell in _different(table[name]) if re.search(r"[^\W\d]", cell)]
        is_id = numbers_something(name) or 2 * len(words) > min(len(table), SAMPLE)
        if not is_id and not _starts_with_dates(table[name]):
            return place
    return 0


def date_columns(table: Table, names: list[str]) -> list[str]:
    return [name for name in names if _starts_with_dates(table[name])]


def _starts_with_dates(column: Column) -> bool:
    """One slip does not count. A bare number may be a spreadsheet's date, but seldom is."""
    cells = [cell for cell in _different(column) if re.search(r"\d", cell)][: 2 * SHOWN]
    dates = sum(
        not re.fullmatch(r"[\d.,]{1,7}|\d+([.,]\d+)?", cell) and any(read_moment(cell, order) for order in ORDERS)
        for cell in cells
    )
    return dates > len(cells) * 2 / 3


def _unlike_an_event(column: Column) -> tuple[bool, bool]:
    """Yes and no come first, and then any few values that repeat."""
    values = {fold(value) for value in _different(column)}
    are_few = 2 <= len(values) <= min(MOST_ENDINGS, len(column) - 1)
    return not are_few, not values <= {"", *OPPOSITES, *OPPOSITES.values()}
