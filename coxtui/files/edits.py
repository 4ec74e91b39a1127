"""What-if changes. Each gives a new ledger that has passed the same checks as a file; none touches the disk."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from coxtui.files.build import build
from coxtui.files.cells.markers import Markers, fold
from coxtui.files.cells.numbers import MARKS
from coxtui.files.cells.reader import CellReader
from coxtui.files.equivalence import pinned, reads_alike
from coxtui.files.events import OPPOSITES
from coxtui.files.faults import Faults, LedgerError
from coxtui.files.follow_up import FollowUp, Notation, read_follow_up
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.settings import Settings
from coxtui.files.sidecar import About
from coxtui.files.table import Column, Table, as_spreadsheet_text
from coxtui.model.arrays import Floats, Ints
from coxtui.model.refusal import Refusal


def new_ledger() -> Ledger:
    """The smallest ledger with an estimate, to build on."""
    cells = {"id": "ABCD", "day": "1234", "event": "1110", "x": "1010"}
    table = Table("new ledger", tuple(Column.of(*item) for item in cells.items()), np.zeros(4, dtype=np.intp))
    return build(Origin("new-ledger", None, False, Settings()), table, Settings(), About())


def set_cell(ledger: Ledger, row: int, column: str, text: str) -> Ledger:
    settings, text = ledger.settings, text.strip().replace("\0", "").encode(errors="replace").decode()
    used = column in {name for _, name in ledger.columns}
    may_be_empty = (settings.assigned, settings.closed, settings.last_seen, settings.empty_censored and settings.event)
    if (
        used
        and column not in may_be_empty
        and Markers(settings.missing or (), settings.not_missing or ()).is_missing(text)
    ):
        raise Refusal(f"not changed: {column} needs a value")
    if column in ledger.reading.decimals and not any(
        each.name == column and each.levels for each in ledger.formula.variables
    ):
        text = _as_column_writes(text, MARKS[ledger.reading.decimals[column]][0])
    others = np.delete(np.arange(len(ledger.table)), row)
    return _rebuilt(ledger, ledger.table.with_cell(row, column, as_spreadsheet_text(text)), others, others)


def _as_column_writes(text: str, mark: str) -> str:
    """A typed fraction takes the column's decimal mark, whichever it was typed with."""
    fraction = re.fullmatch(r"([-+]?\d*)([.,])(\d+)", text)
    if fraction is None:
        return text
    whole, typed_mark, digits = fraction.groups()
    if len(digits) != 3:
        return f"{whole}{mark}{digits}"
    if typed_mark == "," != mark and re.fullmatch(r"[-+]?[1-9]\d{0,2}", whole):
        raise Refusal(f"not changed: {text} can be read in two ways; type {whole}{digits} or {whole}.{digits}")
    return f"{whole}{mark}{digits}0"  # a fourth decimal keeps it from being taken for thousands


def set_time(ledger: Ledger, row: int, text: str) -> Ledger:
    ledger = _with_plain_times(ledger)
    return set_cell(ledger, row, ledger.settings.time or "", text)


def flip_event(ledger: Ledger, row: int) -> Ledger:
    ledger = _with_plain_times(ledger)
    name, values = ledger.settings.event or "", ledger.settings.event_value
    cell = ledger.table[name][row]
    levels = CellReader(ledger.table, ledger.settings).levels(name)

    def is_among(named: tuple[str, ...] | None, code: int) -> bool:
        return code in map(levels.find, named or ())

    if is_among(ledger.settings.competing, levels.codes[row]):
        raise Refusal(f"not changed: {cell} is neither the event nor censored; edit that cell on screen 6")
    if not values:
        return set_cell(ledger, row, name, _opposite(cell))
    if not is_among(values, levels.codes[row]):
        found = levels.find(values[0])
        return set_cell(ledger, row, name, values[0] if found is None else levels.labels[found])
    taken = values + (ledger.settings.competing or ())
    free = [label for code, label in enumerate(levels.labels) if not is_among(taken, code)]
    usual = [value for value in ("0" if values[0].isdigit() else "censored", "still followed") if value not in taken]
    return set_cell(ledger, row, name, (free or usual)[0])


def _opposite(cell: str) -> str:
    other = (OPPOSITES | {no: yes for yes, no in OPPOSITES.items()}).get(fold(cell), "1")
    if cell.isupper():
        return other.upper()
    return other.title() if cell.istitle() else other


def add_case(ledger: Ledger, like_row: int) -> Ledger:
    """A copy of one row's used columns, under a new id."""
    table, settings = ledger.table, ledger.settings
    cells = {
        name: as_spreadsheet_text(table[name][like_row]) for name in table.names if name and name not in ledger.unused
    }
    if settings.id:
        taken = set(table[settings.id].cells())
        cells[settings.id] = next(name for number in range(1, len(taken) + 2) if (name := f"new{number}") not in taken)
    rows = np.arange(place_of_new_row(ledger))
    return _rebuilt(ledger, table.with_row(len(rows), cells), rows, rows)


def place_of_new_row(ledger: Ledger) -> int:
    """After the cases, and before any totals."""
    return len(ledger.table) - len(ledger.reading.summaries)


def remove_rows(ledger: Ledger, rows: list[int]) -> Ledger:
    kept = np.delete(np.arange(len(ledger.table)), rows)
    if not len(kept):
        raise Refusal("not changed: a ledger needs at least one case")
    return _rebuilt(ledger, ledger.table.take(kept), kept, np.arange(len(kept)))


def _with_plain_times(ledger: Ledger) -> Ledger:
    """Unless they are plain already, times and events get new columns to edit; the old stay as they were, unused."""
    table, settings = ledger.table, ledger.settings
    if settings.time and not settings.last_seen and Notation.PLUS not in ledger.reading.notations:
        return ledger
    every = _follow_up_of_every_row(ledger)
    outcome = every.event * 1.0
    settings = replace(settings, event_value=None, competing=None, empty_censored=None)
    if every.competing is not None and every.competing.any():
        outcome[every.competing] = 2
        settings = replace(settings, event_value=("1",), competing=("2",))
    outcome[np.logical_or.reduce(list(every.missing.values()))] = np.nan
    made = {"time": (ledger.words.units if every.unit else "time", every.time), "event": ("event", outcome)}
    if every.assigned is not None:
        made["assigned"] = (f"assigned_{ledger.words.unit}", every.assigned)
    for role, (name, numbers) in made.items():
        while name in table.names:
            name += "_"
        table = table.with_column(_number_column(name, numbers, len(table), settings.decimal))
        settings = settings.changed(**{role: name})
    settings = replace(settings, opened="", closed="", as_of=None, last_seen=None, entry=settings.entry or "")
    return _built(replace(ledger, about=replace(ledger.about, words=vars(ledger.words))), table, settings)


def _follow_up_of_every_row(ledger: Ledger) -> FollowUp:
    """Rows that are left out now need their times too, for when they are let back in."""
    cases = ledger.table.take(np.arange(place_of_new_row(ledger)))
    faults, settings = Faults(cases.file, cases.lines), replace(ledger.settings, dates=ledger.reading.date_order)
    with suppress(LedgerError):
        every = read_follow_up(CellReader(cases, settings), faults)
        faults.check()
        if every.unit == ledger.reading.unit:
            return every
    raise Refusal("not changed: some rows that are left out have no usable time; edit the cells on screen 6")


def _number_column(name: str, numbers: Floats, size: int, decimal: str | None) -> Column:
    cells = [""] * size
    for row, number in enumerate(numbers.tolist()):
        if np.isfinite(number):
            cells[row] = _as_column_writes(repr(number).removesuffix(".0"), MARKS[decimal or "point"][0])
    return Column.of(name, cells)


def _built(ledger: Ledger, table: Table, settings: Settings) -> Ledger:
    try:
        built = build(ledger.origin, table, settings, ledger.about, edited=True)
    except LedgerError as error:
        raise Refusal(f"not changed: {replace(error.faults[0], line=None).located}") from None
    if len(built.reading.summaries) > len(ledger.reading.summaries):
        raise Refusal("not changed: the last row would then read as a row of totals")
    return built


def _rebuilt(ledger: Ledger, table: Table, untouched: Ints, now_at: Ints) -> Ledger:
    """The untouched rows must mean what they did, if need be by stating what had been worked out from the cells."""
    try:
        rebuilt = _built(ledger, table, ledger.settings)
        if reads_alike(ledger, untouched, rebuilt, now_at):
            return rebuilt
    except Refusal:
        if pinned(ledger) == ledger.settings:
            raise
    rebuilt = _built(ledger, table, pinned(ledger))
    if not reads_alike(ledger, untouched, rebuilt, now_at):
        raise Refusal("not changed: that would change how other rows are read")
    return rebuilt
