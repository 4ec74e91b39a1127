"""Sums between rows and the runs of steps that they cover, by addition alone.

Adding a weight when a row enters and subtracting it when the row leaves is simpler, but a huge
weight then takes the other rows' digits with it. So each run is cut at an anchor, as in a disjoint
sparse table, and the pieces that share an anchor form a fan that one running sum serves. On a large
ledger, the whole blocks of steps in the middle of a long run are summed the same way, a block at a time.
"""

import numpy as np

from coxtui.model.arrays import Floats, Ints
from coxtui.model.sums import NOTHING, Lines, Scatter

_BLOCKS = 1024


class Ranges:
    """Row i covers the steps first[i] ≤ k < stop[i]; origin[i] is a start that many rows share."""

    def __init__(self, first: Ints, stop: Ints, origin: Ints | int, steps: int) -> None:
        self._steps, self._block = steps, steps // _BLOCKS + 1
        self._cut = np.flatnonzero((first != origin) & (stop - first > 1))
        self._backward: _Fans | None = None
        self._middle: Ranges | None = None
        anchor = first
        if len(self._cut):
            anchor = first.copy()
            anchor[self._cut] = self._cut_runs(first[self._cut], stop[self._cut])
        self._onward = _Fans(anchor, np.maximum(stop - anchor, 0), 1, steps)

    def _cut_runs(self, start: Ints, stop: Ints) -> Ints:
        """Makes their first and middle pieces, and returns where their last ones start."""
        shared_bits = np.frexp(start ^ (stop - 1))[1] - 1
        low = high = (stop - 1) >> shared_bits << shared_bits
        if self._block > 2:
            blocks = -(-start // self._block), stop // self._block
            self._middle = Ranges(*blocks, -1, _BLOCKS)
            long = blocks[0] <= blocks[1]
            low, high = (np.where(long, edge * self._block, low) for edge in blocks)
        self._backward = _Fans(low - 1, low - start, -1, self._steps)
        return high

    def by_step(self, row_values: Floats, add: np.ufunc = np.add) -> Floats:
        """For each step, the sum over the rows that cover it."""
        sums = self._onward.by_step(row_values, add)
        if self._backward:
            row_values = row_values.take(self._cut)
            add(sums, self._backward.by_step(row_values, add), out=sums)
        if self._middle:
            add(sums, self._middle.by_step(row_values, add).repeat(self._block)[: self._steps], out=sums)
        return sums

    def by_row(self, step_values: Floats, add: np.ufunc = np.add) -> Floats:
        """For each row, the sum over the steps that it covers."""
        sums = self._onward.by_piece(step_values, add)
        if self._backward:
            rest = self._backward.by_piece(step_values, add)
            if self._middle:
                blocks = add.reduceat(step_values, np.arange(0, self._steps, self._block))
                blocks = np.append(blocks, np.full(_BLOCKS - len(blocks), NOTHING[add]))
                add(rest, self._middle.by_row(blocks, add), out=rest)
            sums[self._cut] = add(sums.take(self._cut), rest)
        return sums


class _Fans:
    """Pieces that run one way from their anchors.

    Each fan is a line of cells, from its farthest step to its anchor. Fans of similar length are
    stacked into one block, so that numpy sums them all in one call. A spare cell and a spare step
    take the empty pieces and the padding.
    """

    def __init__(self, anchor: Ints, length: Ints, direction: int, steps: int) -> None:
        reach = np.zeros(steps + 1, dtype=np.intp)
        np.maximum.at(reach, anchor, length)
        anchors = np.flatnonzero(reach)
        reach = reach[anchors]
        size_class = np.frexp(reach - 1)[1]
        classes = [size_class == size for size in np.flatnonzero(np.bincount(size_class))]
        stacked = [Lines(int(np.count_nonzero(fans)), int(reach[fans].max())) for fans in classes]
        cells = sum(lines.size for lines in stacked)

        self._blocks: list[tuple[slice, Lines]] = []
        self._cell_step, stored_at = np.full(cells + 1, steps), np.full(cells + 1, cells)
        line_end, start = np.zeros(steps + 1, dtype=np.intp), 0
        for fans, lines in zip(classes, stacked, strict=True):
            block = slice(start, start + lines.size)
            self._blocks.append((block, lines))
            np.add(lines.places(), start, out=stored_at[block])
            distance = np.arange(lines.width - 1, -1, -1)
            covered = np.where(distance < reach[fans, None], anchors[fans, None] + direction * distance, steps)
            self._cell_step[stored_at[block][: covered.size]] = covered.ravel()
            line_end[anchors[fans]] = start + lines.width * np.arange(1, len(covered) + 1)
            start = block.stop
        self._piece_cell = stored_at.take(np.where(length > 0, line_end.take(anchor) - length, cells))
        self._into_cells, self._into_steps = Scatter(self._piece_cell, cells + 1), Scatter(self._cell_step, steps + 1)

    def by_step(self, values: Floats, add: np.ufunc) -> Floats:
        cells = self._into_cells(values, add)
        self._accumulate(cells, add, 1)
        return self._into_steps(cells, add)[:-1]

    def by_piece(self, values: Floats, add: np.ufunc) -> Floats:
        cells = np.append(values, NOTHING[add]).take(self._cell_step)
        self._accumulate(cells, add, -1)
        return cells.take(self._piece_cell)

    def _accumulate(self, cells: Floats, add: np.ufunc, direction: int) -> None:
        for block, lines in self._blocks:
            lines.accumulate(cells[block], add, direction)
