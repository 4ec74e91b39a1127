"""A chart of step curves as SVG."""

from html import escape

import numpy as np

from coxtui.document import numbers
from coxtui.document.chart import Axis, Chart, Stairs, Stroke, Upright
from coxtui.document.text import GLUE, Tone, clip, visible
from coxtui.model.arrays import Floats
from coxtui.render.ticks import even_ticks, round_ticks

WIDTH, HEIGHT = 680, 230
LEFT, RIGHT, TOP, BOTTOM = 46, 150, 10, 40
LINE_HEIGHT = 15
COLOURS = {Tone.FIRST: "#c2500a", Tone.SECOND: "#1769aa"}
_GREY = "#5c6570"
_WIDTHS = {Stroke.HEAVY: 2.6}  # so that they differ in print, too


def text(words: str) -> str:
    """Users' words, as text and nothing else."""
    return escape(visible(words).replace(GLUE, " "))


def _label(x: float, y: float, words: str, anchor: str, colour: str = _GREY) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{text(words)}</text>'


class _Frame:
    def __init__(self, chart: Chart) -> None:
        self._chart = chart

    def x(self, values: Floats | float) -> Floats:
        return np.asarray(np.interp(values, self._chart.x.range, (LEFT, WIDTH - RIGHT)))

    def y(self, values: Floats | float) -> Floats:
        return np.asarray(np.interp(values, self._chart.y.range, (HEIGHT - BOTTOM, TOP)))


def svg(chart: Chart, description: str) -> str:
    frame, axis = _Frame(chart), chart.x
    assert isinstance(axis, Axis)
    parts = [f"<title>{text(description)}</title>"]
    for tick in even_ticks(chart.y.range, 20):
        y = float(frame.y(tick))
        parts += [
            f'<path d="M{LEFT} {y:.1f}H{WIDTH - RIGHT}" stroke="#dfe3e8"/>',
            _label(LEFT - 7, y + 4, chart.y.written(tick), "end"),
        ]
    if axis.range[1] > axis.range[0]:
        for tick in round_ticks((axis.range[0] * axis.per_unit, axis.range[1] * axis.per_unit), 70, 10):
            parts.append(
                _label(float(frame.x(tick / axis.per_unit)), HEIGHT - BOTTOM + 17, numbers.plain(tick), "middle")
            )
    parts.append(_label((LEFT + WIDTH - RIGHT) / 2, HEIGHT - 5, axis.title, "middle"))
    ends = []
    for layer in chart.layers:
        if isinstance(layer, Upright):
            parts.append(
                f'<path d="M{frame.x(layer.x):.1f} {TOP}V{HEIGHT - BOTTOM}" stroke="{_GREY}" stroke-dasharray="2 4"/>'
            )
        elif isinstance(layer, Stairs):
            path, end = _stairs(frame, axis, layer)
            parts.append(path)
            ends += [(end, layer)] if end is not None else []
    above = -np.inf
    for y, layer in sorted(ends, key=lambda each: each[0]):
        above = max(y, above + LINE_HEIGHT)
        parts.append(
            _label(WIDTH - RIGHT + 7, above + 4, clip(layer.name, 22), "start", COLOURS.get(layer.tone, _GREY))
        )
    return f'<svg role="img" viewBox="0 0 {WIDTH} {HEIGHT}" font-size="12">{"".join(parts)}</svg>'


def _stairs(frame: _Frame, axis: Axis, stairs: Stairs) -> tuple[str, float | None]:
    """Its path, and how far down it ends."""
    at = np.linspace(*axis.range, 2 * (WIDTH - LEFT - RIGHT))
    heights = stairs.heights(at)
    xs, ys = frame.x(at[~np.isnan(heights)]), frame.y(heights[~np.isnan(heights)]).round(1)
    if not len(xs):
        return "", None
    steps = "".join(f"H{xs[index]:.1f}V{ys[index]}" for index in np.flatnonzero(np.diff(ys)) + 1)
    look = f'fill="none" stroke="{COLOURS.get(stairs.tone, _GREY)}" stroke-width="{_WIDTHS.get(stairs.stroke, 1.3)}"'
    return f'<path d="M{xs[0]:.1f} {ys[0]}{steps}H{xs[-1]:.1f}" {look}/>', float(ys[-1])
