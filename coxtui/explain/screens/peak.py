"""Fit pages on finding the maximum: the slope that points to it, and Newton's way there."""

from functools import partial

import numpy as np

from coxtui.explain import fit_words, numbers
from coxtui.explain.draw.blocks import Block, Zone, beside, heading, stack, table, text_when_ready, when_ready, window
from coxtui.explain.draw.text import clip, line_width
from coxtui.explain.likelihood_plot import LikelihoodPlot
from coxtui.explain.screens.fraction import go
from coxtui.explain.screens.layout import illustrated, not_applicable
from coxtui.explain.voice import Voice, capital, counted
from coxtui.state.jobs import if_ready
from coxtui.state.state import State


def _with_table(chart: "partial[Block]", listing: Block, width: int, height: int) -> Block:
    side = max(map(line_width, listing.lines))
    if width - side - 2 < 28:
        return stack(when_ready(lambda: chart(width, max(height, 7)), height), listing)
    return beside(when_ready(lambda: chart(width - side - 2, max(height, 7)), height), width - side - 2, listing)


def slope_page(state: State, width: int, height: int) -> Block:
    def picture(width: int, height: int) -> Block:
        return _with_table(
            partial(_peak_chart, state), when_ready(lambda: _surplus_table(state, height)), width, height
        )

    needed = [
        text_when_ready(partial(write, state)) for write in (fit_words.headline, _slope_sentence, fit_words.tie_methods)
    ]
    extra = if_ready(lambda: [fit_words.caution(state), fit_words.term_sentence(state, state.term)]) or []
    return illustrated(state, picture, needed, extra if all(extra) else [], width, height, reserve=6)


def _peak_chart(state: State, width: int, height: int) -> Block:
    analysis, voice = state.analysis, Voice(state)
    scan = analysis.scan(state.term, state.grid, unfinished=True)
    chart = LikelihoodPlot.of_scan(scan, width, height - 3, state.sweep)
    plot, value = chart.plot, state.steps.log_likelihood
    if surplus := if_ready(lambda: analysis.observed_and_expected(state.term, state.beta)):
        near = np.abs(plot.xs - state.beta) < (plot.xs[-1] - plot.xs[0]) / 6
        plot.curve(np.where(near, value + surplus[2].sum() * (plot.xs - state.beta), np.nan), "knob", dotted=True)
    chart.mark_slider(state.beta, value)
    legend = [("● slider", "knob")]
    if scan.has_peak:
        chart.mark_peak(scan.best, float(scan.log_likelihood[scan.best_index]))
        legend.append((f" ▲ grid {voice.beta(scan.best)}", "peak"))
    fit = if_ready(analysis.fit)
    if fit and (estimate := fit.estimate(state.term)).finite:
        inside = state.grid.low <= estimate.beta <= state.grid.high
        plot.write(plot.column(estimate.beta), min(2, plot.height - 1), "◆", "peak")
        legend.append((f" ◆ maximum {voice.fitted(estimate.beta)}" if inside else " maximum off the grid", "peak"))
    title = heading(width, f"Log likelihood: {numbers.fixed(value)}", "Log likelihood")
    return stack(title, chart.over_slider(state), Block([legend if line_width(legend) <= width else legend[-1:]]))


def _surplus_table(state: State, height: int) -> Block:
    risk = state.analysis.risk
    observed, expected, surplus = state.analysis.observed_and_expected(state.term, state.beta)
    places = 3 if np.abs(observed[:50]).max() < 10 else 1

    def figures(seen: float, foreseen: float, gap: float) -> list[str]:
        return [numbers.plain(seen, 5), numbers.fixed(foreseen, places), numbers.signed(gap, places)]

    shown = window(state.position, len(risk), max(3, height - 3))
    rows = [
        [numbers.plain(risk.step_time[risk.in_time_order[n]]), *figures(observed[n], expected[n], surplus[n])]
        for n in shown
    ]
    rows.append(["all", *figures(observed.sum(), expected.sum(), surplus.sum())])
    tones = ["selected" if position == state.position else "" for position in shown]
    listing = table([clip(state.ledger.words.unit, 5), "observed", "expected", "gap"], rows, [*tones, "bold"], 0, 1)
    side = line_width(listing.lines[0])
    listing.zones = [Zone(0, line, side, partial(go, position)) for line, position in enumerate(shown, 1)]
    return stack(heading(side, f"Each event's {Voice(state).term_name}", "Each event's x"), listing)


def _slope_sentence(state: State) -> str:
    voice = Voice(state)
    observed, expected, surplus = (
        float(line.sum()) for line in state.analysis.observed_and_expected(state.term, state.beta)
    )
    estimate = state.analysis.fit().estimate(state.term)
    if estimate.finite and abs(estimate.beta - state.beta) <= state.grid.step / 2 * 1.001:
        verdict = "They all but balance, which is what makes a peak."
    elif state.term in state.analysis.fit().aliased:
        verdict = "The curve has no peak of its own."
    elif estimate.heading and abs(surplus) < 5e-4:
        verdict = "The curve is still climbing, too gently to show."
    else:
        verdict = f"So the curve climbs to the {'right' if (estimate.heading or surplus) > 0 else 'left'}."
    held = fit_words.others_held(state)
    return (
        f"At β = {voice.beta(state.beta)}{f' ({held})' * bool(held)} the slope is observed minus expected x: "
        f"{numbers.plain(observed)} − {numbers.fixed(expected)} = {numbers.signed(surplus)}. {verdict}"
    )


def newton_page(state: State, width: int, height: int) -> Block:
    fit, voice = state.analysis.fit(), Voice(state)
    if state.term in fit.aliased:
        return not_applicable(state, "Newton's method", [fit_words.missing_estimate(state, state.term)], width)
    last = len(fit.iterations) - 1
    index = min(state.iteration, last)

    def picture(width: int, height: int) -> Block:
        shown = window(index, index + 1, max(3, height - 2))
        rows = [
            [
                str(n),
                voice.fitted(each.beta[state.term]),
                numbers.fixed(each.log_likelihood),
                numbers.signed(each.slope[state.term]),
            ]
            for n, each in zip(shown, fit.iterations[shown.start :], strict=False)
        ]
        listing = table(["step", "β".rjust(6), "log lik.", "slope"], rows, ["bold" * (n == index) for n in shown], 0, 1)
        listing = stack(heading(line_width(listing.lines[0]), "Iterations"), listing)
        return _with_table(partial(_parabola_chart, state, index), listing, width, height)

    path = [voice.fitted(each.beta[state.term]) for each in fit.iterations[: index + 1]]
    route = " → ".join(["0", *(path[1:] if len(path) < 7 else ["…", *path[-4:]])])
    looks = 1 + sum(1 + each.halvings for each in fit.iterations[1 : index + 1])
    cost = (
        f"β so far: {route}, from {counted(looks, 'evaluation')} of the likelihood; the grid takes {len(state.grid):,}."
    )
    extra = [
        "With several terms they all move together; the curve is the likelihood along this step's own line."
        * (state.analysis.cohort.terms > 1),
        "The grid explains. For published work use an established fitter: coxtui code writes the script.",
    ]
    return illustrated(state, picture, [_newton_sentence(state, index), cost], extra, width, height)


def _parabola_chart(state: State, index: int, width: int, height: int) -> Block:
    parabola, aim = (
        state.analysis.parabola(state.term, index),
        float(state.analysis.fit().iterations[index].aim[state.term]),
    )
    heights = np.append(parabola.log_likelihood, parabola.at(aim))
    chart = LikelihoodPlot(width, height - 3, (parabola.beta[0], parabola.beta[-1]), heights)
    plot = chart.plot
    plot.curve(parabola.at(plot.xs), "first", dotted=True)
    plot.curve(np.interp(plot.xs, parabola.beta, parabola.log_likelihood), "curve")
    plot.vertical(aim, "first")
    plot.mark(aim, float(parabola.at(aim)), "◆", "first")
    plot.mark(parabola.start, parabola.height, "●", "knob")
    legend = [("● this step", "knob"), ("  ◆ top of its parabola", "first")]
    return stack(heading(width, f"Newton's method, step {index}"), chart.over_axis(), Block([legend]))


def _newton_sentence(state: State, index: int) -> str:
    fit, voice = state.analysis.fit(), Voice(state)
    here = fit.iterations[index]
    if index == len(fit.iterations) - 1:
        if not fit.converged:
            return fit_words.missing_estimate(state, fit.unbounded[0] if fit.unbounded else state.term)
        return (
            "The slope is 0 and the parabola's top is where we stand: "
            f"{fit_words.status(state)}. {fit_words.headline(state)}"
        )
    halvings = fit.iterations[index + 1].halvings
    landing = voice.fitted(fit.iterations[index + 1].beta[state.term])
    move = (
        f"That leap overshoots, so it is halved {counted(halvings, 'time')}, to {landing}. Press n."
        if halvings
        else "Press n to jump there."
    )
    return capital(
        f"at β {voice.fitted(here.beta[state.term])}, Newton's method "
        "draws the parabola with the curve's height, slope and "
        f"bend. Its top is at {voice.fitted(here.aim[state.term])}. {move}"
    )
