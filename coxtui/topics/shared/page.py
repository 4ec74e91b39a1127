"""How a topic declares its page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from coxtui.document.parts import Document, OpenExample, Sentence, Withheld, said
from coxtui.document.working import Working
from coxtui.files.bundled import DEFAULT
from coxtui.render.blocks import ByHand
from coxtui.session.commands import Control
from coxtui.session.controls import BETA
from coxtui.session.state import Move, State
from coxtui.session.view import PageView


class Outcome(Enum):
    CAUTION = auto()
    NOTHING_FOUND = auto()
    TOLD = auto()  # it has a figure, but no verdict
    NOT_MADE = auto()


class Summary(NamedTuple):
    outcome: Outcome
    text: str
    advice: str = ""  # what a caution means, for the report's reader


class Check(NamedTuple):
    """A page's line in the list of checks."""

    asks: str
    summary: Callable[[State], Summary]
    cautions: bool = True  # the report asks it for one


@dataclass(frozen=True, eq=False)
class Page:
    title: str
    content: Callable[[State], Document | ByHand]
    controls: tuple[Control, ...]  # in the footer's order; they win over the keys that every page has
    short_title: str = ""
    view: type[PageView] = PageView
    searches: bool = False  # it shows the search for β, so the slider starts at 0 and not at the fit
    follows_events: bool = False  # the header names the current event
    lists_cases: bool = False  # scrolling moves through them
    # What W and a click open, the main one first. One that raises Refusal is left out.
    figures: Mapping[str, Callable[[State], Working]] = field(default_factory=dict)
    applies: Callable[[State], bool] = lambda _: True  # if not, Tab passes the page by
    check: Check | None = None
    on_ledger: bool = True  # if not, the keys that move or edit the ledger do nothing here
    play: Move | None = None  # one frame of an animation of its own

    @property
    def follows_slider(self) -> bool:
        return any(control.commands == BETA.commands for control in self.controls)


def not_applicable(state: State, title: str, words: Sequence[Sentence | Withheld], example: str = "") -> Document:
    """Says what a page needs, and offers a bundled ledger that has it."""
    elsewhere = example and state.ledger.origin.name != example
    return Document([], words, title, OpenExample(example) if elsewhere else None)


def needs_censored(state: State, title: str) -> Document:
    words = state.ledger.words
    known = f"every {words.case} had the event" if state.analysis.support.repeats else "every one's outcome is known"
    return not_applicable(
        state, title, said(f"This page needs {words.cases} that are censored with no event. Here {known}."), DEFAULT
    )
