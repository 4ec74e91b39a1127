"""Censoring pages on what was seen: the Kaplan–Meier curves, and one case's part in the sums."""

import math
from functools import partial

import numpy as np

from coxtui.explain import numbers
from coxtui.explain.draw.blocks import Block, Zone, gap, heading, stack, table, window
from coxtui.explain.draw.plot import labelled_line
from coxtui.explain.draw.text import clip, left, width_of
from coxtui.explain.screens.fraction import go
from coxtui.explain.screens.horizon import moving_groups
from coxtui.explain.screens.layout import illustrated
from coxtui.explain.screens.risk_set import standing
from coxtui.explain.step_words import case_story, censoring_assumption, censoring_rule, is_censored
from coxtui.explain.survival_plot import SurvivalPlot, legend, shown_groups
from coxtui.explain.timelines import Timelines
from coxtui.explain.voice import Voice, and_list, capital
from coxtui.state import curves
from coxtui.state.state import State


def curves_page(state: State, width: int, height: int) -> Block:
    voice = Voice(state)
    needed = [_product_limit(state), _medians_and_log_rank(state), voice.after_landmark or what_cox_adds(voice)]
    extra = [
        moving_groups(voice) * state.analysis.cohort.time_varying,
        f"{voice.name} is continuous, so the {voice.words.cases} are split at its median."
        * (state.groups.cut is not None),
        "A censored "
        + f"{voice.words.case} makes no step. It leaves the number at risk, so each later step is larger.",
    ]
    until = math.inf if state.position == state.last_position else state.time
    return illustrated(state, partial(kaplan_meier_picture, state, until), needed, extra, width, height, reserve=6)


def what_cox_adds(voice: Voice) -> str:
    return (
        f"Kaplan–Meier says what share is still {voice.words.at_risk} at each time, with no model. "
        "Cox adds one ratio for the groups, and can hold other covariates fixed."
    )


def kaplan_meier_picture(state: State, until: float, width: int, height: int) -> Block:
    """The curves in full up to a time, and faint beyond it."""
    voice, seen, groups = Voice(state), curves.observed(state.analysis, state.term), shown_groups(state)
    banded = [*groups, None][state.choice % (len(groups) + 1)]
    key = legend(state, groups, width - 24)
    marked = 0 < len(state.analysis.censored_rows) <= 300
    key.lines[-1] += [
        ("○ censored  " * marked, "dim"),
        *([] if banded is None else [("░ 95% band", voice.tone(banded))]),
    ]
    margin = max(8, min(18, max(width_of(voice.short_label(group)) for group in groups) + 2))
    chart = SurvivalPlot(state, width, height - 2 - len(groups) - len(key), state.analysis.risk.last_time, margin)
    plot = chart.plot
    for group in groups[::-1] if until < math.inf else []:
        chart.draw(seen.curves[group], group, tone="rule")
    for group in groups[::-1]:
        chart.draw(seen.curves[group], group, until)
    if banded is not None:
        end = min(until, seen.curves[banded].risk.last_time)
        lower, upper = (chart.heights(limit, end) for limit in seen.curves[banded].band)
        plot.shade(lower, upper, voice.tone(banded))
    if until < math.inf:
        plot.vertical(until)
    for group in groups:
        times = seen.censored[group]
        # Marks must not hide the curve, so only a sample is drawn, and none on a large ledger.
        for time in times[:: 1 + len(times) * 4 // plot.width].tolist() if marked else []:
            if time <= until:
                plot.mark(time, float(seen.curves[group].at(time)), "○", voice.tone(group))
    block = stack(
        heading(
            width,
            f"Observed share still {voice.words.at_risk} (Kaplan–Meier), and numbers at risk",
            "Kaplan–Meier, and numbers at risk",
        ),
        key,
        chart.block(),
    )
    for group in groups:
        label = clip(voice.short_label(group), margin - 2)
        counts = [(margin + plot.column(time), f"{seen.curves[group].at_risk(time):,}") for time in plot.ticks()]
        counts[0] = (margin + len(counts[0][1]) // 2, counts[0][1])
        block.add([(labelled_line(label, width, counts), voice.tone(group))])
    return block


def _product_limit(state: State) -> str:
    """The multiplication that makes this event's step."""
    voice, seen = Voice(state), curves.observed(state.analysis, state.term)
    group = int(state.groups.of_row[state.analysis.risk.step_row[state.step]])
    curve = seen.curves[group]
    index = int(curve.steps_by(state.time)) - 1
    at_risk, events = int(curve.risk.at_risk[index]), int(curve.risk.events[index])
    before = float(curve.survival[index - 1]) if index else 1.0
    return (
        f"{capital(voice.time(state.time))}, {voice.group(group)}: "
        f"{events:,} of {at_risk:,} {voice.words.happened}, so "
        f"{numbers.fixed(before)} × {at_risk - events:,}/{at_risk:,} = {numbers.fixed(float(curve.survival[index]))}."
    )


def _medians_and_log_rank(state: State) -> str:
    voice, seen = Voice(state), curves.observed(state.analysis, state.term)
    medians = [(voice.short_label(group), seen.curves[group].median) for group in shown_groups(state)]
    listed = and_list(
        [f"{'not reached' if math.isnan(median) else numbers.plain(median, 4)} ({label})" for label, median in medians]
    )
    test = "" if math.isnan(seen.log_rank.p) else f" Log-rank {numbers.p_equals(seen.log_rank.p)}."
    return f"Median {voice.words.units}: {listed}.{test}"


def case_page(state: State, width: int, height: int) -> Block:
    analysis, voice, case = state.analysis, Voice(state), state.featured_case
    risk, steps = analysis.risk, state.steps

    def picture(width: int, height: int) -> Block:
        longest = max(state.time, float(risk.time[analysis.last_row(case)]))
        longest = risk.last_time if longest > risk.last_time / 4 else longest * 2
        name = clip(analysis.case_id(case), 12)
        timelines = Timelines(state, width - 14, longest)
        ticks = np.full(timelines.width, " ")
        times = risk.step_time[:: 1 + len(risk) // 2000]
        ticks[np.rint(times[times <= longest] / (longest or 1) * (timelines.width - 1)).astype(int)] = "·"
        ticks[timelines.column(state.time)] = "▲"
        lines = Block(
            [[(left(name, 13), "bold"), *timelines.line(case)], [(left("event times", 13) + "".join(ticks), "dim")]]
        )
        shown = window(state.position, len(risk), max(3, height - 5))
        rows, tones = zip(*map(row_at, shown), strict=True)
        listing = table([clip(voice.words.unit, 6), "", "weight", "sum", "share"], rows, tones, 2)
        listing.zones = [Zone(0, line, width, partial(go, position)) for line, position in enumerate(shown, 1)]
        title = heading(
            width,
            f"The sums that {voice.case_inside(case)} is in, at β = {voice.beta(state.beta)}".replace("\xa0", " "),
        )
        return stack(title, lines, gap(), listing)

    def row_at(position: int) -> tuple[list[str], str]:
        step = int(risk.in_time_order[position])
        place, total = standing(state, case, step), numbers.from_log(float(steps.log_weight_sum(position)))
        time = ("▶" if position == state.position else " ") + numbers.plain(risk.step_time[step])
        if place.reasons:
            return [time, f"out: {place.reasons[0]}", "", total, ""], "dim"
        ends = place.row in risk.ending(step)
        weight, share = (
            numbers.from_log(float(log[0]))
            for log in (steps.log_weights([place.row]), steps.log_shares(position, [place.row]))
        )
        return [time, "in the sum, and the numerator" if ends else "in the sum", weight, total, share], "bold" * ends

    extra = [
        censoring_assumption(voice),
        "Dropping it would take its weight out of those sums, and raise the chance of everyone else."
        * (
            is_censored(state, case)
            and any(risk.first[row] < risk.stop[row] for row in analysis.cohort.cases.rows_of(case))
        ),
    ]
    return illustrated(state, picture, [case_story(state, case), censoring_rule(voice)], extra, width, height)
