"""Both curves, and where each case went."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from coxtui.analysis.support import Condition
from coxtui.document import numbers
from coxtui.document.chart import Chart, Layer, Stairs, Stroke, Upright
from coxtui.document.parts import AskCompeting, Document, Lane, Lanes, Sentence, Stretch, asides, said
from coxtui.document.text import Tone, capital
from coxtui.document.working import Working
from coxtui.model.refusal import Refusal
from coxtui.session import controls
from coxtui.session.state import State
from coxtui.topics.competing.findings import Comparison, Whereabouts, comparison, whereabouts
from coxtui.topics.shared import charts, claims, zoom
from coxtui.topics.shared.page import Page, not_applicable
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.observed import Seen, supported
from coxtui.topics.workings.source import Source

TITLE = "Competing events"


@dataclass(frozen=True)
class CompetingView(zoom.Zoomed):
    pass


def _zoomed_until(state: State) -> float:
    return _shown_until(state) if state.analysis.support.competes else state.analysis.risk.last_time


def document(state: State) -> Document:
    voice, support = Voice.of(state), state.analysis.support
    if support.probabilities:
        return claims.withheld_page(voice, TITLE, support.probabilities)
    if not support.competes:
        return _none_here(state, voice)
    found, gone = comparison(state.analysis), whereabouts(state.analysis, state.horizon)
    if unsupported := found.right.by(state.horizon).withheld:
        return claims.withheld_page(voice, TITLE, unsupported)
    holding = (each for each in support.probability_conditions if each is not Condition.COMPETING)
    return Document(
        [_chart(state, found), _bar(voice, gone, state.horizon)],
        [
            *said(*_verdict(voice, found, gone, state.horizon)),
            *_further_on(voice, found, gone, state.horizon),
            *said(*claims.conditions(voice, holding, [("", found.right.reach.span)])),
            *asides(
                "The right curve, Aalen–Johansen's, "
                f"lets only {voice.words.cases} with neither ending go on to either.",
                *claims.conditions(voice, [Condition.CAUSE_SPECIFIC]),
            ),
        ],
        steady_lines=4,
    )


def _none_here(state: State, voice: Voice) -> Document:
    meaning = (
        "A competing event rules out the one being timed, as a death does a later recovery. "
        f"{capital(voice.words.a_case)} that has one is not just lost from view: its outcome is known."
    )
    if named := state.analysis.support.named_endings:
        assumed = f"None is declared here, so {voice.ending(named[0])} counts as censored."
        return Document([], said(meaning, assumed), TITLE, AskCompeting(state.ledger.settings.event or ""))
    advice = "None is declared here. If a value of an event column is one, name it with --competing V."
    return not_applicable(state, TITLE, said(meaning, advice), "mgus")


def _verdict(voice: Voice, found: Comparison, gone: Whereabouts, horizon: float) -> list[str]:
    right, naive = (numbers.percent(p) for p in (found.right.by(horizon).probability, found.naive.probability(horizon)))
    lead = f"By {voice.time(horizon)}, the probability of {voice.counted_event} is {right}"
    if not found.overstates(horizon):
        return [f"{lead}. So far 1 − Kaplan–Meier agrees, as no event has yet come after {voice.rivals}."]
    verdict = "a little more" if naive == right else naive
    return [
        f"{lead}, but 1 − Kaplan–Meier (KM) says {verdict}. "
        f"It takes the {voice.cases(gone.competing)} that ended as {voice.rivals} for censored, "
        f"as if they could still have {voice.words.event} out of sight. They cannot.",
    ]


def _further_on(voice: Voice, found: Comparison, gone: Whereabouts, horizon: float) -> list[Sentence]:
    """An early horizon hides the gap; a late one needs its count explained."""
    late = voice.analysis.late_time
    if horizon < late and not (right := found.right.by(late)).withheld:
        naive = numbers.percent(found.naive.probability(late))
        return said(f"By {voice.time(late)} the two give {numbers.percent(right.probability)} and {naive}.")
    bar_share = gone.event / voice.analysis.cohort.cases.count
    if numbers.percent(bar_share) == numbers.percent(found.right.by(horizon).probability):
        return []
    return asides(
        f"The right figure is not just the bar's share, as some {voice.words.cases} were not followed throughout."
    )


def _shown_until(state: State) -> float:
    return zoom.shown_until(state, CompetingView, 1.02 * max(state.horizon, state.analysis.late_time))


def _chart(state: State, found: Comparison) -> Chart:
    voice, span, until = Voice.of(state), found.right.reach.span, _shown_until(state)
    naive = charts.step_heights(found.naive.spared, span.since, charts.drawn_until(found.right), rising=True)
    layers: list[Layer] = [
        Stairs(naive, Tone.SECOND, Stroke.LIGHT, "1 − KM (wrong)"),
        charts.curve_stairs(found.right, Tone.FIRST, "allowing for it"),
        Upright(state.horizon, Tone.KNOB),
    ]
    subject = f"Probability of {voice.counted_event}"
    title = (f"{subject}, for all the {voice.words.cases} together", subject)
    return charts.share_chart(title, voice, until, layers, found.naive.probability(min(until, span.until)) or 1.0)


def _working(is_right: bool, state: State) -> Working:
    voice, cohort = Voice.of(state), state.analysis.cohort
    if not state.analysis.support.competes:
        raise Refusal("nothing competes with the event")
    found = comparison(state.analysis)
    right = supported(voice, found.right, state.horizon)
    incidence, whose = (right, "allowing for it") if is_right else (found.naive, "1 − Kaplan–Meier")
    return Seen(Source(voice), incidence, lambda: np.ones(cohort.size, dtype=bool), whose).probability(state.horizon)


def _bar(voice: Voice, gone: Whereabouts, horizon: float) -> Lanes:
    places = [
        (gone.event, voice.words.happened, Tone.FIRST, "█"),
        (gone.competing, voice.rivals, Tone.THIRD, "▒"),
        (gone.censored, "censored", Tone.PLAIN, "░"),
        (gone.remaining, "followed for longer", Tone.DIM, "┄"),
    ]
    stretches: list[Stretch] = []
    total = 0
    for count, _, tone, fill in places:
        if count:
            stretches.insert(0, Stretch(total, total + count, tone, fill))  # an earlier one keeps a shared cell
        total += count
    legend = [(f"{fill} {count:,} {name}", tone) for count, name, tone, fill in places]
    return Lanes(
        f"Where the {voice.cases(total)} had gone by {voice.time(horizon)}", [Lane("", stretches)], legend=legend
    )


PAGE = Page(
    TITLE,
    document,
    (controls.HORIZON, controls.TYPE_HORIZON, zoom.zoom_control(CompetingView, _zoomed_until)),
    "Competing",
    CompetingView,
    figures={"probability": partial(_working, True), "naive": partial(_working, False)},
)
