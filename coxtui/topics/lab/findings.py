"""The Lab's studies, cached. They belong to no ledger."""

import math
from collections import OrderedDict, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from coxtui.analysis.jobs import result
from coxtui.model.arrays import Floats, Ints
from coxtui.model.kaplan_meier import KaplanMeier, kaplan_meier
from coxtui.model.risk import RiskSets
from coxtui.model.simulation import CASES, SEVERE_RATIO, TICKS_A_DAY, Drawn, Truth, draw
from coxtui.model.studies import Studies, events_needed, simulate

STACKED = 100
_PASSES_A_ROW = 8
_MANY, _MANY_ROWS = 1000, 400_000  # for a share that should hold steady


class Design(NamedTuple):
    truth: Truth
    seed: int
    remedy: bool


class _Bench:
    pass_cost = 1

    def __init__(self) -> None:
        self.results: defaultdict[str, OrderedDict[Hashable, Any]] = defaultdict(OrderedDict)


_BENCH = _Bench()


@result("Drawing the studies", lambda _, design, count, __: count * design.truth.cases * _PASSES_A_ROW, keep=60)
def _studies(_: _Bench, design: Design, count: int, with_drop: bool) -> Studies:
    return simulate(design.truth, design.seed, count, design.remedy, with_drop)


def stacked(design: Design, count: int = STACKED) -> Studies:
    return _studies(_BENCH, design, count, False)


def _many(cases: int) -> int:
    return min(_MANY, max(STACKED, _MANY_ROWS // cases // STACKED * STACKED))


def drops(design: Design) -> Floats:
    """In order: how far below its peak each of many studies' log likelihoods is at the true β."""
    drop = _studies(_BENCH, design, _many(design.truth.cases), True).drop
    assert drop is not None
    return np.sort(drop[np.isfinite(drop)])


def many(design: Design) -> Studies:
    return _studies(_BENCH, design, _many(design.truth.cases), False)


def planned_events(truth: Truth) -> float:
    """How far the chart of power runs."""
    return min(max(2.0 * (events_needed(truth.beta) or 200), 30.0), 4000.0)


def across_sizes(design: Design) -> list[Design]:
    """Studies with up to that many events."""
    most = planned_events(design.truth) / design.truth.share_with_event
    sizes = (min(max(2 * math.ceil(most * part / 17), CASES[0]), CASES[1]) for part in range(1, 9))
    return [design._replace(truth=replace(design.truth, cases=cases)) for cases in dict.fromkeys(sizes)]


class Holding(NamedTuple):
    """One group's part in a draw."""

    cases: int
    tickets: float


class Draw(NamedTuple):
    day: float
    priority: Holding
    standard: Holding
    priority_won: bool
    priority_wins: int  # so far


@dataclass(frozen=True, eq=False)
class Study:
    truth: Truth
    drawn: Drawn  # with one line

    @cached_property
    def days(self) -> Floats:
        return self.drawn.time[0] / TICKS_A_DAY

    @cached_property
    def winners(self) -> Ints:
        """The cases that had the event, in order."""
        cases = np.flatnonzero(self.drawn.event[0])
        return cases[np.argsort(self.days[cases], kind="stable")]

    @cached_property
    def curves(self) -> list[KaplanMeier | None]:
        """Of priority cases and of standard ones, as they are recorded."""
        groups = (self.drawn.priority[0], ~self.drawn.priority[0])
        return [
            kaplan_meier(RiskSets.form(self.days[rows], self.drawn.event[0, rows])) if rows.any() else None
            for rows in groups
        ]

    def draw(self, position: int) -> Draw:
        """With the tickets that the truth gives."""
        drawn, winner = self.drawn, self.winners[position]
        present, priority = self.days >= self.days[winner], drawn.priority[0]
        present[self.winners[:position]] = False  # of those that are tied
        if drawn.priority_from is not None:
            priority = drawn.priority_from[0] < drawn.time[0, winner]
        tickets = np.where(priority, self.truth.hr, 1.0)
        if drawn.severe is not None:
            tickets[drawn.severe[0]] *= SEVERE_RATIO
        own, base = (
            Holding(int(rows.sum()), float(tickets[rows].sum())) for rows in (present & priority, present & ~priority)
        )
        wins = int(priority[self.winners[: position + 1]].sum())
        return Draw(float(self.days[winner]), own, base, bool(priority[winner]), wins)


@result("Drawing the study", lambda _, truth, *__: truth.cases * _PASSES_A_ROW, keep=4)
def _study(_: _Bench, truth: Truth, seed: int, index: int) -> Study:
    return Study(truth, draw(truth, seed, range(index, index + 1)))


def study(design: Design, index: int) -> Study:
    return _study(_BENCH, design.truth, design.seed, index)
