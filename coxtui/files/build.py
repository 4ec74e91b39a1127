"""Makes a ledger from a table, or refuses it with every fault found."""

import numpy as np

from coxtui.files.cells.reader import CellReader
from coxtui.files.checks import check_named_values, check_rows
from coxtui.files.completeness import complete_rows, endings
from coxtui.files.contradictions import contradictions
from coxtui.files.covariates import Covariates
from coxtui.files.design import Design
from coxtui.files.faults import Fault, Faults, LedgerError
from coxtui.files.ledger import Ledger, Origin, Reading
from coxtui.files.roles import resolve_roles
from coxtui.files.selection import select_rows
from coxtui.files.settings import Setting, Settings
from coxtui.files.sidecar import About
from coxtui.files.table import Table
from coxtui.files.values import Values
from coxtui.model import progress
from coxtui.model.arrays import Floats, Ints, taken
from coxtui.model.cohort import Cohort
from coxtui.model.terms import Variable


def build(
    origin: Origin, whole: Table, said: Settings, about: About, like: Ledger | None = None, edited: bool = False
) -> Ledger:
    """`like` is the ledger whose model these later cases test. They, or an edit, may lack a value that is named."""
    settings, as_given = resolve_roles(whole, said), like is None and not edited
    selection = select_rows(whole, settings, as_given)
    table, faults = selection.table, Faults(whole.file, selection.table.lines)
    reader = CellReader(table, settings)
    values = Values(reader, faults)
    follow_up = values.follow_up
    if not edited:
        found = list(contradictions(reader, said, follow_up, by_values=like is None))
        if found and like is None and origin.stored.said():
            # What is stored must keep opening, so what only the values show is a note.
            values.notes += map(str, found)
            found = list(contradictions(reader, said, follow_up, by_values=False))
        for fault in found:
            faults.add(fault)
    if as_given and follow_up.events:
        check_named_values(settings, follow_up.events, faults)
    if settings.drop_incomplete:
        faults.check()  # what is dropped is counted in events, so those must have been understood
    rows = complete_rows(table, settings, values, faults)
    check_rows(table, settings, values, rows, faults)
    faults.check()
    if not follow_up.event[rows].any():
        problem, advice = (
            "there are no events, so there is nothing to model",
            "at least one complete row must have the event",
        )
        raise LedgerError(table.file, Fault(problem, advice, column=settings.event or settings.closed))
    design = Design(table, settings, values, rows, like)
    covariates, strata = Covariates(design, as_given), design.strata()
    progress.report()
    recorded = Cohort.form(
        follow_up.time[rows],
        follow_up.event[rows],
        covariates.lines,
        entry=taken(follow_up.entry, rows),
        stratum=strata.codes if strata else None,
        owner=taken(values.owner, rows),
        source=selection.rows[rows],
        ties=settings.ties or "efron",
        cluster=design.clusters(),
        competing=taken(follow_up.competing, rows),
    )
    assigned = taken(follow_up.assigned, rows[recorded.risk.rows])
    closed_late = rows[:0] if follow_up.closed_late is None else selection.rows[rows[follow_up.closed_late[rows]]]
    ledger = Ledger(
        origin,
        whole,
        settings,
        about,
        covariates.formula,
        _by_table_row(covariates, selection.rows[rows], len(whole)),
        tuple(strata.labels) if strata else (),
        recorded,
        None if assigned is None else np.nan_to_num(assigned, nan=np.inf),
        (*whole.notes, *selection.notes, *values.notes, *_remarks(settings, recorded, len(closed_late))),
        follow_up.events.other_values(rows) if follow_up.events else (),
        Reading(
            follow_up.unit,
            follow_up.date_order,
            reader.decimals,
            frozenset(follow_up.notations),
            selection.summaries,
            len(whole) - len(table) - len(selection.summaries),
            int(np.count_nonzero(endings(settings, values)[0])) - len(recorded.risk.event_rows),
            closed_late,
            follow_up.silence,
        ),
    )
    _check_risk_sets(ledger)
    return ledger


def _by_table_row(covariates: Covariates, rows: Ints, size: int) -> dict[Variable, Floats]:
    found = {}
    for variable, values in covariates.values.items():
        if covariates.formula.plain_term(variable) is None:
            found[variable] = np.full(size, np.nan)
            found[variable][rows] = values
    return found


def _remarks(settings: Settings, recorded: Cohort, closed_late: int) -> list[str]:
    notes = []
    if closed_late:
        notes.append(f"{closed_late:,} of the cases closed after --as-of {settings.as_of}, and count as censored then")
    if settings.as_of and settings.time:
        notes.append("--as-of is ignored, as the time is not from dates")
    if zeros := np.count_nonzero(recorded.risk.time == 0):
        notes.append(f"time is 0 in {zeros:,} of the rows; they are at risk at time 0 only")
    return notes


def _check_risk_sets(ledger: Ledger) -> None:
    table, recorded = ledger.table, ledger.recorded
    if recorded.risk.entry is not None:
        # A chain of times, each within rounding of the next, can still close an interval.
        faults, closed = Faults(table.file, table.lines), recorded.source[recorded.risk.entry >= recorded.risk.time]
        faults.in_rows(
            closed, ledger.settings.entry or "", lambda _: "the entry cannot be told from the time", "correct one"
        )
        faults.check()
    if not len(ledger.cohort.risk):
        problem = f"there are no events after the landmark; the last is at {recorded.risk.step_time.max():g}"
        raise LedgerError(table.file, Fault(problem, settled_by=(Setting.LANDMARK,)))
