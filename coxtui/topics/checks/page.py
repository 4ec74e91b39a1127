"""Each check in a line."""

from dataclasses import dataclass
from functools import partial

from coxtui.analysis.jobs import Pending
from coxtui.document.parts import (
    Beside,
    Document,
    Heading,
    LaterWords,
    Menu,
    MenuItem,
    Offer,
    OpenExample,
    OpenPage,
    Part,
    Sentence,
    Spare,
    Weight,
    Withheld,
    said,
)
from coxtui.document.text import Tone, joined
from coxtui.session import controls, moves
from coxtui.session.commands import Command, Flow, Hint, single
from coxtui.session.state import State
from coxtui.session.view import PageView
from coxtui.topics.navigation import PAGES_OF, show_page
from coxtui.topics.pages import PAGES, Screen
from coxtui.topics.shared import ratio_words
from coxtui.topics.shared.keys import up_and_down
from coxtui.topics.shared.page import Check, Outcome, Page, Summary
from coxtui.topics.shared.ratio import fitted_ratio
from coxtui.topics.shared.voice import Voice

_SIGNS = {
    Outcome.CAUTION: ("!", Tone.NOTICE),
    Outcome.NOTHING_FOUND: ("·", Tone.PLAIN),
    Outcome.TOLD: ("i", Tone.PLAIN),
    Outcome.NOT_MADE: ("–", Tone.DIM),
}
_NAMES = [name for name in PAGES_OF[Screen.CHECKS] if name != "checks" and PAGES[name].page.check]


@dataclass(frozen=True)
class ChecksView(PageView):
    check: int = 0


def _chosen(state: State) -> int:
    return moves.clamp(state.own(ChecksView).check, 0, len(_NAMES) - 1)


def _choose(state: State, index: int) -> State:
    return state.with_own(ChecksView, check=moves.clamp(index, 0, len(_NAMES) - 1))


def _check(name: str) -> Check:
    check = PAGES[name].page.check
    assert check
    return check


def _pick(state: State, index: int) -> State:
    state = _choose(state, index)
    return show_page(state, _NAMES[index]) if PAGES[_NAMES[index]].page.applies(state) else state


def _item(state: State, index: int) -> MenuItem:
    page, check = PAGES[_NAMES[index]].page, _check(_NAMES[index])
    try:
        summary = check.summary(state)
    except Pending as pending:
        summary = Summary(Outcome.NOT_MADE, str(pending))
    sign, tone = _SIGNS[summary.outcome]
    return MenuItem(page.title, f"{sign} {summary.text}", tone, partial(_pick, index=index))


def _document_of(state: State, name: str) -> Document:
    content = PAGES[name].page.content(state)
    assert isinstance(content, Document)
    return content


def _picture(state: State, name: str) -> Part:
    return Beside([_document_of(state, name).picture or [Heading("")]])


def _the_ratio(voice: Voice) -> list[Sentence]:
    ratio = fitted_ratio(voice.analysis, voice.term)
    if not ratio.estimate.finite or not voice.has_one_ratio:
        return []
    lead = f"The ratio is {voice.ratio(ratio.estimate.beta)}, with {ratio_words.interval(voice, ratio)}."
    return said(joined(lead, ratio_words.few_events(voice)))


def document(state: State) -> Document:
    name, voice = _NAMES[_chosen(state)], Voice.of(state)
    words: list[Sentence | Withheld] = [*said(_check(name).asks)]
    offer: Offer | None = OpenPage(name)
    second_view = [Spare(partial(_picture, state, name))]
    if not PAGES[name].page.applies(state):
        content, second_view = _document_of(state, name), []
        words = [each for each in content.words if isinstance(each, Sentence) and each.weight is Weight.NEEDED]
        offer = content.offer._replace(page=name) if isinstance(content.offer, OpenExample) else None
    menu = Menu(
        (f"Can the ratio for {voice.term_name} be believed?", "Can the ratio be believed?"),
        [_item(state, index) for index in range(len(_NAMES))],
        _chosen(state),
        [
            ("! a caution", Tone.NOTICE),
            ("· none found", Tone.PLAIN),
            ("i yours to judge", Tone.PLAIN),
            ("– cannot be checked", Tone.DIM),
        ],
    )
    caution = "A check that finds nothing does not show that nothing is there."
    return Document([menu, *second_view], [LaterWords(partial(_the_ratio, voice)), *words, *said(caution)], offer=offer)


PAGE = Page(
    "All checks",
    document,
    (
        up_and_down("check", lambda state, by: _choose(state, _chosen(state) + by)),
        single(Command(("enter",), "Open this check", Flow.ACCEPT_OFFER), Hint("Enter", "open it")),
        controls.TERM,
        controls.COLUMNS,
        controls.LATER,
    ),
    short_title="All",
    view=ChecksView,
    figures={name: next(iter(PAGES[name].page.figures.values())) for name in _NAMES},
)
