"""Who is in the class. A seat outlives its connection, and only its own key gets it back."""

import hmac
import re
import secrets
import time
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from coxtui.classroom.messages import Report
from coxtui.document.text import clip, visible
from coxtui.lessons.attempt import Mark
from coxtui.lessons.lesson import course_files
from coxtui.model.refusal import Refusal

MOST_CONNECTED, MOST_SEATS = 99, 500
LONGEST_NAME = 24
STUCK_MISSES, STUCK_SECONDS = 2, 180
_KEY_DIGITS = 6
_COURSE = list(course_files())


class Line(Protocol):
    """A learner's connection."""

    def wake(self) -> None: ...

    def dismiss(self, why: str) -> None: ...


class Standing(StrEnum):
    FOLLOWING = "following"
    EXPLORING = "exploring"
    IN_A_LESSON = "in a lesson"
    STUCK = "stuck"
    HAND_UP = "hand up"
    AWAY = "away"
    REMOVED = "removed"


@dataclass(eq=False)
class Seat:
    number: int
    name: str
    asked_for: str  # the name that they joined with
    report: Report = field(default_factory=Report)
    key: str = field(default_factory=lambda: f"{secrets.randbelow(10**_KEY_DIGITS):0{_KEY_DIGITS}}")
    line: Line | None = None
    is_removed: bool = False
    at_question_since: float = field(default_factory=time.monotonic)

    @property
    def login(self) -> str:
        return f"{self.asked_for}+{self.key}"

    def take(self, report: Report) -> None:
        before, now = self.report.place, report.place
        if (before.lesson, before.question) != (now.lesson, now.question):
            self.at_question_since = time.monotonic()
        self.report = report

    @property
    def standing(self) -> Standing:
        report = self.report
        if self.line is None:
            return Standing.REMOVED if self.is_removed else Standing.AWAY
        if report.hand_up:
            return Standing.HAND_UP
        is_slow = time.monotonic() - self.at_question_since > STUCK_SECONDS
        if report.is_answering and (report.misses >= STUCK_MISSES or is_slow):
            return Standing.STUCK
        if report.place.lesson:
            return Standing.IN_A_LESSON
        return Standing.FOLLOWING if report.place.following else Standing.EXPLORING

    @property
    def lessons_done(self) -> int:
        return sum(record.done for record in self.report.records.values())

    def count(self, mark: Mark) -> int:
        return sum(len(record.having(mark)) for record in self.report.records.values())

    @property
    def whereabouts(self) -> str:
        place, done = self.report.place, f"lessons done: {self.lessons_done} of {len(_COURSE)}"
        if place.lesson not in _COURSE:
            return done
        return f"{done}; lesson {_COURSE.index(place.lesson) + 1}, part {place.question + 1}"


def _parts(login: str) -> tuple[str, str]:
    """The name, and the key if there is one."""
    keyed = re.fullmatch(rf"(.*)\+([0-9]{{{_KEY_DIGITS}}})", login)
    name, key = keyed.groups() if keyed else (login, "")
    return clip(" ".join(visible(name).split()), LONGEST_NAME) or "learner", key


class Roster:
    def __init__(self) -> None:
        self.seats: list[Seat] = []
        self.is_open = True

    @property
    def connected(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.line]

    @property
    def following(self) -> int:
        """With a hand up or not."""
        return sum(seat.report.place.following for seat in self.connected)

    def count(self, standing: Standing) -> int:
        return sum(seat.standing is standing for seat in self.seats)

    def _named(self, name: str) -> list[Seat]:
        return [seat for seat in self.seats if seat.asked_for.casefold() == name.casefold()]

    def _keyed(self, login: str) -> Seat | None:
        name, key = _parts(login)
        return next((seat for seat in self._named(name) if hmac.compare_digest(seat.key, key)), None)

    def has_wrong_key(self, login: str) -> bool:
        return bool(_parts(login)[1]) and self._keyed(login) is None

    def admit(self, login: str) -> tuple[Seat, str]:
        """The seat, and what to tell whoever takes it."""
        seat = self._keyed(login)
        if seat and seat.is_removed:
            raise Refusal("the trainer has removed you from this class")
        if len(self.connected) >= MOST_CONNECTED and not (seat and seat.line):
            raise Refusal("the class is full")
        if seat:
            return seat, "Welcome back."
        if not self.is_open or len(self.seats) >= MOST_SEATS:
            raise Refusal("the class takes no more learners; to come back, join as NAME+KEY, as your screen showed")
        return self._new_seat(_parts(login)[0])

    def _new_seat(self, name: str) -> tuple[Seat, str]:
        """A namesake starts on the page where the last one left off, in case it is them, but without their results."""
        taken = {seat.name.casefold() for seat in self.seats}
        ways = (name, *(f"{name} ({count})" for count in range(2, MOST_SEATS + 2)))
        seat = Seat(len(self.seats), next(each for each in ways if each.casefold() not in taken), name)
        namesakes = self._named(name)
        self.seats.append(seat)
        if not namesakes:
            return seat, ""
        if namesakes[-1].standing is Standing.AWAY:
            seat.report = Report(namesakes[-1].report.place)
        return seat, f"That name is taken, so you are {seat.name}. If it was you, join as {name}+KEY for your results."
