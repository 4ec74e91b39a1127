"""What-if changes. Each gives a new ledger that has passed the same checks as a file; none touches the disk."""

import re
from dataclasses import replace

import numpy as np

from coxtui.files.build import build
from coxtui.files.cells import MISSING, decimal_mark, fold, read_levels
from coxtui.files.events import OPPOSITES
from coxtui.files.faults import Faults, LedgerError
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.settings import Settings
from coxtui.files.sidecar import About
from coxtui.files.table import Column, Table, as_spreadsheet_text
from coxtui.files.values import Values
from coxtui.model.refusal import Refusal


def new_ledger() -> Ledger:
    """The smallest ledger with an estimate, to build on."""
    cells = {"id": "ABCD", "day": "1234", "event": "1110", "x": "1010"}
    table = Table("new ledger", tuple(Column.of(*item) for item in cells.items()), np.zeros(4, dtype=np.intp))
    return build(Origin("new-ledger", None, False, Settings()), table, Settings(), About())


def set_cell(ledger: Ledger, row: int, column: str, text: str) -> Ledger:
    settings, text = ledger.settings, text.strip().replace("\0", "")
    used = column in {name for _, name in settings.columns}
    may_be_empty = (settings.assigned, settings.closed, settings.empty_censored and settings.event)
    if used and text.casefold() in MISSING and column not in may_be_empty:
        raise Refusal(f"not changed: {column} needs a value")
    numeric = [settings.time, settings.entry, *(each.name for each in ledger.covariates if not each.levels)]
    if column in numeric and re.fullmatch(r"[-+]?\d*\.\d+", text):
        if text[-4:-3] == "." and ledger.table.style.delimiter != ",":
            text += "0"  # or 1.234 could be taken for thousands
        text = text.replace(".", decimal_mark(ledger.table, column, settings.decimal))
    return _rebuilt(ledger, ledger.table.with_cell(row, column, as_spreadsheet_text(text)))


def set_time(ledger: Ledger, row: int, text: str) -> Ledger:
    ledger = _with_durations(ledger)
    return set_cell(ledger, row, ledger.settings.time or "", text)


def flip_event(ledger: Ledger, row: int) -> Ledger:
    ledger = _with_durations(ledger)
    name, event_value = ledger.settings.event or "", ledger.settings.event_value
    cell = ledger.table[name][row]
    if fold(cell) in map(fold, ledger.settings.competing or ()):
        raise Refusal(f"not changed: {cell} is neither the event nor censored; edit that cell on screen 6")
    if event_value is None:
        return set_cell(ledger, row, name, _opposite(cell))
    if fold(cell) != fold(event_value):
        return set_cell(ledger, row, name, event_value)
    return set_cell(ledger, row, name, _censored_value(ledger, event_value))


def _opposite(cell: str) -> str:
    other = (OPPOSITES | {no: yes for yes, no in OPPOSITES.items()}).get(fold(cell), "1")
    if cell.isupper():
        return other.upper()
    return other.title() if cell.istitle() else other


def _censored_value(ledger: Ledger, event_value: str) -> str:
    taken = {fold(value) for value in (event_value, *(ledger.settings.competing or ()))}
    usual = "0" if event_value.isdigit() else "censored"
    in_use = read_levels(ledger.table[ledger.settings.event or ""]).labels
    return next(value for value in (*in_use, usual, "censored", "still followed") if fold(value) not in taken)


def add_case(ledger: Ledger, like_row: int) -> Ledger:
    """A copy of one row's used columns, under a new id."""
    table, settings = ledger.table, ledger.settings
    cells = {name: as_spreadsheet_text(table[name][like_row]) for _, name in settings.columns}
    if settings.id:
        taken = set(table[settings.id].cells())
        cells[settings.id] = next(name for number in range(1, len(taken) + 2) if (name := f"new{number}") not in taken)
    return _rebuilt(ledger, table.with_row(cells))


def remove_rows(ledger: Ledger, rows: list[int]) -> Ledger:
    table = ledger.table
    for row in sorted(set(rows), reverse=True):
        table = table.without_row(row)
    if not len(table):
        raise Refusal("not changed: a ledger needs at least one case")
    return _rebuilt(ledger, table)


def _with_durations(ledger: Ledger) -> Ledger:
    """A ledger of dates gains columns of days and events to edit; the dates stay as they were, unused."""
    table, settings = ledger.table, ledger.settings
    if settings.time:
        return ledger
    values = Values(table, settings, Faults(table.file, table.lines))
    incomplete = values.incomplete
    outcome = values.event * 1.0
    coding = replace(settings, event_value=None, competing=None)
    if values.competing is not None and values.competing.any():
        outcome[values.competing] = 2
        coding = replace(settings, event_value="1", competing=("2",))
    made = {"time": ("days", np.where(incomplete, np.nan, values.time)), "event": ("event", outcome)}
    if values.assigned is not None:
        made["assigned"] = ("assigned_day", values.assigned)
    roles = {}
    for role, (name, numbers) in made.items():
        while name in table.names:
            name += "_"
        # A fourth decimal keeps 1.234 from being taken for thousands.
        texts = ("" if np.isnan(number) else repr(number).removesuffix(".0") for number in numbers.tolist())
        cells = (re.sub(r"\.\d{3}$", r"\g<0>0", text) for text in texts)
        mark = "," if settings.decimal == "comma" else "."
        table, roles[role] = table.with_column(Column.of(name, (cell.replace(".", mark) for cell in cells))), name
    settings = replace(coding, opened=None, closed=None, as_of=None, dates=None, entry="")
    about = replace(ledger.about, words=vars(ledger.words))
    return _rebuilt(replace(ledger, settings=settings.changed(**roles), about=about), table)


def _rebuilt(ledger: Ledger, table: Table) -> Ledger:
    try:
        return build(ledger.origin, table, ledger.settings, ledger.about)
    except LedgerError as error:
        raise Refusal(f"not changed: {replace(error.faults[0], line=None).located}") from None
