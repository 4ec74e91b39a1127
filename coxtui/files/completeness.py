"""Refuses rows that miss a value, or drops them if asked to."""

import numpy as np

from coxtui.files.events import Events
from coxtui.files.faults import Fault, Faults, LedgerError, listed, quoted
from coxtui.files.settings import Setting, Settings
from coxtui.files.table import Table
from coxtui.files.term_text import covariate_columns
from coxtui.files.values import Values
from coxtui.model.arrays import Bools, Ints
from coxtui.model.risk import SAME_TIME


def complete_rows(table: Table, settings: Settings, values: Values, faults: Faults) -> Ints:
    if not settings.drop_incomplete:
        for name, missing in values.missing.items():
            if name == settings.closed and values.follow_up.events:
                _refuse_undated(table, settings, values.follow_up.events, missing, faults)
            elif missing.any():
                _refuse_missing(table, settings, name, missing, faults)
        return np.flatnonzero(~values.incomplete)
    follow_up, dropped = values.follow_up, values.incomplete
    causes = [f"{name} ({missing.sum():,})" for name, missing in values.missing.items() if missing.any()]
    reasons = [f"miss a value in {listed(causes)}"] if causes else []
    if follow_up.entry is not None:
        instant = ~dropped & (
            np.abs(follow_up.time - follow_up.entry) <= SAME_TIME * np.nanmax(follow_up.time, initial=0)
        )
        if instant.any():
            reasons.append(f"have no time at risk ({instant.sum():,})")
            dropped = dropped | instant
    if dropped.any():
        unknown = values.missing.get(settings.event or "", np.zeros_like(dropped))
        event, competing = endings(settings, values)
        censored = ~event & ~competing & ~unknown
        _check_most_competing_stay(table, settings, values)
        _check_some_censored_stay(table, settings, values, dropped, censored)
        events = np.count_nonzero(dropped & event)
        counts = (
            f"{events:,} {'event' if events == 1 else 'events'} and {np.count_nonzero(dropped & censored):,} censored"
        )
        if lost := np.count_nonzero(dropped & competing):
            counts = f"{lost:,} competing, {counts}"
        values.notes.append(
            f"dropped {dropped.sum():,} of {len(table):,} rows, among them {counts}, which {' or '.join(reasons)}"
        )
        if wiped_out := _statuses_wiped_out(follow_up.events, dropped):
            values.notes.append(
                f"every row whose {settings.event} is {listed(wiped_out)} was dropped; "
                "leaving cases out by how they ended can bias the ratio"
            )
    return np.flatnonzero(~dropped)


def _statuses_wiped_out(events: Events | None, dropped: Bools) -> list[str]:
    """A single row may be a slip, but several of one status are a pattern."""
    if events is None:
        return []
    levels = events.levels
    lost = np.bincount(levels.codes[dropped & ~events.missing], minlength=len(levels.labels))
    return [quoted(levels.labels[code]) for code in np.flatnonzero((lost == levels.counts) & (lost > 1))]


def endings(settings: Settings, values: Values) -> tuple[Bools, Bools]:
    """The events and the competing endings. One that lacks its closed date is still no censored case."""
    follow_up = values.follow_up
    if follow_up.events is None or follow_up.competing is None:
        return follow_up.event, np.zeros_like(follow_up.event)
    undated = values.missing.get(settings.closed or "", np.zeros_like(follow_up.event))
    return (
        follow_up.event | (follow_up.events.happened & undated),
        follow_up.competing | (follow_up.events.competing & undated),
    )


def _refuse_undated(table: Table, settings: Settings, events: Events, undated: Bools, faults: Faults) -> None:
    """--last-seen dates a competing ending, but never an event."""
    assert settings.closed
    for_events = {Setting.CLOSED: "name the column that dates the event with --closed COL"}
    for_competing = {Setting.LAST_SEEN: "date a competing ending from another column with --last-seen COL"}
    if (rows := undated & events.happened).any():
        _refuse_missing(table, settings, settings.closed, rows, faults, for_events)
    if (rows := undated & ~events.happened).any():
        _refuse_missing(table, settings, settings.closed, rows, faults, None if settings.last_seen else for_competing)


def _refuse_missing(
    table: Table, settings: Settings, name: str, missing: Bools, faults: Faults, first: dict[Setting, str] | None = None
) -> None:
    cells = table[name]
    ways = (first or {}) | {Setting.DROP_INCOMPLETE: "leave such rows out with --drop-incomplete"}
    if name == settings.event:
        ways = {Setting.EMPTY_CENSORED: "say that it means censored with --empty-censored"} | ways
    if name == settings.time and not settings.last_seen:
        ways = {Setting.LAST_SEEN: "take it from another column with --last-seen COL"} | ways
    if marker := cells[int(missing.argmax())]:
        ways[Setting.NOT_MISSING] = f"keep it as a value with --not-missing {quoted(marker)}"
    *others, last = ways.values()

    def problem(row: int) -> str:
        text = f"{quoted(cells[row])} is a missing value" if cells[row] else "the value is missing"
        if name == settings.closed and settings.event:
            text += f", though {settings.event} says that it ended as {quoted(table[settings.event][row])}"
        return f"{text} ({missing.sum():,} rows in all)" if row == missing.argmax() and missing.sum() > 1 else text

    faults.in_rows(
        missing,
        name,
        problem,
        ", ".join(["fill it in", *others, f"or {last}"]),
        tuple(ways),
    )


def _check_most_competing_stay(table: Table, settings: Settings, values: Values) -> None:
    """An export often dates only the ending that it counts as success."""
    events, undated = values.follow_up.events, values.missing.get(settings.closed or settings.time or "")
    if events is None or undated is None:
        return
    lost, count = np.count_nonzero(events.competing & undated), np.count_nonzero(events.competing)
    if lost > 1 and 2 * lost > count:
        problem = (
            f"{lost:,} of the {count:,} competing endings have no value here, "
            "and dropping them would overstate the probability of the event"
        )
        advice = "if another column says when they ended, name it with --last-seen COL; or fill it in"
        column = settings.closed or settings.time
        raise LedgerError(table.file, Fault(problem, advice, column=column, settled_by=(Setting.LAST_SEEN,)))


def _check_some_censored_stay(
    table: Table, settings: Settings, values: Values, dropped: Bools, censored: Bools
) -> None:
    """Survivors often have their time in another column, or nothing in the event column."""
    if (~dropped & censored).any():
        return
    if censored.any():
        problem = f"dropping incomplete rows would drop every censored case ({censored.sum():,}), and bias the ratio"
        for name in covariate_columns(table, settings):
            if values.missing[name][censored].all():
                advice = "none has a value here; a column that is filled in only at the end cannot be a covariate"
                raise LedgerError(table.file, Fault(problem, advice, column=name, settled_by=(Setting.COVARIATES,)))
        advice = "if their time is in another column, name it with --last-seen COL; or fill in what they miss"
        raise LedgerError(table.file, Fault(problem, advice, settled_by=(Setting.LAST_SEEN, Setting.DROP_INCOMPLETE)))
    if settings.event and values.missing[settings.event].any() and not settings.empty_censored:
        problem = "every row that has not ended is empty in this column, so dropping them would leave no censored case"
        advice = "if an empty cell means censored, give --empty-censored"
        raise LedgerError(
            table.file, Fault(problem, advice, column=settings.event, settled_by=(Setting.EMPTY_CENSORED,))
        )
