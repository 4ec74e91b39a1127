"""Studies drawn from a known truth: two groups, each with a constant hazard, and censoring at random."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from coxtui.model.arrays import Bools, Floats, Ints
from coxtui.model.refusal import Refusal

TICKS_A_DAY = 100  # times are whole hundredths of a day, which read well and sort by counting
STANDARD_RATE = 0.1  # a day
SEVERE_RATIO = 0.2
SEVERE_SHARES = (0.15, 0.85)  # of the standard cases, and of the priority ones
WAIT_PACE = 0.8  # the rate at which priority arrives, over that at which a standard case leaves
VANISHING = 0.5  # the share of priority cases whose event is recorded as censoring

RATIOS = (0.02, 50.0)
CASES = (4, 100_000)
MOST_CENSORED = 0.99


class Flaw(StrEnum):
    NONE = "none"
    CASE_MIX = "case-mix"
    LATE_ASSIGNMENT = "late-assignment"
    DROPOUT = "dropout"

    @property
    def has_remedy(self) -> bool:
        return self in (Flaw.CASE_MIX, Flaw.LATE_ASSIGNMENT)


@dataclass(frozen=True)
class Truth:
    hr: float = 2.0
    cases: int = 200
    censored: float = 0.3
    flaw: Flaw = Flaw.NONE

    def __post_init__(self) -> None:
        if not RATIOS[0] <= self.hr <= RATIOS[1]:
            raise Refusal(f"the true hazard ratio must be from {RATIOS[0]:g} to {RATIOS[1]:g}, not {self.hr:g}")
        if not CASES[0] <= self.cases <= CASES[1]:
            raise Refusal(f"a study must have from {CASES[0]} to {CASES[1]:,} cases, not {self.cases:,}")
        if not 0 <= self.censored <= MOST_CENSORED:
            raise Refusal(f"the share censored must be from 0 to {MOST_CENSORED:g}, not {self.censored:g}")

    @property
    def beta(self) -> float:
        return math.log(self.hr)

    @cached_property
    def censoring_rate(self) -> float:
        """That which gives the share censored; 0 if dropout alone gives more."""
        if self._share_seen(0.0) <= 1 - self.censored:
            return 0.0
        low, high = -25.0, 10.0
        for _ in range(40):
            middle = (low + high) / 2
            if self._share_seen(math.exp(middle)) > 1 - self.censored:
                low = middle
            else:
                high = middle
        return math.exp(high)

    @property
    def share_with_event(self) -> float:
        return self._share_seen(self.censoring_rate)

    def _share_seen(self, censoring: float) -> float:
        def seen(ratio: float) -> float:
            return ratio * STANDARD_RATE / (ratio * STANDARD_RATE + censoring)

        standard, priority = seen(1.0), seen(self.hr)
        match self.flaw:
            case Flaw.CASE_MIX:
                standard += SEVERE_SHARES[0] * (seen(SEVERE_RATIO) - standard)
                priority += SEVERE_SHARES[1] * (seen(SEVERE_RATIO * self.hr) - priority)
            case Flaw.LATE_ASSIGNMENT:
                priority = (standard + WAIT_PACE * priority) / (1 + WAIT_PACE)
            case Flaw.DROPOUT:
                priority *= 1 - VANISHING
        return (standard + priority) / 2


@dataclass(frozen=True, eq=False)
class Drawn:
    """Arrays have a line for each study, and cases across. Times are in ticks."""

    time: Floats
    event: Bools
    priority: Bools  # at any time while it was followed
    severe: Bools | None = None
    priority_from: Floats | None = None  # inf for never

    @property
    def events(self) -> Ints:
        return np.count_nonzero(self.event, axis=1)


def draw(truth: Truth, seed: int, studies: range) -> Drawn:
    """A study has its own stretch of the seed's stream, so it is the same whichever others are drawn with it."""
    lines = 2 if truth.flaw is Flaw.NONE else 3
    stream = np.random.PCG64(seed).advance(studies.start * lines * truth.cases)
    uniform = np.random.Generator(stream).random((len(studies), lines, truth.cases))
    priority = np.broadcast_to(np.arange(truth.cases) % 2 == 0, (len(studies), truth.cases))
    standard_days = _exponential(uniform[:, 0], STANDARD_RATE)
    last_seen = _exponential(uniform[:, 1], truth.censoring_rate)
    if truth.flaw is Flaw.LATE_ASSIGNMENT:
        wait = _exponential(uniform[:, 2], WAIT_PACE * (STANDARD_RATE + truth.censoring_rate))
        return _assigned_late(truth, standard_days, last_seen, np.where(priority, _ticks(wait), np.inf))
    days, severe = standard_days / np.where(priority[0], truth.hr, 1.0), None
    if truth.flaw is Flaw.CASE_MIX:
        severe = uniform[:, 2] < np.take(SEVERE_SHARES, priority[0])
        days[severe] /= SEVERE_RATIO
    event = days < last_seen
    if truth.flaw is Flaw.DROPOUT:
        event &= ~(priority & (uniform[:, 2] < VANISHING))
    return Drawn(_ticks(np.minimum(days, last_seen)), event, priority, severe)


def _assigned_late(truth: Truth, standard_days: Floats, last_seen: Floats, due: Floats) -> Drawn:
    """A case has the standard rate until its priority is due, and gets it only if it is still there."""
    waited = np.minimum(standard_days, due / TICKS_A_DAY)
    days = waited + (standard_days - waited) / truth.hr
    time = _ticks(np.minimum(days, last_seen))
    return Drawn(time, days < last_seen, due < time, priority_from=np.where(due < time, due, np.inf))


def _exponential(uniform: Floats, rate: float) -> Floats:
    if not rate:
        return np.full(uniform.shape, np.inf)
    return np.log(1 - uniform) / -rate


def _ticks(days: Floats) -> Floats:
    return np.floor(days * TICKS_A_DAY) + 1
