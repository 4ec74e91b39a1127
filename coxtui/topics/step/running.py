"""Each event's chance so far, and their product."""

import math
from functools import partial

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import LARGE, if_ready, result
from coxtui.document import numbers
from coxtui.document.parts import Row
from coxtui.document.text import GLUE, Tone, clip, width_of
from coxtui.render.blocks import Block, gap, heading, paragraph, stack, when_ready, window
from coxtui.render.tables import grid
from coxtui.render.text import first_fitting, line_width
from coxtui.session import moves
from coxtui.session.state import State
from coxtui.topics.shared.voice import Voice


def running_width(state: State, with_chances: bool = True) -> int:
    """Enough for the widest figures at this β, so that the panel holds still from event to event."""
    risk = state.analysis.risk
    is_huge = state.analysis.pass_cost > LARGE  # so the figure itself may not be ready
    largest = -2 * len(risk.event_rows) * math.log(len(risk.time)) if is_huge else state.steps.log_likelihood
    total = len(numbers.fixed(largest))
    logs = total if risk.tied else min(total, 7)
    width = 3 + max(_time_width(state.analysis), min(5, width_of(state.ledger.words.unit))) + logs + max(7, total)
    if with_chances:
        tiny_chances = risk.tied or len(risk.time) > 300 or state.analysis.cohort.terms > 1 or len(state.groups) > 2
        width += 10 if tiny_chances else 7
    return max(25, width)


@result("", 0)
def _time_width(analysis: Analysis) -> int:
    times = analysis.risk.step_time[:: max(1, len(analysis.risk) // 8)]
    return max(map(len, map(Voice(analysis, 0).moment, times.tolist())))


def running(state: State, width: int, height: int) -> Block:
    top = stack(
        heading(width, ("Likelihood: the chances multiplied", "Likelihood so far")),
        when_ready(lambda: _listing(state, width, max(1, height - 5))),
    )
    product = if_ready(lambda: _product(state, width)) or Block()
    return stack(top, gap(min(1, height - len(top) - len(product))), product)


def _listing(state: State, width: int, lines: int) -> Block:
    steps, risk, unit = state.steps, state.analysis.risk, clip(Voice.of(state).time_heading, 5)
    shown = window(state.position, len(risk), lines, lines * 2 // 3)
    rows, voice = [], Voice.of(state)
    for position, total in zip(shown, steps.running_over(shown).tolist(), strict=True):
        log = float(steps.log_contribution[position])
        mark, tone = ("▶", Tone.BOLD) if position == state.position else (" ", Tone.PLAIN)
        figures = [numbers.from_log(log), numbers.fixed(log), numbers.fixed(total)]
        if position > state.position:
            figures, tone = ["·", "", ""], Tone.DIM
        time = voice.moment(risk.step_time[risk.in_time_order[position]])
        rows.append(Row([mark + time.rjust(len(unit)), *figures], tone, partial(moves.go_to_event, position=position)))
    listing = grid([f" {unit}", "chance", "log", "running"], rows, gutter=1)
    if max(running_width(state), line_width(listing.lines[0])) <= width:
        return listing
    # The product below still has the chances.
    narrow = [row._replace(cells=[row.cells[0], row.cells[2] or "·", row.cells[3]]) for row in rows]
    return grid([f" {unit}", "log", "running"], narrow, gutter=1)


def _product(state: State, width: int) -> Block:
    steps, position = state.steps, state.position
    chances = [numbers.from_log(log) for log in steps.log_contribution[max(0, position - 11) : position + 1].tolist()]
    ways = []
    for count in range(len(chances), 0, -1):
        factors = chances[-count:] if count > position else ["…", *chances[-count:]]
        ways.append(" × ".join(factors))
    log = steps.running_at(position)
    value = paragraph(f"= {numbers.product(log)}, log{GLUE}{numbers.fixed(log)}", width - 1, Tone.BOLD)
    lines = [[(first_fitting(width - 1, tuple(ways)), Tone.PLAIN)], *value.lines]
    return Block([[(" ", Tone.PLAIN), *line] for line in lines])
