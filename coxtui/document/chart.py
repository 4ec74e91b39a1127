"""A chart, in the data's own units. Lines are functions, so that they can be drawn at any resolution."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from coxtui.document import numbers
from coxtui.document.text import Line, Tone, Wording
from coxtui.model.arrays import Floats

type Range = tuple[float, float]
type Heights = Callable[[Floats], Floats]  # NaN where there is nothing to draw


class Stroke(Enum):
    """So that colour is not all that tells lines apart. Each has its level, its upright and its four corners."""

    HEAVY = "━┃┓┗┛┏"
    LIGHT = "─│┐└┘┌"
    DOUBLE = "═║╗╚╝╔"
    DASHED = "╌╎╮╰╯╭"


class Stairs(NamedTuple):
    """A step curve, named at its end."""

    heights: Heights
    tone: Tone
    stroke: Stroke
    name: str


class Trace(NamedTuple):
    """A smooth curve."""

    heights: Heights
    tone: Tone = Tone.PLAIN
    dotted: bool = False


class Beads(NamedTuple):
    """A curve of spaced signs, which stays in sight where it runs along another."""

    heights: Heights
    sign: str
    tone: Tone


class Area(NamedTuple):
    """A tint, which hides nothing."""

    lows: Heights
    highs: Heights
    tone: Tone


class Band(NamedTuple):
    """An outline, which hides nothing."""

    lows: Heights
    highs: Heights
    tone: Tone


class Dots(NamedTuple):
    xs: Floats
    ys: Floats
    tone: Tone


class Mark(NamedTuple):
    """A sign at a point, or some lines under it."""

    x: float
    y: float
    text: str
    tone: Tone
    lines_under: int = 0


class Label(NamedTuple):
    """A few of coxtui's own words, wherever there is room beside a point."""

    x: float
    y: float
    text: str
    tone: Tone
    under: bool = False  # rather than over, if its own line is taken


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


type Layer = Stairs | Trace | Beads | Area | Band | Dots | Mark | Label | Marks | Upright | Level


class Axis(NamedTuple):
    title: str
    range: Range
    # For an axis that is not spaced evenly: given evenly spaced places, the places to label and their labels.
    labels: Callable[[Floats], dict[float, str]] | None = None
    per_unit: float = 1.0  # how many of the title's units make one of the data's


class Scale(NamedTuple):
    """The upright axis. The chart's title says what it measures."""

    range: Range
    written: Callable[[float], str] = numbers.plain
    marked: Mapping[float, str] = {}  # these come before the round ticks


class Slider(NamedTuple):
    """The β slider, as a chart's axis or alone."""

    range: Range
    beta: float
    reading: str = ""
    ticked: bool = False  # with round values beneath it, in place of its ends


class Bracket(NamedTuple):
    """An interval beneath the axis."""

    interval: Range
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
    y: Scale
    layers: Sequence[Layer]  # later ones lie on top
    legend: Line | None = None
    beneath: Sequence[Bracket | Counts] = ()
