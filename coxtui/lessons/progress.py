"""How far the learner has got in each lesson."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coxtui.files.atomic import write_files
from coxtui.files.faults import os_reason
from coxtui.files.folders import data_folder
from coxtui.files.sidecar import read_toml
from coxtui.lessons.lesson import course_files

FORMAT = 1


def progress_path() -> Path:
    return data_folder() / "progress.json"


@dataclass(frozen=True)
class Entry:
    number: int
    name: str
    title: str
    questions: int
    answered: int
    done: bool

    @property
    def status(self) -> str:
        if self.done:
            return "done"
        return f"{self.answered} of {self.questions}" if self.answered else "not started"


class Progress:
    """Without a path it lives in memory. A file that cannot be understood is never overwritten; `problem` says so."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.problem = ""
        self._lessons: dict[str, dict[str, Any]] = {}
        self._reload()

    def _reload(self) -> None:
        if self._path is None:
            return
        try:
            stored = json.loads(self._path.read_bytes())
            lessons = stored["lessons"]
            if stored["format"] != FORMAT or not all(type(each["answered"]) is int for each in lessons.values()):
                raise ValueError
            self._lessons |= lessons
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            self.problem = (
                f"{self._path} is unreadable or from a newer coxtui. It is left as it is, and progress is not saved."
            )
            self._path = None

    def is_done(self, name: str) -> bool:
        return bool(self._lessons.get(name, {}).get("done"))

    def resume_at(self, name: str, questions: int) -> int:
        answered = self._lessons.get(name, {}).get("answered", 0)
        return answered if 0 <= answered < questions else 0

    def record(self, name: str, answered: int, questions: int) -> None:
        self._reload()  # another window may have moved on in another lesson
        self._lessons[name] = {"answered": answered, "done": self.is_done(name) or answered >= questions}
        if self._path is None:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_files({self._path: json.dumps({"format": FORMAT, "lessons": self._lessons}, indent=2).encode()})
        except OSError as error:
            self.problem = f"Progress is not saved in {self._path}: {os_reason(error)}."
            self._path = None

    def next_lesson(self, after: str | None = None) -> str | None:
        """The first that is not done, looking on from `after` and then from the start."""
        names = list(course_files())
        start = names.index(after) + 1 if after in names else 0
        return next((name for name in names[start:] + names[:start] if not self.is_done(name)), None)

    def unfinished(self) -> str | None:
        """The lesson to resume: one that was left part-way, or else the first that is not done."""
        begun = (name for name in course_files() if name in self._lessons and not self.is_done(name))
        return next(begun, None) or self.next_lesson()

    def entries(self) -> list[Entry]:
        entries = []
        for number, (name, path) in enumerate(course_files().items(), 1):
            values, done = read_toml(path), self.is_done(name)
            questions = len(values["question"])
            entries.append(
                Entry(
                    number,
                    name,
                    values["title"],
                    questions,
                    questions if done else self.resume_at(name, questions),
                    done,
                )
            )
        return entries
