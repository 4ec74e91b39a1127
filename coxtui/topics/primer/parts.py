"""The primer's pictures and tables. None uses a word before the course has taught it."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from coxtui.document import numbers
from coxtui.document.chart import Axis, Chart, Mark, Scale, Stairs, Stroke, Trace
from coxtui.document.parts import Lane, Lanes, Listing, Row, Sentence, Sign, Table
from coxtui.document.text import Line, Tone, capital, clip
from coxtui.model.distributions import exp
from coxtui.session import moves
from coxtui.session.state import State
from coxtui.topics.primer import findings
from coxtui.topics.primer.findings import Rate
from coxtui.topics.primer.view import TICKETS, tickets_text
from coxtui.topics.shared import charts
from coxtui.topics.shared.follow_up import CENSORED, EVENT, timeline
from coxtui.topics.shared.voice import Voice

type Caption = Callable[[State, int], str]  # beside a case's timeline


def ending(state: State, case: int) -> str:
    voice, risk = Voice.of(state), state.analysis.risk
    return f"{voice.words.happened if risk.event[case] else 'last seen'} {voice.time(risk.time[case])}"


def tickets(state: State, case: int) -> str:
    if not _is_in(state, case):
        return "gone"
    count = tickets_text(float(state.steps.log_weights([case])[0]))
    return f"{count} {'ticket ' if count == '1' else 'tickets'}"


def weight(state: State, case: int) -> str:
    if not _is_in(state, case):
        return "gone"
    log = float(state.steps.log_weights([case])[0])
    power = numbers.fixed(log, 2)
    if state.analysis.cohort.terms == 1:
        power = f"{numbers.fixed(state.beta, 2)} × {numbers.plain(state.analysis.cohort.x[0, case], 4)}"
    return f"exp({power}) = {numbers.ratio(log)}"


def _is_in(state: State, case: int) -> bool:
    return bool(state.step < state.analysis.risk.stop[case])


def _lanes(state: State, caption: Caption | None, dims_gone: bool, rule: float | None, cases: range) -> list[Lane]:
    voice, lanes = Voice.of(state), []
    for case in cases:
        is_lit = _is_in(state, case) or not dims_gone
        lane, group = timeline(voice, case, is_lit), int(state.groups.of_row[case])
        if rule is not None and rule < state.analysis.risk.time[case]:
            lane = lane._replace(signs=[Sign(rule, "╂", lane.stretches[0].tone), *lane.signs])
        label = f"{lane.label} {voice.short_label(group)}" if caption else lane.label
        figure = caption(state, case) if caption else ""
        lanes.append(lane._replace(label=label, figure=figure, tone=voice.tone(group) if is_lit else Tone.DIM))
    return lanes


def timelines(state: State, rule: float | None = None) -> Lanes:
    voice, words = Voice.of(state), state.ledger.words
    cases = Listing(state.analysis.cohort.size, partial(_lanes, state, ending, False, rule), state.event_case)
    title = f"Each line is {words.a_case}: {EVENT} {words.happened}, {CENSORED} last seen {words.at_risk}"
    last = state.analysis.risk.last_time
    return Lanes(title, cases, voice.time_axis(last), last, None if rule is None else Sign(rule, "┊", Tone.KNOB))


def risk_set(state: State, caption: Caption | None) -> Lanes:
    voice, count = Voice.of(state), int(state.analysis.risk.at_risk[state.step])
    return timelines(state, rule=state.time)._replace(
        title=f"Just before {voice.time(state.time)}, {count:,} at risk",
        lanes=Listing(state.analysis.cohort.size, partial(_lanes, state, caption, True, state.time), state.event_case),
    )


def _by_event(state: State, cells: Callable[[int], list[str]]) -> Listing[Row]:
    """A row for each event time, blank after this one."""
    voice = Voice.of(state)

    def row(position: int) -> Row:
        shown, tone = cells(position), Tone.BOLD if position == state.position else Tone.PLAIN
        if position > state.position:
            shown, tone = [" ·"] * len(shown), Tone.DIM
        when = voice.time(state.analysis.risk.step_time[position])
        return Row([when, *shown], tone, partial(moves.go_to_event, position=position))

    return Listing(state.last_position + 1, lambda positions: list(map(row, positions)), state.position)


def survival_table(state: State) -> Table:
    risk, curve = state.analysis.risk, findings.everyone(state.analysis)

    def cells(position: int) -> list[str]:
        count = int(risk.at_risk[position])
        return [f" {count:,}", f" {count - risk.events[position]:,}/{count:,}", f" {curve.survival[position]:.3f}"]

    header = ["", " at risk", " get past", f" {clip(state.ledger.words.without_event, 18)}"]
    return Table(header, _by_event(state, cells), "The share, step by step")


def survival_chart(state: State) -> Chart:
    voice, curve, last = Voice.of(state), findings.everyone(state.analysis), state.analysis.risk.last_time
    heights = charts.step_heights(curve, 0.0, last if state.position == state.last_position else state.time)
    stairs = Stairs(heights, Tone.THIRD, Stroke.HEAVY, numbers.percent(float(curve.survival[state.position])))
    return charts.share_chart(capital(f"share {voice.words.without_event}"), voice, last, [stairs], 1.0, rising=False)


def _rate_text(rate: Rate) -> str:
    return numbers.rounded(rate.value) if 0 < rate.value < 0.01 else numbers.fixed(rate.value)


def rates_table(state: State, labelled: Sequence[tuple[str, Tone]], rates: Sequence[Rate]) -> Table:
    words = state.ledger.words
    rows = [
        Row([label, f"{rate.events:,}", numbers.plain(rate.watched), _rate_text(rate)], tone)
        for (label, tone), rate in zip(labelled, rates, strict=True)
    ]
    return Table(["", words.happened, f"{words.units} watched", "rate"], rows)


def _share(state: State, position: int) -> str:
    """The winner's tickets over them all."""
    risk, steps = state.analysis.risk, state.steps
    if risk.events[position] > 1:
        return f"{risk.events[position]:,} at once"
    own = float(steps.log_weights([int(risk.step_row[position])])[0])
    return f"{tickets_text(own)} / {tickets_text(float(steps.log_weight_sum(position)))}"


def one_chance(state: State) -> Sentence:
    voice, chance = Voice.of(state), numbers.from_log(float(state.steps.log_contribution[state.position]))
    if state.analysis.risk.events[state.step] > 1:
        return Sentence(f"{_share(state, state.position)} {voice.words.happened}, with a chance of {chance}")
    name = voice.case(state.event_case)
    return Sentence(f"{name} {voice.words.happened}. Its chance: {_share(state, state.position)} = {chance}")


def chances_table(state: State) -> Table:
    voice, steps, risk = Voice.of(state), state.steps, state.analysis.risk

    def cells(position: int) -> list[str]:
        winner = clip(voice.label(int(state.groups.of_row[risk.step_row[position]])), 10)
        chance = numbers.from_log(float(steps.log_contribution[position]))
        return [f" {winner if risk.events[position] == 1 else ''}", f" {_share(state, position)}", f" {chance}"]

    total = Row(["", "", " multiplied", f" {numbers.product(steps.running_at(state.position))}"], Tone.BOLD)
    return Table(["", " won by", " tickets", " chance"], _by_event(state, cells), "Every draw", total, 2)


def product_chart(state: State) -> Chart:
    scan = state.analysis.scan(state.term, state.grid)
    top, title = float(scan.log_likelihood.max()), "All the chances multiplied, as a share of the highest"
    if top > -12:  # large enough to write
        top, title = 0.0, "All the chances multiplied"
    trace = Trace(lambda counts: np.exp(charts.scan_trace(scan).heights(np.log(counts)) - top))
    mark = Mark(exp(state.beta), exp(state.steps.log_likelihood - top), "●", Tone.KNOB)
    legend: Line = [("● your tickets", Tone.KNOB)]
    scale = Scale(
        (0.0, exp(float(scan.log_likelihood.max()) - top)), lambda height: f"{height:f}".rstrip("0").rstrip(".")
    )
    return Chart(title, Axis("tickets", TICKETS), scale, [trace, mark], legend)
