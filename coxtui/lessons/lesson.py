"""Reads a lesson file, and works out every answer from its ledger."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from coxtui.files.bundled import bundled_ledgers
from coxtui.files.faults import LedgerError, listed
from coxtui.files.reading import open_ledger
from coxtui.files.sidecar import Section, check_format, read_toml
from coxtui.lessons.formulas import Scope
from coxtui.model.refusal import Refusal
from coxtui.screen import keymap
from coxtui.screen.portable import PortableView
from coxtui.session.commands import KEY_NAMES, Asking, Flow
from coxtui.session.moves import FAR
from coxtui.session.opening import open_bundled, open_state
from coxtui.session.state import State
from coxtui.topics.navigation import page_of
from coxtui.topics.pages import PAGES

FORMAT = 1
COURSE = Path(__file__).parent / "course"
_QUESTION_KEYS = [
    "show",
    "ask",
    "hint",
    "answer",
    "within",
    "percent",
    "mistakes",
    "options",
    "until",
    "reveal",
    "explain",
]
_VIEW_KEYS = ["page", "term", "step", "beta", "case", "horizon", "set", "keys", "scroll"]


@dataclass(frozen=True)
class Option:
    text: str
    right: bool
    reply: str


@dataclass(frozen=True)
class Question:
    """A choice has `options`, a task has `until`, and the rest ask for the number `answer`."""

    shown: State
    revealed: State
    ask: str
    hint: str
    explain: str
    options: tuple[Option, ...] = ()
    until: str = ""
    answer: float = 0.0
    within: float = 0.0
    percent: bool = False
    mistakes: tuple[tuple[float, str], ...] = ()


@dataclass(frozen=True)
class Lesson:
    name: str  # under which its progress is kept
    title: str
    questions: tuple[Question, ...]


def usual_tolerance(value: float) -> float:
    """A count must be exact; anything else may be rounded."""
    return abs(value) * 0.025 if value % 1 else 0.0


def course_files() -> dict[str, Path]:
    """The bundled lessons in order. A name has no number, so that progress survives a reordering."""
    return {path.stem.partition("-")[2]: path for path in sorted(COURSE.glob("*.toml"))}


def find_lesson(wanted: str) -> tuple[str, Path]:
    """By path, name or number."""
    files, path = course_files(), Path(wanted)
    if os.path.isfile(path):  # noqa: PTH113 (never raises)
        return str(path.resolve()), path
    name = dict(zip(map(str, range(1, len(files) + 1)), files, strict=True)).get(wanted, wanted)
    if name not in files:
        raise LedgerError(
            wanted, f"no such file or lesson; the lessons are 1 to {len(files)}: {listed(list(files), 20)}"
        )
    return name, files[name]


def read_lesson(name: str, path: Path, locked: bool = False) -> Lesson:
    top = Section(str(path), "", read_toml(path), ["format", "title", "ledger", "question"])
    check_format(path, top.values, FORMAT)
    title, ledger = _required(top, "title"), _required(top, "ledger")
    sections = top.sections("question", _QUESTION_KEYS)
    if not sections:
        raise top.error("a lesson needs at least one [[question]]")
    if ledger in bundled_ledgers() and not (path.parent / ledger).is_file():
        opening = open_bundled(ledger, locked)
    else:
        opening = open_state(open_ledger(path.parent.absolute() / ledger), locked=locked)
    return Lesson(name, title, tuple(_question(section, replace(opening, notice="")) for section in sections))


def _required(section: Section, key: str) -> str:
    if not (text := section.text(key)):
        raise section.error(f"{key} is missing")
    return text


def _question(section: Section, opening: State) -> Question:
    if sum(kind in section.values for kind in ("answer", "options", "until")) != 1:
        raise section.error("it needs exactly one of answer (a number), options (a choice) and until (a task)")
    try:
        shown = _view(section.section("show", _VIEW_KEYS), opening)
        scope = Scope(_view(section.section("reveal", _VIEW_KEYS), shown), shown)
        ask, explain = (scope.text(_required(section, key)) for key in ("ask", "explain"))
        question = Question(shown, scope.now, ask, scope.text(section.text("hint") or ""), explain)
        if "options" in section.values:
            return replace(question, options=_options(section, scope))
        if "until" in section.values:
            until = _required(section, "until")
            if not scope.value(until) or Scope(shown, shown).value(until):
                raise Refusal("until must be false in the state that show sets, and true in the one that reveal sets")
            return replace(question, until=until)
        return _numeric(section, scope, question)
    except Refusal as error:
        raise section.error(str(error)) from None


def _options(section: Section, scope: Scope) -> tuple[Option, ...]:
    options = tuple(
        Option(
            scope.text(_required(each, "text")),
            bool(scope.value(_required(each, "when"))),
            scope.text(each.text("reply") or ""),
        )
        for each in section.sections("options", ["text", "when", "reply"])
    )
    right = sum(option.right for option in options)
    if not 2 <= len(options) <= 6 or right != 1:
        raise Refusal(f"it needs 2 to 6 options of which one is true; on this ledger {right} of {len(options)} are")
    return options


def _numeric(section: Section, scope: Scope, question: Question) -> Question:
    answer, within = scope.number(_required(section, "answer")), section.number("within", 0)
    mistakes = section.sections("mistakes", ["value", "reply"])
    return replace(
        question,
        answer=answer,
        within=usual_tolerance(answer) if within is None else within,
        percent=section.flag("percent"),
        mistakes=tuple(
            (scope.number(_required(each, "value")), scope.text(_required(each, "reply"))) for each in mistakes
        ),
    )


def _view(section: Section, state: State) -> State:
    # Formulas are read on the page and for the term that they will apply to.
    state = PortableView(page=section.text("page", tuple(PAGES)), term=section.text("term")).shown_in(state)
    beta, step, horizon = (
        None if (formula := section.text(key)) is None else Scope(state, state).number(formula)
        for key in ("beta", "step", "horizon")
    )
    if step and step % 1:
        raise Refusal(f"step must be a whole number, not {step:g}")
    state = PortableView(
        beta=beta,
        step=None if step is None else int(step),
        case=section.text("case"),
        horizon=horizon,
        set=section.section("set").values,
    ).shown_in(state)
    for key in section.texts("keys") or ():
        command = keymap.bindings(page_of(state), True).get(KEY_NAMES.get(key, key))
        if command is None or isinstance(command.run, Asking | Flow):
            raise Refusal(f"a lesson cannot press {key!r} on the {state.view.page} page")
        state = command.run(state)
    scroll = {"top": 0, "bottom": FAR, None: state.view.scroll}[section.text("scroll", ("top", "bottom"))]
    return replace(state.viewing(scroll=scroll), notice="", playing=False, sweep=None)
