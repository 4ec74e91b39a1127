"""The three treatments, side by side."""

from dataclasses import dataclass
from functools import partial

from coxtui.analysis.analysis import Analysis
from coxtui.document.parts import Beside, Document, Forest, Heading, Lane, Lanes, Listing, Sign, asides, said
from coxtui.document.text import Tone, counted
from coxtui.model.refusal import Refusal
from coxtui.session import controls
from coxtui.session.commands import DOWN, LESS, MORE, UP, Hint, opposites
from coxtui.session.state import State
from coxtui.session.view import PageView
from coxtui.topics.mistakes.findings import Treatment, treatments
from coxtui.topics.shared import claims, follow_up, ratio_words
from coxtui.topics.shared.page import Page, needs_censored
from coxtui.topics.shared.ratio import wald_method
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.refits import Refit, refit_figures

MOST_DRAWN = 16
_NAMES = {Treatment.KEEP: "Keep them (right)", Treatment.DROP: "Drop them", Treatment.AS_EVENTS: "Count as events"}


@dataclass(frozen=True)
class MistakesView(PageView):
    treatment: int = 0


def _move(state: State, by: int) -> State:
    return state.with_own(MistakesView, treatment=(state.own(MistakesView).treatment + by) % len(Treatment))


def document(state: State) -> Document:
    if not len(state.analysis.censored_rows):
        return needs_censored(state, "Two mistakes")
    voice, chosen = Voice.of(state), list(Treatment)[state.own(MistakesView).treatment % len(Treatment)]
    return Document(
        [
            Heading(title(voice)),
            Beside([[_timelines(voice, each, each is chosen)] for each in Treatment]),
            forest(voice, chosen),
        ],
        [
            *said(_told(voice, chosen), claims.undeclared_note(voice)),
            *asides("A mistake can push the ratio either way, and more data does not cure it."),
        ],
        steady_lines=4,
    )


def title(voice: Voice) -> str:
    count, words = len(voice.analysis.censored_rows), voice.words
    if voice.analysis.support.repeats:
        return f"Three ways to treat the {voice.cases(count)} censored with no {voice.event_noun}"
    return f"Three ways to treat the {counted(count, f'censored {words.case}', f'censored {words.cases}')}"


def forest(voice: Voice, chosen: Treatment) -> Forest:
    rows = [
        ratio_words.refit_row(
            voice, _NAMES[each], estimate, Tone.FIRST if each is chosen else Tone.PLAIN, each is chosen
        )
        for each, estimate in treatments(voice.analysis, voice.term).items()
    ]
    return Forest(rows, wald_method(voice.analysis))


def _told(voice: Voice, treatment: Treatment) -> str:
    words, estimate = voice.words, treatments(voice.analysis, voice.term)[treatment]
    told = {
        Treatment.KEEP: f"Keeping them uses just what is known: each was still {words.at_risk} until it was last seen.",
        Treatment.DROP: (
            f"Dropping them uses the future to choose the past: only {words.cases} whose outcome "
            "is later seen stay in the risk sets."
        ),
        Treatment.AS_EVENTS: f"Counting them as events (✗) says that they {words.happened} when they were last seen.",
    }
    gives = f"{voice.hr} {voice.ratio(estimate.beta)}" if estimate.finite else f"no finite {voice.hr}"
    return f"{told[treatment]} That gives {gives}."


def _timelines(voice: Voice, treatment: Treatment, chosen: bool) -> Lanes:
    lanes = Listing(MOST_DRAWN, partial(_lanes, voice, treatment, chosen))
    return Lanes(
        f"▶{_NAMES[treatment]}" if chosen else _NAMES[treatment], lanes, tone=Tone.TITLE if chosen else Tone.DIM
    )


def _lanes(voice: Voice, treatment: Treatment, chosen: bool, room: range) -> list[Lane]:
    analysis, lanes = voice.analysis, []
    for case in _sample(analysis, len(room)):
        lane = follow_up.timeline(voice, case, chosen, "✗" if treatment is Treatment.AS_EVENTS else follow_up.CENSORED)
        if treatment is Treatment.DROP and analysis.cohort.censored[analysis.last_row(case)]:
            blank = [stretch._replace(stroke=" ") for stretch in lane.stretches]  # it still sets the scale
            lane = Lane(lane.label, blank, [Sign(0.0, "dropped", Tone.DIM)])
        lanes.append(lane)
    return lanes


def _sample(analysis: Analysis, most: int) -> list[int]:
    """Some cases to draw, with censored ones among them."""
    cases, censored = analysis.cohort.cases, analysis.censored_rows
    if cases.count <= most:
        return list(range(cases.count))
    some = {int(cases.of_row[censored[index]]) for index in follow_up.evenly(len(censored), most // 3 + 1)}
    return sorted(some | set(follow_up.evenly(cases.count, most - len(some))))


def _refit(treatment: Treatment, state: State) -> Refit:
    if not len(state.analysis.censored_rows):
        raise Refusal("no case is censored")
    label = {Treatment.KEEP: "kept", Treatment.DROP: "dropped", Treatment.AS_EVENTS: "counted as events"}[treatment]
    estimate = treatments(state.analysis, state.term)[treatment]
    return Refit(Voice.of(state), label, estimate, f"with the censored cases {label}")


PAGE = Page(
    "Two mistakes",
    document,
    (opposites((UP + LESS, DOWN + MORE), controls.ORDER, "treatment", _move, Hint("↑↓", "treatment")), controls.TERM),
    short_title="Mistakes",
    view=MistakesView,
    figures=refit_figures({each.replace("_", "-"): partial(_refit, each) for each in Treatment}),
)
