"""How far the learner has got in each lesson, and with how much help."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coxtui.files.atomic import write_files
from coxtui.files.faults import LedgerError, os_reason
from coxtui.files.folders import data_folder
from coxtui.files.sidecar import read_toml
from coxtui.lessons.attempt import Attempt, Mark
from coxtui.lessons.lesson import Lesson, bundled_lessons, course_files

FORMAT = 1


def progress_path() -> Path:
    return data_folder() / "progress.json"


@dataclass(frozen=True)
class Record:
    """`marks` has, for each mark, the places of the questions that got it."""

    answered: int = 0
    done: bool = False
    title: str = ""
    marks: dict[Mark, frozenset[int]] = field(default_factory=dict)

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Record:
        marks = {mark: frozenset(stored.get(mark, ())) for mark in Mark}
        if not all(type(each) is int for each in [stored["answered"], *frozenset().union(*marks.values())]):
            raise ValueError
        return cls(stored["answered"], bool(stored.get("done")), str(stored.get("title", "")), marks)

    def written(self) -> dict[str, Any]:
        marks = {mark.value: sorted(places) for mark, places in self.marks.items() if places}
        return {"answered": self.answered, "done": self.done, "title": self.title, **marks}

    def having(self, mark: Mark) -> frozenset[int]:
        return self.marks.get(mark, frozenset())

    @property
    def owed(self) -> frozenset[int]:
        """The questions that were shown, and have not been solved since."""
        return self.having(Mark.SHOWN) - self.having(Mark.SOLVED)

    def after(self, attempt: Attempt) -> Record:
        new = set(attempt.marks)
        if new == {Mark.SOLVED} and not any(attempt.index in places for places in self.marks.values()):
            new.add(Mark.FIRST_TRY)
        marks = {mark: self.having(mark) | {attempt.index} if mark in new else self.having(mark) for mark in Mark}
        is_through = attempt.answered >= len(attempt.lesson.questions)
        is_done = self.done or (is_through and marks[Mark.SHOWN] <= marks[Mark.SOLVED])
        return Record(attempt.answered, is_done, attempt.lesson.title, marks)


@dataclass(frozen=True)
class Entry:
    number: int | None  # None outside the course
    name: str
    title: str
    questions: int
    answered: int
    done: bool
    first_try: int
    hints: int
    shown: int
    to_retry: int

    @property
    def status(self) -> str:
        if self.done:
            return "done"
        if self.to_retry and self.answered >= self.questions:
            return f"{self.to_retry} to retry"
        return f"{self.answered} of {self.questions}" if self.answered else "not started"


class Progress:
    """Without a path it lives in memory. A file that cannot be understood is never overwritten; `problem` says so."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.problem = ""
        self._lessons: dict[str, Record] = {}
        self._reload()

    def _reload(self) -> None:
        if self._path is None:
            return
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["format"] != FORMAT:
                raise ValueError
            self._lessons |= {name: Record.read(each) for name, each in stored["lessons"].items()}
        except FileNotFoundError, NotADirectoryError:
            pass
        except OSError, ValueError, KeyError, TypeError, AttributeError:
            self.problem = (
                f"{self._path} is unreadable or from a newer coxtui. It is left as it is, and progress is not saved."
            )
            self._path = None

    @property
    def records(self) -> dict[str, Record]:
        return dict(self._lessons)

    def take_up(self, records: dict[str, Record]) -> None:
        self._lessons |= records

    def of(self, name: str) -> Record:
        return self._lessons.get(name, Record())

    def resume_at(self, lesson: Lesson) -> int:
        """Where it was left, or else at the first question that was only shown."""
        record, count = self.of(lesson.name), len(lesson.questions)
        is_from_shorter_lesson = record.done and not record.title
        if 0 <= record.answered < count and not is_from_shorter_lesson:
            return record.answered
        return min((place for place in record.owed if 0 <= place < count), default=0)

    def record(self, attempt: Attempt) -> None:
        if not attempt.marks:
            return
        self._reload()  # another window may have moved on in another lesson
        self._lessons[attempt.lesson.name] = self.of(attempt.lesson.name).after(attempt)
        if self._path is None:
            return
        lessons = {name: each.written() for name, each in self._lessons.items()}
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_files({self._path: json.dumps({"format": FORMAT, "lessons": lessons}, indent=2).encode()})
        except OSError as error:
            self.problem = f"Progress is not saved in {self._path}: {os_reason(error)}."
            self._path = None

    def next_lesson(self, after: str | None = None) -> str | None:
        """The first that is not done, looking on from `after` and then from the start."""
        names = list(course_files())
        start = names.index(after) + 1 if after in names else 0
        return next((name for name in names[start:] + names[:start] if not self.of(name).done), None)

    def unfinished(self) -> str | None:
        """The lesson to resume: one that was left part-way, or else the first that has not been gone through."""
        ahead = [each for each in self.course() if not each.done and each.answered < each.questions]
        begun = [each for each in ahead if each.name in self._lessons]
        return (begun or ahead)[0].name if ahead else self.next_lesson()

    def course(self) -> list[Entry]:
        return [self._entry(number, *each) for number, each in enumerate(course_files().items(), 1)]

    def others(self) -> list[Entry]:
        """The tours and trainers' own lessons that have been opened here."""
        course, bundled = course_files(), bundled_lessons()
        return [self._entry(None, name, bundled.get(name, Path(name))) for name in self._lessons if name not in course]

    def _entry(self, number: int | None, name: str, path: Path) -> Entry:
        record = self.of(name)
        try:
            values = read_toml(path)
            title, count = str(values["title"]), len(values["question"])
        except LedgerError, KeyError, TypeError, ValueError:  # a trainer's file may have moved or changed
            title, count = record.title or path.name, max(record.answered + (not record.done), 0)
        answered = count if record.done else min(max(record.answered, 0), count)
        first_try, hints, shown = (len(record.having(mark)) for mark in (Mark.FIRST_TRY, Mark.HINTED, Mark.SHOWN))
        return Entry(number, name, title, count, answered, record.done, first_try, hints, shown, len(record.owed))
