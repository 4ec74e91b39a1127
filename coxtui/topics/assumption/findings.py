"""The ratio under four extreme stories about the censored cases."""

import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.jobs import result
from coxtui.model import censoring
from coxtui.model.arrays import Bools
from coxtui.model.fit import Estimate


@dataclass(frozen=True)
class Story:
    """Whether the censored cases on each side ended at once, or else lasted."""

    own_side_ends: bool
    other_side_ends: bool


STORIES = (Story(True, False), Story(True, True), Story(False, False), Story(False, True))


class Reach(Enum):
    BOTH_SIDES = auto()
    ONE_SIDE = auto()
    TOUCHES_ONE = auto()
    NO_RATIO = auto()


@dataclass(frozen=True)
class Stories:
    recorded: Estimate
    told: dict[Story, Estimate]
    altered: int  # cases
    cut: float | None  # for a number, its own side is above this; for a level, it is that level

    @property
    def ends(self) -> list[float]:
        """Each β that there is, with ±inf for one that runs off."""
        estimates = (self.recorded, *self.told.values())
        return [
            each.beta if each.finite else each.heading * math.inf for each in estimates if each.finite or each.heading
        ]

    @property
    def reach(self) -> Reach:
        if not self.ends:
            return Reach.NO_RATIO
        low, high = min(self.ends), max(self.ends)
        if low < 0 < high:
            return Reach.BOTH_SIDES
        return Reach.ONE_SIDE if low > 0 or high < 0 else Reach.TOUCHES_ONE


def _own_side(analysis: Analysis, term: int) -> tuple[Bools, float | None]:
    """Every row is on one side or the other, so that no censored case is left as it was."""
    groups = analysis.groups(term)
    x = analysis.ledger.values_of(groups.variable)
    if groups.levels or groups.condition:
        return groups.of_row == groups.pair(term)[0], None
    cut = groups.cut
    if cut is None:
        cut = min(float(np.quantile(x, 0.5, method="lower")), float(groups.values[max(len(groups) - 2, 0)]))
    return x > cut, cut


@result("Refitting", fit_passes(4), keep=5, refits=True)
def stories(analysis: Analysis, term: int, share: float) -> Stories:
    cohort, (own, cut) = analysis.cohort, _own_side(analysis, term)
    altered = censoring.evenly(cohort.unfinished, share)
    told = {}
    for story in STORIES:
        ends = np.where(own, story.own_side_ends, story.other_side_ends)
        told[story] = analysis.refitted(censoring.supposing(cohort, altered & ends, altered & ~ends), term)
    return Stories(analysis.fit().estimate(term), told, int(altered.sum()), cut)
