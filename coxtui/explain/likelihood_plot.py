"""The likelihood curve, whose axis is the β slider."""

import math
from functools import partial

import numpy as np

from coxtui.explain import numbers
from coxtui.explain.draw.blocks import Block, Zone, stack
from coxtui.explain.draw.plot import Plot, Range
from coxtui.explain.draw.text import right
from coxtui.explain.voice import Voice
from coxtui.model.arrays import Floats
from coxtui.model.grid import Scan
from coxtui.state import actions
from coxtui.state.state import State


class LikelihoodPlot:
    """A plot of log likelihood against β, sized to leave room for its labels."""

    def __init__(self, width: int, height: int, betas: Range, heights: Floats) -> None:
        low, high = float(np.nanmin(heights)), float(np.nanmax(heights))
        if high - low < 1e-9 * max(1.0, abs(high)):
            low, high = low - 1, high + 1
        places = min(6, max(1, 1 - math.floor(math.log10(high - low))))
        self._labels = {value: numbers.fixed(value, places) for value in (high, low)}
        self._ends = [numbers.plain(betas[0], 3), ("+" if betas[1] > 0 else "") + numbers.plain(betas[1], 3)]
        self.margin = max(*(len(label) + 1 for label in self._labels.values()), len(self._ends[0]) + 3)
        self.plot = Plot(width - self.margin - len(self._ends[1]) - 1, height, betas, (low, high))

    @classmethod
    def of_scan(cls, scan: Scan, width: int, height: int, through: int | None = None) -> "LikelihoodPlot":
        """The curve as far as it is known, or up to the grid point `through`."""
        known = np.isfinite(values := scan.log_likelihood)
        points = scan.grid.points
        chart = cls(width, height, (points[0], points[-1]), values[known])
        heights = np.interp(chart.plot.xs, points[known], values[known], left=np.nan, right=np.nan)
        if through is not None:
            heights[chart.plot.xs > points[through]] = np.nan
        chart.plot.curve(heights, "curve", dotted=not scan.complete)
        return chart

    def mark_slider(self, beta: float, height: float) -> None:
        self.plot.vertical(beta, span=(self.plot.y_range[0], height))
        self.plot.mark(beta, height, "●", "knob")

    def mark_peak(self, beta: float, height: float, character: str = "▲") -> None:
        """Just under the curve, so that the slider's mark never hides it."""
        row = min(self.plot.row(height) + 1, self.plot.height - 1)
        self.plot.write(self.plot.column(beta), row, character, "peak")

    def over_slider(self, state: State) -> Block:
        drawn = self.plot.with_y_axis(self.margin, self._labels)
        block = stack(drawn, slider(state, self.plot.x_range, self.margin, self.plot.width, self._ends))
        block.zones = [zone._replace(y=0, height=len(block)) for zone in block.zones]
        return block

    def over_axis(self) -> Block:
        axis = self.plot.under(self.margin, "β", self.plot.ticks(), numbers.plain)
        return stack(self.plot.with_y_axis(self.margin, self._labels), Block([[(axis, "dim")]]))


def slider(state: State, betas: Range, margin: int, width: int, ends: list[str]) -> Block:
    knob = Plot(width, 1, betas, (0, 1)).column(state.beta)
    mark = "◀" if knob < 0 else "▶" if knob >= width else "●"
    knob = actions.clamp(knob, 0, width - 1)
    line = [
        ("β", "bold"),
        (right(ends[0], margin - 2) + " ", "dim"),
        ("━" * knob + mark, "knob"),
        ("─" * (width - knob - 1) + " " + ends[1], "dim"),
    ]
    return Block([line], [Zone(margin, 0, width, partial(_drag, betas), drags=True)])


def lone_slider(state: State, width: int) -> Block:
    """The slider with its reading, for pages that have no likelihood curve."""
    voice, grid = Voice(state), state.grid
    ends = [numbers.plain(grid.low, 3), numbers.plain(grid.high, 3)]
    margin = len(ends[0]) + 3
    block = slider(state, (grid.low, grid.high), margin, max(6, min(60, width - margin - len(ends[1]) - 30)), ends)
    block.lines[0].append((f"  β {voice.beta(state.beta)}, HR {voice.ratio(state.beta)}", "bold"))
    return block


def _drag(betas: Range, state: State, across: float) -> State:
    return actions.drag_beta(state, betas[0] + across * (betas[1] - betas[0]))


def scan_verdict(state: State, scan: Scan) -> list[str]:
    """What the slider's β is, in versions from the fullest to the shortest."""
    voice, count = Voice(state), f"{len(scan.grid):,}"
    here, best = f"β {voice.beta(state.beta)}", voice.beta(scan.best)
    if state.bare:
        return [here]
    if not scan.complete:
        return [f"{here}; scanning… {np.isfinite(scan.log_likelihood).mean():.0%}"]
    if state.sweep is not None:
        so_far = voice.beta(float(scan.grid.points[scan.log_likelihood[: state.sweep + 1].argmax()]))
        return [f"{here}; best so far {so_far}"]
    if scan.flat:
        return [f"{here}; every β is as good"]
    if scan.at_edge:
        return [f"{here}; still rising at the grid's edge, {best}", f"{here}; still rising at {best}"]
    if state.beta == scan.best:
        return [f"{here}, the best of {count} grid points", f"{here}, the grid's best"]
    return [
        f"{here}; ▲ the best of {count} grid points is {best}",
        f"{here}; ▲ the grid's best is {best}",
        f"{here}; ▲ best {best}",
    ]
