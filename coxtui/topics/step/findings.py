"""One risk set totalled by group, and what a scan of the grid shows."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import result
from coxtui.model.grid import Scan


@dataclass(frozen=True)
class GroupWeight:
    group: int
    count: int
    log_share: float  # of the risk set's weight


@result("Grouping the risk set", 1)
def grouped_risk_set(analysis: Analysis, term: int, beta: float, position: int) -> list[GroupWeight]:
    """The groups that have anyone at risk, the last group first."""
    rows = analysis.risk.members(int(analysis.risk.in_time_order[position]))
    log_shares, group = analysis.steps(term, beta).log_shares(position, rows), analysis.groups(term).of_row[rows]
    counts = np.bincount(group)
    largest = np.full(len(counts), -np.inf)
    np.maximum.at(largest, group, log_shares)
    sums = np.bincount(group, np.exp(log_shares - largest[group]))
    present = np.flatnonzero(counts)[::-1].tolist()
    return [GroupWeight(each, int(counts[each]), float(largest[each] + np.log(sums[each]))) for each in present]


class Shape(Enum):
    UNFINISHED = auto()
    FLAT = auto()
    RISING_AT_EDGE = auto()
    PEAKED = auto()


def shape_of(scan: Scan) -> Shape:
    if not scan.complete:
        return Shape.UNFINISHED
    if scan.flat:
        return Shape.FLAT
    return Shape.RISING_AT_EDGE if scan.at_edge else Shape.PEAKED
