"""A page's figures, with the parts that are open. On a large ledger they are worked out in the background."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import INLINE_WORK, result
from coxtui.document.working import Working
from coxtui.model.arrays import Ints
from coxtui.model.refusal import Refusal
from coxtui.render.outline import OutlineLine
from coxtui.session.state import History, State
from coxtui.session.view import Place, View
from coxtui.topics.navigation import page_of

_WAITING = "Working it out"


class Entry(NamedTuple):
    place: Place
    line: OutlineLine


class _Looking(NamedTuple):
    """All of a state that its figures depend on."""

    view: View
    searching: bool

    @classmethod
    def of(cls, state: State) -> _Looking:
        return cls(replace(state.view, working=None), state.searching)

    def state(self, analysis: Analysis) -> State:
        return State(analysis, History(analysis, analysis.ledger.table), self.view, self.searching)


def _passes(analysis: Analysis, *_: object) -> float:
    return 20 + 2 * analysis.cohort.terms + curves.competing_passes(analysis)


def is_quick(state: State) -> bool:
    return _passes(state.analysis) * state.analysis.pass_cost <= INLINE_WORK


@result(_WAITING, _passes, bulky=True)
def _figures(analysis: Analysis, looking: _Looking) -> dict[str, Working]:
    """Those that this ledger and view support."""
    state, found = looking.state(analysis), {}
    for name, make in page_of(state).figures.items():
        with suppress(Refusal):
            found[name] = make(state)
    return found


def figures(state: State) -> dict[str, Working]:
    return _figures(state.analysis, _Looking.of(state))


def _unfolded(place: Place, working: Working, opened: frozenset[Place]) -> Iterator[Entry]:
    parts = working.opened() if working.opens and place in opened else None
    yield Entry(place, OutlineLine.of(len(place.parts), working, parts))
    for index, part in enumerate(parts or ()):
        if not part.obvious:
            yield from _unfolded(place.part(index), part, opened)


@result(_WAITING, _passes, bulky=True)
def _entries(analysis: Analysis, looking: _Looking, opened: frozenset[Place]) -> list[Entry]:
    found = _figures(analysis, looking)
    return [entry for name, working in found.items() for entry in _unfolded(Place(name), working, opened)]


def entries(state: State, opened: frozenset[Place]) -> list[Entry]:
    return _entries(state.analysis, _Looking.of(state), opened)


def index_of(listed: list[Entry], place: Place) -> int:
    """A part may be gone at another event or β, and then the nearest that held it stands in."""
    indices = {entry.place: index for index, entry in enumerate(listed)}
    return next((indices[each] for each in reversed(place.lineage) if each in indices), 0)


@result("Finding its rows", _passes)
def _rows_used(analysis: Analysis, looking: _Looking, opened: frozenset[Place], index: int) -> Ints:
    used = np.zeros(len(analysis.ledger.table), dtype=bool)
    _entries(analysis, looking, opened)[index].line.working.light(used)
    return np.flatnonzero(used)


def rows_used(state: State, opened: frozenset[Place], index: int) -> Ints:
    return _rows_used(state.analysis, _Looking.of(state), opened, index)


@result(_WAITING, _passes)
def _written_as(analysis: Analysis, looking: _Looking, text: str) -> Place | None:
    level = {Place(name): working for name, working in _figures(analysis, looking).items()}
    for _ in range(3):
        for place, working in level.items():
            if text in (each.lstrip("+") for each in working.written or [working.shown]):
                return place
        level = {
            place.part(index): part
            for place, working in level.items()
            if working.items <= 3
            for index, part in enumerate(working.parts())
            if not part.obvious
        }
    return None


def written_as(state: State, text: str) -> Place | None:
    """The figure that the page writes so, or else one of their nearer parts."""
    return _written_as(state.analysis, _Looking.of(state), text)
