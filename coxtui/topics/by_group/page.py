"""A forest plot by any column, with one test."""

from dataclasses import dataclass
from functools import partial

from coxtui.document import numbers
from coxtui.document.parts import Document, Forest, Heading, asides, said
from coxtui.document.text import Tone, as_sentence, clip
from coxtui.document.working import Working
from coxtui.model.refusal import Refusal
from coxtui.session import controls
from coxtui.session.commands import DOWN, LESS, MORE, UP, Hint, opposites
from coxtui.session.state import State
from coxtui.session.view import PageView
from coxtui.topics.by_group import findings
from coxtui.topics.by_group.findings import ByGroup
from coxtui.topics.shared import ratio_words
from coxtui.topics.shared.page import Check, Outcome, Page, Summary, not_applicable
from coxtui.topics.shared.ratio import Evidence, wald_method
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.refits import Refit, nested_test, refit_figures

TITLE = "Same in each group?"
MOST_OPENED = 6  # groups, among the page's figures


@dataclass(frozen=True)
class ByGroupView(PageView):
    by: int = 0  # among the columns that could make groups


def _applies(state: State) -> bool:
    return state.analysis.support.has_one_ratio(state.term) and bool(findings.candidates(state.analysis, state.term))


def grouping_column(state: State) -> str:
    if not _applies(state):
        raise Refusal("there are no groups to compare")
    columns = findings.candidates(state.analysis, state.term)
    return columns[state.own(ByGroupView).by % len(columns)]


def found_for_page(state: State) -> ByGroup:
    return findings.by_group(state.analysis, state.term, grouping_column(state))


def document(state: State) -> Document:
    voice = Voice.of(state)
    if missing := ratio_words.needs_one_ratio(voice, TITLE):
        return missing
    if not _applies(state):
        return not_applicable(state, TITLE, said("This check needs another column, to make groups of."), "veterans")
    try:
        return document_for(voice, found_for_page(state))
    except Refusal as refusal:
        return Document(
            [Heading(f"By {grouping_column(state)}")], said(f"{as_sentence(refusal)} Press ↓ for the next column.")
        )


def document_for(voice: Voice, found: ByGroup) -> Document:
    rows = [
        ratio_words.refit_row(voice, f"{voice.value_label(found.column, each.label)} ({each.events:,})", each.estimate)
        for each in found.groups
    ]
    title = f"The ratio for {voice.term_name} by {clip(found.column, 24)}"
    forest = Forest(
        rows,
        wald_method(voice.analysis),
        (f"{title} (events in brackets)", title),
        ratio_words.refit_row(voice, "shared, within groups", found.together, Tone.FIRST),
    )
    return Document(
        [forest],
        [
            *said(_verdict(found), _not_the_test(voice, found)),
            *ratio_words.variance_words(voice),
            *asides(
                "Each group has its own baseline and its own β for this term. The other terms are shared. "
                "The shared ratio keeps those baselines, so it can differ from the main fit's.",
                "Try enough columns and one will differ by chance. Choose the groups before you look, "
                "and from what was known at time zero.",
            ),
        ],
    )


def _verdict(found: ByGroup) -> str:
    result = numbers.test_result(found.test)
    match Evidence.of(found.test):
        case Evidence.UNTESTABLE:
            return "There is no test of whether they differ, as there is too little data."
        case Evidence.FOUND:
            return f"The ratios differ by more than chance would readily give ({result})."
        case Evidence.NOT_FOUND:
            return (
                f"The ratios differ by no more than chance could give ({result}). "
                "That does not show that they are equal."
            )


def _not_the_test(voice: Voice, found: ByGroup) -> str:
    tested = [each for each in found.groups if Evidence.of(each.estimate.wald) is not Evidence.UNTESTABLE]
    if len(tested) < 2 or Evidence.of(found.test) is Evidence.UNTESTABLE:
        return ""
    lowest, *_, highest = sorted(tested, key=lambda each: each.estimate.wald.p)
    each = [
        f"{numbers.p_equals(group.estimate.wald.p)} for {clip(voice.value_label(found.column, group.label), 24)}"
        for group in (lowest, highest)
    ]
    return (
        f"The groups' own p-values ({each[0]}, {each[1]}) are not that test. "
        "Each asks only whether that group's ratio is 1, "
        "and fewer events alone make a larger p."
    )


def _summary(state: State) -> Summary:
    """It raises no caution, as the column was not chosen beforehand."""
    if not _applies(state):
        return Summary(Outcome.NOT_MADE, "Needs one ratio, and a column to make groups of")
    try:
        found = found_for_page(state)
    except Refusal:
        return Summary(Outcome.TOLD, "Choose a column")
    lead, p = f"By {clip(found.column, 20)}:", numbers.p_equals(found.test.p)
    texts = {
        Evidence.FOUND: f"{lead} it differs ({p})",
        Evidence.NOT_FOUND: f"{lead} no clear difference ({p})",
        Evidence.UNTESTABLE: f"{lead} too little data",
    }
    return Summary(Outcome.TOLD, texts[Evidence.of(found.test)])


def _test(state: State) -> Working:
    return nested_test(
        Voice.of(state), "for a difference", found_for_page(state).test, "every group had the same ratio"
    )


def _refit(place: int, state: State) -> Refit:
    groups = found_for_page(state).groups
    if place >= len(groups):
        raise Refusal("there is no such group")
    return Refit(
        Voice.of(state), clip(groups[place].label, 20), groups[place].estimate, "with a β and a baseline for each group"
    )


PAGE = Page(
    TITLE,
    document,
    (
        opposites(
            (UP + LESS, DOWN + MORE),
            controls.ORDER,
            "column",
            lambda state, by: state.with_own(ByGroupView, by=state.own(ByGroupView).by + by),
            Hint("↑↓", "column"),
        ),
        controls.TERM,
    ),
    short_title="Groups",
    view=ByGroupView,
    figures={
        "test": _test,
        **refit_figures({f"group-{place + 1}": partial(_refit, place) for place in range(MOST_OPENED)}),
    },
    applies=_applies,
    check=Check("Is the ratio the same in each group of another column?", _summary, cautions=False),
)
