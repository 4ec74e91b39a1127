"""What the learner sets in the Lab, and the keys that its pages share."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from coxtui.document import numbers
from coxtui.document.parts import Knob, Knobs, OpenStudy
from coxtui.document.text import joined
from coxtui.model.distributions import exp
from coxtui.model.refusal import Refusal
from coxtui.model.simulation import CASES, MOST_CENSORED, RATIOS, Flaw, Truth
from coxtui.session import moves
from coxtui.session.commands import Asking, Command, Control, Flow, Hint, Prompt, opposites, single
from coxtui.session.opening import open_state
from coxtui.session.state import Move, State
from coxtui.session.typed_numbers import typed_number
from coxtui.session.view import PageView
from coxtui.topics.lab.findings import STACKED, Design
from coxtui.topics.lab.ledger import as_ledger
from coxtui.topics.shared.keys import up_and_down
from coxtui.topics.shared.voice import Voice

_FLAWS = list(Flaw)


@dataclass(frozen=True)
class LabView(PageView):
    hr: float = Truth.hr
    cases: int = Truth.cases
    censored: float = Truth.censored
    flaw: Flaw = Flaw.NONE
    remedy: bool = False
    seed: int = 1
    knob: int = 0  # the one that ← and → turn
    study: int = 1  # the chosen one
    stacked: int = STACKED  # how many have been drawn so far
    draw: int = 1  # in the chosen study

    def __post_init__(self) -> None:
        _ = self.truth  # which checks itself
        if self.seed < 0 or self.draw < 1:
            raise Refusal("the seed counts from 0, and the draw from 1")
        if not (1 <= self.study <= STACKED and 1 <= self.stacked <= STACKED):
            raise Refusal(f"the Lab's studies are 1 to {STACKED}")

    @property
    def truth(self) -> Truth:
        return Truth(self.hr, self.cases, self.censored, self.flaw)

    @property
    def design(self) -> Design:
        return Design(self.truth, self.seed, self.remedy and self.flaw.has_remedy)


def _typed_cases(text: str) -> int:
    value = typed_number(re.sub(r",(?=\d{3}\b)", "", text))  # a count has no fraction of three digits
    if value % 1:
        raise Refusal("the number of cases must be whole")
    return int(value)


def _typed_share(text: str) -> float:
    value = typed_number(text.strip().removesuffix("%"))
    return value / 100 if "%" in text or value >= 1 else value


class _Dial(NamedTuple):
    field: str
    label: str
    question: str
    read: Callable[[str], float]  # what is typed
    stops: Sequence[float]


_RATIO_STOPS = (*(tenths / 10 for tenths in range(1, 14)), 1.5, 1.75, 2.0, 2.5, 3.0, 4.0, 5.0, 10.0)
_CASE_STOPS = (8, 12, 20, 30, 40, 50, 70, 100, 150, 200, 300, 400, 600, 800, 1200, 2000, 5000)
_SHARE_STOPS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_DIALS = (
    _Dial("hr", "true ratio", "The true hazard ratio", typed_number, _RATIO_STOPS),
    _Dial("cases", "cases", "The number of cases in a study", _typed_cases, _CASE_STOPS),
    _Dial("censored", "censored", "The share censored", _typed_share, _SHARE_STOPS),
)
_FLAW_KNOB = len(_DIALS)


def _chosen(view: LabView) -> int:
    return view.knob % (_FLAW_KNOB + 1)


def _pick(knob: int, state: State) -> State:
    return state.with_own(LabView, knob=knob % (_FLAW_KNOB + 1))


def _choose(state: State, by: int) -> State:
    return _pick(state.own(LabView).knob + by, state)


def _next_flaw(state: State, by: int = 1) -> State:
    flaw = _FLAWS[(_FLAWS.index(state.own(LabView).flaw) + by) % len(_FLAWS)]
    return state.with_own(LabView, flaw=flaw, remedy=False)


def _turn(state: State, by: int) -> State:
    view = state.own(LabView)
    if _chosen(view) == _FLAW_KNOB:
        return _next_flaw(state, by)
    dial = _DIALS[_chosen(view)]
    value = getattr(view, dial.field)
    place = bisect_right(dial.stops, value) if by > 0 else bisect_left(dial.stops, value) - 1
    if not 0 <= place < len(dial.stops):
        return state.saying("That is the end of the slider. Press = to type a value.")
    return state.with_own(LabView, **{dial.field: dial.stops[place]})


def _drag(knob: int, state: State, across: float) -> State:
    dial = _DIALS[knob]
    return state.with_own(LabView, knob=knob, **{dial.field: dial.stops[round(across * (len(dial.stops) - 1))]})


def _typed(state: State, text: str) -> State:
    dial = _DIALS[_chosen(state.own(LabView))]
    return state.with_own(LabView, **{dial.field: dial.read(text)})


def _prompt(state: State) -> Prompt:
    view = state.own(LabView)
    if _chosen(view) == _FLAW_KNOB:
        raise Refusal("the flaw is chosen with ← and →")
    return Prompt(_DIALS[_chosen(view)].question, _readings(view)[_chosen(view)], _typed)


def _readings(view: LabView) -> list[str]:
    return [numbers.plain(view.hr, 4), f"{view.cases:,}", f"{view.censored * 100:.3g}%"]


def knobs(view: LabView) -> Knobs:
    made = []
    for index, (dial, reading) in enumerate(zip(_DIALS, _readings(view), strict=True)):
        place = min(bisect_left(dial.stops, getattr(view, dial.field)) / (len(dial.stops) - 1), 1.0)
        made.append(Knob(dial.label, reading, partial(_pick, index), partial(_drag, index), place))
    flaw = view.flaw.replace("-", " ")
    reading = f"{flaw}, remedied" if view.design.remedy else flaw
    made.append(Knob("flaw", reading, lambda state: _next_flaw(_pick(_FLAW_KNOB, state))))
    return Knobs(made, _chosen(view))


def _toggle_remedy(state: State) -> State:
    view = state.own(LabView)
    if view.flaw is Flaw.NONE:
        raise Refusal("there is nothing to remedy; press f for a flaw")
    if not view.flaw.has_remedy:
        raise Refusal("dropout has no remedy: nothing in the ledger tells those cases from others that are censored")
    return state.with_own(LabView, remedy=not view.remedy)


def _like_the_ledger(state: State) -> State:
    analysis, voice, gap = state.analysis, Voice.of(state), state.analysis.pair_contrast(state.term)
    fitted = analysis.fit().combined(gap) if gap is not None and len(state.groups) > 1 else None
    if fitted is None or not fitted.finite:
        raise Refusal(f"{state.ledger.origin.name} has no one finite hazard ratio for {voice.name} to start from")
    compared = analysis.cohort.last_rows & np.isin(state.groups.of_row, state.pair)
    had_event = analysis.cohort.in_cases_with(analysis.risk.event)[compared]
    if not len(had_event):
        raise Refusal("no case ends in either of the two groups")
    cases = moves.clamp(len(had_event), *CASES)
    state = state.with_own(
        LabView,
        hr=min(max(float(f"{exp(fitted.beta):.3g}"), RATIOS[0]), RATIOS[1]),
        cases=cases,
        censored=min(round(1 - float(had_event.mean()), 3), MOST_CENSORED),
        flaw=Flaw.NONE,
    )
    return state.saying(joined(*_unlike(state, is_cut=cases < len(had_event))))


def _unlike(state: State, is_cut: bool) -> Iterator[str]:
    """How the Lab's studies differ from the ledger's."""
    support, voice = state.analysis.support, Voice.of(state)
    yield (
        "The Lab's study is still its own: priority and standard cases, in equal groups, timed in days. "
        f"It now has your size, your share censored and, as its truth, your estimate for {voice.name} "
        f"({voice.model_pair('against')}). "
        "Your own study may be less precise; to plan a study, set the least ratio that matters."
    )
    if support.competes:
        yield "Competing events count as censored."
    if support.repeats:
        yield "Each case has one event at most."
    if is_cut:
        yield f"The Lab stops at {CASES[1]:,} cases."


def _opened(state: State) -> State:
    view, left = state.own(LabView), state.left or state
    opened = open_state(as_ledger(view.design, view.study - 1), locked=state.locked)
    opened = opened.viewing(own=(view,), visited=(state.view.page,))
    notice = f"This is study {view.study}. 7 returns to the Lab, and Backspace to {left.ledger.origin.name}."
    return replace(opened, left=left, notice=notice)


def play_control(title: str, is_over: Callable[[State], bool], rewind: Move) -> Control:
    def toggle(state: State) -> State:
        if is_over(state) and not state.playing:
            state = rewind(state)
        return replace(state, playing=not state.playing)

    return single(Command(("a",), title, toggle), Hint("a", "play"))


OPEN_STUDY = OpenStudy(_opened)

CHOOSE = up_and_down("setting", _choose)
TURN = opposites((("left",), ("right",)), ("Lower", "Raise"), "the setting", _turn, Hint("←→", "change"))
OPEN = single(Command(("enter",), "Open this study as a ledger", Flow.ACCEPT_OFFER), Hint("Enter", "open"))
SHARED = (
    single(
        Command(("c",), "Apply the remedy, or take it off", _toggle_remedy),
        Hint("c", "remedy"),
        useful=lambda state: state.own(LabView).flaw.has_remedy,
    ),
    single(
        Command(("s",), "Draw new studies", lambda state: state.with_own(LabView, seed=state.own(LabView).seed + 1)),
        Hint("s", "redraw"),
    ),
    single(Command(("f",), "Next flaw", _next_flaw), Hint("f", "flaw")),
    single(Command(("l",), "Like the open ledger", _like_the_ledger), Hint("l", "like the ledger")),
    single(Command(("equals_sign",), "Type the setting", Asking(_prompt)), Hint("=", "type")),
)
