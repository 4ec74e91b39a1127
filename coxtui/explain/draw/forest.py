"""Hazard ratios and their intervals on one logarithmic axis."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from coxtui.explain import numbers
from coxtui.explain.draw.blocks import Block
from coxtui.explain.draw.plot import Plot, labelled_line
from coxtui.explain.draw.text import first_fitting, left, right, width_of
from coxtui.model.distributions import exp
from coxtui.model.fit import Estimate


class Row(NamedTuple):
    label: str
    estimate: Estimate
    tone: str = ""
    places: int = 2
    absent: str = "no estimate"

    @property
    def ratio(self) -> str:
        return numbers.ratio(self.estimate.beta, self.places) if self.estimate.finite else ""


def forest(rows: Sequence[Row], width: int, chosen: int | None = None, around: float | None = None) -> Block:
    """A line for each row, then the axis. With `around`, it shows points about that β, and no intervals."""
    intervals, centre = around is None, around or 0.0
    ratios = [row.ratio for row in rows]
    ranges = [
        f"({numbers.ratio_range(row.estimate.interval, row.places)})" if row.estimate.finite and intervals else ""
        for row in rows
    ]
    ratio_width, range_width = max(map(width_of, ratios)), max(map(width_of, ranges))
    label_width = min(max(width_of(row.label) for row in rows), max(12, width - ratio_width - range_width - 17)) + 1
    plot_width = max(8, width - label_width - ratio_width - range_width - 7)
    finite = [row.estimate for row in rows if row.estimate.finite]
    ends = [centre, *(end for each in finite for end in (each.interval if intervals else [each.beta]))]
    reach = 4 * max([abs(each.beta) for each in finite] + [0.8])  # one vague interval must not squash the rest
    low, high = max(min(ends), -reach), min(max(ends), reach)
    plot = Plot(plot_width, len(rows), (low - (high - low) / 20, high + (high - low) / 20), (0, 1))
    plot.vertical(centre)
    for line, row in enumerate(rows):
        _draw(plot, line, row, intervals)
    block = Block()
    for line, (row, drawn) in enumerate(zip(rows, plot.lines(), strict=True)):
        figures = f" HR {right(ratios[line], ratio_width)} {ranges[line]}" if ratios[line] else ""
        tone = "bold" if line == chosen else ""
        block.add([(("▶" if line == chosen else " ") + left(row.label, label_width), tone), *drawn, (figures, tone)])
    block.add([(_axis(plot, label_width + 1), "dim")])
    return block


def _draw(plot: Plot, line: int, row: Row, interval: bool) -> None:
    estimate = row.estimate
    if not estimate.finite:
        endless = {1: ("runs off to infinity ▶", "∞ ▶"), -1: ("◀ runs off to 0", "◀ 0"), 0: (row.absent, "none")}
        words = first_fitting(plot.width, *endless[estimate.heading])
        plot.write(plot.width - len(words) if estimate.heading > 0 else 0, line, words, "dim")
        return
    if interval:
        start, end = map(plot.column, estimate.interval)
        first, last = max(start, 0), min(end, plot.width - 1)
        plot.write(first, line, "─" * (last - first + 1), row.tone)
        plot.write(first, line, "◀" if start < 0 else "├", row.tone)
        plot.write(last, line, "▶" if end > last else "┤", row.tone)
    plot.write(plot.column(estimate.beta), line, "●", row.tone)


def _axis(plot: Plot, margin: int) -> str:
    low, high = plot.x_range
    if high - low < 1.5 and abs(low) < 50:
        linear = Plot(plot.width, 1, (exp(low), exp(high)), (0, 1))
        ticks = [tick for tick in linear.ticks(8) if tick > 0]
    else:
        digits = (1, 2, 5) if high - low < plot.width / 7 else (1,)
        ticks = [digit * 10.0**power for power in range(-6, 7) for digit in digits]
    one = plot.column(0.0)
    placed = [(plot.column(math.log(tick)), f"{tick:.10g}") for tick in ticks if low <= math.log(tick) <= high]
    clear = [(column, text) for column, text in placed if abs(column - one) > len(text) // 2 + 2]
    labels = sorted([*clear, (one, "1")]) if low <= 0 <= high else placed
    return labelled_line("", margin + plot.width, [(margin + column, text) for column, text in labels])
