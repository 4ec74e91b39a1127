"""The list of cases: who is at risk at this event, with what weight, and why the others are not."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from coxtui.analysis.jobs import LARGE, if_ready
from coxtui.document import numbers
from coxtui.document.parts import Row, Sign
from coxtui.document.text import Line, Tone, clip, counted, width_of
from coxtui.model.cohort import linear_predictor
from coxtui.model.grid import round_number
from coxtui.model.terms import Form
from coxtui.render.blocks import Block, heading, stack, window
from coxtui.render.lanes import Ruler
from coxtui.render.tables import grid
from coxtui.render.text import first_fitting, left, line_width, right
from coxtui.render.ticks import labelled_line
from coxtui.session import moves
from coxtui.session.state import State
from coxtui.session.view import Follow
from coxtui.topics.shared.follow_up import CENSORED, CHANGED, COMPETING, EVENT, standing, timeline
from coxtui.topics.shared.voice import Voice
from coxtui.topics.step.findings import grouped_risk_set
from coxtui.topics.step.opening import is_opening
from coxtui.topics.step.view import StepView

_LOOKED_AHEAD = 5000  # rows


def risk_set(state: State, width: int, rows: int) -> Block:
    """A title, a header, `rows` lines of cases, and their sum."""
    voice, risk = Voice.of(state), state.analysis.risk
    count = f"{risk.at_risk[state.step]:,}"
    stratum = f" in stratum {clip(state.ledger.strata[risk.step_stratum[state.step]], 16)}" if risk.strata > 1 else ""
    before = f"{stratum} just before {voice.time(state.time)}"
    waiting = "waiting" if voice.words.at_risk == "at risk" else voice.words.at_risk
    titles = (
        f"Risk set: the {count} still {waiting}{before}",
        f"Risk set: {count} {voice.words.at_risk}{before}",
        f"Risk set: {count}{before}",
        f"Risk set: {count}{stratum}",
    )
    draw = _grouped if state.own(StepView).grouped else _listed
    return stack(heading(width, titles), draw(state, width, rows).at_least(rows + 2))


def _column_name(voice: Voice) -> str:
    return voice.name if voice.covariate.levels else voice.term_name


def _value_text(state: State, row: int) -> str:
    """A row's value of the slider's covariate."""
    groups, covariate = state.groups, state.ledger.covariate_of(state.term)
    if covariate.levels:
        return clip(groups.labels[groups.of_row[row]], 10)
    return numbers.plain(state.analysis.cohort.x[state.term, row], 6 if covariate.form is Form.PLAIN else 4)


def _shown_cases(state: State, rows: int) -> Sequence[int]:
    total = state.analysis.cohort.cases.count
    if state.view.follow is Follow.CASE and state.case is not None:
        return window(state.case, total, rows)
    shown = window(state.event_case, total, rows, rows // 4)
    return shown if state.analysis.risk.entry is None else _with_members(state, shown)


def _with_members(state: State, shown: range) -> list[int]:
    """Cases that have yet to enter could fill the list, so its lower half passes over them."""
    analysis, half = state.analysis, max(len(shown) // 2, state.event_case + 1 - shown.start)
    members = analysis.cohort.cases.of_row[analysis.risk.members(state.step, _LOOKED_AHEAD)]
    later = np.sort(members[members >= shown.start + half])[: len(shown) - half].tolist()
    return sorted([*dict.fromkeys([*shown[:half], *later, *shown[half:]])][: len(shown)])


def _ruler(state: State, shown: Sequence[int], width: int) -> Ruler:
    analysis = state.analysis
    longest = max(state.time, *(float(analysis.risk.time[analysis.last_row(case)]) for case in shown))
    if analysis.cohort.cases.count > len(shown) and longest:  # a round scale holds still as the list scrolls
        longest = min(analysis.risk.last_time, max(longest, round_number(longest * 1.6)))
    return Ruler(width, longest, state.time)


def _over_timelines(state: State, value_width: int, ruler: Ruler, weight_width: int) -> str:
    """The covariate's name and the weight's may run on over the timelines; the time gives way to them."""
    voice, width = Voice.of(state), value_width + ruler.width + weight_width + 2
    name, place = clip(_column_name(voice), value_width + min(14, ruler.width - 2)), value_width + 1 + ruler.now_column
    weight = first_fitting(width - width_of(name) - 2, "weight" if is_opening(state) else ("weight exp(β·x)", "weight"))
    room = width - len(weight) - 1
    ways = (labelled_line(name, width, [(place, now)]) for now in (voice.time(state.time), "▼"))
    return f"{left(next((text for text in ways if text != name and width_of(text) <= room), name), room)} {weight}"


def _listed(state: State, width: int, rows: int) -> Block:
    analysis, voice, shown = state.analysis, Voice.of(state), _shown_cases(state, rows)
    standings = [standing(voice, case, state.step) for case in shown]
    members = [each.row for each in standings if not each.reasons]
    log_weights = linear_predictor(analysis.cohort.x[:, members], state.betas).tolist()
    weights = dict(zip(members, map(numbers.from_log, log_weights), strict=True))
    # On a huge ledger the sum follows a moment after the key. The bars need only the weights.
    log_shares, chances, weight_sum = dict(zip(members, log_weights, strict=True)), dict.fromkeys(members, "…"), "…"
    if steps := if_ready(lambda: state.steps):
        log_shares = dict(zip(members, steps.log_shares(state.position, members).tolist(), strict=True))
        chances = {row: numbers.from_log(log) for row, log in log_shares.items()}
        weight_sum = numbers.from_log(float(steps.log_weight_sum(state.position)))
    ids = [analysis.case_id(case) for case in shown]
    values = [_value_text(state, each.row) for each in standings]

    is_huge = analysis.pass_cost > LARGE
    weight_width = max(9 if is_huge else 8, *map(len, [weight_sum, *weights.values()]))
    chance_width = max([7 if is_huge else 6, *map(len, chances.values())])
    noun_width = min(7, width_of(voice.words.case)) if width > 60 else 0
    id_width = min(max(4, noun_width, *map(width_of, ids)), max(6, width // 6))
    value_width = max(*map(width_of, values), min(width_of(_column_name(voice)), 3 if width < 70 else 16))
    spare = width - id_width - value_width - weight_width - chance_width - 6
    bar_width = min(spare // 4, 20) if spare >= 16 else 0
    ruler, now = _ruler(state, shown, max(4, spare - bar_width)), Sign(state.time, "┊", Tone.DIM)

    noun = voice.words.case if width_of(voice.words.case) <= id_width else "id"
    over = _over_timelines(state, value_width, ruler, weight_width)
    header = f" {left(noun, id_width)} {over} {right('chance', chance_width)}"
    block = Block([[(header, Tone.DIM)]])
    largest = max(log_shares.values(), default=0.0)
    for case, each, name, value in zip(shown, standings, ids, values, strict=True):
        mark, tone = ("▶", Tone.BOLD) if each.row in analysis.risk.ending(state.step) else (" ", Tone.PLAIN)
        if each.reasons:
            tone = Tone.DIM
        line: Line = [
            (mark + left(name, id_width), Tone.SELECTED if case == state.case else tone),
            (f" {left(value, value_width)} ", tone if each.reasons else voice.tone(int(state.groups.of_row[each.row]))),
            *ruler.draw(timeline(voice, case, not each.reasons), now),
        ]
        if each.reasons:
            line.append((" " + first_fitting(weight_width + chance_width + bar_width + 2, each.reasons), tone))
        else:
            figures = f" {right(weights[each.row], weight_width)} {right(chances[each.row], chance_width)} "
            bar = _bar(np.exp(log_shares[each.row] - largest), bar_width)
            line += [(figures, tone), (bar, voice.tone(int(state.groups.of_row[each.row])))]
        block.add(line, partial(moves.select_case, case=case), width)
    legend_width = id_width + value_width + ruler.width - 1
    colours, legends = _colours(voice), _legends(state, shown)
    beside_colours = 0 if is_opening(state) else width_of(legends[0])  # at the opening, words explain the marks
    if line_width(colours) + beside_colours >= legend_width:
        colours = []
    room = legend_width - line_width(colours)
    marks = next((each for each in legends if width_of(each) < room), "")
    block = block.at_least(rows + 1)
    block.add([*colours, (left(f" {marks}", room), Tone.DIM), (f" sum {right(weight_sum, weight_width)}", Tone.BOLD)])
    return block


def _colours(voice: Voice) -> Line:
    groups = voice.analysis.groups(voice.term)
    shown = dict.fromkeys([*groups.pair(voice.term), *(range(len(groups)) if len(groups) <= 4 else ())])

    def key(group: int) -> str:
        """A code stands for the colour where there is none."""
        is_coded = voice.is_adjective(group) and not groups.levels
        return f" {groups.labels[group] + ' ━' if is_coded else '━'} {clip(voice.short_label(group), 14)} "

    return [(key(group), voice.tone(group)) for group in shown]


def _legends(state: State, shown: Sequence[int]) -> tuple[str, ...]:
    cohort = state.analysis.cohort
    marks = [f"{EVENT} {state.ledger.words.happened}  {CENSORED} censored", f"{EVENT} event {CENSORED} censored"]
    if cohort.competing is not None:
        marks = [*(f"{mark} {COMPETING} competing" for mark in marks), f"{COMPETING} competing"]
    elif cohort.time_varying:
        marks = [*(f"{mark} {CHANGED} changed" for mark in marks), f"{CHANGED} x changed"]
    hidden = cohort.cases.count - len(shown)
    more = f"↑{shown[0]:,} ↓{hidden - shown[0]:,} more".removeprefix("↑0 ")
    return (*(f"{mark}  {more}" for mark in marks), *marks[1:], more) if hidden else tuple(marks)


def _bar(share: float, width: int) -> str:
    return "▆" * round(share * width) or "▏"[:width]


def _grouped(state: State, width: int, rows: int) -> Block:
    voice = Voice.of(state)
    log_sum = float(state.steps.log_weight_sum(state.position))
    lines, terms = [], []
    for part in grouped_risk_set(state.analysis, state.term, state.beta, state.position):
        each = numbers.from_log(log_sum + part.log_share - np.log(part.count))
        total, share = numbers.from_log(log_sum + part.log_share), numbers.from_log(part.log_share)
        label = clip(voice.short_label(part.group), max(8, width - 36))
        lines.append(Row([label, f"{part.count:,} ×", each, total, share], voice.tone(part.group)))
        terms.append(f"{part.count:,} × {each}")
    all_alike = state.analysis.cohort.terms == 1 and state.groups.cut is None
    header = [clip(voice.name, 14), "at risk  ", "weight" if all_alike else "mean wt", "total", "share"]
    block = grid(header, lines[: rows - 1], gutter=1).at_least(rows)
    hidden = len(lines[rows - 1 :])
    block.add([(f"and {counted(hidden, 'more group')}" if hidden else "", Tone.DIM)])
    total = numbers.from_log(log_sum)
    block.add([(first_fitting(width, (f"sum: {' + '.join(terms)} = {total}", f"sum {total}")), Tone.BOLD)])
    return block
