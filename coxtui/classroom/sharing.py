"""A ledger as learners get it: only the rows and columns that the model uses."""

import pickle
from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coxtui.files.cells.markers import fold
from coxtui.files.equivalence import pinned, reads_alike
from coxtui.files.faults import LedgerError
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.reading import Draft
from coxtui.files.settings import Settings
from coxtui.files.sidecar import About
from coxtui.files.table import Column, Table
from coxtui.model.arrays import Ints
from coxtui.model.refusal import Refusal
from coxtui.session.state import State
from coxtui.session.view import View
from coxtui.topics.by_group.findings import candidates
from coxtui.topics.by_group.page import ByGroupView, grouping_column
from coxtui.topics.ledger.view import LedgerView, cursor_column, sorted_by

MOST_ROWS = 100_000
_ROW_NUMBERS = "row in the file"


class _Parcel(NamedTuple):
    name: str
    columns: list[tuple[str, list[str], dict[str, str]]]
    lines: Ints
    is_text: bool
    settings: Settings
    about: About


def is_public(ledger: Ledger) -> bool:
    return ledger.origin.bundled or ledger.origin.is_simulated


def shared_names(ledger: Ledger) -> list[str]:
    used = {name for _, name in ledger.columns}
    return [name for name in ledger.table.names if name in used or is_public(ledger)]


class Shared:
    def __init__(self, ledger: Ledger) -> None:
        if (rows := len(ledger.table)) > MOST_ROWS:
            raise Refusal(f"a class can share up to {MOST_ROWS:,} rows, and {ledger.origin.name} has {rows:,}")
        self.ledger = ledger
        self.names = shared_names(ledger)
        self._rows = np.arange(len(ledger.table)) if is_public(ledger) else np.unique(ledger.recorded.source)
        self.packed = pickle.dumps(self._parcel())
        if not is_public(ledger) and not self._reads_alike():
            raise Refusal(f"{ledger.origin.name} reads differently without the rows and columns that are not used")

    def _reads_alike(self) -> bool:
        try:
            copy = unpacked(self.packed)
        except LedgerError:
            return False
        places = np.arange(len(self._rows))
        return copy.term_names == self.ledger.term_names and reads_alike(self.ledger, self._rows, copy, places)

    def _parcel(self) -> _Parcel:
        ledger, settings = self.ledger, pinned(self.ledger)
        table = ledger.table.take(self._rows)
        columns = [(each.name, each.raw(), each.labels) for each in table.columns if each.name in self.names]
        if not is_public(ledger):
            settings = replace(settings, where=None, per_case=None, sheet=None, id=settings.id or "")
            if not settings.id and len(table) < len(ledger.table):  # cases go by their rows' numbers
                columns.append((_ROW_NUMBERS, [str(row + 1) for row in self._rows.tolist()], {}))
                settings = replace(settings, id=_ROW_NUMBERS)
        labels = {name: each for name, each in ledger.about.labels.items() if fold(name) in map(fold, self.names)}
        about = replace(ledger.about, labels=labels, later="")
        return _Parcel(ledger.origin.name, columns, table.lines, table.is_text, settings, about)

    def view(self, state: State) -> View:
        """The trainer's, counted in the rows and columns that are shared."""
        names = self.ledger.table.names
        if state.view.page == "groups" and (choices := candidates(state.analysis, state.term)):
            if (column := grouping_column(state)) not in self.names:
                raise Refusal("the groups come from a column that the model does not use, so it is not shared")
            state = state.with_own(ByGroupView, by=[each for each in choices if each in self.names].index(column))
        if len(self.names) < len(names):
            places = [place for place, name in enumerate(names) if name in self.names]
            sort = sorted_by(state)
            column_place = bisect_left(places, cursor_column(state))
            state = state.with_own(LedgerView, column=column_place, sort=places.index(sort) if sort in places else None)
        row = state.view.row
        if row is not None:
            row = min(int(np.searchsorted(self._rows, row)), len(self._rows) - 1)
        return replace(state.view, row=row)


def unpacked(packed: bytes, like: Ledger | None = None) -> Ledger:
    parcel: _Parcel = pickle.loads(packed)
    columns = tuple(replace(Column.of(name, cells), labels=labels) for name, cells, labels in parcel.columns)
    table = Table(parcel.name, columns, parcel.lines, is_text=parcel.is_text)
    draft = Draft(Origin(parcel.name, None, False, Settings()), table, parcel.settings, parcel.about)
    return draft.build(like=like, edited=True)
