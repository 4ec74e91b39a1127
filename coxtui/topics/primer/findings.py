"""What can be counted by hand from the timelines."""

import math
from typing import NamedTuple

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import result
from coxtui.model.kaplan_meier import KaplanMeier, kaplan_meier


class Rate(NamedTuple):
    events: int
    watched: float

    @property
    def value(self) -> float:
        return self.events / self.watched if self.watched else math.nan


def is_plain(analysis: Analysis) -> bool:
    """Whether every case has one timeline from time zero, on which only the event can happen."""
    support = analysis.support
    has_more = support.stratified or support.competes or support.probabilities
    return (
        analysis.risk.entry is None
        and analysis.cohort.owner is None
        and analysis.ledger.assigned is None
        and not has_more
    )


@result("Counting", 2)
def group_rates(analysis: Analysis, term: int) -> list[Rate]:
    """Of the term's group, and of the one that it is compared with."""
    groups, risk = analysis.groups(term), analysis.risk
    members = (groups.of_row == group for group in groups.pair(term))
    return [Rate(int(risk.event[rows].sum()), float(risk.time[rows].sum())) for rows in members]


@result("Counting", 2)
def period_rates(analysis: Analysis, split: float) -> list[Rate]:
    """Up to and including a time, and after it."""
    risk = analysis.risk
    early = Rate(int(risk.event[risk.time <= split].sum()), float(np.minimum(risk.time, split).sum()))
    return [early, Rate(len(risk.event_rows) - early.events, float(np.maximum(risk.time - split, 0).sum()))]


@result("Counting", 2)
def everyone(analysis: Analysis) -> KaplanMeier:
    return kaplan_meier(analysis.risk)
