"""Charts and the slider as terminal lines."""

from functools import partial

import numpy as np

from coxtui.document import numbers
from coxtui.document.chart import (
    Area,
    Axis,
    Bracket,
    Chart,
    Counts,
    Dots,
    Layer,
    Level,
    Mark,
    Marks,
    Range,
    Slider,
    Trace,
    Upright,
)
from coxtui.document.text import Line, Tone, clip, width_of
from coxtui.render.blocks import Block, Drag, Zone, heading, stack
from coxtui.render.plot import Plot, labelled_line
from coxtui.render.text import line_width, right
from coxtui.session import moves
from coxtui.session.state import State


def draw_chart(chart: Chart, width: int, height: int, lowest: int = 4) -> Block:
    """The plot itself has at least `lowest` lines."""
    title, legend = heading(width, chart.title), draw_legend(chart.legend, width)
    margin = _margin(chart)
    beneath = sum(2 if isinstance(each, Bracket) else 1 for each in chart.beneath)
    right_margin = len(_ends(chart.x.range)[1]) + 1 if isinstance(chart.x, Slider) else 0
    plot_height = max(lowest, height - len(title) - len(legend) - beneath - 1)
    plot = Plot(width - margin - right_margin, plot_height, chart.x.range, chart.y_range)
    for layer in chart.layers:
        _draw_layer(plot, layer)
    body = plot.with_y_axis(margin, chart.y_labels)
    if isinstance(chart.x, Slider):
        body = stack(body, _slider(chart.x, margin, plot.width))
        body.zones = [zone._replace(y=0, height=len(body)) for zone in body.zones]
    else:
        body.add(axis_line(plot, margin, chart.x))
    for each in chart.beneath:
        body.lines += _bracket(plot, margin, each) if isinstance(each, Bracket) else [_counts(plot, margin, each)]
    return stack(title, body, legend)


def _margin(chart: Chart) -> int:
    needs = [len(label) + 1 for label in chart.y_labels.values()]
    needs += [min(18, width_of(each.label) + 2) for each in chart.beneath if isinstance(each, Counts)]
    if isinstance(chart.x, Slider):
        return max(*needs, len(_ends(chart.x.range)[0]) + 3)
    return max(*needs, min(8, width_of(chart.x.title) + 2))


def _draw_layer(plot: Plot, layer: Layer) -> None:
    match layer:
        case Trace():
            plot.curve(layer.heights(plot.xs), layer.tone, layer.dotted, layer.stairs)
        case Area():
            plot.shade(layer.lows(plot.xs), layer.highs(plot.xs), layer.tone, layer.fill)
        case Dots():
            plot.points(layer.xs, layer.ys, layer.tone)
        case Mark() if np.isfinite(layer.x + layer.y):
            row = plot.row(layer.y)
            row = min(row + layer.lines_under, max(row, plot.height - 1))
            plot.write(plot.column(layer.x), row, layer.text, layer.tone)
        case Marks():
            some = slice(None, None, 1 + len(layer.xs) * 4 // plot.width)
            for x, y in zip(layer.xs[some].tolist(), layer.ys[some].tolist(), strict=True):
                plot.mark(x, y, layer.sign, layer.tone)
        case Upright(span=(low, high), on_top=True):
            for row in range(plot.row(high), plot.row(low) + 1):
                plot.write(plot.column(layer.x), row, layer.stroke, layer.tone)
        case Upright():
            plot.vertical(layer.x, layer.tone, layer.stroke, layer.span)
        case Level():
            plot.horizontal(layer.y, layer.tone, layer.stroke, layer.span)


def axis_line(plot: Plot, margin: int, axis: Axis) -> Line:
    if axis.labels:
        labels = axis.labels(np.linspace(*plot.x_range, max(2, plot.width // 10)))
    else:
        labels = {tick: numbers.plain(tick) for tick in plot.ticks()}
    return [(plot.under(margin, clip(axis.title, margin - 1), labels), Tone.DIM)]


def draw_legend(entries: Line | None, width: int) -> Block:
    """On as many lines as the entries need."""
    lines: list[Line] = []
    for text, tone in entries or ():
        if lines and line_width(lines[-1]) + 2 + width_of(text) <= width:
            lines[-1].append((f"  {text}", tone))
        else:
            lines.append([(text, tone)])
    return Block(lines)


def _bracket(plot: Plot, margin: int, bracket: Bracket) -> list[Line]:
    bar = Plot(plot.width, 1, plot.x_range, (0, 1))
    if np.isfinite(bracket.interval).all():
        start, end = map(bar.column, bracket.interval)
        bar.write(start, 0, "├" + "─" * (end - start - 1) + "┤", bracket.tone)
    bar.write(bar.column(bracket.middle), 0, "◆", bracket.tone)
    indent = (" " * margin, Tone.PLAIN)
    return [[indent, *bar.lines()[0]], [indent, (bracket.caption, bracket.tone)]]


def _counts(plot: Plot, margin: int, counts: Counts) -> Line:
    placed = [(margin + plot.column(tick), f"{counts.at(tick):,}") for tick in plot.ticks()]
    placed[0] = (margin + len(placed[0][1]) // 2, placed[0][1])
    return [(labelled_line(clip(counts.label, margin - 2), margin + plot.width, placed), counts.tone)]


def _ends(betas: Range) -> tuple[str, str]:
    low, high = (numbers.plain(end, 3) for end in betas)
    return low, f"+{high}" if betas[1] > 0 else high


def _slider(slider: Slider, margin: int, width: int) -> Block:
    low, high = _ends(slider.range)
    knob, mark = Plot(width, 1, slider.range, (0, 1)).column(slider.beta), "●"
    if knob < 0:
        knob, mark = 0, "◀"
    elif knob >= width:
        knob, mark = width - 1, "▶"
    line = [
        ("β", Tone.BOLD),
        (right(low, margin - 2) + " ", Tone.DIM),
        ("━" * knob + mark, Tone.KNOB),
        ("─" * (width - knob - 1) + " " + high, Tone.DIM),
    ]
    return Block([line], [Zone(margin, 0, width, Drag(partial(_drag, slider.range)))])


def draw_slider(slider: Slider, width: int) -> Block:
    """Alone, with its reading."""
    low, high = _ends(slider.range)
    margin = len(low) + 3
    block = _slider(slider, margin, max(6, min(60, width - margin - len(high) - max(32, len(slider.reading) + 3))))
    block.lines[0].append((f"  {slider.reading}", Tone.BOLD))
    return block


def _drag(betas: Range, state: State, across: float) -> State:
    return moves.drag_beta(state, betas[0] + across * (betas[1] - betas[0]))
