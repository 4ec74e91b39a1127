"""What-if edits as moves between states, with undo. On a large ledger they take a while."""

from dataclasses import replace
from typing import Any

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.files import edits
from coxtui.files.faults import LedgerError
from coxtui.files.ledger import Ledger
from coxtui.files.reading import Draft
from coxtui.model.refusal import Refusal
from coxtui.session.commands import Prompt
from coxtui.session.state import State

UNDO_BYTES = 200_000_000  # undo goes back until its versions hold this much, and always one edit


def _selected_row(state: State) -> int:
    if state.view.row is None:
        raise Refusal("select a case first, with ↑ or ↓")
    return state.view.row


def cell_prompt(state: State, column: str) -> Prompt:
    row = _selected_row(state)

    def set_cell(state: State, text: str) -> State:
        done = f"Set {column} to {text.strip() or 'empty'}"
        return _edit(state, row, done, edits.set_cell(state.ledger, row, column, text))

    return Prompt(f"New {column} for {_named(state.ledger, row)}", state.ledger.table[column][row], set_cell)


def covariate_prompt(state: State) -> Prompt:
    return cell_prompt(state, state.groups.variable.column)


def time_prompt(state: State) -> Prompt:
    ledger, row = state.ledger, _selected_row(state)

    def set_time(state: State, text: str) -> State:
        return _edit(state, row, f"Set the time to {text.strip()}", edits.set_time(state.ledger, row, text))

    value = ledger.table[ledger.settings.time][row] if ledger.settings.time else ""
    return Prompt(f"New time in {ledger.words.units} for {_named(ledger, row)}", value, set_time)


def flip_event(state: State) -> State:
    row = _selected_row(state)
    done = f"Flipped {_named(state.ledger, row)} between event and censored"
    return _edit(state, row, done, edits.flip_event(state.ledger, row))


def add_case(state: State) -> State:
    row = _selected_row(state)
    done = f"Added a copy of {_named(state.ledger, row)}, to edit"
    return _edit(state, edits.place_of_new_row(state.ledger), done, edits.add_case(state.ledger, row))


def remove_row(state: State) -> State:
    row = _selected_row(state)
    return _edit(state, row, f"Removed {_named(state.ledger, row)}", edits.remove_rows(state.ledger, [row]))


def remove_case(state: State) -> State:
    row = _selected_row(state)
    rows = [row] if state.case is None else np.flatnonzero(state.analysis.case_of_table_row == state.case).tolist()
    return _edit(state, None, f"Removed {_named(state.ledger, row)}", edits.remove_rows(state.ledger, rows))


def undo(state: State) -> State:
    history = state.history
    if not history.undo:
        raise Refusal("there is nothing to undo")
    history = replace(history, undo=history.undo[:-1], redo=(*history.redo, Draft.of(state.ledger)))
    return _restored(replace(state, history=history, notice="Undone; r redoes it."), state.history.undo[-1])


def redo(state: State) -> State:
    history = state.history
    if not history.redo:
        raise Refusal("there is nothing to redo")
    history = replace(history, undo=(*history.undo, Draft.of(state.ledger)), redo=history.redo[:-1])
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


def _named(ledger: Ledger, row: int) -> str:
    """As the Ledger screen has it."""
    if ledger.settings.id:
        return ledger.row_id(row)
    return f"line {line}" if (line := ledger.table.lines[row]) else "the new row"


def remodel(state: State, ledger: Ledger) -> State:
    """The same cells with other roles."""
    return _edit(state.viewing(scroll=0), state.view.row, "Changed the model", ledger)


def with_later(state: State, later: Ledger) -> State:
    history = replace(state.history, original=Analysis(state.history.original.ledger, later))
    return _showing(replace(state, history=history), state.ledger)


def _restored(state: State, draft: Draft) -> State:
    """The file that it is saved in, and the tie method, are not part of the history."""
    now = state.ledger
    origin = replace(now.origin, given=replace(draft.origin.given, ties=now.origin.given.ties))
    return _showing(
        state,
        replace(draft, origin=origin, settings=replace(draft.settings, ties=now.settings.ties)).build(edited=True),
    )


def _edit(state: State, row: int | None, done: str, ledger: Ledger) -> State:
    if added := ledger.table.names[len(state.ledger.table.columns) :]:
        done += f", with new columns {' and '.join(added)}"
    history = replace(state.history, undo=_affordable((*state.history.undo, Draft.of(state.ledger))), redo=())
    return _showing(replace(state, history=history, notice=f"{done}; u undoes it.").viewing(row=row), ledger)


def _affordable(drafts: tuple[Draft, ...]) -> tuple[Draft, ...]:
    """The latest ones. A column that several share counts once."""
    seen: set[int] = set()
    total = 0
    for count, draft in enumerate(reversed(drafts)):
        arrays: list[Any] = [draft.table.lines, *(column.texts for column in draft.table.columns)]
        total += sum(array.nbytes for array in arrays if id(array) not in seen)
        seen.update(map(id, arrays))
        if count and total > UNDO_BYTES:
            return drafts[-count:]
    return drafts


def restore(state: State, ledger: Ledger) -> State:
    """Edits that were kept from an earlier run."""
    return _edit(state, None, "Restored the edits that were not saved", ledger)


def _showing(state: State, ledger: Ledger) -> State:
    """Another version of the ledger, with the view kept as far as it still applies."""
    name, names = state.ledger.term_names[state.term], ledger.term_names
    term = names.index(name) if name in names else 0
    analysis = Analysis(ledger, _later_for(state, ledger)).prepared(term)
    same_scale = 0.2 < analysis.default_grid(term).step / state.analysis.default_grid(state.term).step < 5
    if name not in names or not same_scale or _model_of(ledger) != _model_of(state.ledger):
        state = state.viewing(beta=None, grid=None)
    if ledger.settings.landmark != state.ledger.settings.landmark:
        state = state.viewing(horizon=None)
    row = None if state.view.row is None else min(state.view.row, len(ledger.table) - 1)
    state = state.viewing(term=term, position=min(state.position, len(analysis.risk) - 1), row=row)
    return replace(state, analysis=analysis, sweep=None)


def _model_of(ledger: Ledger) -> object:
    """What gives β its meaning. The slider stays put under another tie method, to show what that changes."""
    said = {name: value for name, value in ledger.settings.said().items() if value and name != "ties"}
    return ledger.term_names, said


def _later_for(state: State, ledger: Ledger) -> Ledger | None:
    """The later cases coded to match, unless an edit has taken away a level that they have."""
    later = state.history.original.later
    if later is None:
        return None
    if (later.settings, later.covariates, later.strata) == (ledger.settings, ledger.covariates, ledger.strata):
        return later
    try:
        return replace(Draft.of(later), settings=ledger.settings).build(like=ledger)
    except LedgerError:
        return None
