"""Charts as terminal lines."""

from typing import NamedTuple

import numpy as np

from coxtui.document import numbers
from coxtui.document.chart import (
    Area,
    Axis,
    Band,
    Beads,
    Bracket,
    Chart,
    Counts,
    Dots,
    Label,
    Layer,
    Level,
    Mark,
    Marks,
    Slider,
    Stairs,
    Trace,
    Upright,
)
from coxtui.document.text import Line, Tone, clip, is_narrow, width_of
from coxtui.render.blocks import Block, heading, stack
from coxtui.render.plot import Plot
from coxtui.render.slider import end_labels, track
from coxtui.render.text import cut, line_width, right
from coxtui.render.ticks import even_ticks, labelled_line, round_ticks

TALLEST = 21  # lines of plot; and a cell is twice as tall as it is wide, so never more than a third of its width
_TICK_ROOM = 9


class _End(NamedTuple):
    stairs: Stairs
    column: int
    row: int


def draw_chart(chart: Chart, width: int, height: int, lowest: int = 4) -> Block:
    """The plot itself has at least `lowest` lines."""
    title, legend = heading(width, chart.title), draw_legend(chart.legend, width)
    axis_lines = 1 if isinstance(chart.x, Slider) and not chart.x.ticked else 2
    room = height - len(title) - len(legend) - len(chart.beneath) - axis_lines
    plot_height = max(lowest, min(room, TALLEST, max(width // 3, 12)))
    y_labels = _y_labels(chart, plot_height)
    margin, names = _margin(chart, y_labels), _right_margin(chart, width)
    plot = Plot(width - margin - names, plot_height, chart.x.range, chart.y.range)
    ends = [end for layer in chart.layers if (end := _draw_layer(plot, layer))]
    body = with_y_axis(_named(plot, ends, names), plot, margin, y_labels)
    if isinstance(chart.x, Slider):
        body = stack(body, track(chart.x, margin, plot.width))
        body.zones = [zone._replace(y=0, height=len(body)) for zone in body.zones]
        if chart.x.ticked:
            body.add(axis_line(plot, margin, Axis("", chart.x.range)))
    else:
        body.lines += [_baseline(plot, margin, chart.x), axis_line(plot, margin, chart.x)]
    for each in chart.beneath:
        body.add(_bracket(plot, margin, each) if isinstance(each, Bracket) else _counts(plot, margin, chart, each))
    return stack(title, body, legend)


def _y_labels(chart: Chart, height: int) -> dict[float, str]:
    low, high = chart.y.range
    ticks = even_ticks((low, high), height - 1) if high > low else [low]
    return {**chart.y.marked, **{tick: chart.y.written(tick) for tick in ticks if tick not in chart.y.marked}}


def _margin(chart: Chart, y_labels: dict[float, str]) -> int:
    needs = [len(label) + 1 for label in y_labels.values()]
    needs += [min(20, width_of(each.label) + 2) for each in chart.beneath if isinstance(each, Counts)]
    if isinstance(chart.x, Slider):
        return max(*needs, len(end_labels(chart.x)[0]) + 3)
    return max([*needs, min(8, width_of(chart.x.title) + 2)])


def _right_margin(chart: Chart, width: int) -> int:
    if isinstance(chart.x, Slider):
        return len(end_labels(chart.x)[1]) + 1
    names = [width_of(layer.name) + 1 for layer in chart.layers if isinstance(layer, Stairs)]
    return min(max(names, default=0), width * 3 // 8)


def _draw_layer(plot: Plot, layer: Layer) -> _End | None:
    match layer:
        case Stairs():
            end = plot.stairs(layer.heights, layer.tone, layer.stroke)
            return _End(layer, *end) if end else None
        case Trace():
            plot.curve(layer.heights(plot.xs), layer.tone, layer.dotted)
        case Beads():
            plot.beads(layer.heights, layer.sign, layer.tone)
        case Area():
            plot.tint(layer.lows(plot.xs), layer.highs(plot.xs), layer.tone)
        case Band():
            for limit in (layer.lows, layer.highs):
                plot.curve(limit(plot.xs), layer.tone, dotted=True, behind=True)
        case Dots():
            plot.points(layer.xs, layer.ys, layer.tone)
        case Mark() if np.isfinite(layer.x + layer.y):
            row = plot.row(layer.y)
            row = min(row + layer.lines_under, max(row, plot.height - 1))
            plot.write(plot.column(layer.x), row, layer.text, layer.tone)
        case Label() if np.isfinite(layer.x + layer.y):
            plot.label(plot.column(layer.x), plot.row(layer.y), layer.text, layer.tone, layer.under)
        case Marks():
            some = slice(None, None, 1 + len(layer.xs) * 4 // plot.width)
            plot.signs(layer.xs[some], layer.ys[some], layer.sign, layer.tone)
        case Upright(span=(low, high), on_top=True):
            for row in range(plot.row(high), plot.row(low) + 1):
                plot.write(plot.column(layer.x), row, layer.stroke, layer.tone)
        case Upright():
            plot.vertical(layer.x, layer.tone, layer.stroke, layer.span)
        case Level():
            plot.horizontal(layer.y, layer.tone, layer.stroke, layer.span)
    return None


def _named(plot: Plot, ends: list[_End], margin: int) -> list[Line]:
    """The plot's lines, with each step curve's name after its end, or else as near as there is room."""
    ends = [end for end in ends if not _named_inside(plot, end)]
    lines, free = plot.lines(), set(range(plot.height))
    ends = sorted(ends, key=lambda end: (end.row, -_last_height(plot, end.stairs)))
    for place, (stairs, column, row) in enumerate(ends[: plot.height]):
        lowest = plot.height - min(len(ends), plot.height) + place  # leaves a line for each name to come
        row = min((each for each in free if each <= lowest), key=lambda each: abs(each - row))
        free -= set(range(row + 1))
        start = max(column + 1, plot.used_width(row))
        name = clip(stairs.name, plot.width + margin - start - 1)
        lines[row] = [*cut(lines[row], 0, start), (f" {name}", stairs.tone)]
    return lines


def _named_inside(plot: Plot, end: _End) -> bool:
    name = f" {end.stairs.name} "
    if not is_narrow(name) or not plot.is_free(end.column + 1, end.row, len(name)):
        return False
    plot.write(end.column + 1, end.row, name, end.stairs.tone)
    return True


def _last_height(plot: Plot, stairs: Stairs) -> float:
    heights = stairs.heights(plot.xs)
    return float(np.append(0.0, heights[~np.isnan(heights)])[-1])


def with_y_axis(
    lines: list[Line], plot: Plot, margin: int, labels: dict[float, str], bold_row: int | None = None
) -> Block:
    """The first label to claim a line keeps it."""
    at_row = {plot.row(y): label for y, label in reversed(labels.items())}
    axis = [right(at_row.get(row, ""), margin - 1) + ("┤" if row in at_row else "│") for row in range(plot.height)]
    tones = [Tone.BOLD if row == bold_row else Tone.DIM for row in range(plot.height)]
    return Block([[(edge, tone), *line] for edge, tone, line in zip(axis, tones, lines, strict=True)])


def _x_labels(plot: Plot, axis: Axis) -> dict[float, str]:
    low, high = plot.x_range
    if axis.labels:
        return axis.labels(np.linspace(low, high, max(2, plot.width // 10)))
    ticks = round_ticks((low * axis.per_unit, high * axis.per_unit), plot.width, _TICK_ROOM)
    return {tick / axis.per_unit: numbers.plain(tick) for tick in ticks}


def _baseline(plot: Plot, margin: int, axis: Axis) -> Line:
    ticked = {plot.column(x) for x in _x_labels(plot, axis)}
    rule = "".join("┬" if column in ticked else "─" for column in range(plot.width))
    return [(right("└", margin) + rule, Tone.DIM)]


def axis_line(plot: Plot, margin: int, axis: Axis) -> Line:
    """The labels, after the title in the margin."""
    placed = [(margin + max(plot.column(x), len(text) // 2), text) for x, text in _x_labels(plot, axis).items()]
    return [(labelled_line(right(axis.title, margin - 1), margin + plot.width, placed), Tone.DIM)]


def draw_legend(entries: Line | None, width: int) -> Block:
    """On as many lines as the entries need."""
    lines: list[Line] = []
    for text, tone in entries or ():
        if lines and line_width(lines[-1]) + 2 + width_of(text) <= width:
            lines[-1].append((f"  {text}", tone))
        else:
            lines.append([(text, tone)])
    return Block(lines)


def _bracket(plot: Plot, margin: int, bracket: Bracket) -> Line:
    """Its caption is inside it, or else beside it."""
    if not np.isfinite(bracket.interval).all():
        return [(" " * margin + bracket.caption, bracket.tone)]
    start, end = (min(max(plot.column(each), 0), plot.width - 1) for each in bracket.interval)
    inside, caption = max(0, end - start - 1), f" {bracket.caption} "
    if len(caption) <= inside:
        return [(f"{' ' * (margin + start)}├{caption:─^{inside}}┤", bracket.tone)]
    bar = f"├{'─' * inside}┤"
    if len(caption) <= margin + start:
        return [(caption.rjust(margin + start) + bar, bracket.tone)]
    return [(" " * (margin + start) + bar + caption.rstrip(), bracket.tone)]


def _counts(plot: Plot, margin: int, chart: Chart, counts: Counts) -> Line:
    assert isinstance(chart.x, Axis)
    texts = {tick: f"{counts.at(tick):,}" for tick in _x_labels(plot, chart.x)}
    placed = [(margin + max(plot.column(tick), len(text) // 2), text) for tick, text in texts.items()]
    return [(labelled_line(clip(counts.label, margin - 2), margin + plot.width, placed), counts.tone)]
