"""Makes a ledger from a table, or refuses it with every fault found."""

import numpy as np

from coxtui.files.cells import Levels
from coxtui.files.checks import check_competing_values, check_rows
from coxtui.files.faults import Fault, Faults, LedgerError, Question, listed, quoted
from coxtui.files.ledger import Covariate, Ledger, Origin
from coxtui.files.roles import resolve_roles
from coxtui.files.settings import Settings
from coxtui.files.sidecar import About
from coxtui.files.table import Table
from coxtui.files.values import Values
from coxtui.model import progress
from coxtui.model.arrays import Floats, Ints, taken
from coxtui.model.cohort import Cohort

MAX_TERMS = 100


def build(origin: Origin, table: Table, settings: Settings, about: About, like: Ledger | None = None) -> Ledger:
    """With `like`, levels and strata are coded as in that ledger, so that its model applies to this one."""
    settings = resolve_roles(table, settings)
    faults = Faults(table.file, table.lines)
    values = Values(table, settings, faults)
    notes = [*table.notes, *values.notes]
    if settings.as_of and settings.time:
        notes.append("--as-of is ignored, as the time is not from dates")
    rows = _complete_rows(table, settings, values, faults, notes)
    check_rows(table, settings, values, rows, faults)
    if like is None:
        check_competing_values(settings, values, faults)
    faults.check()
    if not values.event[rows].any():
        problem, advice = (
            "there are no events, so there is nothing to model",
            "at least one complete row must have the event",
        )
        raise LedgerError(table.file, Fault(problem, advice, column=settings.event or settings.closed))
    if zeros := np.count_nonzero(values.time[rows] == 0):
        notes.append(f"time is 0 in {zeros:,} of the rows; they are at risk at time 0 only")
    covariates, x = _design(table, settings, values, rows, like)
    strata = None
    if values.strata and settings.strata:
        strata = _levels(table, settings.strata, values.strata, rows, like.strata if like else None)
    progress.report()
    recorded = Cohort.form(
        values.time[rows],
        values.event[rows],
        x,
        entry=taken(values.entry, rows),
        stratum=strata.codes if strata else None,
        owner=taken(values.owner, rows),
        source=rows,
        ties=settings.ties or "efron",
        cluster=_clusters(table, settings, values, rows),
        competing=taken(values.competing, rows),
    )
    if recorded.risk.entry is not None:
        # A chain of times, each within rounding of the next, can still close an interval.
        closed = recorded.source[recorded.risk.entry >= recorded.risk.time]
        faults.in_rows(closed, settings.entry or "", lambda _: "the entry cannot be told from the time", "correct one")
        faults.check()
    assigned = None if values.assigned is None else np.nan_to_num(values.assigned[recorded.source], nan=np.inf)
    labels = tuple(strata.labels) if strata else ()
    others = values.events.other_values(rows) if values.events else ()
    ledger = Ledger(origin, table, settings, about, covariates, labels, recorded, assigned, tuple(notes), others)
    if not len(ledger.cohort.risk):
        last = recorded.risk.step_time.max()
        raise LedgerError(table.file, f"there are no events after the landmark; the last is at {last:g}")
    return ledger


def _clusters(table: Table, settings: Settings, values: Values, rows: Ints) -> Ints | None:
    """The column that is named for it, or else the ids if any has several events."""
    if values.cluster:
        clusters = values.cluster.among(rows)
        if len(clusters.labels) == 1:
            problem = f"every row is in the one cluster {quoted(clusters.labels[0])}"
            raise LedgerError(table.file, Fault(problem, "a robust variance needs several", column=settings.cluster))
        return clusters.codes
    if values.owner is not None and np.bincount(values.owner[rows], values.event[rows]).max() > 1:
        return values.owner[rows]
    return None


def _complete_rows(table: Table, settings: Settings, values: Values, faults: Faults, notes: list[str]) -> Ints:
    incomplete = values.incomplete
    if not settings.drop_incomplete:
        for name, missing in values.missing.items():

            def problem(row: int, name: str = name) -> str:
                cell = table[name][row]
                return f"{quoted(cell)} is a missing value" if cell else "the value is missing"

            censored = "say that it means censored with --empty-censored, " if name == settings.event else ""
            advice = f"fill it in, {censored}or leave such rows out with --drop-incomplete"
            faults.in_rows(missing, name, problem, advice, Question.INCOMPLETE)
    elif incomplete.any():
        where = listed([f"{name} ({missing.sum():,})" for name, missing in values.missing.items() if missing.any()])
        notes.append(f"dropped {incomplete.sum():,} of {len(table):,} rows, which miss a value in {where}")
    return np.flatnonzero(~incomplete)


def _design(
    table: Table, settings: Settings, values: Values, rows: Ints, like: Ledger | None
) -> tuple[tuple[Covariate, ...], list[Floats]]:
    """The covariates, and a line of values for each of their terms."""
    if stray := [name for name in settings.reference if name not in values.covariates]:
        raise LedgerError(table.file, f"--reference names {quoted(stray[0])}, which is not a covariate; add -x for it")
    covariates = [Covariate(settings.assigned, range(1))] if settings.assigned else []
    lines: list[Floats] = []
    for name, column in values.covariates.items():
        start = covariates[-1].terms.stop if covariates else 0
        model = like.covariates[len(covariates)] if like else None
        if model and bool(model.levels) != isinstance(column, Levels):
            raise LedgerError(table.file, Fault("it holds text in one ledger and numbers in the other", column=name))
        if isinstance(column, Levels):
            levels = _levels(table, name, column, rows, model.levels if model else None)
            terms = range(start, start + max(1, len(levels.labels) - 1))
            _check_terms(table, name, terms)
            covariates.append(Covariate(name, terms, tuple(levels.labels), _reference(table, settings, name, levels)))
            lines.extend(covariates[-1].coding(levels.codes))
        else:
            covariates.append(Covariate(name, range(start, start + 1)))
            _check_terms(table, name, covariates[-1].terms)
            lines.append(column if len(rows) == len(column) else column[rows])
    return tuple(covariates), lines


def _check_terms(table: Table, name: str, terms: range) -> None:
    if terms.stop > MAX_TERMS:
        levels = f"its {len(terms) + 1:,} different texts make" if len(terms) > 1 else "it makes"
        problem = f"{levels} {terms.stop:,} terms in all, and the limit is {MAX_TERMS} terms"
        raise LedgerError(table.file, Fault(problem, "use fewer columns or levels", None, name, Question.ROLES))


def _levels(table: Table, name: str, column: Levels, rows: Ints, known: tuple[str, ...] | None) -> Levels:
    levels = column.among(rows)
    if known is None:
        return levels
    place = [Levels(list(known), levels.codes).find(label) for label in levels.labels]
    if None in place:
        row = int(rows[(levels.codes == place.index(None)).argmax()])
        problem = f"{quoted(table[name][row])} is not in the first ledger, so the model has nothing for it"
        raise LedgerError(table.file, Fault(problem, line=int(table.lines[row]), column=name))
    return Levels(list(known), np.array(place)[levels.codes])


def _reference(table: Table, settings: Settings, name: str, levels: Levels) -> int:
    found = levels.find(settings.reference[name]) if name in settings.reference else 0
    if found is None:
        problem = f"--reference {quoted(settings.reference[name])} is none of its values: {listed(levels.labels)}"
        raise LedgerError(table.file, Fault(problem, column=name))
    return found
