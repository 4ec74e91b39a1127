"""A chart, in the data's own units. Lines are functions, so that they can be drawn at any resolution."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from coxtui.document.text import Line, Tone, Wording
from coxtui.model.arrays import Floats

Range = tuple[float, float]
Heights = Callable[[Floats], Floats]  # NaN where there is nothing to draw


class Trace(NamedTuple):
    heights: Heights
    tone: Tone = Tone.PLAIN
    dotted: bool = False
    stairs: bool = False


class Area(NamedTuple):
    """It fills only what nothing before it has."""

    lows: Heights
    highs: Heights
    tone: Tone
    fill: str = "░"


class Dots(NamedTuple):
    xs: Floats
    ys: Floats
    tone: Tone


class Mark(NamedTuple):
    """A sign or a few words, starting at a point or some lines under it."""

    x: float
    y: float
    text: str
    tone: Tone
    lines_under: int = 0


class Marks(NamedTuple):
    """One sign at many points, thinned so as not to hide a line."""

    xs: Floats
    ys: Floats
    sign: str
    tone: Tone


class Upright(NamedTuple):
    x: float
    tone: Tone = Tone.DIM
    stroke: str = "┊"
    span: Range | None = None
    on_top: bool = False


class Level(NamedTuple):
    y: float
    tone: Tone = Tone.RULE
    stroke: str = "┄"
    span: Range | None = None


Layer = Trace | Area | Dots | Mark | Marks | Upright | Level


class Axis(NamedTuple):
    title: str
    range: Range
    # For an axis that is not spaced evenly: given evenly spaced places, the places to label and their labels.
    labels: Callable[[Floats], dict[float, str]] | None = None


class Slider(NamedTuple):
    """The β slider, as a chart's axis or alone."""

    range: Range
    beta: float
    reading: str = ""


class Bracket(NamedTuple):
    """An interval beneath the axis."""

    interval: Range
    middle: float
    caption: str
    tone: Tone


class Counts(NamedTuple):
    """A number beneath each of the axis's ticks."""

    label: str
    at: Callable[[float], int]
    tone: Tone


class Chart(NamedTuple):
    title: Wording
    x: Axis | Slider
    y_range: Range
    y_labels: dict[float, str]  # the first to claim a line keeps it
    layers: Sequence[Layer]  # later ones lie on top
    legend: Line | None = None
    beneath: Sequence[Bracket | Counts] = ()
