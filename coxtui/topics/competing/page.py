"""Both curves, and where each case went."""

from coxtui.analysis.support import Condition
from coxtui.document import numbers
from coxtui.document.chart import Chart, Layer, Trace, Upright
from coxtui.document.parts import AskCompeting, Document, Lane, Lanes, Stretch, asides, said
from coxtui.document.text import Tone, capital
from coxtui.session import controls
from coxtui.session.state import State
from coxtui.topics.competing.findings import Comparison, Whereabouts, comparison, whereabouts
from coxtui.topics.shared import charts, claims
from coxtui.topics.shared.page import Page, not_applicable
from coxtui.topics.shared.voice import Voice

TITLE = "Competing events"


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
        [_chart(voice, found, state.horizon), _bar(voice, gone, state.horizon)],
        [
            *said(*_verdict(voice, found, gone, state.horizon)),
            *said(_further_on(voice, found, gone, state.horizon)),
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
        f"{lead}, but 1 − Kaplan–Meier says {verdict}. "
        f"It takes the {voice.cases(gone.competing)} that ended as {voice.rivals} for censored, "
        f"as if they could still have {voice.words.event} out of sight. They cannot.",
    ]


def _further_on(voice: Voice, found: Comparison, gone: Whereabouts, horizon: float) -> str:
    """An early horizon hides the gap; a late one needs its count explained."""
    right = found.right.by(found.late_time)
    if horizon < found.late_time and not right.withheld:
        naive = numbers.percent(found.naive.probability(found.late_time))
        return f"By {voice.time(found.late_time)} the two give {numbers.percent(right.probability)} and {naive}."
    if numbers.percent(gone.event / voice.analysis.cohort.cases.count) == numbers.percent(
        found.right.by(horizon).probability
    ):
        return ""
    return f"The right figure is not just the bar's share, as some {voice.words.cases} were not followed throughout."


def _chart(voice: Voice, found: Comparison, horizon: float) -> Chart:
    since = found.right.reach.span.since
    last = min(found.right.reach.span.until, voice.analysis.risk.last_time, 1.02 * max(horizon, found.late_time))
    layers: list[Layer] = [
        Trace(charts.step_heights(found.naive.spared, since, last, rising=True), Tone.SECOND, dotted=True, stairs=True),
        Trace(charts.group_heights(found.right, rising=True), Tone.FIRST, stairs=True),
        Upright(horizon, Tone.KNOB, "│"),
    ]
    subject = f"Probability of {voice.counted_event}"
    top = charts.round_top(found.naive.probability(last))
    legend = [
        (f"{charts.SOLID} allowing for {voice.rivals}", Tone.FIRST),
        (f"{charts.DOTTED} 1 − Kaplan–Meier (wrong)", Tone.SECOND),
        ("│ horizon", Tone.KNOB),
    ]
    title = (f"{subject}, for all the {voice.words.cases} together", subject)
    return charts.share_chart(title, voice, last, layers, top)._replace(legend=legend)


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


PAGE = Page(TITLE, document, (controls.HORIZON, controls.TYPE_HORIZON), "Competing")
