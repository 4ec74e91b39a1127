"""The Step screen's list of cases: who is at risk at this event, with what weight, and why the others are not."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from coxtui.explain import numbers
from coxtui.explain.draw.blocks import Block, heading, stack, table, window
from coxtui.explain.draw.plot import labelled_line
from coxtui.explain.draw.text import Line, clip, first_fitting, left, right, width_of
from coxtui.explain.timelines import Timelines
from coxtui.explain.voice import Voice
from coxtui.model.grid import round_number
from coxtui.state import actions
from coxtui.state.grouping import grouped_risk_set
from coxtui.state.state import State


@dataclass(frozen=True)
class Standing:
    """Where a case stands at the current event: the row that speaks for it, and why it is out, if it is."""

    row: int
    reasons: tuple[str, ...] = ()  # from the fullest to the shortest


def standing(state: State, case: int, step: int) -> Standing:
    risk, voice = state.analysis.risk, Voice(state)
    rows, now = state.analysis.cohort.cases.rows_of(case), risk.step_time[step]
    for row in rows:
        if risk.first[row] <= step < risk.stop[row]:
            return Standing(row)
    last = state.analysis.last_row(case)
    row = min((row for row in rows if risk.time[row] >= now), key=risk.time.__getitem__, default=last)
    if risk.time[row] < now:
        when = voice.on(risk.time[row]) if voice.words.unit == "time" else voice.time(risk.time[row])
        did, short = (voice.words.happened, "event") if risk.event[row] else ("censored", "censored")
        return Standing(row, (f"{did} {when}", f"{short} at {numbers.plain(risk.time[row])}", short))
    if risk.entry is not None and risk.entry[row] >= now:
        return Standing(row, (f"enters after {voice.time(risk.entry[row])}", "not yet entered", "not yet in"))
    return Standing(row, ("in another stratum", "other stratum"))


def select(case: int, state: State, _across: float) -> State:
    return actions.select_case(state, case)


def value_text(state: State, row: int) -> str:
    """A row's value of the slider's covariate."""
    groups = state.groups
    if groups.covariate.levels:
        return clip(groups.labels[groups.of_row[row]], 10)
    return numbers.plain(state.analysis.cohort.x[state.term, row])


def risk_set(state: State, width: int, rows: int) -> Block:
    """A title, a header, `rows` lines of cases, and their sum."""
    voice, risk = Voice(state), state.analysis.risk
    count = f"{risk.at_risk[state.step]:,}"
    stratum = f" in stratum {clip(state.ledger.strata[risk.step_stratum[state.step]], 16)}" if risk.strata > 1 else ""
    before = f"{stratum} just before {voice.time(state.time)}"
    title = heading(
        width,
        f"Risk set: {count} {voice.words.at_risk}{before}",
        f"Risk set: {count}{before}",
        f"Risk set: {count}{stratum}",
    )
    return stack(title, (_grouped if state.grouped else _listed)(state, width, rows).at_least(rows + 2))


def _listed(state: State, width: int, rows: int) -> Block:
    analysis, voice, steps = state.analysis, Voice(state), state.steps
    risk, total = analysis.risk, analysis.cohort.cases.count
    focus = state.case if state.follow == "case" and state.case is not None else state.event_case
    shown = window(focus, total, rows, rows // 2 if state.follow == "case" else rows // 4)
    standings = [standing(state, case, state.step) for case in shown]
    members = [each.row for each in standings if not each.reasons]
    log_shares = dict(zip(members, steps.log_shares(state.position, members).tolist(), strict=True))
    weights = {
        row: numbers.from_log(log) for row, log in zip(members, steps.log_weights(members).tolist(), strict=True)
    }
    ids = [analysis.case_id(case) for case in shown]
    values = [value_text(state, each.row) for each in standings]
    weight_sum = numbers.from_log(float(steps.log_weight_sum(state.position)))

    chances = {row: numbers.from_log(log) for row, log in log_shares.items()}
    weight_width = max(8, *map(len, [weight_sum, *weights.values()]))
    chance_width = max([6, *map(len, chances.values())])
    id_width = min(max(4, *map(width_of, [*ids, voice.words.case[: 7 * (width > 60)]])), max(6, width // 6))
    value_width = max(*map(width_of, values), min(width_of(voice.name), 3 if width < 70 else 16))
    spare = width - id_width - value_width - weight_width - chance_width - 6
    bar_width = min(spare // 4, 20) if spare >= 16 else 0
    figures_width = weight_width + chance_width + bar_width + 2
    line_width = max(4, spare - bar_width)
    longest = max(state.time, *(float(risk.time[analysis.last_row(case)]) for case in shown))
    if total > rows and longest:  # a round scale holds still as the list scrolls
        longest = min(risk.last_time, max(longest, round_number(longest * 1.6)))
    timelines = Timelines(state, line_width, longest, state.time)

    # The covariate's name may run on over the timelines; the time gives way to it.
    name, place = clip(voice.name, value_width + min(14, line_width - 2)), value_width + 1 + timelines.now_column
    over = [labelled_line(name, value_width + 1 + line_width, [(place, now)]) for now in (voice.time(state.time), "▼")]
    over_lines = next((text for text in over if text != name and width_of(text) <= value_width + 1 + line_width), name)
    header = (
        f" {left(voice.words.case if width_of(voice.words.case) <= id_width else 'id', id_width)} "
        f"{left(over_lines, value_width + 1 + line_width)} "
        f"{right('exp(β·x)', weight_width)} {right('chance', chance_width)}"
    )
    block = Block([[(header, "dim")]])
    largest = max(log_shares.values(), default=0.0)
    for case, each, name, value in zip(shown, standings, ids, values, strict=True):
        ends_now = each.row in risk.ending(state.step)
        tone = "dim" if each.reasons else "bold" if ends_now else ""
        label = ("▶" if ends_now else " ") + left(name, id_width)
        line: Line = [(label, "selected" if case == state.case else tone), (f" {left(value, value_width)} ", tone)]
        line += timelines.line(case, not each.reasons)
        if each.reasons:
            line.append((" " + first_fitting(figures_width, *each.reasons), "dim"))
        else:
            figures = f" {right(weights[each.row], weight_width)} {right(chances[each.row], chance_width)} "
            group_tone = voice.tone(int(state.groups.of_row[each.row]))
            line += [(figures, tone), (bar(np.exp(log_shares[each.row] - largest), bar_width), group_tone)]
        block.add(line, partial(select, case), width)
    before_sum = id_width + value_width + line_width + 4
    legend = first_fitting(before_sum - 6, *_legends(state, shown))
    block = block.at_least(rows + 1)
    block.add([(left(" " + legend, before_sum - 5), "dim"), (f" sum {right(weight_sum, weight_width)}", "bold")])
    return block


def _legends(state: State, shown: range) -> list[str]:
    cohort, happened = state.analysis.cohort, state.ledger.words.happened
    hidden = cohort.cases.count - len(shown)
    marks = [f"● {happened}  ○ censored", "● event ○ censored"]
    if cohort.time_varying:
        marks = [f"{marks[0]}  ◆ changed", f"{marks[1]} ◆ changed", "◆ x changed"]
    more = f"↑{shown.start:,} ↓{hidden - shown.start:,} more"
    return [*(f"{mark}  {more}" for mark in marks), *marks[1:], more] if hidden else marks


def bar(share: float, width: int) -> str:
    return "▆" * round(share * width) or "▏"[:width]


def _grouped(state: State, width: int, rows: int) -> Block:
    voice, steps = Voice(state), state.steps
    parts = grouped_risk_set(state.analysis, state.term, state.beta, state.position)
    log_sum = float(steps.log_weight_sum(state.position))
    exact = state.analysis.cohort.terms == 1 and state.groups.cut is None
    cells, terms = [], []
    for part in parts:
        each = numbers.from_log(log_sum + part.log_share - np.log(part.count))
        total, share = numbers.from_log(log_sum + part.log_share), numbers.from_log(part.log_share)
        cells.append([clip(voice.short_label(part.group), max(8, width - 36)), f"{part.count:,} ×", each, total, share])
        terms.append(f"{part.count:,} × {each}")
    shown = cells[: rows - 1]
    tones = [voice.tone(part.group) for part in parts[: len(shown)]]
    block = table(
        [clip(voice.name, 14), "at risk  ", "weight" if exact else "mean wt", "total", "share"], shown, tones, gutter=1
    )
    block = block.at_least(rows)
    block.add([(f"and {len(cells) - len(shown)} more groups" if len(cells) > len(shown) else "", "dim")])
    total = numbers.from_log(log_sum)
    block.add([(first_fitting(width, f"sum: {' + '.join(terms)} = {total}", f"sum {total}"), "bold")])
    return block
