"""From a ledger to the app's first state."""

from dataclasses import replace

from coxtui.files.bundled import bundled_ledgers
from coxtui.files.cells.markers import fold
from coxtui.files.ledger import Ledger
from coxtui.files.reading import bundled_ledger, open_later
from coxtui.model.refusal import Refusal
from coxtui.session import moves
from coxtui.session.state import State
from coxtui.session.typed_numbers import TypedTime


def find_later(ledger: Ledger, name: str | None = None) -> Ledger | None:
    """The later cases that are named, or else those that the ledger's TOML file names."""
    stated, path = ledger.about.later, ledger.origin.path
    if name is None and stated and path:
        beside = path.parent / stated
        return open_later(stated if stated in bundled_ledgers() and not beside.is_file() else beside, ledger)
    return None if name is None else open_later(name, ledger)


def open_state(ledger: Ledger, later: str | None = None, locked: bool = False) -> State:
    state = State.of(ledger, find_later(ledger, later))
    state.analysis.prepared()
    as_bundled = ledger.origin.bundled and not ledger.origin.given.said()
    if ledger.notes and not as_bundled:
        state = state.saying(f"Note: {'; '.join(ledger.notes)}.")
    return replace(state, locked=locked, fresh=True)


def open_bundled(name: str, locked: bool = False) -> State:
    return open_state(bundled_ledger(name), locked=locked)


def study(
    ledger: Ledger, term: str | None = None, horizon: TypedTime | None = None, later: Ledger | None = None
) -> State:
    """The state that a command reports on. It shows the fit."""
    state = with_term(replace(State.of(ledger, later), searching=False), term)
    return state if horizon is None else moves.set_horizon(state, horizon)


def with_term(state: State, name: str | None) -> State:
    names = state.ledger.term_names
    if name is None:
        return state
    places = {each.name: each.start for each in state.ledger.covariates}
    places |= {each: term for term, each in enumerate(names)}
    if name in places:
        return moves.choose_term(state, places[name])
    terms = _terms_of_level(state.ledger, name)
    if len(terms) > 1:
        raise Refusal(f"{name!r} could be {' or '.join(names[term] for term in terms)}; give the whole name")
    if not terms:
        raise Refusal(f"there is no term {name!r}; the terms are {', '.join(names)}")
    return moves.choose_term(state, terms[0])


def _terms_of_level(ledger: Ledger, level: str) -> list[int]:
    """Those that are named COL=LEVEL."""
    return [
        term
        for covariate in ledger.covariates
        for term in covariate.terms
        if fold(ledger.term_names[term]) == fold(f"{covariate.factors[0].variable.name}={level}")
    ]
