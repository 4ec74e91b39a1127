"""One risk set, totalled by group."""

from dataclasses import dataclass

import numpy as np

from coxtui.state.analysis import Analysis
from coxtui.state.jobs import result


@dataclass(frozen=True)
class Part:
    group: int
    count: int
    log_share: float  # of the risk set's weight


@result("Grouping the risk set", 1)
def grouped_risk_set(analysis: Analysis, term: int, beta: float, position: int) -> list[Part]:
    """The groups that have anyone at risk, the last group first."""
    rows = analysis.risk.members(int(analysis.risk.in_time_order[position]))
    log_shares, group = analysis.steps(term, beta).log_shares(position, rows), analysis.groups(term).of_row[rows]
    counts = np.bincount(group)
    largest = np.full(len(counts), -np.inf)
    np.maximum.at(largest, group, log_shares)
    sums = np.bincount(group, np.exp(log_shares - largest[group]))
    return [Part(int(g), int(counts[g]), float(largest[g] + np.log(sums[g]))) for g in np.flatnonzero(counts)[::-1]]
