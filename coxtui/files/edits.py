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


class EditError(Exception):
    """An edit that would make the ledger invalid."""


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
        raise EditError(f"{column} needs a value")
    numeric = [settings.time, settings.entry, *(each.name for each in ledger.covariates if not each.levels)]
    if column in numeric and re.fullmatch(r"[-+]?\d*\.\d+", text):
        text = (text + "0" * (text[-4:-3] == "." and ledger.table.style.delimiter != ",")).replace(
            ".", decimal_mark(ledger.table, column, settings.decimal)
        )
    return _rebuilt(ledger, ledger.table.with_cell(row, column, as_spreadsheet_text(text)))


def set_time(ledger: Ledger, row: int, text: str) -> Ledger:
    ledger = _with_durations(ledger)
    return set_cell(ledger, row, ledger.settings.time or "", text)


def flip_event(ledger: Ledger, row: int) -> Ledger:
    ledger = _with_durations(ledger)
    name, event_value = ledger.settings.event or "", ledger.settings.event_value
    cell = ledger.table[name][row]
    if event_value is None:
        other = (OPPOSITES | {no: yes for yes, no in OPPOSITES.items()}).get(fold(cell), "1")
        other = other.upper() if cell.isupper() else other.title() if cell.istitle() else other
    elif fold(cell) != fold(event_value):
        other = event_value
    else:
        others = [label for label in read_levels(ledger.table[name]).labels if fold(label) != fold(event_value)]
        other = others[0] if others else "0" if event_value.isdigit() and int(event_value) else "censored"
    return set_cell(ledger, row, name, other)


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
        raise EditError("a ledger needs at least one case")
    return _rebuilt(ledger, table)


def _with_durations(ledger: Ledger) -> Ledger:
    """A ledger of dates gains columns of days and events to edit; the dates stay as they were, unused."""
    table, settings = ledger.table, ledger.settings
    if settings.time:
        return ledger
    values = Values(table, settings, Faults(table.file, table.lines))
    incomplete = values.incomplete
    made = {"time": ("days", np.where(incomplete, np.nan, values.time)), "event": ("event", values.event * 1.0)}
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
    settings = replace(settings, opened=None, closed=None, as_of=None, dates=None, event_value=None, entry="")
    about = replace(ledger.about, words=vars(ledger.words))
    return _rebuilt(replace(ledger, settings=settings.changed(**roles), about=about), table)


def _rebuilt(ledger: Ledger, table: Table) -> Ledger:
    try:
        return build(ledger.origin, table, ledger.settings, ledger.about)
    except LedgerError as error:
        fault = error.faults[0]
        # The rest of a fault advises on files and flags, which is no help in the app.
        reason = re.split(r"; |\. It holds", fault.problem)[0]
        raise EditError(f"{fault.column}: {reason}" if fault.column else reason) from None
