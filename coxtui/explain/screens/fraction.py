"""This event's chance with the numbers put in, and the running likelihood that it joins."""

from functools import partial

import numpy as np

from coxtui.explain import numbers
from coxtui.explain.draw.blocks import Block, Zone, gap, heading, paragraph, stack, table, window
from coxtui.explain.draw.text import GLUE, Line, clip, first_fitting, line_width, width_of, wrap
from coxtui.explain.screens.risk_set import select, standing
from coxtui.explain.voice import Voice
from coxtui.state import actions
from coxtui.state.state import State


def fraction(state: State, width: int) -> Block:
    return _single(state, width) if state.analysis.risk.events[state.step] == 1 else _tied(state, width)


def _selected_row(state: State) -> int | None:
    """The selected case's row, if it is at risk."""
    place = None if state.case is None else standing(state, state.case, state.step)
    return None if place is None or place.reasons else place.row


def _weights(state: State, rows: list[int]) -> list[str]:
    return [numbers.from_log(log) for log in state.steps.log_weights(rows).tolist()]


def _single(state: State, width: int) -> Block:
    risk, steps, voice = state.analysis.risk, state.steps, Voice(state)
    winner, count, lit = int(risk.step_row[state.step]), int(risk.at_risk[state.step]), _selected_row(state)
    name, log_sum = voice.case_inside(state.event_case).replace(GLUE, " "), float(steps.log_weight_sum(state.position))
    top: Line = [(_weights(state, [winner])[0], "selected" if lit == winner else "bold"), (" / ", "")]
    result: Line = [(" = ", ""), (numbers.from_log(float(steps.log_contribution[state.position])), "bold")]
    bottoms: list[Line] = [[(numbers.from_log(log_sum), "bold")]]
    if lit is not None and count > 1:
        with np.errstate(divide="ignore"):
            rest = log_sum + np.log1p(-min(1.0, np.exp(steps.log_shares(state.position, [lit])[0])))
        others = f" + {numbers.from_log(float(rest))} for the other {count - 1:,})"
        bottoms = [[("(", ""), (_weights(state, [lit])[0], "selected"), (others, "")]]
        if count * 8 < width:
            rows = risk.members(state.step).tolist()
            terms = [(text, "selected" * (row == lit)) for row, text in zip(rows, _weights(state, rows), strict=True)]
            bottoms.insert(0, [("(", ""), *[span for term in terms for span in ((" + ", ""), term)][1:], (")", "")])
    drawn = (
        f"One of these {count:,} {voice.words.happened}." if count > 1 else f"Only one was still {voice.words.at_risk}."
    )
    leads = [f"{drawn} The chance that it was {name}: ", f"The chance that it was {name}: ", f"Chance of {name}: "]
    lines = [[(lead, ""), *top, *bottom, *result] for bottom in bottoms for lead in leads]
    if fitting := next((line for line in lines if line_width(line) <= width), None):
        return Block([fitting])
    return stack(paragraph(leads[1].strip(), width), Block([lines[-1][1:]]))


def _tied(state: State, width: int) -> Block:
    risk, steps, voice = state.analysis.risk, state.steps, Voice(state)
    ending, lit = risk.ending(state.step), _selected_row(state)
    tied = f"{len(ending):,} of these {risk.at_risk[state.step]:,} {voice.words.happened} at once."
    if state.analysis.cohort.ties == "efron":
        rule = f"Efron: each draw takes 1/{len(ending):,} of their weight off the sum."
        leads = [f"{tied} {rule}", f"{len(ending):,} tied. {rule}", f"{len(ending):,} tied, by Efron's method:"]
    else:
        leads = [f"{tied} Breslow: every draw uses the whole sum.", f"{len(ending):,} tied, by Breslow's method:"]
    denominators = steps.log_denominators(state.position)
    places = sorted({*range(min(len(ending), width // 6)), len(ending) - 1})
    factors = [
        (f"{weight}/{numbers.from_log(float(denominators[place]))}", "selected" * (ending[place] == lit))
        for place, weight in zip(places, _weights(state, [ending[place] for place in places]), strict=True)
    ]
    result: Line = [(" = ", ""), (numbers.product(float(steps.log_contribution[state.position])), "bold")]
    if lit is not None and lit not in ending:
        result += [("; each sum has ", ""), (_weights(state, [lit])[0], "selected")]
    complete = len(places) == len(ending)
    for shown in range(len(factors), 0, -1):
        kept = factors if complete and shown == len(factors) else [*factors[: shown - 1], ("…", ""), factors[-1]]
        lines = _flowed([[factor] for factor in kept[:-1]] + [[kept[-1], *result]], width)
        if len(lines) <= 2:
            break
    return Block([[(first_fitting(width, *leads), "")], *lines])


def _flowed(factors: list[Line], width: int) -> list[Line]:
    lines = [factors[0]]
    for factor in factors[1:]:
        if line_width(lines[-1]) + 3 + line_width(factor) <= width:
            lines[-1] = [*lines[-1], (" × ", ""), *factor]
        else:
            lines.append([("× ", ""), *factor])
    return lines


def tickets(state: State, width: int) -> Block:
    """The risk set as one strip, each case as wide as its chance."""
    risk, voice, cases = state.analysis.risk, Voice(state), state.analysis.cohort.cases
    if risk.at_risk[state.step] > width // 3:
        return Block()
    rows = risk.members(state.step).tolist()
    edges = np.rint(np.cumsum([0, *np.exp(state.steps.log_shares(state.position, rows))]) * width).astype(int).tolist()
    block = Block([[], []])
    for row, start, stop in zip(rows, edges, edges[1:], strict=False):
        case, won, room = int(cases.of_row[row]), row in risk.ending(state.step), stop - start - 1
        if room >= 0:
            name = state.analysis.case_id(case)
            name = name if width_of(name) <= room else ""
            block.lines[0].append((("█" if won else "░") * room + " ", voice.tone(int(state.groups.of_row[row]))))
            block.lines[1] += [
                (name, "selected" if case == state.case else "bold" if won else "dim"),
                (" " * (room + 1 - width_of(name)), ""),
            ]
            block.zones.append(Zone(start, 0, room + 1, partial(select, case), 2))
    block.add([(f"All the tickets in this draw. █ belongs to whoever {voice.words.happened}.", "dim")])
    return block


def go(position: int, state: State, _across: float) -> State:
    return actions.go_to_event(state, position)


def running_width(state: State, with_chances: bool = True) -> int:
    """Enough for the widest figures at this β, so that the panel holds still from event to event."""
    total, risk = len(numbers.fixed(state.steps.log_likelihood)), state.analysis.risk
    times = max(len(numbers.plain(time)) for time in risk.step_time[:: max(1, len(risk) // 20)].tolist())
    tiny_chances = risk.tied or len(risk.time) > 300 or state.analysis.cohort.terms > 1 or len(state.groups) > 2
    chances = (10 if tiny_chances else 7) * with_chances
    logs = total if risk.tied else min(total, 7)
    return max(25, 3 + max(times, min(5, width_of(state.ledger.words.unit))) + chances + logs + max(7, total))


def running(state: State, width: int, height: int) -> Block:
    """Each event's chance so far, and their product."""
    steps, position, risk = state.steps, state.position, state.analysis.risk
    shown = window(position, len(risk), max(1, height - 5), (height - 5) * 2 // 3)
    rows, unit = [], clip(state.ledger.words.unit, 5)
    for each, total in zip(shown, steps.running_over(shown).tolist(), strict=True):
        log, known = float(steps.log_contribution[each]), each <= position
        figures = [numbers.from_log(log), numbers.fixed(log), numbers.fixed(total)] if known else ["·", "", ""]
        time = numbers.plain(risk.step_time[risk.in_time_order[each]])
        rows.append([("▶" if each == position else " ") + time.rjust(len(unit)), *figures])
    header = [f" {unit}", "chance", "log", "running"]
    tones = ["bold" if each == position else "dim" if each > position else "" for each in shown]
    listing = table(header, rows, tones, gutter=1)
    if max(running_width(state), line_width(listing.lines[0])) > width:  # the product below still has the chances
        listing = table(header[:1] + header[2:], [[row[0], row[2] or "·", row[3]] for row in rows], tones, gutter=1)
    listing.zones = [Zone(0, line, width, partial(go, each)) for line, each in enumerate(shown, 1)]
    chances = [numbers.from_log(log) for log in steps.log_contribution[max(0, position - 11) : position + 1].tolist()]
    products = [
        ("… × " if count <= position else "") + " × ".join(chances[-count:]) for count in range(len(chances), 0, -1)
    ]
    log = steps.running_at(position)
    value = wrap(f"= {numbers.product(log)}, log{GLUE}{numbers.fixed(log)}", width - 1)
    ending = Block([[(" " + first_fitting(width - 1, *products), "")], *([(" " + line, "bold")] for line in value)])
    top = stack(heading(width, "Likelihood so far"), listing)
    return stack(top, gap(min(1, height - len(top) - len(ending))), ending)
