"""Runs a lesson inside the app's real screens."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from coxtui.lessons.attempt import Attempt
from coxtui.lessons.lesson import Lesson, course_files, read_lesson
from coxtui.lessons.progress import Progress, progress_path
from coxtui.render.text import left
from coxtui.tui.asking import Asker
from coxtui.tui.saving_flows import leaving


class Tutor:
    def __init__(self, ask: Asker) -> None:
        self._ask = ask
        self._controller = ask.controller
        self._locked = ask.controller.state.locked
        self._progress = Progress(None if self._locked else progress_path())
        self._own_lesson: Lesson | None = None
        self._recorded: tuple[str, int] | None = None

    def begin(self, lesson: Lesson) -> None:
        if lesson.name not in course_files():
            self._own_lesson = lesson
        self._pose(Attempt(lesson, self._progress.resume_at(lesson.name, len(lesson.questions))))

    def _begin_bundled(self, name: str) -> None:
        self.begin(read_lesson(name, course_files()[name], self._locked))

    def _pose(self, attempt: Attempt) -> None:
        self._controller.attempt = attempt
        self._controller.replace(attempt.question.shown)
        self._report_problem()

    def _report_problem(self) -> None:
        if self._progress.problem:
            self._controller.say(self._progress.problem)
            self._progress.problem = ""

    def record(self) -> None:
        attempt = self._controller.attempt
        if attempt and attempt.revealed and self._recorded != (attempt.lesson.name, attempt.answered):
            self._recorded = (attempt.lesson.name, attempt.answered)
            self._progress.record(attempt.lesson.name, attempt.answered, len(attempt.lesson.questions))

    def _update(self, attempt: Attempt) -> None:
        self._controller.attempt = attempt
        if attempt.revealed:
            self._controller.replace(attempt.question.revealed)

    def press(self, key: str, character: str | None) -> bool:
        """Whether the key was the lesson's. All others keep their usual meaning."""
        attempt = self._controller.attempt
        if attempt is None:
            return False
        question = attempt.question
        if attempt.revealed:
            if key == "enter":
                self.record()
                self._pose(following) if (following := attempt.following()) else self._finish(attempt.lesson)
            return key == "enter"
        numbered = {str(number) for number in range(1, len(question.options) + 1)}
        if key in ("h", "k") or (key == "enter" and question.until):
            self._update(attempt.reveal() if key == "k" else attempt.hinted())
        elif question.options and key in ("up", "down"):
            self._update(
                replace(attempt, option=(attempt.option + (1 if key == "down" else -1)) % len(question.options))
            )
        elif question.options and key in {"enter", *numbered}:
            self._update(attempt.choose(attempt.option if key == "enter" else int(key) - 1))
        elif not question.options and not question.until and (key == "enter" or (character or "x") in "0123456789.-"):
            self._ask.prompt(
                f"{question.ask}\nYour answer:",
                attempt.answer,
                self._update,
                "" if key == "enter" else character or "",
                select=False,
            )
        else:
            return False
        return True

    def _finish(self, lesson: Lesson) -> None:
        done = f"Done: {lesson.title}."
        if lesson.name not in course_files():
            self._offer(done, None)
        elif following := self._progress.next_lesson(lesson.name):
            self._offer(f"{done} Next:", following)
        else:
            self._offer(f"{done} That completes the course.", None)

    def offer_lessons(self) -> None:
        attempt = self._controller.attempt
        leaving(
            self._ask,
            "start a lesson",
            lambda: self._offer("Lessons", attempt.lesson.name if attempt else self._progress.unfinished()),
        )

    def _offer(self, heading: str, at: str | None) -> None:
        entries = self._progress.entries()
        options: list[tuple[str, Callable[[], None]]] = [
            (f"{each.number:>2}  {left(each.title, 42)}{each.status}", partial(self._begin_bundled, each.name))
            for each in entries
        ]
        if self._own_lesson:
            options.append((f"    {self._own_lesson.title}", partial(self.begin, self._own_lesson)))
        if self._controller.attempt:
            options.append(("    Leave the lessons, and explore this ledger", self._leave))
        start = next((each.number - 1 for each in entries if each.name == at), len(options) - 1)
        self._ask.choose(heading, options, start=start)

    def _leave(self) -> None:
        self._controller.attempt = None
        self._controller.replace(self._controller.state.viewing(scroll=0))
