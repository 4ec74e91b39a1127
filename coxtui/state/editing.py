"""What-if edits as moves between states, with undo. On a large ledger they take a while."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from coxtui.files import edits
from coxtui.files.faults import LedgerError
from coxtui.files.ledger import Ledger
from coxtui.files.reading import Draft
from coxtui.state.analysis import Analysis
from coxtui.state.browsing import cursor_row
from coxtui.state.state import State

UNDO_ROWS = 20_000_000  # undo goes back until its versions hold this many rows, and at least ten edits


def target_row(state: State) -> int:
    if state.page == "ledger":
        return cursor_row(state)
    if state.row is None:
        raise ValueError("select a case first, with ↑ or ↓")
    return state.row


def set_cell(state: State, row: int, column: str, text: str) -> State:
    return _edit(
        state,
        row,
        f"Set {column} to {text.strip() or 'empty'}",
        lambda: edits.set_cell(state.ledger, row, column, text),
    )


def set_time(state: State, row: int, text: str) -> State:
    return _edit(state, row, f"Set the time to {text.strip()}", lambda: edits.set_time(state.ledger, row, text))


def flip_event(state: State) -> State:
    row = target_row(state)
    done = f"Flipped {state.ledger.row_id(row)} between event and censored"
    return _edit(state, row, done, lambda: edits.flip_event(state.ledger, row))


def add_case(state: State) -> State:
    row = target_row(state)
    done = f"Added a copy of {state.ledger.row_id(row)}, to edit"
    return _edit(state, len(state.ledger.table), done, lambda: edits.add_case(state.ledger, row))


def remove(state: State) -> State:
    """The Ledger screen removes one row; elsewhere, all the rows of the case go."""
    row, case = target_row(state), state.case
    on_ledger = state.page == "ledger"
    rows = [row] if on_ledger or case is None else np.flatnonzero(state.analysis.case_of_table_row == case).tolist()
    done = f"Removed {state.ledger.row_id(row)}"
    return _edit(state, row if on_ledger else None, done, lambda: edits.remove_rows(state.ledger, rows))


def undo(state: State) -> State:
    history = state.history
    if not history.undo:
        raise ValueError("there is nothing to undo")
    history = replace(history, undo=history.undo[:-1], redo=(*history.redo, draft_of(state.ledger)))
    return _restored(replace(state, history=history, notice="Undone; r redoes it."), state.history.undo[-1])


def redo(state: State) -> State:
    history = state.history
    if not history.redo:
        raise ValueError("there is nothing to redo")
    history = replace(history, undo=(*history.undo, draft_of(state.ledger)), redo=history.redo[:-1])
    return _restored(replace(state, history=history, notice="Redone."), state.history.redo[-1])


def switch_ties(state: State) -> State:
    ties = state.analysis.cohort.other_ties
    original = state.history.original
    before = Analysis(original.ledger.with_ties(ties), original.later)
    effect = "" if state.analysis.risk.tied else " No events are tied here, so nothing changes."
    state = replace(
        state, history=replace(state.history, original=before), notice=f"Ties by {ties.title()}'s method.{effect}"
    )
    return _showing(state, state.ledger.with_ties(ties))


def mark_saved(state: State, ledger: Ledger) -> State:
    history = replace(state.history, saved=ledger.table)
    return _showing(replace(state, history=history, notice=f"Saved {ledger.origin.path}."), ledger)


def remodel(state: State, ledger: Ledger) -> State:
    """The same cells with other roles."""
    return _edit(state, state.row, "Changed the columns in use", lambda: ledger)


def with_later(state: State, later: Ledger) -> State:
    history = replace(state.history, original=Analysis(state.history.original.ledger, later))
    return _showing(replace(state, history=history), state.ledger)


def draft_of(ledger: Ledger) -> Draft:
    return Draft(ledger.origin, ledger.table, ledger.settings, ledger.about)


def _restored(state: State, draft: Draft) -> State:
    """The file that it is saved in, and the tie method, are not part of the history."""
    now = state.ledger
    origin = replace(now.origin, given=replace(draft.origin.given, ties=now.origin.given.ties))
    return _showing(
        state, replace(draft, origin=origin, settings=replace(draft.settings, ties=now.settings.ties)).build()
    )


def _edit(state: State, row: int | None, done: str, change: Callable[[], Ledger]) -> State:
    try:
        ledger = change()
    except edits.EditError as error:
        raise ValueError(f"not changed: {error}") from None
    kept = max(10, UNDO_ROWS // len(ledger.table))
    history = replace(state.history, undo=(*state.history.undo, draft_of(state.ledger))[-kept:], redo=())
    return _showing(replace(state, history=history, row=row, notice=f"{done}; u undoes it."), ledger)


def _showing(state: State, ledger: Ledger) -> State:
    """Another version of the ledger, with the view kept as far as it still applies."""
    name, names = state.ledger.term_names[state.term], ledger.term_names
    term = names.index(name) if name in names else 0
    analysis = Analysis(ledger, _later_for(state, ledger)).prepared(term)
    grid = analysis.default_grid(term)
    if name not in names or not 0.2 < grid.step / state.analysis.default_grid(state.term).step < 5:  # another scale
        state = replace(state, beta=0.0, grid=grid)
    columns = len(ledger.table.columns)
    return replace(
        state,
        analysis=analysis,
        term=term,
        position=min(state.position, len(analysis.risk) - 1),
        row=None if state.row is None else min(state.row, len(ledger.table) - 1),
        column=min(state.column, columns - 1),
        sort=state.sort if state.sort and state.sort[0] < columns else None,
        sweep=None,
        chosen_horizon=state.chosen_horizon if ledger.settings.landmark == state.ledger.settings.landmark else None,
    )


def _later_for(state: State, ledger: Ledger) -> Ledger | None:
    """The later cases coded to match, unless an edit has taken away a level that they have."""
    later = state.history.original.later
    if later is None or (later.settings, later.covariates, later.strata) == (
        ledger.settings,
        ledger.covariates,
        ledger.strata,
    ):
        return later
    try:
        return replace(draft_of(later), settings=ledger.settings).build(like=ledger)
    except LedgerError:
        return None
