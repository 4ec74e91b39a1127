"""A learner's place in a lesson, and what their answers do to it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from coxtui.lessons.formulas import Scope
from coxtui.lessons.lesson import Lesson, Question, usual_tolerance
from coxtui.model.refusal import Refusal
from coxtui.session.moves import typed_number
from coxtui.session.state import State

TRY_AGAIN = "Not quite. Try again, press h for a hint, or k to see it."


@dataclass(frozen=True)
class Attempt:
    lesson: Lesson
    index: int = 0
    option: int = 0  # the one that the cursor is on
    feedback: str = ""
    revealed: bool = False
    solved: bool = False  # rather than shown

    @property
    def question(self) -> Question:
        return self.lesson.questions[self.index]

    @property
    def answered(self) -> int:
        return self.index + self.revealed

    def choose(self, option: int) -> Attempt:
        chosen = self.question.options[option]
        if chosen.right:
            return self.reveal(solved=True)
        return replace(self, option=option, feedback=f"Not quite. {chosen.reply}" if chosen.reply else TRY_AGAIN)

    def answer(self, text: str) -> Attempt:
        """Takes 0.25, 1/4 or 25%."""
        question, text = self.question, text.strip()
        top, slash, bottom = text.rstrip("%× ").partition("/")
        value = typed_number(top)
        if slash:
            value /= typed_number(bottom) or float("nan")
        if text.endswith("%") or (question.percent and value > 1):
            value /= 100
        miss = abs(value - question.answer)
        if miss <= question.within + 1e-12:
            return self.reveal(solved=True)
        for wrong, reply in question.mistakes:
            if abs(value - wrong) <= max(question.within, usual_tolerance(wrong)) + 1e-12:
                return replace(self, feedback=f"Not {text}. {reply}")
        close = question.answer % 1 and miss < 0.15 * abs(question.answer)
        return replace(self, feedback="Close. Try again with another digit." if close else TRY_AGAIN)

    def watching(self, state: State) -> Attempt:
        """A task is solved as soon as the screen meets its condition."""
        question = self.question
        try:
            met = question.until and not self.revealed and Scope(state, question.shown).value(question.until)
        except Refusal:  # a what-if edit can leave a quantity undefined
            met = False
        return self.reveal(solved=True) if met else self

    def hinted(self) -> Attempt:
        return replace(
            self,
            feedback=f"Hint: {self.question.hint}" if self.question.hint else "There is no hint; k shows the answer.",
        )

    def reveal(self, solved: bool = False) -> Attempt:
        return replace(self, revealed=True, solved=solved, feedback="")

    def following(self) -> Attempt | None:
        return Attempt(self.lesson, self.index + 1) if self.index + 1 < len(self.lesson.questions) else None
