"""All that passes between the trainer's app and a learner's."""

from enum import Enum, auto
from typing import NamedTuple

from coxtui.lessons.pad import Pad
from coxtui.lessons.progress import Record
from coxtui.screen.portable import PortableView
from coxtui.screen.spotlight import Spotlight
from coxtui.session.view import View

DONE, TRYING = "there", "not there yet"  # the answers to a task


class Wanted(Enum):
    """What a poll asks of each learner."""

    ANSWER = auto()
    TASK = auto()
    BETA = auto()
    STUDY = auto()


class Bar(NamedTuple):
    label: str
    answers: int
    is_right: bool


class Slide(NamedTuple):
    """The panel beneath the page. It holds no answer until that is revealed."""

    titles: tuple[str, ...]
    text: str
    pad: Pad = Pad()
    spotlight: Spotlight = Spotlight()
    hides_tabs: bool = False
    is_question: bool = False
    bars: tuple[Bar, ...] = ()


class Call(NamedTuple):
    """A poll that is taking answers."""

    number: int
    wanted: Wanted
    until: str = ""  # for a task


class Scene(NamedTuple):
    """What the trainer is showing. Ledgers go by number, and each is sent once."""

    ledger: int
    unedited: int | None
    later: int | None
    view: View
    searching: bool
    fresh: bool
    slide: Slide | None = None
    call: Call | None = None
    recalls: int = 0  # how often everyone has been called back
    notice: str = ""

    @property
    def ledgers(self) -> set[int]:
        return {number for number in (self.ledger, self.unedited, self.later) if number is not None}


class Post(NamedTuple):
    """From the trainer, to one learner."""

    scene: Scene
    ledgers: dict[int, bytes]
    remark: str  # on their own answer
    study: int | None  # theirs, in the Lab's pool


class Place(NamedTuple):
    """Where a learner is, to come back to."""

    following: bool = True
    ledger: str = ""
    view: PortableView | None = None
    lesson: str = ""
    question: int = 0


class Report(NamedTuple):
    """From a learner, whenever any of it changes."""

    place: Place = Place()
    records: dict[str, Record] = {}  # noqa: RUF012 (never changed)
    misses: int = 0  # at the question that is open
    is_answering: bool = False
    hand_up: bool = False


class Answer(NamedTuple):
    poll: int
    text: str


class Welcome(NamedTuple):
    """What a learner's app starts with."""

    name: str
    login: str  # with which to come back
    report: Report
    notice: str
    environment: dict[str, str]
