"""Sums between rows and the runs of steps that they cover, by addition alone.

Adding a weight when a row enters and subtracting it when the row leaves is simpler, but a huge
weight then takes the other rows' digits with it. So each run is cut at an anchor, as in a disjoint
sparse table, and the pieces that share an anchor form a fan that one running sum serves.
"""

import numpy as np

from coxtui.model.arrays import Floats, Ints

_NOTHING: dict[np.ufunc, float] = {np.add: 0.0, np.logaddexp: -np.inf, np.maximum: -np.inf}


class Ranges:
    """Row i covers the steps first[i] ≤ k < stop[i]; origin[i] is a start that many rows share."""

    def __init__(self, first: Ints, stop: Ints, origin: Ints, steps: int) -> None:
        anchor = first.copy()
        cut = np.flatnonzero((first != origin) & (stop - first > 1))
        last = stop[cut] - 1
        shared_bits = np.frexp(first[cut] ^ last)[1] - 1
        anchor[cut] = last >> shared_bits << shared_bits
        self._cut = cut
        self._onward = _Fans(anchor, np.maximum(stop - anchor, 0), 1, steps)
        self._backward = _Fans(anchor[cut] - 1, anchor[cut] - first[cut], -1, steps) if len(cut) else None

    def by_step(self, row_values: Floats, add: np.ufunc = np.add) -> Floats:
        """For each step, the sum over the rows that cover it."""
        sums = self._onward.by_step(row_values, add)
        if self._backward:
            add(sums, self._backward.by_step(row_values[self._cut], add), out=sums)
        return sums

    def by_row(self, step_values: Floats, add: np.ufunc = np.add) -> Floats:
        """For each row, the sum over the steps that it covers."""
        sums = self._onward.by_piece(step_values, add)
        if self._backward:
            sums[self._cut] = add(sums[self._cut], self._backward.by_piece(step_values, add))
        return sums


class _Fans:
    """Pieces that run one way from their anchors.

    Each fan is a line of cells, from its farthest step to its anchor. Fans of similar length are
    stacked into one block, so that numpy sums them all in one call. A spare cell and a spare step
    take the empty pieces and the padding.
    """

    def __init__(self, anchor: Ints, length: Ints, direction: int, steps: int) -> None:
        anchor = np.where(length > 0, anchor, steps)
        reach = np.zeros(steps + 1, dtype=np.intp)
        np.maximum.at(reach, anchor, length)
        anchors = np.flatnonzero(reach)
        size_class = np.frexp(reach[anchors] - 1)[1]
        line_end = np.zeros(steps + 1, dtype=np.intp)
        self._blocks: list[tuple[slice, int]] = []
        cell_steps = []
        cells = 0
        for size in np.flatnonzero(np.bincount(size_class)):
            fans = anchors[size_class == size]
            width = int(reach[fans].max())
            distance = np.arange(width - 1, -1, -1)
            covered = distance < reach[fans, None]
            cell_steps.append(np.where(covered, fans[:, None] + direction * distance, steps).ravel())
            line_end[fans] = cells + width * np.arange(1, len(fans) + 1)
            self._blocks.append((slice(cells, cells + covered.size), width))
            cells += covered.size
        line_end[steps] = cells
        self._steps = steps
        self._piece_cell = line_end[anchor] - length
        self._cell_step = np.concatenate([*cell_steps, [steps]])

    def by_step(self, values: Floats, add: np.ufunc) -> Floats:
        cells = _gather(self._piece_cell, values, len(self._cell_step), add)
        self._accumulate(cells, add, 1)
        return _gather(self._cell_step, cells, self._steps + 1, add)[:-1]

    def by_piece(self, values: Floats, add: np.ufunc) -> Floats:
        cells = np.append(values, _NOTHING[add]).take(self._cell_step)
        self._accumulate(cells, add, -1)
        return cells.take(self._piece_cell)

    def _accumulate(self, cells: Floats, add: np.ufunc, direction: int) -> None:
        for block, width in self._blocks:
            lines = cells[block].reshape(-1, width)[:, ::direction]
            add.accumulate(lines, axis=1, out=lines)


def _gather(slots: Ints, values: Floats, size: int, add: np.ufunc) -> Floats:
    sums = np.full(size, _NOTHING[add])
    add.at(sums, slots, values)
    return sums
