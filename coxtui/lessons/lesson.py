"""Reads a lesson file, and works out every answer from its ledger."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from coxtui.files.bundled import bundled_ledgers
from coxtui.files.faults import LedgerError, listed
from coxtui.files.reading import open_ledger
from coxtui.files.sidecar import Section, check_format, read_toml
from coxtui.lessons.formulas import Scope
from coxtui.lessons.fresh import fresh
from coxtui.lessons.question import Kind, Mistake, Option, Question, usual_tolerance
from coxtui.lessons.staging import VIEW_KEYS, staged
from coxtui.model.refusal import Refusal
from coxtui.screen.spotlight import Spotlight
from coxtui.session.opening import open_bundled, open_state
from coxtui.session.state import State

FORMAT = 1
COURSE = Path(__file__).parent / "course"
TOURS = Path(__file__).parent / "tours"
_MOST_DRAWS = 300
_QUESTION_KEYS = [
    "ledger", "show", "given", "tell", "ask", "light", "cover", "hide", "hint", "answer", "within", "percent",
    "mistakes", "options", "until", "confirm", "reveal", "explain", "varies",
]  # fmt: skip


@dataclass(frozen=True)
class Lesson:
    name: str  # under which its progress is kept
    title: str
    questions: tuple[Question, ...]
    focused: bool = False  # pages show neither their tabs nor their sentences


def course_files() -> dict[str, Path]:
    """The bundled lessons in order. A name has no number, so that progress survives a reordering."""
    return {path.stem.partition("-")[2]: path for path in sorted(COURSE.glob("*.toml"))}


def bundled_lessons() -> dict[str, Path]:
    return course_files() | {path.stem: path for path in sorted(TOURS.glob("*.toml"))}


def find_lesson(wanted: str) -> tuple[str, Path]:
    """By path, name or number."""
    course, files, path = course_files(), bundled_lessons(), Path(wanted)
    if os.path.isfile(path):  # noqa: PTH113 (never raises)
        return str(path.resolve()), path
    name = dict(zip(map(str, range(1, len(course) + 1)), course, strict=True)).get(wanted, wanted)
    if name not in files:
        raise LedgerError(
            wanted, f"no such file or lesson; the lessons are 1 to {len(course)}: {listed(list(files), 30)}"
        )
    return name, files[name]


def read_lesson(name: str, path: Path, locked: bool = False) -> Lesson:
    top = Section(str(path), "", read_toml(path), ["format", "title", "ledger", "focused", "varies", "question"])
    check_format(path, top.values, FORMAT)
    title, usual = _required(top, "title"), _required(top, "ledger")
    sections = top.sections("question", _QUESTION_KEYS)
    if not sections:
        raise top.error("a lesson needs at least one [[question]]")

    @cache
    def opened(ledger: str) -> State:
        if ledger in bundled_ledgers() and not (path.parent / ledger).is_file():
            return open_bundled(ledger, locked)
        return replace(open_state(open_ledger(path.parent.absolute() / ledger), locked=locked), notice="")

    questions = []
    for section in sections:
        opening = opened(section.text("ledger") or usual)
        question = _question(section, opening)
        if question.kind is not Kind.TELLING and (section if "varies" in section.values else top).flag("varies"):
            question = replace(question, another=partial(_another, section, opening, question))
        questions.append(question)
    return Lesson(name, title, tuple(questions), top.flag("focused"))


def _another(section: Section, opening: State, first: Question, seed: tuple[int, ...]) -> Question:
    """Draws until the question holds, and its answer can be told from the first one's and from each mistake."""
    random = np.random.default_rng(seed)
    for _ in range(_MOST_DRAWS):
        with suppress(Refusal, LedgerError):
            question = _question(section, fresh(opening, random))
            is_new = question.kind is not Kind.NUMBER or not question.is_right(first.answer)
            if is_new and all(
                question.mistake(each.value) is each and not question.is_right(each.value) for each in question.mistakes
            ):
                return question
    raise Refusal("no fresh numbers were found that suit this question")


def _required(section: Section, key: str) -> str:
    if not (text := section.text(key)):
        raise section.error(f"{key} is missing")
    return text


def _question(section: Section, opening: State) -> Question:
    kinds = [kind for kind in Kind if kind.value in section.values]
    if len(kinds) != 1:
        raise section.error(
            "it needs exactly one of answer (a number), options (a choice), until (a task) and tell (no question)"
        )
    try:
        return _worked_out(section, kinds[0], opening)
    except Refusal as error:
        raise section.error(str(error)) from None


def _worked_out(section: Section, kind: Kind, opening: State) -> Question:
    shown = staged(section.section("show", VIEW_KEYS), opening)
    scope = Scope(staged(section.section("reveal", VIEW_KEYS), shown), shown)
    if (given := section.text("given")) and not scope.value(given):
        raise Refusal(f"it takes {given!r} as given, which is false on this ledger")
    spotlight = Spotlight(*(tuple(map(scope.text, section.texts(key) or ())) for key in ("light", "cover", "hide")))
    if kind is Kind.TELLING:
        return Question(kind, scope.now, scope.now, "", "", scope.text(_required(section, "tell")), spotlight)
    ask, explain = (scope.text(_required(section, key)) for key in ("ask", "explain"))
    question = Question(kind, shown, scope.now, ask, scope.text(section.text("hint") or ""), explain, spotlight)
    if kind is Kind.CHOICE:
        return replace(question, options=_options(section, scope))
    if kind is Kind.NUMBER:
        return _numeric(section, scope, question)
    until = _required(section, "until")
    if not scope.value(until) or Scope(shown, shown).value(until):
        raise Refusal("until must be false in the state that show sets, and true in the one that reveal sets")
    return replace(question, until=until, confirms=section.flag("confirm"))


def _is_right(option: Section, scope: Scope) -> bool:
    if "when" in option.values and "right" in option.values:
        raise option.error("give either when or right")
    return bool(scope.value(when)) if (when := option.text("when")) else option.flag("right")


def _options(section: Section, scope: Scope) -> tuple[Option, ...]:
    options = tuple(
        Option(scope.text(_required(each, "text")), _is_right(each, scope), scope.text(each.text("reply") or ""))
        for each in section.sections("options", ["text", "when", "right", "reply"])
    )
    right = sum(option.right for option in options)
    if not 2 <= len(options) <= 6 or right != 1:
        raise Refusal(f"it needs 2 to 6 options of which one is true; on this ledger {right} of {len(options)} are")
    return options


def _numeric(section: Section, scope: Scope, question: Question) -> Question:
    answer, within = scope.number(_required(section, "answer")), section.number("within", 0)
    mistakes = (
        Mistake(scope.number(_required(each, "value")), scope.text(_required(each, "reply")), each.text("name") or "")
        for each in section.sections("mistakes", ["value", "reply", "name"])
    )
    return replace(
        question,
        answer=answer,
        within=usual_tolerance(answer) if within is None else within,
        percent=section.flag("percent"),
        mistakes=tuple(mistakes),
    )
