"""From a ledger to the first state, and from a state back to the command that reopens it."""

import shlex
from dataclasses import replace
from pathlib import Path

from coxtui.files.bundled import bundled_ledgers
from coxtui.files.ledger import Ledger
from coxtui.files.reading import bundled_ledger, open_later
from coxtui.model.grid import Grid
from coxtui.state import actions
from coxtui.state.state import State


def find_later(ledger: Ledger, name: str | None = None) -> Ledger | None:
    """The later cases that are named, or else those that the ledger's TOML file names."""
    stated, path = ledger.about.later, ledger.origin.path
    if name is None and stated and path:
        beside = path.parent / stated
        return open_later(stated if stated in bundled_ledgers() and not beside.is_file() else beside, ledger)
    return None if name is None else open_later(name, ledger)


def open_state(ledger: Ledger, later: str | None = None, locked: bool = False) -> State:
    return State.opening(ledger, find_later(ledger, later), locked)


def open_bundled(name: str, locked: bool = False) -> State:
    return open_state(bundled_ledger(name), locked=locked)


def with_view(
    state: State,
    *,
    page: str | None = None,
    term: str | None = None,
    grid: Grid | None = None,
    beta: float | None = None,
    step: int | None = None,
    case: str | None = None,
    horizon: float | None = None,
) -> State:
    """Set what the app's flags set. `step` counts from 1."""
    notice, names, steps = state.notice, state.ledger.term_names, state.last_position + 1
    if page is not None:
        state = actions.show_page(state, page)
    if term is not None and term != names[state.term]:
        if term not in names:
            raise ValueError(f"there is no term {term!r}; the terms are {', '.join(names)}")
        state = actions.choose_term(state, names.index(term))
    if grid is not None:
        state = actions.set_grid(state, grid)
    if beta is not None:
        state = actions.set_beta(state, beta)
    if step is not None:
        if not 1 <= step <= steps:
            raise ValueError(f"there is no step {step}; this ledger's steps are 1 to {steps}")
        state = actions.go_to_event(state, step - 1)
    if case is not None:
        row = next((row for row in reversed(range(len(state.ledger.table))) if state.ledger.row_id(row) == case), None)
        if row is None:
            raise ValueError(f"there is no case {case!r} in this ledger")
        state = replace(state, row=row, follow="case")
    if horizon is not None:
        state = actions.set_horizon(state, horizon)
    return replace(state, notice=notice)


def _named(ledger: Ledger) -> str:
    origin = ledger.origin
    if origin.bundled or origin.path is None:
        return origin.name
    plain = origin.path.is_absolute() or (origin.path.suffix and not str(origin.path).startswith("-"))
    return str(origin.path) if plain else f"./{Path(origin.path)}"


def command_line(state: State) -> str:
    ledger, later = state.ledger, state.analysis.later
    if ledger.origin.path is None:
        raise ValueError("this ledger has no file yet, so no command can reopen it")
    stated = later and Path(ledger.about.later).stem == later.origin.name
    view = {
        "--later": _named(later) if later and not stated else None,
        "--page": state.page if state.page != "step" else None,
        "--term": ledger.term_names[state.term] if state.term else None,
        "--grid": state.grid if state.grid != state.analysis.default_grid(state.term) else None,
        "--beta": repr(state.beta) if state.beta else None,
        "--step": state.position + 1 if state.position and not state.unsaved else None,
        "--case": None if state.row is None or state.unsaved else ledger.row_id(state.row),
        "--horizon": None if state.chosen_horizon is None else repr(state.horizon).removesuffix(".0"),
    }
    flags = [word for flag, value in view.items() if value is not None for word in (flag, str(value))]
    return shlex.join(["coxtui", _named(ledger), *ledger.origin.given.flags(), *flags])
