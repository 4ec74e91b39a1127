"""Chooses the rows that are cases: no totals, those that meet the conditions, and perhaps one for each id."""

import re
from dataclasses import dataclass

import numpy as np

from coxtui.files.cells.markers import Markers, fold
from coxtui.files.cells.numbers import read_numbers
from coxtui.files.cells.reader import CellReader
from coxtui.files.faults import Fault, Faults, LedgerError, quoted
from coxtui.files.ids import first_rows_of_ids
from coxtui.files.settings import Setting, Settings
from coxtui.files.table import Table
from coxtui.files.term_text import covariate_columns, used_columns
from coxtui.model.arrays import Ints
lazy from coxtui.files.conditions import rows_meeting

_SUMMARY = re.compile(
    r"((grand|sub|overall)[- ]?)?"
    r"(totals?|sums?|averages?|avg|means?|medians?|count|summe|gesamt|mittelwert|totale?|moyenne)"
    r"\s*(:.*|\(.*\)|of .*|for .*)?",
    re.IGNORECASE,
)
_LAST_ROWS = 6  # in which a summary is looked for


@dataclass(frozen=True, eq=False)
class Selection:
    rows: Ints  # of the file's table
    table: Table  # just those
    summaries: list[int]
    notes: list[str]


def select_rows(table: Table, settings: Settings, values_must_occur: bool) -> Selection:
    summaries = _summary_rows(table, settings)
    notes = [f"line {table.lines[row]} is a row of totals or means, and is left out" for row in summaries]
    rows = np.delete(np.arange(len(table)), summaries)
    kept = table.take(rows) if summaries else table
    if settings.where:
        reader = CellReader(kept, settings)
        meeting = np.logical_and.reduce([rows_meeting(reader, text, values_must_occur) for text in settings.where])
        conditions = " and ".join(settings.where)
        if not meeting.any():
            raise LedgerError(table.file, Fault(f"no row has {conditions}", settled_by=(Setting.WHERE,)))
        notes.append(f"kept {meeting.sum():,} of {len(rows):,} rows, which have {conditions}")
        rows = rows[meeting]
        kept = table.take(rows)
    if settings.per_case:
        chosen = _one_per_case(kept, settings)
        notes.append(f"kept the {settings.per_case} row of each {settings.id}: {len(chosen):,} of {len(rows):,}")
        rows = rows[chosen]
        kept = table.take(rows)
    return Selection(rows, kept, summaries, notes)


def _summary_rows(table: Table, settings: Settings) -> list[int]:
    """The last rows, if they are labelled so or their time is the sum of all the others'."""
    rows: list[int] = []
    for row in reversed(range(max(1, len(table) - _LAST_ROWS), len(table))):
        if not _is_labelled_summary(table, settings, row):
            break
        rows.insert(0, row)
    if not rows and _ends_in_a_sum(table, settings):
        return [len(table) - 1]
    return rows


def _is_labelled_summary(table: Table, settings: Settings, row: int) -> bool:
    """A label is a row's first filled cell. "Average" may also be a level, if other rows have it too."""
    column = next((column for column in table.columns if column.name and column[row]), None)
    if column is None or not _SUMMARY.fullmatch(column[row]):
        return False
    if sum(fold(cell) == fold(column[row]) for cell in column.raw() if _SUMMARY.fullmatch(cell.strip())) > 1:
        return False
    roles = {role for role, name in used_columns(table, settings) if name == column.name}
    if roles & {"covariate", "strata", "event"} and all(table[name][row] for _, name in used_columns(table, settings)):
        problem = f"{quoted(column[row])} could be a case's value, or start a row of totals"
        advice = "delete the row if it is totals, or else move it up among the cases"
        raise LedgerError(table.file, Fault(problem, advice, int(table.lines[row]), column.name))
    return True


def _ends_in_a_sum(table: Table, settings: Settings) -> bool:
    """With no label, its event cell must also be empty or a count."""
    if not settings.time or not settings.event or len(table) < 5:
        return False
    last, events = len(table) - 1, table[settings.event]
    if not re.fullmatch(r"|[2-9]|\d\d+", events[last]) or events[last] in events.head(min(last, 1000)).cells():
        return False
    times = read_numbers(table[settings.time], settings.decimal or "point", Markers()).values
    return bool(np.isclose(times[last], np.nansum(times[:last]), rtol=1e-6))


def _one_per_case(table: Table, settings: Settings) -> Ints:
    """In the file's order. A row with no id stays, to be refused or dropped as incomplete."""
    assert settings.id
    reader, rows = CellReader(table, settings), np.arange(len(table))
    ids = first_rows_of_ids(table, settings.id, settings)
    if ids.first is None:
        return rows
    first = np.where(ids.missing, rows, ids.first)
    if settings.per_case == "first":
        return np.flatnonzero(first == rows)
    last = rows.copy()
    np.maximum.at(last, first, rows)
    _check_last_rows(reader, last[first])
    return np.flatnonzero(last[first] == rows)


def _check_last_rows(reader: CellReader, last: Ints) -> None:
    table, settings = reader.table, reader.settings
    faults, ids = Faults(table.file, table.lines), table[settings.id or ""]
    for name in covariate_columns(table, settings):
        codes, cells = reader.levels(name).codes, table[name]
        faults.in_rows(
            (codes != codes[last]) & (codes >= 0) & (codes[last] >= 0),
            name,
            lambda row, cells=cells: (
                f"{quoted(ids[row])} has {quoted(cells[row])} here but {quoted(cells[last[row]])} in its last row"
            ),  # type: ignore[misc]
            "a value that changed cannot be copied back to time zero; use start–stop rows with --entry, or --assigned",
            (Setting.COVARIATES, Setting.PER_CASE),
        )
    if settings.time:
        times = reader.numbers(settings.time).values
        faults.in_rows(
            times > times[last],
            settings.time,
            lambda row: (
                f"{quoted(ids[row])} is followed for longer here than in its last row, on line {table.lines[last[row]]}"
            ),
            "sort the rows by time, or use --per-case first if they run backwards",
            (Setting.PER_CASE,),
        )
    faults.check()
