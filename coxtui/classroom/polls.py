"""What the trainer has asked of the class, and the answers."""

from collections import Counter
from typing import NamedTuple

from coxtui.classroom.messages import DONE, Bar, Call, Wanted
from coxtui.document import numbers
from coxtui.lessons.question import Kind, Question
from coxtui.model.distributions import exp
from coxtui.model.refusal import Refusal
from coxtui.session.state import State
from coxtui.session.typed_numbers import typed_number
from coxtui.topics.lab import findings as lab
from coxtui.topics.lab import words as lab_words
from coxtui.topics.lab.findings import Design
from coxtui.topics.shared.voice import Voice

_MOST_OTHERS = 4  # bars


class Verdict(NamedTuple):
    answer: str  # as it is shown and saved
    label: str  # of its bar
    is_right: bool = False
    reply: str = ""


class Poll:
    """`labels` are the bars that show even with no answers."""

    def __init__(self, number: int, wanted: Wanted, text: str, labels: dict[str, bool], until: str = "") -> None:
        self.call = Call(number, wanted, until)
        self.text = text
        self.explanation = ""
        self.is_revealed = False
        self.verdicts: dict[int, Verdict] = {}  # by seat
        self.problems: dict[int, str] = {}
        self._labels = labels

    def judged(self, text: str) -> Verdict:
        raise NotImplementedError

    def take(self, seat: int, text: str) -> None:
        """A later answer replaces an earlier one, until the reveal."""
        if self.is_revealed:
            return
        self.problems.pop(seat, None)
        try:
            self.verdicts[seat] = self.judged(text)
        except Refusal as refusal:
            self.problems[seat] = f"{refusal}."

    @property
    def bars(self) -> tuple[Bar, ...]:
        counts = Counter(verdict.label for verdict in self.verdicts.values())
        fixed = [Bar(label, counts[label], is_right) for label, is_right in self._labels.items()]
        others = [Bar(label, count, False) for label, count in counts.most_common() if label not in self._labels]
        if len(others) > _MOST_OTHERS:
            rest = sum(bar.answers for bar in others[_MOST_OTHERS - 1 :])
            others[_MOST_OTHERS - 1 :] = [Bar("something else", rest, False)]
        return (*fixed, *others)

    def remark(self, seat: int) -> str:
        verdict = self.verdicts.get(seat)
        if not self.is_revealed:
            return self.problems.get(seat) or (f"Sent: {verdict.answer}. You can still change it." if verdict else "")
        if verdict is None:
            return ""
        return f"✓ You said {verdict.answer}." if verdict.is_right else f"You said {verdict.answer}. {verdict.reply}"


class QuestionPoll(Poll):
    def __init__(self, number: int, question: Question) -> None:
        self.question = question
        self._options = [f"{place}) {option.text}" for place, option in enumerate(question.options, 1)]
        self._right = numbers.percent(question.answer) if question.percent else numbers.plain(question.answer, 3)
        labels = {label: option.right for label, option in zip(self._options, question.options, strict=True)}
        if question.kind is not Kind.CHOICE:
            labels = {DONE if question.kind is Kind.TASK else self._right: True}
        super().__init__(number, Wanted.TASK if question.until else Wanted.ANSWER, question.ask, labels, question.until)
        self.explanation = question.explain

    def remark(self, seat: int) -> str:
        if self.question.kind is not Kind.TASK:
            return super().remark(seat)
        if not self.is_revealed:
            return "Your turn. Whatever your screen shows is your answer."
        return "✓ You got there." if seat in self.verdicts and self.verdicts[seat].is_right else ""

    def judged(self, text: str) -> Verdict:
        question = self.question
        if question.kind is Kind.TASK:
            return Verdict(text, text, text == DONE)
        if question.kind is Kind.CHOICE:
            option = question.options[int(text) - 1]
            return Verdict(text, self._options[int(text) - 1], option.right, option.reply)
        value = question.value_of(text)
        shown = numbers.plain(value, 4)
        if question.is_right(value):
            return Verdict(shown, self._right, True)
        if mistake := question.mistake(value):
            return Verdict(
                shown, f"{numbers.plain(mistake.value, 3)}: {mistake.name or mistake.reply}", reply=mistake.reply
            )
        return Verdict(shown, numbers.plain(value, 2))


class PeakPoll(Poll):
    NEAR = 0.25  # standard errors
    COARSER = 5  # than the grid, are the slider's steps meanwhile

    def __init__(self, number: int, state: State) -> None:
        voice, estimate = Voice.of(state), state.analysis.fit().estimate(state.term)
        if not estimate.finite:
            raise Refusal(f"{voice.term_name} has no finite estimate, so there is no peak to find")
        self.peak, self._voice = estimate.beta, voice
        self._within = max(self.NEAR * (estimate.se if estimate.se > 0 else 0), self.COARSER * state.grid.step)
        self._near = f"near the peak, {voice.beta(round(self.peak, voice.places))}"
        text = "Where is the peak? Move β with ← → and [ ] to bring the running total of logs as near to 0 as it goes."
        super().__init__(number, Wanted.BETA, text, {"too low": False, self._near: True, "too high": False})
        self.explanation = f"The peak is at β = {voice.fitted(self.peak)}, where exp(β) is {voice.ratio(self.peak)}."

    def judged(self, text: str) -> Verdict:
        beta = typed_number(text)
        shown = self._voice.beta(beta)
        if abs(beta - self.peak) <= self._within:
            return Verdict(shown, self._near, True)
        if abs(beta - exp(self.peak)) <= self._within / 2:
            return Verdict(shown, "took exp(β) for β", reply="That is near exp(β). β is its log.")
        if beta * self.peak < 0:
            return Verdict(shown, "the wrong side of 0", reply="The peak is on the other side of 0.")
        return Verdict(shown, "too low" if beta < self.peak else "too high")


class Pool(Poll):
    """The trainer has study 1, and each learner who draws gets the next."""

    def __init__(self, number: int) -> None:
        text = "Study 1 is the trainer's. Now each of us draws one from the same truth. Whose will miss it?"
        super().__init__(number, Wanted.STUDY, text, {})
        self.studies: dict[int, int] = {}  # by seat

    def take(self, seat: int, text: str) -> None:
        if seat not in self.studies and len(self.studies) + 1 < lab.STACKED:
            self.studies[seat] = len(self.studies) + 2

    def judge_all(self, design: Design) -> None:
        """The trainer may change the truth, and every study follows."""
        studies = lab.stacked(design)
        for seat, study in self.studies.items():
            holds = bool(studies.estimated[study - 1] and not studies.misses[study - 1])
            label = "holds the truth" if holds else "does not hold the truth"
            self.verdicts[seat] = Verdict(lab_words.estimate(studies, study - 1), label, holds)

    @property
    def bars(self) -> tuple[Bar, ...]:
        return ()

    def remark(self, seat: int) -> str:
        verdict = self.verdicts.get(seat)
        return f"Yours is study {self.studies[seat]}, which {verdict.label}." if verdict else ""
