"""Fit pages on how unsure the answer is: intervals, tests, and all the terms together."""

from functools import partial

import numpy as np

from coxtui.explain import fit_words, numbers
from coxtui.explain.draw.blocks import Block, Zone, heading, stack, table, window
from coxtui.explain.draw.forest import Row, forest
from coxtui.explain.draw.plot import Plot
from coxtui.explain.draw.text import left, line_width
from coxtui.explain.likelihood_plot import LikelihoodPlot
from coxtui.explain.screens.layout import illustrated, not_applicable
from coxtui.explain.voice import Voice, capital
from coxtui.model.distributions import PROFILE_DROP
from coxtui.state import actions
from coxtui.state.state import State


def without_estimate(state: State, title: str, width: int) -> Block | None:
    """A page saying why, if the slider's term has no estimate."""
    if state.analysis.fit().estimate(state.term).finite:
        return None
    return not_applicable(
        state, title, ["This page needs an estimate.", fit_words.missing_estimate(state, state.term)], width
    )


def _profile_chart(state: State, width: int, height: int) -> LikelihoodPlot:
    profile = state.analysis.profile(state.term)
    return LikelihoodPlot(width, max(height, 6), (profile.beta[0], profile.beta[-1]), profile.height)


def _finish(state: State, chart: LikelihoodPlot, width: int) -> Block:
    profile, plot = state.analysis.profile(state.term), chart.plot
    if plot.x_range[0] <= state.beta <= plot.x_range[1]:
        plot.mark(state.beta, float(profile.at(np.array([state.beta]))[0]), "●", "knob")
    name = Voice(state).term_name
    titles = [f"Profile log likelihood of {name}: other terms refitted at each β", "Profile log likelihood"]
    return stack(
        heading(width, *(titles if state.analysis.cohort.terms > 1 else ["Log likelihood"])), chart.over_slider(state)
    )


def intervals_page(state: State, width: int, height: int) -> Block:
    if refusal := without_estimate(state, "Intervals", width):
        return refusal
    analysis, voice = state.analysis, Voice(state)
    estimate, top = analysis.fit().estimate(state.term), analysis.fit().log_likelihood
    intervals = {"Wald": (estimate.interval, "first"), "profile": (analysis.profile_interval(state.term), "curve")}

    def picture(width: int, height: int) -> Block:
        chart = _profile_chart(state, width, height - 6)
        plot = chart.plot
        plot.curve(top - ((plot.xs - estimate.beta) / estimate.se) ** 2 / 2, "first", dotted=True)
        plot.curve(analysis.profile(state.term).at(plot.xs), "curve")
        plot.horizontal(top - PROFILE_DROP, "dim")
        plot.vertical(0.0)
        plot.write(plot.column(estimate.beta) + 2, plot.row(top - PROFILE_DROP), " 1.92 down ", "dim")
        block = _finish(state, chart, width)
        for name, (interval, tone) in intervals.items():
            bar = Plot(plot.width, 1, plot.x_range, (0, 1))
            start, end = (bar.column(float(np.nan_to_num(each))) for each in interval)
            bar.write(start, 0, "├" + "─" * (end - start - 1) + "┤", tone)
            bar.write(bar.column(estimate.beta), 0, "◆", tone)
            reading = (
                f"{name:8}β {numbers.fixed(interval[0], voice.places)} to {numbers.fixed(interval[1], voice.places)}"
            )
            block.add([(" " * chart.margin, ""), *bar.lines()[0]])
            block.add([(" " * chart.margin + f"{reading}, HR {voice.ratio_range(interval)}", tone)])
        return block

    low, high = intervals["profile"][0]
    needed = [
        "The profile 95% interval keeps every β within 1.92 of the peak. Wald's does the same on the dotted parabola: "
        f"{voice.fitted(estimate.beta)} ± 1.96 × the standard error, {voice.fitted(estimate.se)}.",
        (
            f"The slider's β = {voice.beta(state.beta)} is "
            f"{'inside' if low <= state.beta <= high else 'outside'} the profile interval."
        ),
    ]
    extra = [
        fit_words.caution(state),
        "Where the two differ, the curve is lopsided and the profile interval is the safer one.",
    ]
    return illustrated(state, picture, needed, extra, width, height)


def tests_page(state: State, width: int, height: int) -> Block:
    if refusal := without_estimate(state, "Tests", width):
        return refusal
    fit, voice, profile = state.analysis.fit(), Voice(state), state.analysis.profile(state.term)
    estimate, at_zero = fit.estimate(state.term), int(np.abs(profile.beta).argmin())
    null, slope = float(profile.height[at_zero]), float(profile.slope[at_zero])

    def picture(width: int, height: int) -> Block:
        chart = _profile_chart(state, width, height - 6)
        plot = chart.plot
        plot.curve(
            np.where(np.abs(plot.xs) < np.ptp(plot.xs) / 5, null + slope * plot.xs, np.nan), "third", dotted=True
        )
        plot.curve(profile.at(plot.xs), "curve")
        plot.vertical(0.0)
        plot.vertical(estimate.beta)
        plot.horizontal(null, "rule", span=(0.0, estimate.beta))
        plot.horizontal(plot.y_range[0], "first", "═", (0.0, estimate.beta))
        for row in range(plot.row(fit.log_likelihood), plot.row(null) + 1):
            plot.write(plot.column(estimate.beta), row, "┃", "second")
        tests = [
            ("┃ Likelihood ratio", "how far the peak is above β = 0", profile.likelihood_ratio),
            ("═ Wald", "how far the peak is from β = 0", estimate.wald),
            ("· Score", "how steep the curve is at β = 0", profile.score),
        ]
        rows = [
            [name, asks * (width > 70), numbers.fixed(test.statistic, 2), numbers.p_value(test.p)]
            for name, asks, test in tests
        ]
        return stack(_finish(state, chart, width), table(["", "", "χ²", "p"], rows, ["second", "first", "third"], 2))

    p = profile.likelihood_ratio.p
    rarity = f"about {numbers.percent(p)}" if 0.001 <= p <= 0.999 else "under 0.1%" if p < 0.5 else "nearly all"
    needed = [
        f"All three ask whether β = 0 would do for {voice.term_name}. "
        f"If it were truly 0, {rarity} of ledgers like this "
        "would have a peak at least this far above it.",
        "A large p does not show that β is 0."
        if p >= 0.05
        else "A small p says nothing of the ratio's size, or its cause.",
    ]
    whole = f"All terms together, by likelihood ratio: {numbers.test_result(fit.likelihood_ratio)}."
    extra = [whole * (state.analysis.cohort.terms > 1), "On a perfect parabola the three would agree exactly."]
    return illustrated(state, picture, needed, extra, width, height, reserve=4)


def _choose(term: int, state: State, _across: float) -> State:
    return state if term == state.term else actions.choose_term(state, term)


def terms_page(state: State, width: int, height: int) -> Block:
    fit, names = state.analysis.fit(), state.ledger.term_names

    def picture(width: int, height: int) -> Block:
        shown = window(state.term, len(names), max(3, height - 6))
        rows = [
            Row(
                names[term],
                fit.estimate(term),
                "first" if term == state.term else "",
                Voice(state, term).places,
                "aliased" if term in fit.aliased else "no estimate",
            )
            for term in shown
        ]
        drawn = forest(rows, width, state.term - shown.start)
        drawn.zones = [Zone(0, line, width, partial(_choose, term)) for line, term in enumerate(shown)]
        title = heading(
            width,
            "Hazard ratios, with 95% intervals" + f" ({len(shown)} of {len(names)} terms)" * (len(shown) < len(names)),
        )
        tests = {"Likelihood ratio": fit.likelihood_ratio, "Wald": fit.wald, "Score": fit.score}
        lines = [[(left(name, 17), "dim"), (numbers.test_result(test), "")] for name, test in tests.items()]
        return stack(title, drawn, heading(max(map(line_width, lines)), "Is every β 0?"), Block(lines))

    needed = [fit_words.term_sentence(state, state.term), capital(fit_words.status(state)) + "."]
    choosing = (
        "↑ ↓ choose the term that the slider moves on every screen."
        if len(names) > 1
        else "Press m to add covariates, if the file has more."
    )
    return illustrated(state, picture, needed, [choosing, fit_words.ASSOCIATION], width, height)
