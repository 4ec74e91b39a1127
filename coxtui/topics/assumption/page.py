"""The stories' ratios, and how many cases they alter."""

from dataclasses import dataclass
from functools import partial

from coxtui.document import numbers
from coxtui.document.parts import Document, Figure, Figures, Forest, Lane, Lanes, Stretch, asides, said
from coxtui.document.text import Tone, clip
from coxtui.model.refusal import Refusal
from coxtui.session import controls, moves
from coxtui.session.commands import LESS, MORE, Hint, opposites
from coxtui.session.state import State
from coxtui.session.view import PageView
from coxtui.topics.assumption.findings import STORIES, Reach, Stories, Story, stories
from coxtui.topics.shared import claims, follow_up, ratio_words
from coxtui.topics.shared.page import Page, needs_censored
from coxtui.topics.shared.ratio import wald_method
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.refits import Refit, refit_figures


@dataclass(frozen=True)
class AssumptionView(PageView):
    share: float = 1.0  # of the censored cases

    def __post_init__(self) -> None:
        if not 0 <= self.share <= 1:
            raise Refusal("share must be from 0 to 1")


def _move_share(state: State, by: int) -> State:
    quarters = round(state.own(AssumptionView).share * 4)
    return state.with_own(AssumptionView, share=moves.clamp(quarters + by, 0, 4) / 4)


def document(state: State) -> Document:
    voice = Voice.of(state)
    censored = int(state.analysis.cohort.unfinished.sum())
    if not censored:
        return needs_censored(state, "The assumption")
    if missing := ratio_words.needs_groups(voice, "The assumption"):
        return missing
    analysis, words = state.analysis, voice.words
    found = stories(analysis, state.term, state.own(AssumptionView).share)
    filled = [Stretch(0, found.altered, Tone.KNOB, "█")] if found.altered else []
    dial = Lane(
        f"{found.altered:,} of the {censored:,} {'left at risk' if analysis.support.repeats else 'censored'}",
        [Stretch(0, censored, Tone.DIM, "░"), *filled],
        tone=Tone.BOLD,
    )
    key = [
        Figure("end:", f"{words.happened} the moment they left"),
        Figure("last:", f"were still {words.at_risk} {voice.on(analysis.risk.last_time)}, the ledger's end"),
    ]
    rows = [ratio_words.refit_row(voice, "as recorded", found.recorded, Tone.FIRST)]
    rows += [ratio_words.refit_row(voice, _name(voice, found, story), each) for story, each in found.told.items()]
    return Document(
        [
            Lanes(f"Suppose that censored {words.cases} were not like the rest", [dial]),
            Figures("", key),
            Forest(rows, wald_method(analysis)),
        ],
        [
            *said(
                f"{follow_up.censoring_assumption(voice)} The ledger cannot show whether that is so.",
                _reach(voice, found),
                claims.undeclared_note(voice),
            ),
            *asides(
                "Censoring at a fixed export date is usually harmless. "
                f"Losing the {words.cases} that were going badly is not.",
                _how_many(voice, censored),
            ),
        ],
    )


def _how_many(voice: Voice, censored: int) -> str:
    if voice.analysis.support.repeats:
        return f"As {voice.words.event} can recur, follow-up is cut short even after it."
    share = numbers.percent(censored / voice.analysis.cohort.cases.count)
    return f"Here {share} end censored; the fewer, the less it matters."


def _sides(voice: Voice, found: Stories) -> tuple[str, str]:
    groups = voice.analysis.groups(voice.term)
    own, base = (clip(voice.short_label(group), 18) for group in groups.pair(voice.term))
    if len(groups) == 2:
        return own, base
    if found.cut is not None:
        own = f"above {numbers.plain(found.cut)}"
    return own, "the rest"


def _name(voice: Voice, found: Stories, story: Story) -> str:
    own_fate, other_fate = ("end" if ends else "last" for ends in (story.own_side_ends, story.other_side_ends))
    if own_fate == other_fate:
        return f"all {own_fate}"
    own, other = _sides(voice, found)
    return f"{own} {own_fate}, {other} {other_fate}"


def _reach(voice: Voice, found: Stories) -> str:
    if found.reach is Reach.NO_RATIO:
        return "These stories leave no ratio to estimate."
    runs = f"In these four stories the {voice.hr} runs from {voice.ratio_range((min(found.ends), max(found.ends)))}"
    if found.reach is Reach.BOTH_SIDES:
        return f"{runs}, so the direction itself rests on the assumption."
    if found.reach is Reach.ONE_SIDE:
        return f"{runs}, on the same side of 1. Other stories could go further."
    return f"{runs}."


def _refit(story: Story | None, state: State) -> Refit:
    if not state.analysis.cohort.unfinished.any() or len(state.groups) == 1:
        raise Refusal("there is no story to tell")
    voice, found = Voice.of(state), stories(state.analysis, state.term, state.own(AssumptionView).share)
    if story is None:
        return Refit(voice, "as recorded", found.recorded, "with nothing altered")
    return Refit(voice, _name(voice, found, story), found.told[story], f"with {found.altered:,} censored cases altered")


PAGE = Page(
    "The assumption",
    document,
    (
        opposites((LESS, MORE), ("Fewer", "More"), "of the censored cases", _move_share, Hint("+-", "how many")),
        controls.TERM,
    ),
    short_title="Assumption",
    view=AssumptionView,
    figures=refit_figures(
        {"recorded": partial(_refit, None)}
        | {f"story-{number}": partial(_refit, story) for number, story in enumerate(STORIES, 1)}
    ),
)
