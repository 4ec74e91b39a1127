"""A ledger with its edits, and the view of it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.groups import Groups
from coxtui.files.ledger import Ledger
from coxtui.files.reading import Draft
from coxtui.files.table import Table
from coxtui.model.arrays import Floats
from coxtui.model.grid import Grid
from coxtui.model.steps import Steps
from coxtui.session.view import PageView, View


@dataclass(frozen=True)
class History:
    """What-if edits. Earlier and later versions are kept as drafts, which share their unchanged columns."""

    original: Analysis
    saved: Table
    undo: tuple[Draft, ...] = ()
    redo: tuple[Draft, ...] = ()


@dataclass(frozen=True)
class State:
    analysis: Analysis
    history: History
    view: View = field(default_factory=View)
    searching: bool = True  # the page shows the search for β, so an untouched slider is at 0 and not at the fit
    left: State | None = None  # what was open before an example took its place
    fresh: bool = False  # nothing has been done yet, so Step introduces itself
    notice: str = ""
    locked: bool = False
    bare: bool = False  # pictures and figures only, while a lesson does the talking
    focused: bool = False  # and without the finer details, which its reader has not met
    playing: bool = False
    sweep: int | None = None  # the grid point that a sweep has reached

    @classmethod
    def of(cls, ledger: Ledger, later: Ledger | None = None) -> State:
        analysis = Analysis(ledger, later)
        return cls(analysis, History(analysis, ledger.table))

    def viewing(self, **changes: Any) -> State:
        return replace(self, view=replace(self.view, **changes))

    def at_fit(self) -> State:
        return replace(self.viewing(beta=None), searching=False)

    def saying(self, notice: str) -> State:
        return replace(self, notice=notice)

    def own[Own: PageView](self, kind: type[Own]) -> Own:
        """A page's own part of the view."""
        return next((each for each in self.view.own if type(each) is kind), None) or kind()

    def with_own(self, kind: type[PageView], **changes: Any) -> State:
        others = (each for each in self.view.own if type(each) is not kind)
        return self.viewing(own=(*others, replace(self.own(kind), **changes)))

    @property
    def ledger(self) -> Ledger:
        return self.analysis.ledger

    @property
    def term(self) -> int:
        return self.view.term

    @property
    def grid(self) -> Grid:
        return self.view.grid or self.analysis.default_grid(self.term)

    @property
    def slider_touched(self) -> bool:
        return self.view.beta is not None

    @property
    def supposed_beta(self) -> float | None:
        """The β that the page supposes; None if it shows the fit."""
        if self.view.beta is None and self.searching:
            return 0.0
        return self.view.beta

    @property
    def shows_fit(self) -> bool:
        return self.supposed_beta is None and self.analysis.fit().estimate(self.term).finite

    @property
    def beta(self) -> float:
        """Where the slider stands."""
        if self.shows_fit:
            return self.analysis.fit().estimate(self.term).beta
        return self.view.beta or 0.0

    @property
    def betas(self) -> Floats:
        """Of every term. Unlike the steps, they are at hand at once."""
        return self.analysis.along(self.term).coefficients(self.beta)

    @property
    def steps(self) -> Steps:
        return self.analysis.steps(self.term, self.beta)

    @property
    def position(self) -> int:
        """The current event's place in time order."""
        return self.view.position

    @property
    def step(self) -> int:
        """The current event in the risk sets' own numbering."""
        return int(self.analysis.risk.in_time_order[self.position])

    @property
    def time(self) -> float:
        return float(self.analysis.risk.step_time[self.step])

    @property
    def last_position(self) -> int:
        return len(self.analysis.risk) - 1

    @property
    def groups(self) -> Groups:
        return self.analysis.groups(self.term)

    @property
    def pair(self) -> tuple[int, int]:
        return self.groups.pair(self.term)

    @property
    def case(self) -> int | None:
        case = -1 if self.view.row is None else int(self.analysis.case_of_table_row[self.view.row])
        return None if case < 0 else case

    @property
    def event_case(self) -> int:
        """The first case that ends at the current event."""
        return int(self.analysis.cohort.cases.of_row[self.analysis.risk.step_row[self.step]])

    @property
    def featured_case(self) -> int:
        """The selected case, or else the first censored one that is in a sum."""
        analysis = self.analysis
        if self.case is None and len(analysis.censored_rows):
            first = min(
                int(np.searchsorted(analysis.censored_times, analysis.first_event_time)),
                len(analysis.censored_rows) - 1,
            )
            return int(analysis.cohort.cases.of_row[analysis.censored_rows[first]])
        return self.event_case if self.case is None else self.case

    @property
    def horizon(self) -> float:
        chosen = self.analysis.horizon_for(self.term) if self.view.horizon is None else self.view.horizon
        return min(chosen, self.analysis.risk.last_time)

    @property
    def edited(self) -> bool:
        return bool(self.history.undo)

    @property
    def unsaved(self) -> bool:
        return self.ledger.table is not self.history.saved


type Move = Callable[[State], State]
