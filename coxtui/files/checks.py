"""Checks that compare rows and columns with one another. They look at the complete rows only."""

import numpy as np

from coxtui.files.cells.levels import Levels
from coxtui.files.events import Events
from coxtui.files.faults import Fault, Faults, listed, quoted
from coxtui.files.settings import Setting, Settings
from coxtui.files.table import Table
from coxtui.files.values import Values
from coxtui.model.arrays import Ints
from coxtui.model.risk import SAME_TIME, rank_times


def check_rows(table: Table, settings: Settings, values: Values, rows: Ints, faults: Faults) -> None:
    if settings.entry:
        _check_intervals(table, settings, values, rows, faults)
    if settings.id and values.owner is not None and (settings.strict or not settings.entry):
        ids = table[settings.id]
        later, earlier = _repeats(rows, values.owner[rows])
        faults.in_rows(
            later,
            settings.id,
            lambda row: f"{quoted(ids[row])} is a duplicate id, also on {_where(table, earlier[row])}",
            "if the rows are separate cases, name another column with --id, and this one with --cluster; "
            "if they are one case's periods, give --entry; or keep one row each, with --where or --per-case",
            (Setting.PER_CASE, Setting.WHERE, Setting.ENTRY, Setting.ID),
        )
    if settings.entry and settings.competing:
        _check_nothing_follows_competing(table, settings, values, rows, faults)
    if settings.strict:
        _check_classroom(table, settings, values, rows, faults)


def check_named_values(settings: Settings, events: Events, faults: Faults) -> None:
    """A value that no row has is most likely misspelt, and its rows would count as censored."""
    if not events.happened.any():
        return
    held = f"it holds {listed([quoted(label) for label in events.levels.labels])}"
    for setting, flag in ((Setting.EVENT_VALUE, "--event-value"), (Setting.COMPETING, "--competing value")):
        for value in getattr(settings, setting) or ():
            if events.levels.find(value) is None:
                problem = f"no row has the {flag} {quoted(value)}"
                faults.add(Fault(problem, held, column=settings.event, settled_by=(setting,)))


def _check_nothing_follows_competing(
    table: Table, settings: Settings, values: Values, rows: Ints, faults: Faults
) -> None:
    time, competing = values.follow_up.time, values.follow_up.competing
    if not settings.id or not settings.event or values.owner is None or competing is None:
        return
    rows = rows[np.isfinite(time[rows])]
    last = np.zeros(len(table))
    np.maximum.at(last, values.owner[rows], time[rows])
    ids, cells = table[settings.id], table[settings.event]
    faults.in_rows(
        rows[competing[rows] & (time[rows] < last[values.owner[rows]])],
        settings.event,
        lambda row: f"{quoted(cells[row])} rules the event out, but {quoted(ids[row])} has a later row",
        "mark only a case's last row so, or leave that value out of --competing",
        (Setting.COMPETING,),
    )


def _where(table: Table, row: int) -> str:
    return f"line {table.lines[row]}" if table.lines[row] else "a new row"


def _repeats(rows: Ints, keys: Ints) -> tuple[Ints, Ints]:
    """The rows whose key came before, and for every table row the one that had it first."""
    _, first, place = np.unique(keys, return_index=True, return_inverse=True)
    earlier = np.zeros(rows.max(initial=0) + 1, dtype=np.intp)
    earlier[rows] = rows[first[place]]
    return rows[earlier[rows] != rows], earlier


def _check_intervals(table: Table, settings: Settings, values: Values, rows: Ints, faults: Faults) -> None:
    assert settings.entry and settings.time and values.follow_up.entry is not None
    rows = rows[(np.isfinite(values.follow_up.time) & np.isfinite(values.follow_up.entry))[rows]]
    time, entry = values.follow_up.time[rows], values.follow_up.entry[rows]
    rounding = SAME_TIME * time.max(initial=0.0)
    entries, times = table[settings.entry], table[settings.time]
    faults.in_rows(
        rows[np.abs(time - entry) <= rounding],
        settings.entry,
        lambda row: f"the entry {quoted(entries[row])} is not before the time {quoted(times[row])}",
        "correct one of them, or leave out rows with no time at risk with --drop-incomplete",
        (Setting.DROP_INCOMPLETE,),
    )
    faults.in_rows(
        rows[time - entry < -rounding],
        settings.entry,
        lambda row: f"the entry {quoted(entries[row])} is after the time {quoted(times[row])}",
        "correct one of them",
    )
    if settings.id and values.owner is not None:
        ids, order = table[settings.id], np.lexsort((entry, values.owner[rows]))
        before, after = order[:-1], order[1:]
        clash = (values.owner[rows[before]] == values.owner[rows[after]]) & (entry[after] < time[before] - rounding)
        other = dict(zip(rows[after[clash]].tolist(), rows[before[clash]].tolist(), strict=True))
        faults.in_rows(
            rows[after[clash]],
            settings.entry,
            lambda row: (
                f"{quoted(ids[row])} enters at {entries[row]}, "
                f"which overlaps its interval on {_where(table, other[row])}"
            ),
            "each must start at or after the end of the one before",
        )


def _check_classroom(table: Table, settings: Settings, values: Values, rows: Ints, faults: Faults) -> None:
    def refuse(bad: Ints, name: str, rule: str) -> None:
        faults.in_rows(
            bad,
            name,
            lambda row: f"{quoted(table[name][row])} is refused: --strict needs {rule}",
            settled_by=(Setting.STRICT,),
        )

    time_column = settings.time or settings.closed or ""
    refuse(rows[values.follow_up.time[rows] == 0], time_column, "a time above 0")
    if settings.event:
        cells = table[settings.event].cells()
        refuse(rows[[cells[row] not in ("0", "1", "0.0", "1.0") for row in rows]], settings.event, "an event of 0 or 1")
    for name, column in values.covariates.items():
        bad = rows if isinstance(column, Levels) else rows[(column[rows] != 0) & (column[rows] != 1)]
        refuse(bad, name, "a covariate of 0 or 1")
    events = rows[values.follow_up.event[rows] & np.isfinite(values.follow_up.time[rows])]
    tied, earlier = _repeats(events, rank_times(values.follow_up.time[events])[1][0])
    faults.in_rows(
        tied,
        time_column,
        lambda row: (
            f"the event at {quoted(table[time_column][row])} is tied with that on {_where(table, earlier[row])}"
        ),
        "--strict allows no tied events",
        (Setting.STRICT,),
    )
