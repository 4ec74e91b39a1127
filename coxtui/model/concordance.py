"""Harrell's concordance, in time n·log n."""

import numpy as np

from coxtui.model import progress
from coxtui.model.arrays import Floats, Ints
from coxtui.model.risk import RiskSets


def comparable_pairs(risk: RiskSets) -> float:
    return float(risk.events @ (risk.at_risk - risk.events))


def concordance(risk: RiskSets, prediction: Floats) -> float:
    """How often an event had a higher prediction than a case that outlasted it. Equal predictions count half."""
    rank = np.unique(prediction, return_inverse=True)[1]
    pairs = comparable_pairs(risk)
    if not pairs:
        return np.nan
    # A row is a rival from its first step until it leaves; it is none at the step of its own event.
    until = np.maximum(risk.stop - risk.event, risk.first)
    own, step = rank[risk.event_rows], risk.event_step
    return (_outranked(rank, risk.first, own, step) - _outranked(rank, until, own, step)) / pairs


def _outranked(rank: Ints, since: Ints, event_rank: Ints, event_step: Ints) -> float:
    """Over all events, the rows with since ≤ its step and a lower rank, plus half of those with an equal one.

    Rows are split by one bit of their rank at a time, highest first, while each event keeps track
    of the run of rows that agree with it so far (a wavelet matrix).
    """
    order = np.argsort(since, kind="stable")
    rank, event_rank = rank[order].astype(np.int32), event_rank.astype(np.int32)
    end = np.searchsorted(since[order], event_step, side="right").astype(np.int32)
    start = np.zeros_like(end)
    zeros_before = np.zeros(len(rank) + 1, dtype=np.int32)
    lower = 0
    for bit in reversed(range(int(rank.max()).bit_length())):
        is_zero = (rank >> bit) & 1 == 0
        np.cumsum(is_zero, out=zeros_before[1:])
        is_one = (event_rank >> bit) & 1 == 1
        zero_start, zero_end = zeros_before[start], zeros_before[end]
        lower += int(((zero_end - zero_start) * is_one).sum(dtype=np.int64))
        start = np.where(is_one, zeros_before[-1] + start - zero_start, zero_start)
        end = np.where(is_one, zeros_before[-1] + end - zero_end, zero_end)
        rank = np.concatenate([rank.compress(is_zero), rank.compress(~is_zero)])
        progress.report()
    return lower + int((end - start).sum(dtype=np.int64)) / 2
