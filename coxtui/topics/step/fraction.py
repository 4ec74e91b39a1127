"""This event's chance, with the numbers put in."""

from functools import partial

import numpy as np

from coxtui.analysis.jobs import if_ready
from coxtui.document import numbers
from coxtui.document.text import GLUE, Line, Span, Tone, Wording, width_of
from coxtui.render.blocks import Block, Zone, paragraph, stack, when_ready
from coxtui.render.text import first_fitting, line_width
from coxtui.session import moves
from coxtui.session.state import State
from coxtui.topics.shared.follow_up import standing
from coxtui.topics.shared.voice import Voice
from coxtui.topics.shared.weight_words import weight_by_term

PLAIN = Tone.PLAIN


def fraction(state: State, width: int) -> Block:
    if state.analysis.risk.events[state.step] == 1:
        return when_ready(lambda: _single(state, width))
    return when_ready(lambda: _tied(state, width), 2)


def _selected_row(state: State) -> int | None:
    """The selected case's row, if it is at risk."""
    if state.case is None:
        return None
    place = standing(Voice.of(state), state.case, state.step)
    return None if place.reasons else place.row


def _weights(state: State, rows: list[int], lit: int | None, tone: Tone = PLAIN) -> list[Span]:
    logs = state.steps.log_weights(rows).tolist()
    return [(numbers.from_log(log), Tone.SELECTED if row == lit else tone) for row, log in zip(rows, logs, strict=True)]


def _denominators(state: State, width: int, lit: int | None) -> list[Line]:
    """From the fullest to the shortest. A selected case's term is shown apart."""
    risk, steps = state.analysis.risk, state.steps
    count, log_sum = int(risk.at_risk[state.step]), float(steps.log_weight_sum(state.position))
    if lit is None or count == 1:
        return [[(numbers.from_log(log_sum), Tone.BOLD)]]
    with np.errstate(divide="ignore"):
        rest = log_sum + np.log1p(-min(1.0, np.exp(steps.log_shares(state.position, [lit])[0])))
    others = f" + {numbers.from_log(float(rest))} for the other {count - 1:,})"
    short = [("(", PLAIN), *_weights(state, [lit], lit), (others, PLAIN)]
    if count * 8 >= width:
        return [short]
    terms = [
        span for term in _weights(state, risk.members(state.step).tolist(), lit) for span in ((" + ", PLAIN), term)
    ]
    return [[("(", PLAIN), *terms[1:], (")", PLAIN)], short]


def _single(state: State, width: int) -> Block:
    risk, voice = state.analysis.risk, Voice.of(state)
    winner, count, lit = int(risk.step_row[state.step]), int(risk.at_risk[state.step]), _selected_row(state)
    name = voice.case_inside(state.event_case).replace(GLUE, " ")
    top = [*_weights(state, [winner], lit, Tone.BOLD), (" / ", PLAIN)]
    result = [(" = ", PLAIN), (numbers.from_log(float(state.steps.log_contribution[state.position])), Tone.BOLD)]
    drawn = f"One of these {count:,} {voice.words.happened}." if count > 1 else "Only one was in this risk set."
    leads = [f"{drawn} The chance that it was {name}: ", f"The chance that it was {name}: ", f"Chance of {name}: "]
    lines = [[(lead, PLAIN), *top, *bottom, *result] for bottom in _denominators(state, width, lit) for lead in leads]
    if fitting := next((line for line in lines if line_width(line) <= width), None):
        return Block([fitting])
    return stack(paragraph(leads[1].strip(), width), Block([lines[-1][1:]]))


def _tie_rule(state: State) -> Wording:
    risk = state.analysis.risk
    count = f"{risk.events[state.step]:,}"
    tied = f"{count} tied, of these {risk.at_risk[state.step]:,}: they {state.ledger.words.happened} at once."
    if state.analysis.cohort.ties == "breslow":
        return f"{tied} Breslow: every draw uses the whole sum.", f"{count} tied, by Breslow's method:"
    rule = f"Efron: each draw takes 1/{count} of their weight off the sum."
    return f"{tied} {rule}", f"{count} tied. {rule}", f"{count} tied, by Efron's method:"


def _tied(state: State, width: int) -> Block:
    steps, ending, lit = state.steps, state.analysis.risk.ending(state.step), _selected_row(state)
    denominators = steps.log_denominators(state.position)
    places = sorted({*range(min(len(ending), width // 6)), len(ending) - 1})
    factors = [
        (f"{weight}/{numbers.from_log(float(denominators[place]))}", tone)
        for place, (weight, tone) in zip(places, _weights(state, [ending[place] for place in places], lit), strict=True)
    ]
    result = [(" = ", PLAIN), (numbers.product(float(steps.log_contribution[state.position])), Tone.BOLD)]
    if lit is not None and lit not in ending:
        result += [("; each sum has ", PLAIN), *_weights(state, [lit], lit)]
    for shown in range(len(factors), 0, -1):
        kept = factors if shown == len(ending) else [*factors[: shown - 1], ("…", PLAIN), factors[-1]]
        lines = _flowed([[factor] for factor in kept[:-1]] + [[kept[-1], *result]], width)
        if len(lines) <= 2:
            break
    return Block([[(first_fitting(width, _tie_rule(state)), PLAIN)], *lines])


def _flowed(factors: list[Line], width: int) -> list[Line]:
    lines = [factors[0]]
    for factor in factors[1:]:
        if line_width(lines[-1]) + 3 + line_width(factor) <= width:
            lines[-1] = [*lines[-1], (" × ", PLAIN), *factor]
        else:
            lines.append([("× ", PLAIN), *factor])
    return lines


def selected_weight(state: State, width: int) -> Block:
    if state.case is None or state.analysis.cohort.terms == 1:
        return Block()
    return paragraph(weight_by_term(state, standing(Voice.of(state), state.case, state.step).row), width)


def weights_strip(state: State, width: int) -> Block:
    """The risk set as one strip, each case as wide as its chance."""
    risk, voice, cases = state.analysis.risk, Voice.of(state), state.analysis.cohort.cases
    if risk.at_risk[state.step] > width // 3 or if_ready(lambda: state.steps) is None:
        return Block()
    rows = risk.members(state.step).tolist()
    edges = np.rint(np.cumsum([0, *np.exp(state.steps.log_shares(state.position, rows))]) * width).astype(int).tolist()
    block = Block([[], []])
    for row, start, stop in zip(rows, edges, edges[1:], strict=False):
        case, room = int(cases.of_row[row]), stop - start - 1
        if room < 0:
            continue
        fill, tone = ("█", Tone.BOLD) if row in risk.ending(state.step) else ("░", Tone.DIM)
        name = state.analysis.case_id(case)
        if width_of(name) > room:
            name = ""
        block.lines[0].append((fill * room + " ", voice.tone(int(state.groups.of_row[row]))))
        block.lines[1].append((name, Tone.SELECTED if case == state.case else tone))
        block.lines[1].append((" " * (room + 1 - width_of(name)), PLAIN))
        block.zones.append(Zone(start, 0, room + 1, partial(moves.select_case, case=case), 2))
    block.add(
        [(f"This draw: each {voice.words.case} is as wide as its chance, and █ {voice.words.happened}.", Tone.DIM)]
    )
    return block
