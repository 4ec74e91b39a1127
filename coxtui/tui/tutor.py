"""Runs a lesson inside the app's real screens."""

from functools import partial

from coxtui.document.text import counted, joined
from coxtui.lessons.attempt import Attempt
from coxtui.lessons.lesson import Lesson, course_files, read_lesson
from coxtui.lessons.progress import Progress, progress_path
from coxtui.lessons.question import Kind
from coxtui.render.text import left
from coxtui.screen import why
from coxtui.session.state import State
from coxtui.topics.navigation import page_of, turn_page
from coxtui.tui.asking import Asker, Option
from coxtui.tui.saving_flows import leaving


class Tutor:
    def __init__(self, ask: Asker) -> None:
        self._ask = ask
        self._controller = ask.controller
        self._locked = ask.controller.state.locked
        self.progress = Progress(None if self._locked else progress_path())
        self.seed = 1  # of the fresh numbers
        self._own_lesson: Lesson | None = None
        self._recorded: tuple[object, ...] = ()

    def begin(self, lesson: Lesson, index: int | None = None) -> None:
        if lesson.name not in course_files():
            self._own_lesson = lesson
        self._pose(Attempt(lesson, self.progress.resume_at(lesson) if index is None else index))

    def _begin_bundled(self, name: str) -> None:
        self.begin(read_lesson(name, course_files()[name], self._locked))

    def _pose(self, attempt: Attempt) -> None:
        self._controller.attempt = attempt
        self._controller.replace(attempt.stage)
        if self.progress.problem:
            self._controller.say(self.progress.problem)
            self.progress.problem = ""

    def record(self) -> None:
        if attempt := self._controller.attempt:
            standing = (attempt.lesson.name, attempt.index, attempt.variants, attempt.marks)
            if standing != self._recorded:
                self._recorded = standing
                self.progress.record(attempt)

    def _update(self, attempt: Attempt) -> None:
        self._controller.attempt = attempt
        if attempt.revealed:
            self._controller.replace(attempt.stage)
        self.record()

    def press(self, key: str, character: str | None) -> bool:
        """Whether the key was the lesson's. All others keep their usual meaning."""
        attempt, state = self._controller.attempt, self._controller.state
        if attempt is None:
            return False
        self.record()
        if not attempt.revealed and (changed := _answering(attempt, state, key, character)):
            self._update(changed)
        elif not attempt.revealed and attempt.pad.takes_digits and why.asks_in_vain(state, key):
            self._controller.say(why.NO_FIGURE_YET)
        elif key == "B":
            self._pose(attempt.previous())
        elif key == "escape" and attempt.is_away(state):
            self._pose(attempt)
        elif attempt.revealed and attempt.is_away(state):
            return False
        elif attempt.revealed and key == "enter":
            self.go_on()
        elif attempt.revealed and key == "r" and attempt.has_another:
            self._ask.slowly("Drawing", partial(attempt.another, self.seed), self._pose, quick=self._ask.is_small)
        else:
            return False
        return True

    def go_on(self) -> None:
        if (attempt := self._controller.attempt) is None:
            return
        lesson = attempt.lesson
        if attempt.question.kind is Kind.TELLING:
            self.progress.record(attempt.read())
        if following := attempt.following():
            self._pose(following)
            return
        record = self.progress.of(lesson.name)
        heading = f"Done: {lesson.title}."
        if not record.done:
            owed = counted(len(record.owed), "question")
            heading = f"End of the lesson. To complete it, come back and solve the {owed} where you saw the answer."
        if lesson.name not in course_files():
            self._offer(heading, None)
        elif name := self.progress.next_lesson(lesson.name):
            self._offer(heading, name)
        else:
            self._offer(f"{heading} That completes the course.", None)

    def offer_lessons(self) -> None:
        attempt = self._controller.attempt
        leaving(
            self._ask,
            "start a lesson",
            lambda: self._offer("", attempt.lesson.name if attempt else self.progress.unfinished()),
        )

    def _offer(self, news: str, at: str | None) -> None:
        entries = self.progress.course()
        options: list[Option] = [
            (f"{each.number:>2}  {left(each.title, 42)}{each.status}", partial(self._begin_bundled, each.name))
            for each in entries
        ]
        if self._own_lesson:
            options.append((f"    {self._own_lesson.title}", partial(self.begin, self._own_lesson)))
        start = next((place for place, each in enumerate(entries) if each.name == at), None)
        if self._controller.attempt:  # the list may scroll, so the heading names the way out too
            options.insert(0, (" Leave the lessons, and explore this ledger", self._leave))
            start = 0 if start is None else start + 1
            heading = joined(news, "Choose a lesson, or press x to leave the lessons.")
            self._ask.choose(heading, options, start=start, shortcuts="x")
        else:
            self._ask.choose("Lessons", options, start=len(options) - 1 if start is None else start)

    def _leave(self) -> None:
        state = self._controller.state.viewing(scroll=0)
        self._controller.attempt = None
        self._controller.replace(state if page_of(state).applies(state) else turn_page(state, -1))


def _answering(attempt: Attempt, state: State, key: str, character: str | None) -> Attempt | None:
    if pad := attempt.pad.edited(key, character):
        return attempt.with_pad(pad)
    if (option := attempt.pad.chosen(key)) is not None:
        return attempt.choose(option)
    if key == "enter" and attempt.question.kind is Kind.NUMBER:
        return attempt.answer()
    if key == "enter" and attempt.question.confirms:
        return attempt.confirmed(state)
    if key in ("h", "enter"):
        return attempt.hinted()
    return attempt.shown() if key == "k" else None
