"""Sums between rows and the runs of steps that they cover, by addition alone.

Adding a weight when a row enters and subtracting it when the row leaves is simpler, but a huge
weight then takes the other rows' digits with it. So each run is cut at an anchor, as in a disjoint
sparse table, and the pieces that share an anchor form a fan that one running sum serves. On a large
ledger that would make many fans, so a long run is cut at the edges of fixed blocks of steps instead.
"""

import numpy as np

from coxtui.model.arrays import Bools, Floats, Ints
from coxtui.model.sums import NOTHING, Lines, Scatter

_BLOCKS = 1024
_NARROWEST_BLOCK = 8  # steps


class Ranges:
    """Row i covers the steps first[i] ≤ k < stop[i]; origin[i] is a start that many rows share."""

    def __init__(self, first: Ints, stop: Ints, origin: Ints | int, steps: int) -> None:
        needs_cut = (first != origin) & (stop - first > 1)
        self._long: _LongRuns | None = None
        self._short: Ints | slice = slice(None)
        if steps >= _BLOCKS * _NARROWEST_BLOCK and needs_cut.any():
            self._long = _LongRuns(first, stop, steps)
            self._short = self._long.left_out
        self._runs = _AnchoredRuns(first[self._short], stop[self._short], needs_cut[self._short], steps)

    def by_step(self, row_values: Floats, add: np.ufunc = np.add) -> Floats:
        """For each step, the sum over the rows that cover it."""
        sums = self._runs.by_step(row_values[self._short], add)
        return add(sums, self._long.by_step(row_values, add), out=sums) if self._long else sums

    def by_row(self, step_values: Floats, add: np.ufunc = np.add) -> Floats:
        """For each row, the sum over the steps that it covers."""
        if not self._long:
            return self._runs.by_row(step_values, add)
        sums = self._long.by_row(step_values, add)
        sums[self._short] = self._runs.by_row(step_values, add)
        return sums


class _LongRuns:
    """Those that reach a block's edge. Each is a head in one block, some whole blocks, and a tail in another."""

    def __init__(self, first: Ints, stop: Ints, steps: int) -> None:
        self._steps, bits = steps, (steps // _BLOCKS).bit_length()
        self._shape = blocks, width = (steps >> bits) + 1, 1 << bits
        spare = blocks * width
        low, high = (first >> bits) + 1, stop >> bits
        self.left_out = np.flatnonzero(low > high)
        self._head, self._tail, pair = first.copy(), stop.copy(), low * blocks + high
        self._head[self.left_out], self._tail[self.left_out], pair[self.left_out] = spare, spare, 0
        is_used = np.bincount(pair) > 0
        self._pair = (np.cumsum(is_used) - 1).take(pair)
        low, high = np.divmod(np.flatnonzero(is_used), blocks)
        self._whole = _AnchoredRuns(low, high, high - low > 1, blocks)
        self._into_heads, self._into_tails = Scatter(self._head, spare + 1), Scatter(self._tail, spare + 1)
        self._into_pairs = Scatter(self._pair, len(low))

    def by_step(self, row_values: Floats, add: np.ufunc) -> Floats:
        heads = self._into_heads(row_values, add)[:-1].reshape(self._shape)
        add(heads[:, 0], self._whole.by_step(self._into_pairs(row_values, add), add), out=heads[:, 0])
        add.accumulate(heads, axis=1, out=heads)
        tails = self._into_tails(row_values, add)[:-1].reshape(self._shape)
        add.accumulate(tails[:, ::-1], axis=1, out=tails[:, ::-1])
        add(heads[:, :-1], tails[:, 1:], out=heads[:, :-1])  # a run stops just before its tail's place
        return heads.ravel()[: self._steps]

    def by_row(self, step_values: Floats, add: np.ufunc) -> Floats:
        onward, before = np.full((2, self._shape[0] * self._shape[1] + 1), NOTHING[add])
        onward[: self._steps] = step_values
        onward_in_block, before_in_block = onward[:-1].reshape(self._shape), before[:-1].reshape(self._shape)
        add.accumulate(onward_in_block[:, :-1], axis=1, out=before_in_block[:, 1:])
        add.accumulate(onward_in_block[:, ::-1], axis=1, out=onward_in_block[:, ::-1])
        sums = self._whole.by_row(onward_in_block[:, 0], add).take(self._pair)
        add(sums, onward.take(self._head), out=sums)
        return add(sums, before.take(self._tail), out=sums)


class _AnchoredRuns:
    """Each is one piece from its start, or is cut into two pieces that lead away from an anchor."""

    def __init__(self, first: Ints, stop: Ints, needs_cut: Bools, steps: int) -> None:
        self._cut = np.flatnonzero(needs_cut)
        self._backward: _Fans | None = None
        anchor = first
        if len(self._cut):
            start, last = first[self._cut], stop[self._cut] - 1
            shared_bits = np.frexp(start ^ last)[1] - 1
            cut_at = last >> shared_bits << shared_bits
            self._backward = _Fans(cut_at - 1, cut_at - start, -1, steps)
            anchor = first.copy()
            anchor[self._cut] = cut_at
        self._onward = _Fans(anchor, np.maximum(stop - anchor, 0), 1, steps)

    def by_step(self, row_values: Floats, add: np.ufunc) -> Floats:
        sums = self._onward.by_step(row_values, add)
        if self._backward:
            add(sums, self._backward.by_step(row_values.take(self._cut), add), out=sums)
        return sums

    def by_row(self, step_values: Floats, add: np.ufunc) -> Floats:
        sums = self._onward.by_piece(step_values, add)
        if self._backward:
            sums[self._cut] = add(sums.take(self._cut), self._backward.by_piece(step_values, add))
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
