"""Who is at risk at each event time. Every other result sums over these sets."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coxtui.model.arrays import Bools, Floats, Ints, run_starts, taken
from coxtui.model.ranges import Ranges
from coxtui.model.sums import Scatter

SAME_TIME = 1e-12  # as a share of the largest time
_NONE = np.zeros(0, dtype=np.intp)


def rank_times(*columns: Floats) -> tuple[Floats, list[Ints]]:
    """The distinct times, with those that differ by rounding alone merged, and each column's place among them."""
    values, place = _unique(np.concatenate(columns, dtype=float))
    largest = np.abs(values[np.isfinite(values)]).max(initial=0.0)
    fresh = np.ones(len(values), dtype=bool)
    fresh[1:] = np.diff(values) >= SAME_TIME * largest
    if not fresh.all():
        values, place = values[fresh], (np.cumsum(fresh) - 1)[place]
    return values, np.split(place, np.cumsum([len(column) for column in columns[:-1]], dtype=np.intp))


def _unique(times: Floats) -> tuple[Floats, Ints]:
    if not len(times):
        return times, _NONE
    lowest = times.min()
    if lowest >= 0 and times.max() < len(times) and ((whole := times.astype(np.intp)) == times).all():
        present = np.bincount(whole) > 0  # whole days can be counted, which is quicker than sorting them
        return np.flatnonzero(present).astype(float), (np.cumsum(present) - 1)[whole]
    above = np.flatnonzero(times > lowest)  # entry times are often all at the start, and need no sorting
    order = above.take(_ascending(times.take(above)))
    ordered = times.take(order)
    fresh = run_starts(ordered)
    place = np.zeros(len(times), dtype=np.intp)
    place[order] = np.cumsum(fresh)
    return np.append(lowest, ordered[fresh]), place


def _ascending(values: Floats) -> Ints:
    """Sorting by their leading bits is quick, and leaves the exact sort next to nothing to do."""
    rough = _stable_order(values.view(np.int64) >> (len(values).bit_length() + 1))
    return rough.take(np.argsort(values.take(rough), kind="stable"))


def _stable_order(keys: Ints) -> Ints:
    """numpy's stable sort is slow on wide integers, so where it fits, each key is made distinct by its own index."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 62:
        return np.argsort(keys, kind="stable")
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


class TiedSteps(NamedTuple):
    """Steps with several events. Each event is one draw, and the draws run step by step."""

    steps: Ints
    counts: Ints
    starts: Ints  # of each step's draws
    rows: Ints  # a row that ends there, for each draw
    gone: Floats  # the share of the tied weight that Efron's method has taken out before each draw

    def sums(self, draw_values: Floats) -> Floats:
        """For each step, along the last axis."""
        return np.add.reduceat(draw_values, self.starts, axis=-1)


NO_TIES = TiedSteps(_NONE, _NONE, _NONE, _NONE, np.zeros(0))


@dataclass(frozen=True, eq=False)
class RiskSets:
    """Rows sorted by stratum and time, events first; a step is one event time in one stratum.

    Steps are numbered stratum by stratum, so that a row is at risk for one run of them.
    `in_time_order` lists them as people read them.
    """

    rows: Ints  # where each row stood in the input
    time: Floats
    event: Bools
    entry: Floats | None
    stratum: Ints
    first: Ints  # a row is at risk at the steps first ≤ k < stop
    stop: Ints
    step_row: Ints  # the first of the rows that end at each step
    events: Ints  # how many end there

    @classmethod
    def form(cls, time: Floats, event: Bools, entry: Floats | None = None, stratum: Ints | None = None) -> RiskSets:
        times, ranks = rank_times(time) if entry is None else rank_times(time, entry)
        stratum = np.zeros(len(time), dtype=np.intp) if stratum is None else stratum
        place = stratum * len(times) + ranks[0]
        rows = _stable_order(place * 2 + ~event)
        place, event = place.take(rows), event.take(rows)
        stratum = np.arange(len(counts := np.bincount(stratum))).repeat(counts)
        opens_step = event & run_starts(place)
        step_row = np.flatnonzero(opens_step)
        stop = np.cumsum(opens_step, dtype=np.intp)
        if entry is None:
            first = _origins(stratum, stratum[step_row])
        else:
            entered = ranks[1][rows]
            entry, entry_key = times[entered], stratum * len(times) + entered
            by_entry = _stable_order(entry_key)  # a search is far quicker for keys in order
            first = np.empty_like(stop)
            first[by_entry] = np.searchsorted(place[step_row], entry_key[by_entry], side="right")
        events = np.bincount(stop[event] - 1, minlength=len(step_row))
        return cls(rows, times[place - stratum * len(times)], event, entry, stratum, first, stop, step_row, events)

    def __len__(self) -> int:
        return len(self.step_row)

    @cached_property
    def ranges(self) -> Ranges:
        return Ranges(self.first, self.stop, _origins(self.stratum, self.step_stratum), len(self))

    @cached_property
    def step_time(self) -> Floats:
        return self.time[self.step_row]

    @cached_property
    def step_stratum(self) -> Ints:
        return self.stratum[self.step_row] if self.strata > 1 else self.stratum[: len(self)]

    @cached_property
    def stratum_steps(self) -> Ints:
        """Stratum s has the steps from stratum_steps[s] up to stratum_steps[s + 1]."""
        return np.searchsorted(self.step_stratum, np.arange(self.strata + 1))

    @cached_property
    def strata(self) -> int:
        return int(self.stratum.max(initial=0)) + 1

    @cached_property
    def in_time_order(self) -> Ints:
        return np.argsort(self.step_time, kind="stable")

    @cached_property
    def event_rows(self) -> Ints:
        return np.flatnonzero(self.event)

    @cached_property
    def event_step(self) -> Ints:
        return self.stop[self.event_rows] - 1

    @cached_property
    def at_risk(self) -> Ints:
        steps = len(self) + 1  # whole numbers lose nothing by subtraction
        return np.cumsum(np.bincount(self.first, minlength=steps) - np.bincount(self.stop, minlength=steps))[:-1]

    @cached_property
    def tied(self) -> bool:
        return len(self.event_rows) > len(self)

    @cached_property
    def last_time(self) -> float:
        return float(self.time.max(initial=0.0))

    @cached_property
    def first_entries(self) -> Floats:
        """Each stratum's first entry; minus infinity if someone is followed from time zero."""
        first = np.full(self.strata, np.inf)
        if self.entry is not None:
            np.minimum.at(first, self.stratum, self.entry)
        return np.where((first > 0) & (first < np.inf), first, -np.inf)

    def sum_events(self, event_values: Floats) -> Floats:
        """For each step, the sum of a value given for each event."""
        return self._into_steps(event_values) if self.tied else event_values

    @cached_property
    def _into_steps(self) -> Scatter:
        return Scatter(self.event_step, len(self))

    @cached_property
    def tied_steps(self) -> TiedSteps:
        steps = np.flatnonzero(self.events > 1)
        counts = self.events[steps]
        starts = np.cumsum(counts) - counts
        draw = np.arange(counts.sum()) - starts.repeat(counts)
        return TiedSteps(
            steps, counts, starts, self.step_row[steps].repeat(counts) + draw, draw / counts.repeat(counts)
        )

    def members(self, step: int, within: int | None = None) -> Ints:
        """The rows at risk at one step; or only those `within` so many rows of its event."""
        start = int(self.step_row[step])
        end = int(np.searchsorted(self.stratum, self.stratum[start], side="right"))
        return start + np.flatnonzero(self.first[start:end][:within] <= step)

    def ending(self, step: int) -> range:
        """The rows whose event makes this step."""
        return range(self.step_row[step], self.step_row[step] + self.events[step])

    def last_with(self, fewest: int, among: Bools) -> float:
        """The last time at which so many of those rows are at risk, in all strata together; 0 if there is none."""
        times = np.sort(self.time[among])
        at_risk = len(times) - np.searchsorted(times, times)
        if self.entry is not None:
            at_risk -= len(times) - np.searchsorted(np.sort(self.entry[among]), times)
        return float(times[at_risk >= fewest].max(initial=0.0))

    def pooled(self, keep: Bools | Ints | slice = slice(None)) -> RiskSets:
        """The risk sets of some rows, ignoring strata."""
        return RiskSets.form(self.time[keep], self.event[keep], taken(self.entry, keep))


def _origins(stratum: Ints, step_stratum: Ints) -> Ints:
    """The first step of each row's stratum."""
    if not stratum.any():
        return stratum
    return np.searchsorted(step_stratum, np.arange(stratum.max(initial=0) + 1))[stratum]
