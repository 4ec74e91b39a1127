"""One step of a lesson, with every text and answer worked out."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from string import ascii_letters
from typing import NamedTuple

from coxtui.lessons.pad import Pad
from coxtui.screen.spotlight import Spotlight
from coxtui.session.state import State
from coxtui.session.typed_numbers import typed_number

_ROUNDING = 1e-9


class Kind(Enum):
    """Each by the key that makes it so."""

    NUMBER = "answer"
    CHOICE = "options"
    TASK = "until"
    TELLING = "tell"


@dataclass(frozen=True)
class Option:
    text: str
    right: bool
    reply: str


class Mistake(NamedTuple):
    value: float
    reply: str
    name: str = ""  # for a class's chart


def usual_tolerance(value: float) -> float:
    """A count must be exact; anything else may be rounded."""
    return abs(value) * 0.025 if abs(value - round(value)) > _ROUNDING else 0.0


@dataclass(frozen=True)
class Question:
    kind: Kind
    shown: State
    revealed: State
    ask: str
    hint: str
    explain: str
    spotlight: Spotlight
    options: tuple[Option, ...] = ()
    until: str = ""
    confirms: bool = False  # the learner says when the task is done
    answer: float = 0.0
    within: float = 0.0
    percent: bool = False
    mistakes: tuple[Mistake, ...] = ()
    another: Callable[[tuple[int, ...]], Question] | None = None  # the same on fresh numbers, from a seed

    @property
    def pad(self) -> Pad:
        return Pad(tuple(option.text for option in self.options), self.kind is Kind.NUMBER)

    def value_of(self, text: str) -> float:
        """Takes 0.25, 1/4 or 25%, with any words before or after it."""
        text = text.strip(f"{ascii_letters} ×=") or text
        top, slash, bottom = text.rstrip("% ").partition("/")
        value = typed_number(top)
        if slash:
            value /= typed_number(bottom) or float("nan")
        is_percentage = text.endswith("%") or (self.percent and value > 1)
        return value / 100 if is_percentage else value

    def is_right(self, value: float) -> bool:
        return abs(value - self.answer) <= self.within + _ROUNDING

    def mistake(self, value: float) -> Mistake | None:
        for each in sorted(self.mistakes, key=lambda each: abs(value - each.value)):
            if abs(value - each.value) <= max(self.within, usual_tolerance(each.value)) + _ROUNDING:
                return each
        return None
