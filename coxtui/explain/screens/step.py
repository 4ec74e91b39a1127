"""The Step screen: one event time, with everything that goes into its chance."""

from coxtui.explain import numbers
from coxtui.explain.draw.blocks import Block, beside, gap, heading, paragraph, prose, stack, when_ready
from coxtui.explain.draw.text import Line, first_fitting, wrap
from coxtui.explain.fit_words import others_held
from coxtui.explain.likelihood_plot import LikelihoodPlot, lone_slider, scan_verdict
from coxtui.explain.screens.fraction import fraction, running, running_width, tickets
from coxtui.explain.screens.risk_set import risk_set
from coxtui.explain.step_words import censoring_panel, hazard_ratio_panel
from coxtui.explain.voice import Voice
from coxtui.state.jobs import Pending, if_ready
from coxtui.state.state import State

NARROWEST_LIST = 42


def step_page(state: State, width: int, height: int) -> Block:
    if width < 72:
        return _one_column(state, width, height)
    side = running_width(state, width > 96 or running_width(state) < 28) + max(0, width - 100) // 8
    has_side = width - side - 2 >= NARROWEST_LIST
    roomy, cases = height >= 30, state.analysis.cohort.cases.count
    middle = fraction(state, width).at_least(2 if state.analysis.risk.tied else 1)
    if not has_side:
        middle.add(_so_far(state))
    if roomy:
        middle = stack(gap(), middle, tickets(state, width), gap())
    # A classroom ledger is shown whole. A longer list scrolls anyway, so it gives way to the panels.
    scrolls = cases > 8 or (state.edited and not state.bare)
    rows = max(min(cases, (height - 6) // 2 if roomy else height - 12 - len(middle)), 4 if scrolls else 8)
    curve_width = min(width, 100) if state.bare else width // 2 - 1
    room = max(9, min(height - rows - 3 - len(middle), 26))
    panels = Block() if state.bare else _panels(state, width - curve_width - 2, room)
    if scrolls:
        rows = max(4, min(rows, height - 3 - len(middle) - len(panels)))
    list_width = width - side - 2 if has_side else width
    top = when_ready(lambda: risk_set(state, list_width, rows), rows + 3)
    if has_side:
        top = beside(top, list_width, running(state, side, rows + 3))
    return stack(
        top, middle, beside(_curve(state, curve_width, max(room - state.bare, len(panels))), curve_width, panels)
    )


def _so_far(state: State) -> Line:
    log = state.steps.running_at(state.position)
    return [("Likelihood so far: ", ""), (f"{numbers.product(log)}, log {numbers.fixed(log)}", "bold")]


def _one_column(state: State, width: int, height: int) -> Block:
    """The list, the fraction and the slider stay in view; the rest is a scroll away."""
    chance = fraction(state, width)
    chance.add(_so_far(state))
    rows = min(state.analysis.cohort.cases.count, 8 if state.bare else max(3, (height - len(chance) - 5) // 2))
    top = stack(when_ready(lambda: risk_set(state, width, rows), rows + 3), chance)
    curve = _curve(state, width, max(6 + (state.analysis.cohort.terms > 1), min(height - len(top), 12)))
    return stack(top, curve, Block() if state.bare else _panels(state, width, 10), running(state, width, 10))


def _curve(state: State, width: int, height: int) -> Block:
    steps, events = state.steps, state.last_position + 1
    noun = "event times" if state.analysis.risk.tied else "events"
    if state.so_far:
        value = steps.running_at(state.position)
        scopes = [
            f"Log likelihood of the {noun} so far, {state.position + 1:,} of {events:,}",
            "Log likelihood, events so far",
            "Events so far",
        ]
    else:
        value = steps.log_likelihood
        scopes = [f"Log likelihood of all {events:,} {noun}", "Log likelihood of all events", "Log likelihood"]
    title = heading(width, *(f"{scope}: {numbers.fixed(value)}" for scope in scopes))
    captions = [_interval(state, width)]
    if held := others_held(state):
        captions.append(
            first_fitting(
                width,
                f"β is for {Voice(state).term_name}; {held}",
                held.capitalize(),
                "Other terms stay at fitted values" if "fitted" in held else "Other terms are held",
            )
        )
    try:
        scan = state.analysis.scan(state.term, state.grid, state.position if state.so_far else None, unfinished=True)
    except Pending:
        body = stack(
            paragraph("Scanning the grid…", width, "dim").at_least(height - 2 - len(captions)),
            lone_slider(state, width),
        )
    else:
        chart = LikelihoodPlot.of_scan(scan, width, height - 3 - len(captions), state.sweep)
        chart.mark_slider(state.beta, value)
        if scan.has_peak and not state.bare and (state.sweep is None or state.sweep >= scan.best_index):
            chart.mark_peak(scan.best, float(scan.log_likelihood[scan.best_index]))
        body = chart.over_slider(state)
        body.add([(first_fitting(width, *scan_verdict(state, scan)), "bold")])
    return stack(title, body, Block([[(caption, "")] for caption in captions]))


def _interval(state: State, width: int) -> str:
    """The interval belongs to the fitted ratio, so it is put beside the slider's only when they are the same."""
    voice = Voice(state)
    here, fit = f"HR {voice.ratio(state.beta)}", if_ready(state.analysis.fit)
    if fit is None or state.bare:
        return here
    estimate = fit.estimate(state.term)
    if not estimate.finite:
        return first_fitting(
            width,
            f"{here}; {'no finite estimate' if estimate.heading else 'no estimate'} (press 2)",
            f"{here}; no estimate",
        )
    interval, fitted = voice.ratio_range(estimate.interval), voice.ratio(estimate.beta)
    if abs(estimate.beta - state.beta) <= min(state.grid.step, estimate.se / 5) / 2 * 1.001:
        return first_fitting(width, f"{here}, 95% interval {interval}", f"{here} ({interval})", here)
    return first_fitting(
        width,
        f"{here}; fitted {fitted}, 95% interval {interval}",
        f"{here}; fitted {fitted} ({interval})",
        f"{here}; fitted {fitted}",
        here,
    )


def _panels(state: State, width: int, height: int) -> Block:
    """Both panels, each in the fullest version that leaves the other its share."""
    versions = [censoring_panel(state), hazard_ratio_panel(state)]
    if height < 18:
        versions = [[text.replace("\n", " ") for text in texts] for texts in versions]
    sizes = [[sum(len(wrap(part, width)) + 1 for part in text.split("\n")) - 1 for text in texts] for texts in versions]
    spacing = int(height > 12)
    chosen = [0, 0]
    for turn in range(max(map(len, versions))):
        for panel in (1, 0):
            wanted = min(turn + 5 * panel, len(versions[panel]) - 1)  # the first six of the ratio's say one thing
            room = height - 2 - spacing - sizes[1 - panel][chosen[1 - panel]]
            chosen[panel] = max([chosen[panel], *(n for n in range(wanted + 1) if sizes[panel][n] <= room)])
    censoring, ratio = (prose(versions[panel][chosen[panel]].split("\n"), [], width, height * 2) for panel in (0, 1))
    share = min((height - 2) * 3 // 7, height - 2 - spacing - len(ratio))
    return stack(
        heading(width, "Censoring"), censoring.at_least(share), gap(spacing), heading(width, "Hazard ratio"), ratio
    )
