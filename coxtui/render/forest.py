"""Hazard ratios and their intervals on one logarithmic axis."""

import math

from coxtui.document import numbers
from coxtui.document.parts import Forest, ForestRow
from coxtui.document.text import Tone, width_of
from coxtui.model.distributions import exp
from coxtui.render.blocks import Block, heading, stack
from coxtui.render.plot import Plot
from coxtui.render.tables import shown
from coxtui.render.text import first_fitting, left, right
from coxtui.render.ticks import labelled_line, round_ticks


def draw_forest(forest: Forest, width: int, height: int) -> Block:
    """A line for each row, then the axis."""
    title = heading(width, forest.title)
    rows = list(shown(forest.rows, height - len(title) - 1 - bool(forest.first)))
    if forest.first:
        rows.insert(0, forest.first)
    ratios = [numbers.ratio(row.estimate.beta, row.places) if row.estimate.finite else "" for row in rows]
    ranges = [f"({numbers.ratio_range(ends, row.places)})" if (ends := _interval(row)) else "" for row in rows]
    name_width = max(len(row.name) for row in rows)
    ratio_width, range_width = max(map(width_of, ratios)), max(map(width_of, ranges))
    label_width = min(max(width_of(row.label) for row in rows), max(12, width - ratio_width - range_width - 17)) + 1
    plot = Plot(
        max(8, width - label_width - ratio_width - range_width - name_width - 5),
        len(rows),
        _range(rows, forest.around),
        (0, 1),
    )
    plot.vertical(forest.around)
    for line, row in enumerate(rows):
        _draw(plot, line, row)
    block = Block()
    for row, drawn, ratio, shown_range in zip(rows, plot.lines(), ratios, ranges, strict=True):
        figures = f" {right(row.name, name_width)} {right(ratio, ratio_width)} {shown_range}" if ratio else ""
        mark, tone = ("▶", Tone.BOLD) if row.chosen else (" ", Tone.PLAIN)
        block.add([(mark + left(row.label, label_width), tone), *drawn, (figures, tone)], row.pick, width)
    axis = _axis(plot, label_width + 1)
    if range_width:
        method = first_fitting(
            ratio_width + range_width + 3, (f"({forest.method} 95% intervals)", f"({forest.method} 95%)")
        )
        axis = left(axis, label_width + 1 + plot.width) + right(method, ratio_width + range_width + name_width + 3)
    block.add([(axis, Tone.DIM)])
    return stack(title, block)


def _interval(row: ForestRow) -> tuple[float, float] | None:
    return row.interval if row.interval and all(map(math.isfinite, row.interval)) else None


def _range(rows: list[ForestRow], around: float) -> tuple[float, float]:
    finite = [row for row in rows if row.estimate.finite]
    ends = [around, *(end for row in finite for end in _interval(row) or [row.estimate.beta])]
    reach = 4 * max(
        [abs(row.estimate.beta) for row in finite] + [abs(around), 0.8]
    )  # or one vague row squashes the rest
    low, high = max(min(ends), -reach), min(max(ends), reach)
    return low - (high - low) / 20, high + (high - low) / 20


def _draw(plot: Plot, line: int, row: ForestRow) -> None:
    estimate = row.estimate
    if not estimate.finite:
        endless = {1: ("runs off to infinity ▶", "∞ ▶"), -1: ("◀ runs off to 0", "◀ 0"), 0: (row.absent, "none")}
        words = first_fitting(plot.width, endless[estimate.heading])
        plot.write(plot.width - len(words) if estimate.heading > 0 else 0, line, words, Tone.DIM)
        return
    if interval := _interval(row):
        start, end = map(plot.column, interval)
        first, last = max(start, 0), min(end, plot.width - 1)
        plot.write(first, line, "─" * (last - first + 1), row.tone)
        plot.write(first, line, "◀" if start < 0 else "├", row.tone)
        plot.write(last, line, "▶" if end > last else "┤", row.tone)
    plot.write(plot.column(estimate.beta), line, "●", row.tone)


def _axis(plot: Plot, margin: int) -> str:
    low, high = plot.x_range
    if high - low < 1.5 and abs(low) < 50:
        linear = Plot(plot.width, 1, (exp(low), exp(high)), (0, 1))
        ticks = [tick for tick in round_ticks(linear.x_range, plot.width, 8) if tick > 0]
    else:
        digits = (1, 2, 5) if high - low < plot.width / 7 else (1,)
        ticks = [digit * 10.0**power for power in range(-6, 7) for digit in digits]
    one = plot.column(0.0)
    placed = [(plot.column(math.log(tick)), f"{tick:.10g}") for tick in ticks if low <= math.log(tick) <= high]
    clear = [(column, text) for column, text in placed if abs(column - one) > len(text) // 2 + 2]
    labels = sorted([*clear, (one, "1")]) if low <= 0 <= high else placed
    return labelled_line("", margin + plot.width, [(margin + column, text) for column, text in labels])
