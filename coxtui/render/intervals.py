"""Many studies' intervals as upright lines side by side, with the truth running through them."""

import math
from functools import partial

import numpy as np

from coxtui.document import numbers
from coxtui.document.parts import Intervals
from coxtui.document.text import Line, Tone, width_of
from coxtui.render.blocks import Block, Zone, heading, paragraph, stack
from coxtui.render.charts import with_y_axis
from coxtui.render.plot import Plot

TALLEST = 26
_FACTORS = (1.5, 2, 3, 5, 10, 30, 100, 1000)  # how far the axis may reach each way; few, so that it holds still


def draw_intervals(part: Intervals, width: int, height: int) -> Block:
    """On as many shelves as they need."""
    title, caption, ends = heading(width, part.title), _caption(part, width), _range(part)
    truth = part.studies.truth
    labels = {truth.beta: f"true {numbers.plain(truth.hr, 4)}"}
    for beta in (0.0, *ends):
        labels.setdefault(beta, numbers.plain(float(f"{math.exp(beta):.2g}")))
    margin = max(map(len, labels.values())) + 1
    shelves = math.ceil(len(part.studies) / max(width - margin, 1))
    each = math.ceil(len(part.studies) / shelves)
    lines = max(3, min(TALLEST, height - len(title) - len(caption)) // math.ceil(part.shown / each))
    spacing = min(6, 2 * (width - margin) // each)  # in dots, of which a cell has two across
    drawn = (
        _shelf(
            part,
            range(len(part.studies))[first : first + each],
            Plot(math.ceil(each * spacing / 2), lines, (0, 1), ends),
            labels,
            margin,
            spacing,
        )
        for first in range(0, part.shown, each)
    )
    return stack(title, *drawn, caption)


def _range(part: Intervals) -> tuple[float, float]:
    studies = part.studies
    below = above = 0.0
    if studies.estimated.any():
        lows, highs = (np.sort(each[studies.estimated]) - studies.truth.beta for each in studies.interval)
        below, above = -lows[len(lows) // 8], highs[-1 - len(highs) // 8]
    below, above = (
        math.log(next((f for f in _FACTORS if math.log(f) >= each), _FACTORS[-1])) for each in (below, above)
    )
    if abs(below - above) < 0.7:
        below = above = max(below, above)
    return studies.truth.beta - below, studies.truth.beta + above


def _shelf(part: Intervals, places: range, plot: Plot, labels: dict[float, str], margin: int, spacing: int) -> Block:
    studies, shown = part.studies, np.arange(places.start, min(places.stop, part.shown))
    lows, highs = studies.interval
    dots, truth = (shown - places.start) * spacing, studies.truth.beta
    columns = dots // 2
    plot.curve(np.full(2 * plot.width, truth), Tone.BOLD)
    missed, chosen = studies.misses[shown], shown == part.chosen
    for some, tone in ((~missed, Tone.SECOND), (missed, Tone.NOTICE), (chosen & ~missed, Tone.BOLD)):
        plot.uprights(dots[some], lows[shown[some]], highs[shown[some]], tone)
    for column in columns[missed].tolist():
        plot.write(column, plot.row(truth), "✗", Tone.NOTICE)
    block = with_y_axis(plot.lines(), plot, margin, labels, bold_row=plot.row(truth))
    if part.pick:
        block.zones = [
            Zone(margin + column, 0, spacing // 2, partial(part.pick, index), plot.height)
            for index, column in zip(shown.tolist(), columns.tolist(), strict=True)
        ]
    return block


def _caption(part: Intervals, width: int) -> Block:
    legend: Line = [("✗ ", Tone.NOTICE)] if part.studies.misses[: part.shown].any() else []
    tally: Line = [*legend, (part.tally, Tone.BOLD)]
    if width_of(part.tally) + width_of(part.about_chosen) + 4 <= width:
        return Block([[*tally, (f"  {part.about_chosen}", Tone.PLAIN)]])
    return stack(Block([tally]), paragraph(part.about_chosen, width))
