"""Everything that decides what is on screen."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from coxtui.files.ledger import Ledger
from coxtui.files.reading import Draft
from coxtui.files.table import Table
from coxtui.model.grid import Grid, check_beta
from coxtui.model.steps import Steps
from coxtui.state import checks
from coxtui.state.analysis import Analysis
from coxtui.state.groups import Groups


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
    grid: Grid
    beta: float = 0.0
    term: int = 0
    position: int = 0  # which event time, from 0
    row: int | None = None  # the table row of the selected case
    follow: Literal["event", "case"] = "event"  # what a long list keeps in view
    page: str = "step"
    visited: tuple[str, ...] = ()  # the page at which each screen was left
    scroll: int = 0
    notice: str = ""
    locked: bool = False
    bare: bool = False  # pictures and figures only, while a lesson does the talking

    so_far: bool = False
    grouped: bool = False
    playing: bool = False
    sweep: int | None = None  # the grid point that a sweep has reached
    iteration: int = 0
    choice: int = 0  # which of its alternatives a page features
    share: float = 1.0  # of the censored cases, in a story about them
    baseline_scale: float = 1.0
    time_stretch: float = 1.0
    chosen_horizon: float | None = None
    chosen_split: float | None = None
    chosen_landmark: float | None = None
    column: int = 0
    sort: tuple[int, bool] | None = None  # a column, and whether it descends

    @classmethod
    def of(cls, ledger: Ledger, later: Ledger | None = None) -> State:
        analysis = Analysis(ledger, later)
        return cls(analysis, History(analysis, ledger.table), analysis.default_grid(0))

    @classmethod
    def opening(cls, ledger: Ledger, later: Ledger | None = None, locked: bool = False) -> State:
        """The app's first state on a ledger."""
        state = cls.of(ledger, later)
        state.analysis.prepared()
        return replace(state, notice=f"Note: {'; '.join(ledger.notes)}." if ledger.notes else "", locked=locked)

    @property
    def ledger(self) -> Ledger:
        return self.analysis.ledger

    @property
    def steps(self) -> Steps:
        return self.analysis.steps(self.term, self.beta)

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
        case = -1 if self.row is None else int(self.analysis.case_of_table_row[self.row])
        return None if case < 0 else case

    @property
    def event_case(self) -> int:
        """The first case that ends at the current event."""
        return int(self.analysis.cohort.cases.of_row[self.analysis.risk.step_row[self.step]])

    @property
    def featured_case(self) -> int:
        """The selected case, or else the first censored one."""
        analysis = self.analysis
        if self.case is None and len(analysis.censored_rows):
            return int(analysis.cohort.cases.of_row[analysis.censored_rows[0]])
        return self.event_case if self.case is None else self.case

    @property
    def horizon(self) -> float:
        chosen = self.analysis.default_horizon if self.chosen_horizon is None else self.chosen_horizon
        return min(chosen, self.analysis.risk.last_time)

    @property
    def split(self) -> float:
        return checks.middle_time(self.analysis) if self.chosen_split is None else self.chosen_split

    @property
    def landmark(self) -> float:
        for stated in (self.chosen_landmark, self.ledger.settings.landmark):
            if stated is not None:
                return stated
        return self.analysis.rounded_up(checks.waits(self.analysis).median_wait)

    @property
    def edited(self) -> bool:
        return bool(self.history.undo)

    @property
    def unsaved(self) -> bool:
        return self.ledger.table is not self.history.saved

    def check_beta(self, beta: float) -> None:
        check_beta(self.analysis.cohort, self.term, beta)
