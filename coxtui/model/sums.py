"""Two kinds of sum that the risk sets take at every β, arranged so that numpy is quick at them."""

import numpy as np

from coxtui.model import progress
from coxtui.model.arrays import Floats, Ints, run_starts

NOTHING: dict[np.ufunc, float] = {np.add: 0.0, np.logaddexp: -np.inf, np.maximum: -np.inf}
_AT_A_TIME = 1 << 16  # values, between which a worker can give way to a key
_FEWEST_STACKED = 1 << 14  # cells
_DEPTH, _LANES = 16, 1000


class Scatter:
    """Adds values into slots. Tied times put long runs in one slot, and those are summed first."""

    def __init__(self, slots: Ints, size: int) -> None:
        starts = run_starts(slots)
        self._runs = np.flatnonzero(starts) if 16 * np.count_nonzero(starts) < len(slots) else None
        self._slots = slots if self._runs is None else slots[self._runs]
        self._size = size

    def __call__(self, values: Floats, add: np.ufunc = np.add) -> Floats:
        sums = np.full(self._size, NOTHING[add])
        if self._runs is not None:
            values = add.reduceat(values, self._runs)
        for start in range(0, len(values), _AT_A_TIME):
            progress.report()
            add.at(sums, self._slots[start : start + _AT_A_TIME], values[start : start + _AT_A_TIME])
        return sums


class Lines:
    """Some lines of cells, for running sums along each.

    numpy takes a running sum one cell at a time, but adds whole arrays ten times as fast. So many cells are
    cut into short stacks, which are stored side by side and summed a level at a time.
    """

    def __init__(self, count: int, width: int) -> None:
        depth = min(width, _DEPTH) if count * width >= _FEWEST_STACKED else 1
        self._stacks = count, -(-width // depth)
        self.width = self._stacks[1] * depth
        stacks = count * self._stacks[1]
        shelves = -(-stacks // _LANES)  # one is small enough for the processor's cache
        self._shape = shelves, depth, -(-stacks // shelves)
        self.size = shelves * depth * self._shape[2]

    def places(self) -> Ints:
        """Where each cell is stored, line after line. Some spare cells follow the last."""
        return np.arange(self.size).reshape(self._shape).transpose(0, 2, 1).ravel()

    def accumulate(self, cells: Floats, add: np.ufunc, direction: int) -> None:
        """In place, from each line's start (1) or from its end (−1)."""
        count, each = self._stacks
        if self._shape[1] == 1:
            lines = cells[: count * each].reshape(count, each)[:, ::direction]
            add.accumulate(lines, axis=1, out=lines)
            return
        shelves = cells.reshape(self._shape)[:, ::direction]
        for level in range(1, self._shape[1]):
            add(shelves[:, level], shelves[:, level - 1], out=shelves[:, level])
        if each > 1:
            totals = shelves[:, -1].ravel()
            before = np.full(len(totals), NOTHING[add])
            totals_by_line, before_by_line = (
                flat[: count * each].reshape(count, each)[:, ::direction] for flat in (totals, before)
            )
            add.accumulate(totals_by_line[:, :-1], axis=1, out=before_by_line[:, 1:])
            add(shelves, before.reshape(len(shelves), 1, -1), out=shelves)
