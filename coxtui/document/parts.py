"""The parts of a document. None has a width or a height: a renderer gives them those."""

from __future__ import annotations  # or a NamedTuple would load the lazy imports

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from coxtui.document.chart import Axis, Chart, Slider
from coxtui.document.text import Line, Tone, Wording
from coxtui.model.fit import Estimate
lazy from coxtui.model.studies import Studies
lazy from coxtui.session.state import Move, State


class Weight(Enum):
    NEEDED = auto()  # the page would mislead without it
    ASIDE = auto()  # on a small terminal, it is in the help
    KEYS = auto()  # an aside about the app's keys, which a command leaves out


class Sentence(NamedTuple):
    text: str
    weight: Weight = Weight.NEEDED


def said(*texts: str, weight: Weight = Weight.NEEDED) -> list[Sentence]:
    """A sentence for each text that is not empty."""
    return [Sentence(text, weight) for text in texts if text]


def asides(*texts: str) -> list[Sentence]:
    return said(*texts, weight=Weight.ASIDE)


def about_keys(*texts: str) -> list[Sentence]:
    return said(*texts, weight=Weight.KEYS)


class Withheld(NamedTuple):
    """In place of a figure that the ledger does not support."""

    reason: str
    way_forward: str

    @property
    def text(self) -> str:
        return f"{self.reason} {self.way_forward}"


class Figure(NamedTuple):
    label: str
    value: str


class Figures(NamedTuple):
    title: Wording
    figures: Sequence[Figure]


@dataclass(frozen=True)
class Listing[Item]:
    """More rows than may fit. Only those that are shown get made, and they are the ones around the focus."""

    count: int
    rows: Callable[[range], Sequence[Item]]
    focus: int = 0


class Row(NamedTuple):
    cells: Sequence[str]
    tone: Tone = Tone.PLAIN
    pick: Move | None = None  # on a click


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Row] | Listing[Row]
    title: Wording = ""
    total: Row | None = None
    text_columns: int = 1  # these come first, and the rest hold numbers
    header_tones: Sequence[Tone] = ()  # for each column, if some stand for groups
    folds: bool = False  # where it is too wide, labels and brackets go on lines of their own


class ForestRow(NamedTuple):
    label: str
    estimate: Estimate
    interval: tuple[float, float] | None  # for β
    places: int = 2
    tone: Tone = Tone.PLAIN
    chosen: bool = False
    absent: str = "no estimate"
    pick: Move | None = None
    name: str = "HR"


class Forest(NamedTuple):
    """Hazard ratios on one logarithmic axis, with a line at `around`."""

    rows: Sequence[ForestRow] | Listing[ForestRow]
    method: str = ""  # of the intervals
    title: Wording = ""
    first: ForestRow | None = None  # always shown
    around: float = 0.0


class Stretch(NamedTuple):
    start: float
    end: float
    tone: Tone
    stroke: str = "━"


class Sign(NamedTuple):
    at: float
    text: str
    tone: Tone


class Lane(NamedTuple):
    """One line of a timeline or of a bar chart."""

    label: str
    stretches: Sequence[Stretch] = ()
    signs: Sequence[Sign] = ()
    figure: str = ""
    tone: Tone = Tone.DIM  # of the label and the figure


class Lanes(NamedTuple):
    """Without an axis, they run from 0 to `until`, or else to the end of the longest."""

    title: Wording
    lanes: Sequence[Lane] | Listing[Lane]
    axis: Axis | None = None
    until: float | None = None
    rule: Sign | None = None  # through them all
    legend: Line | None = None
    tone: Tone = Tone.TITLE


class Fraction(NamedTuple):
    top: Line
    bottom: Line


class Equation(NamedTuple):
    terms: Sequence[Fraction | Line]
    caption: str = ""


class MenuItem(NamedTuple):
    name: str
    text: str
    tone: Tone
    pick: Move


class Menu(NamedTuple):
    title: Wording
    items: Sequence[MenuItem]
    chosen: int
    legend: Line


class Knob(NamedTuple):
    label: str
    reading: str
    pick: Move
    drag: Callable[[State, float], State] | None = None  # for one with a slider
    place: float = 0.0  # along it, from 0 to 1


class Knobs(NamedTuple):
    knobs: Sequence[Knob]
    chosen: int


class Intervals(NamedTuple):
    """Simulated studies' intervals against the truth."""

    title: Wording
    studies: Studies
    shown: int  # room is kept for the rest
    tally: str
    chosen: int | None = None
    about_chosen: str = ""
    pick: Callable[[int, State], State] | None = None


class Heading(NamedTuple):
    title: Wording
    level: int = 1


class Beside(NamedTuple):
    """Columns, each of parts one above another."""

    columns: Sequence[Sequence[Part]]
    first_suffices: bool = False  # the others are second views, for where there is room


class Later(NamedTuple):
    """A part that may have to wait for a slow result, while the rest of the page is shown."""

    make: Callable[[], Part]
    lines: int | None = None  # to keep for it meanwhile; None if it takes whatever room there is


class Verbatim(NamedTuple):
    """A command, to be copied as it is."""

    text: str


class Spare(NamedTuple):
    """A part that is made only where there is room to spare."""

    make: Callable[[], Part]


Part = (
    Spare
    | Verbatim
    | Sentence
    | Withheld
    | Figures
    | Table
    | Forest
    | Lanes
    | Chart
    | Slider
    | Equation
    | Menu
    | Knobs
    | Intervals
    | Heading
    | Beside
    | Later
)


class LaterWords(NamedTuple):
    make: Callable[[], Sequence[Sentence | Withheld]]


class OpenExample(NamedTuple):
    """An offer of a bundled ledger on which the page has something to show."""

    ledger: str
    page: str = ""  # if not this one


class AskCompeting(NamedTuple):
    """An offer to ask which values of a column rule the event out."""

    column: str


class OpenPage(NamedTuple):
    page: str


class OpenStudy(NamedTuple):
    """An offer of a simulated ledger, in place of the open one."""

    opened: Move


type Offer = OpenExample | AskCompeting | OpenPage | OpenStudy


class Document(NamedTuple):
    """A picture, and what it shows."""

    picture: Sequence[Part]
    words: Sequence[Sentence | Withheld | LaterWords]
    title: str = ""  # for a document with no picture
    offer: Offer | None = None  # which Enter accepts
    steady_lines: int = 4  # kept for the words, so that the picture holds still as they change
