"""The guaranteed wait, and the fit copied back, time-varying and at a landmark."""

from dataclasses import dataclass
from functools import partial

from coxtui.document import numbers
from coxtui.document.parts import Document, Forest, Lane, Lanes, Later, LaterWords, Listing, Sign, Stretch, asides, said
from coxtui.document.text import Tone, capital, clip
from coxtui.model.refusal import Refusal
from coxtui.session import controls, moves
from coxtui.session.commands import LESS, MORE, Hint, opposites
from coxtui.session.state import State
from coxtui.session.view import PageView
from coxtui.topics.assignment import findings
from coxtui.topics.shared import follow_up, ratio_words
from coxtui.topics.shared.page import Check, Outcome, Page, Summary, not_applicable
from coxtui.topics.shared.ratio import wald_method
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.refits import Refit, refit_figures

MOST_DRAWN = 20


@dataclass(frozen=True)
class AssignmentView(PageView):
    landmark: float | None = None  # None for the ledger's own, or else the middle wait

    def __post_init__(self) -> None:
        if (self.landmark or 0) < 0:
            raise Refusal("landmark must be a time from 0 up")


def landmark(state: State) -> float:
    for stated in (state.own(AssignmentView).landmark, state.ledger.settings.landmark):
        if stated is not None:
            return stated
    return state.analysis.rounded_up(findings.waits(state.analysis).median_time)


def _move_landmark(state: State, by: int) -> State:
    if state.ledger.assigned is None:
        return state
    moved = moves.moved_time(state, landmark(state), by, 0.0, state.analysis.risk.last_time)
    return state.with_own(AssignmentView, landmark=moved)


def document(state: State) -> Document:
    if state.ledger.assigned is None:
        return not_applicable(state, "Late assignment", said(*_needs(Voice.of(state))), "heart-waiting")
    voice, time = Voice(state.analysis, 0), landmark(state)  # the assigned term comes first
    waits = findings.waits(state.analysis)
    return Document(
        [_timelines(voice, time), Later(partial(_fits, voice, time), 4)],
        [
            *said(_copying_back(voice, waits)),
            LaterWords(lambda: said(_sound_ways(voice, time))),
            *asides(
                "Copying back tends to lower the ratio, even if the attribute does nothing." if waits.waited else ""
            ),
        ],
    )


def _needs(voice: Voice) -> list[str]:
    words, cohort = voice.words, voice.analysis.cohort
    needs = (
        f"This check needs a column with the time at which each {words.case} got an attribute, named with --assigned."
    )
    if cohort.changes(cohort.x[voice.covariate.terms]):
        return [needs, f"These start–stop rows already let {voice.name} change as time goes on."]
    return [
        needs,
        f"It matters if {voice.name} was not known at time zero. {capital(words.a_case)} would have had to stay "
        f"{words.at_risk} long enough to get it, so copying it back credits it with that wait.",
    ]


def _copying_back(voice: Voice, waits: findings.Waits) -> str:
    words = voice.words
    if not waits.waited:
        return f"No {words.case} waited for it while being followed, so copying it back changes nothing here."
    total = numbers.fixed(waits.total_wait, 0 if waits.total_wait >= 100 else 2)
    return (
        f"To get it, {words.a_case} had to stay {words.at_risk} through the shaded wait. "
        "Copying it back credits it with "
        f"those {total} {words.units}, in {voice.cases(waits.waited)}. That mistake is called immortal time bias."
    )


def _sound_ways(voice: Voice, time: float) -> str:
    kept = voice.cases(findings.at_landmark(voice.analysis, time).cases)
    return (
        f"Two fits avoid it. The time-varying one switches at ◆. The landmark one keeps the {kept} "
        f"still {voice.words.at_risk} after {voice.time(time)}, as they stood then."
    )


def _fits(voice: Voice, time: float) -> Forest:
    waits = findings.waits(voice.analysis)
    rows = [
        ratio_words.refit_row(voice, "copied back (wrong)", waits.copied_back, Tone.FIRST),
        ratio_words.refit_row(voice, "time-varying", waits.time_varying),
        ratio_words.refit_row(
            voice, f"landmark, {voice.time(time)}", findings.at_landmark(voice.analysis, time).estimate
        ),
    ]
    return Forest(rows, wald_method(voice.analysis))


def _timelines(voice: Voice, time: float) -> Lanes:
    size = voice.ledger.recorded.size
    among = size if size < MOST_DRAWN else size * 3 // 4  # the longest few would squeeze the waits out of sight
    attribute = voice.label(len(voice.analysis.groups(0)) - 1)
    return Lanes(
        (f"The wait for {voice.name}, in some of the {voice.words.cases}", "The wait"),
        Listing(MOST_DRAWN, lambda room: [_lane(voice, row) for row in follow_up.evenly(among, len(room))]),
        voice.time_axis(max(time, voice.analysis.typical_time * 2)),
        rule=Sign(time, "│", Tone.KNOB),
        legend=[
            (f"▒ guaranteed {voice.words.at_risk}", Tone.FIRST),
            (f"◆ {attribute}", Tone.FIRST),
            ("│ landmark", Tone.KNOB),
        ],
    )


def _lane(voice: Voice, row: int) -> Lane:
    ledger = voice.ledger
    assert ledger.assigned is not None
    recorded, risk, assigned = ledger.recorded, ledger.recorded.risk, float(ledger.assigned[row])
    start, end = 0.0 if risk.entry is None else float(risk.entry[row]), float(risk.time[row])
    tone = Tone.FIRST if assigned <= end else Tone.SECOND
    stretches, signs = [Stretch(start, end, tone)], []
    if assigned <= end:
        stretches.append(Stretch(start, max(start, assigned), tone, "▒"))
        signs.append(Sign(max(start, assigned), follow_up.CHANGED, tone))
    if recorded.ended[row]:
        signs.append(Sign(end, follow_up.EVENT if risk.event[row] else follow_up.COMPETING, tone))
    elif recorded.last_rows[row]:
        signs.append(Sign(end, follow_up.CENSORED, tone))
    return Lane(clip(ledger.row_id(int(recorded.source[row])), 10), stretches, signs)


def _applies(state: State) -> bool:
    return state.ledger.assigned is not None


def _waits(state: State) -> tuple[Voice, findings.Waits]:
    if not _applies(state):
        raise Refusal("no attribute is assigned late")
    return Voice(state.analysis, 0), findings.waits(state.analysis)


def _copied_back(state: State) -> Refit:
    voice, waits = _waits(state)
    return Refit(voice, "copied back", waits.copied_back, "as if the attribute had been there from time zero")


def _time_varying(state: State) -> Refit:
    voice, waits = _waits(state)
    return Refit(voice, "time-varying", waits.time_varying, "with each case switching when it got the attribute")


def _at_landmark(state: State) -> Refit:
    voice, time = _waits(state)[0], landmark(state)
    how = f"to the cases still at risk after {voice.time(time)}, as they stood then"
    return Refit(voice, "landmark", findings.at_landmark(state.analysis, time).estimate, how)


def _summary(state: State) -> Summary:
    if not _applies(state):
        return Summary(Outcome.NOT_MADE, "Needs the time at which an attribute was given")
    voice, waits = _waits(state)
    if not waits.waited:
        return Summary(Outcome.NOTHING_FOUND, f"No {voice.words.case} waited for {voice.name}")
    if not (waits.copied_back.finite and waits.time_varying.finite):
        return Summary(Outcome.TOLD, f"{capital(voice.cases(waits.waited))} waited, and the model allows for that")
    wrong, right = (voice.ratio(each.beta) for each in (waits.copied_back, waits.time_varying))
    return Summary(Outcome.TOLD, f"HR {right} if it switches on in time; {wrong} if copied back")


PAGE = Page(
    "Late assignment",
    document,
    (opposites((LESS, MORE), controls.WHEN, "landmark", _move_landmark, Hint("+-", "landmark")), controls.OPEN),
    short_title="Late",
    view=AssignmentView,
    figures=refit_figures({"copied-back": _copied_back, "time-varying": _time_varying, "landmark": _at_landmark}),
    applies=_applies,
    check=Check(
        "Was the attribute given after time zero, so that a case had to last long enough to get it?",
        _summary,
        cautions=False,
    ),
)
