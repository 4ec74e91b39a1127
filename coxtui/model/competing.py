"""The model's probability of the event, from its own hazard and that of all that rules it out.

At each time a case's S falls by the factor exp(−ΔH₁ − ΔH₂), and the event takes ΔH₁/(ΔH₁ + ΔH₂) of the fall.
That is a sum over cases and times. Where it is too long, cases are carried to a lattice of their two log
weights, and neighbouring times are merged.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from coxtui.model import progress
from coxtui.model.arrays import Floats, Ints, run_starts
from coxtui.model.curve import Curve
from coxtui.model.incidence import Incidence
from coxtui.model.lattice import lattice
from coxtui.model.prediction import Baseline
from coxtui.model.risk import SAME_TIME

_EXACT_PAIRS = 5_000_000  # of distinct cases and times, in one stratum
_NODE_GAP = 1 / 6
_MERGED_WITHIN = 1 / 256  # in the log of each cumulative hazard
_BATCH = 100_000  # pairs at a time


@dataclass(frozen=True, eq=False)
class TwoHazards:
    """Arrays with two lines have the event's first."""

    event: Baseline
    rival: Baseline

    def scaled(self, factor: float) -> TwoHazards:
        """With the event's own baseline multiplied."""
        return TwoHazards(self.event.scaled(factor), self.rival)

    def probabilities(self, x: Floats, stratum: Ints, horizon: float) -> Floats:
        """Each row's probability of the event by the horizon."""
        found = np.zeros(len(stratum))
        for rows, time, log_rises, eta in self._strata(x, stratum):
            passed = log_rises[:, time <= horizon * (1 + SAME_TIME)]
            if passed.size:
                found[rows] = _final_shares(passed, eta)
        return found

    def rises_for(self, x: Floats, stratum: int) -> Floats:
        """One case's rise in the probability, at each of its stratum's event times."""
        ((_, _, log_rises, eta),) = self._strata(x[:, None], np.array([stratum]))
        ((_, shares),) = _shares(log_rises, eta)
        return np.diff(shares[0, :, 0], prepend=0.0)[log_rises[0] > -np.inf]

    def average_incidence(self, x: Floats, stratum: Ints) -> Incidence:
        """The mean over some cases."""
        time, rises = self._total_rises(x, stratum)
        order = np.argsort(time, kind="stable")
        time, left = time.take(order), rises.take(order, axis=1)
        left[1] += left[0]
        for line in left:  # in place, as each is as long as the ledger
            np.clip(1 - line.cumsum() / len(stratum), 0.0, 1.0, out=line)
        return Incidence(Curve(time, left[0]), Curve(time, left[1]))

    def _total_rises(self, x: Floats, stratum: Ints) -> tuple[Floats, Floats]:
        """Stratum by stratum: the times, and how much each ending's probability rises there, over all the cases."""
        times: list[Floats] = [np.zeros(0)]
        rises: list[Floats] = [np.zeros((2, 0))]
        for _, time, log_rises, eta in self._strata(x, stratum):
            times.append(time)
            rises.append(np.diff(_total_shares(log_rises, eta), prepend=0.0))
        return np.concatenate(times), np.hstack(rises)

    def _strata(self, x: Floats, stratum: Ints) -> Iterator[tuple[Ints, Floats, Floats, Floats]]:
        """For each stratum with an ending: its rows, its times, both log rises at each, and both log weights."""
        hazards = (self.event, self.rival)
        eta = np.array([hazard.log_weights(x, stratum) for hazard in hazards])
        order = np.argsort(stratum, kind="stable")
        for rows in np.split(order, np.flatnonzero(run_starts(stratum[order]))[1:]):
            own = [hazard.rises_in(int(stratum[rows[0]])) for hazard in hazards]
            time = np.union1d(own[0][0], own[1][0])
            log_rises = np.full((2, len(time)), -np.inf)
            for line, (at, values) in zip(log_rises, own, strict=True):
                line[np.searchsorted(time, at)] = values
            if len(time):
                yield rows, time, log_rises, eta[:, rows]


def _total_shares(log_rises: Floats, eta: Floats) -> Floats:
    """Σ over cases of each ending's probability, by each time."""
    stand_ins = _StandIns(eta, log_rises.shape[1])
    starts = _merged_starts(log_rises, stand_ins.exact)
    totals = np.zeros((2, len(starts)))
    mass = stand_ins.mass()
    for batch, shares in _shares(np.logaddexp.reduceat(log_rises, starts, axis=1), stand_ins.eta):
        totals += shares @ mass[batch]
    if stand_ins.exact:
        return totals
    ends = np.append(starts[1:], log_rises.shape[1]) - 1
    spread = []
    for line, total in zip(log_rises, totals, strict=True):
        hazard = np.cumsum(np.exp(line - max(line.max(), -1e300)))
        spread.append(np.interp(hazard, np.append(0.0, hazard[ends]), np.append(0.0, total)))
    return np.array(spread)


def _final_shares(log_rises: Floats, eta: Floats) -> Floats:
    """Each case's probability of the event by the last time."""
    stand_ins = _StandIns(eta, log_rises.shape[1])
    merged = np.logaddexp.reduceat(log_rises, _merged_starts(log_rises, stand_ins.exact), axis=1)
    final = np.concatenate([shares[0, -1] for _, shares in _shares(merged, stand_ins.eta)])
    return np.clip(stand_ins.for_cases(final), 0.0, 1.0)


def _shares(log_rises: Floats, eta: Floats) -> Iterator[tuple[slice, Floats]]:
    """For a batch of cases at a time, each ending's probability by each time."""
    size = max(1, _BATCH // log_rises.shape[1])
    for start in range(0, eta.shape[1], size):
        batch = slice(start, start + size)
        log_each = log_rises[:, :, None] + eta[:, None, batch]
        largest = log_each.max(axis=0)
        relative = np.exp(log_each - largest)
        both = relative.sum(axis=0)
        survival = np.exp(-np.cumsum(both * np.exp(np.minimum(largest, 10.0)), axis=0))
        falls = -np.diff(survival, axis=0, prepend=1.0)
        yield batch, np.cumsum(relative * (falls / both), axis=1)
        progress.report()


def _merged_starts(log_rises: Floats, exact: bool) -> Ints:
    """The first of each run of times over which neither cumulative hazard grows by much."""
    if exact:
        return np.arange(log_rises.shape[1])
    event, rival = np.floor(np.logaddexp.accumulate(log_rises, axis=1) / _MERGED_WITHIN)
    return np.flatnonzero(run_starts(event) | run_starts(rival))


class _StandIns:
    """Fewer pairs of log weights to work on: the distinct ones, or else a lattice around them."""

    def __init__(self, eta: Floats, times: int) -> None:
        (own, own_place), (rival, rival_place) = (np.unique(line, return_inverse=True) for line in eta)
        distinct, self._place = np.unique(own_place * len(rival) + rival_place, return_inverse=True)
        self.exact = len(distinct) * times <= _EXACT_PAIRS
        self.eta = np.array([own[distinct // len(rival)], rival[distinct % len(rival)]])
        self._lattices = None
        if not self.exact:
            first, second = (lattice(line, _NODE_GAP) for line in self.eta)
            if len(first.nodes) * len(second.nodes) < len(distinct):
                self._lattices = first, second
                self.eta = np.array(np.meshgrid(first.nodes, second.nodes, indexing="ij")).reshape(2, -1)

    def _links(self) -> Iterator[tuple[Ints, Floats]]:
        """A stand-in and a weight for each distinct case; a case's value is the sum over these."""
        if self._lattices is None:
            yield np.arange(self.eta.shape[1]), np.ones(self.eta.shape[1])
            return
        first, second = self._lattices
        for one, other in product(range(len(first.slots)), repeat=2):
            yield first.slots[one] * len(second.nodes) + second.slots[other], first.weights[one] * second.weights[other]

    def mass(self) -> Floats:
        """How many cases each stands for."""
        counts, mass = np.bincount(self._place), np.zeros(self.eta.shape[1])
        for slots, weights in self._links():
            mass += np.bincount(slots, weights * counts, len(mass))
        return mass

    def for_cases(self, values: Floats) -> Floats:
        total = np.zeros(self._place.max() + 1)
        for slots, weights in self._links():
            total += values[slots] * weights
        return total[self._place]
