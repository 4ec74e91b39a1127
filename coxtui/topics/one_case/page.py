"""The sums that the selected case is in."""

from functools import partial

from coxtui.document import numbers
from coxtui.document.parts import Document, Lane, Lanes, Listing, Row, Sign, Table, Weight, asides, said
from coxtui.document.text import GLUE, Tone, capital, clip
from coxtui.session import controls, moves
from coxtui.session.state import State
from coxtui.topics.shared import charts, follow_up
from coxtui.topics.shared.follow_up import Ending
from coxtui.topics.shared.keys import up_and_down
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.voice import Voice
from coxtui.topics.shared.weight_words import weight_by_term
from coxtui.topics.workings import likelihood


def _move_case(state: State, by: int) -> State:
    return moves.select_case(state, state.featured_case + by)


def document(state: State) -> Document:
    analysis, voice, case = state.analysis, Voice.of(state), state.featured_case
    rows = Listing(len(analysis.risk), lambda shown: [_row(state, position) for position in shown], state.position)
    table = Table([clip(voice.time_heading, 6), "", "weight", "sum", "chance"], rows, text_columns=2)
    ending = follow_up.ending(analysis, analysis.last_row(case))
    words = said(
        follow_up.case_story(voice, case), weight_by_term(state, follow_up.standing(voice, case, state.step).row)
    )
    if ending is Ending.COMPETING:
        words += said(
            f"For the hazard ratio, such {voice.words.a_case} counts as a censored one does: until it leaves."
        )
    elif analysis.support.repeats:
        words += said(
            f"{capital(voice.words.a_case)} stays in the sums after an event, up to and including its last time."
        )
    else:
        words += said(
            follow_up.censoring_rule(voice), weight=Weight.NEEDED if analysis.cohort.terms == 1 else Weight.ASIDE
        ) + asides(follow_up.censoring_assumption(voice))
    if ending is Ending.CENSORED and follow_up.sums_of(analysis, case):
        words += asides("Dropping it would take its weight out of those sums, and raise the chance of everyone else.")
    return Document([_timeline(state), table], words)


def _timeline(state: State) -> Lanes:
    risk, voice, case = state.analysis.risk, Voice.of(state), state.featured_case
    longest = max(state.time, float(risk.time[state.analysis.last_row(case)]))
    until = risk.last_time if longest > risk.last_time / 4 else longest * 2
    times = risk.step_time[risk.step_time <= until]
    ticks = [Sign(time, "·", Tone.DIM) for time in times[:: 1 + len(times) // 300].tolist()]
    lanes = [
        follow_up.timeline(voice, case)._replace(tone=Tone.BOLD),
        Lane("event times", signs=[*ticks, Sign(state.time, "▲", Tone.DIM)]),
    ]
    title = f"The sums that {voice.case_inside(case)} is in, {charts.at_beta(state)}".replace(GLUE, " ")
    return Lanes(title, lanes, until=until)


def _row(state: State, position: int) -> Row:
    risk, steps = state.analysis.risk, state.steps
    step, pick = int(risk.in_time_order[position]), partial(moves.go_to_event, position=position)
    place = follow_up.standing(Voice.of(state), state.featured_case, step)
    time = ("▶" if position == state.position else " ") + Voice.of(state).moment(risk.step_time[step])
    total = numbers.from_log(float(steps.log_weight_sum(position)))
    if place.reasons:
        return Row([time, f"out: {place.reasons[0]}", "", total, ""], Tone.DIM, pick)
    weight = numbers.from_log(float(steps.log_weights([place.row])[0]))
    share = numbers.from_log(float(steps.log_shares(position, [place.row])[0]))
    if place.row in risk.ending(step):
        return Row([time, "in the sum, and the numerator", weight, total, share], Tone.BOLD, pick)
    return Row([time, "in the sum", weight, total, share], pick=pick)


PAGE = Page(
    "One case",
    document,
    (
        up_and_down("case", _move_case),
        controls.EVENT,
        controls.BETA,
        controls.FLIP,
    ),
    follows_events=True,
    figures={
        "chance": lambda state: likelihood.chance(state, state.featured_case),
        "weight": lambda state: likelihood.weight(state, state.featured_case),
        "sum": likelihood.weight_sum,
    },
)
