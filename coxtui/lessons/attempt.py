"""A learner's place in a lesson, and what their answers do to it."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from coxtui.document.text import as_sentence
from coxtui.lessons.formulas import Scope
from coxtui.lessons.lesson import Lesson
from coxtui.lessons.pad import HOW_TO_TYPE, Pad
from coxtui.lessons.question import Kind, Question, usual_tolerance
from coxtui.model.refusal import Refusal
from coxtui.screen.spotlight import Spotlight
from coxtui.session.state import State

TRY_AGAIN = "Not quite. Try again, press h for a hint, or k to see it."


class Mark(StrEnum):
    """What has happened at a question. Progress keeps them by these names."""

    MISSED = auto()
    HINTED = auto()
    SHOWN = auto()
    SOLVED = auto()
    FIRST_TRY = auto()
    READ = auto()  # it only tells, and the learner has gone on


@dataclass(frozen=True)
class Attempt:
    lesson: Lesson
    index: int = 0
    edited: Pad | None = None
    misses: int = 0
    feedback: str = ""
    marks: frozenset[Mark] = frozenset()
    variant: Question | None = None  # the same question on fresh numbers
    variants: int = 0  # how many there have been

    @property
    def question(self) -> Question:
        return self.variant or self.lesson.questions[self.index]

    @property
    def blank_pad(self) -> Pad:
        return self.question.pad._replace(starts_with_words=self.lesson.focused)

    @property
    def pad(self) -> Pad:
        return self.edited or self.blank_pad

    def hides_tabs(self, state: State) -> bool:
        return self.lesson.focused and not self.is_away(state)

    @property
    def solved(self) -> bool:
        return Mark.SOLVED in self.marks

    @property
    def revealed(self) -> bool:
        return self.solved or Mark.SHOWN in self.marks or self.question.kind is Kind.TELLING

    @property
    def explanation(self) -> str:
        """The options leave the screen, so one that was not chosen is named."""
        question = self.question
        right = next((option.text for option in question.options if option.right), None)
        if right is None or self.solved:
            return question.explain
        return f"The answer is “{right}”. {question.explain}"

    @property
    def answered(self) -> int:
        is_past = self.marks & {Mark.SOLVED, Mark.SHOWN, Mark.READ} or self.variant
        return self.index + 1 if is_past else self.index

    @property
    def stage(self) -> State:
        return self.question.revealed if self.revealed else self.question.shown

    def is_away(self, state: State) -> bool:
        return state.view.page != self.stage.view.page

    @property
    def spotlight(self) -> Spotlight:
        """What was covered is lit once it shows."""
        asked = self.question.spotlight
        return Spotlight(asked.lit + asked.covered + asked.hidden) if self.revealed else asked

    def _marked(self, mark: Mark, feedback: str = "") -> Attempt:
        misses = self.misses + 1 if mark is Mark.MISSED else self.misses
        return replace(self, marks=self.marks | {mark}, feedback=feedback, misses=misses)

    def choose(self, option: int) -> Attempt:
        chosen, moved = self.question.options[option], self.with_pad(self.pad._replace(cursor=option))
        if chosen.right:
            return moved._marked(Mark.SOLVED)
        return moved._marked(Mark.MISSED, f"Not quite. {chosen.reply}" if chosen.reply else TRY_AGAIN)

    def with_pad(self, pad: Pad) -> Attempt:
        return replace(self, edited=pad)

    def answer(self) -> Attempt:
        """With what has been typed."""
        question, text, cleared = self.question, self.pad.typed, replace(self, edited=None)
        if not text:
            return replace(self, feedback=HOW_TO_TYPE)
        try:
            value = question.value_of(text)
        except Refusal as refusal:
            return replace(cleared, feedback=as_sentence(refusal))
        if question.is_right(value):
            return cleared._marked(Mark.SOLVED)
        if mistake := question.mistake(value):
            return cleared._marked(Mark.MISSED, f"Not {text}. {mistake.reply}")
        if usual_tolerance(question.answer) and abs(value - question.answer) < 0.15 * abs(question.answer):
            return replace(cleared, feedback=f"{text} is close. Give one more decimal.")
        return cleared._marked(Mark.MISSED, TRY_AGAIN)

    def watching(self, state: State) -> Attempt:
        """A task is solved as soon as the screen meets its condition."""
        question = self.question
        if question.until and not question.confirms and not self.revealed:
            return self._marked(Mark.SOLVED) if Scope(state, question.shown).holds(question.until) else self
        return self

    def confirmed(self, state: State) -> Attempt:
        if Scope(state, self.question.shown).holds(self.question.until):
            return self._marked(Mark.SOLVED)
        return self._marked(Mark.MISSED, "Not there yet. Try a little to each side, or press h for a hint.")

    def hinted(self) -> Attempt:
        if not self.question.hint:
            return replace(self, feedback="There is no hint; k shows the answer.")
        return self._marked(Mark.HINTED, f"Hint: {self.question.hint}")

    def read(self) -> Attempt:
        return self._marked(Mark.READ)

    def shown(self) -> Attempt:
        return self._marked(Mark.SHOWN)

    @property
    def has_another(self) -> bool:
        return self.lesson.questions[self.index].another is not None

    def another(self, seed: int) -> Attempt:
        make = self.lesson.questions[self.index].another
        if make is None:
            raise Refusal("this question has no other numbers")
        return Attempt(
            self.lesson, self.index, variant=make((seed, self.index, self.variants)), variants=self.variants + 1
        )

    def following(self) -> Attempt | None:
        return Attempt(self.lesson, self.index + 1) if self.index + 1 < len(self.lesson.questions) else None

    def previous(self) -> Attempt:
        return Attempt(self.lesson, max(self.index - 1, 0))
