"""Three tests of β = 0, as three measurements of one curve."""

from functools import partial

import numpy as np

from coxtui.document import numbers
from coxtui.document.chart import Beads, Chart, Label, Layer, Level, Upright
from coxtui.document.parts import Document, Later, Row, Table, asides, said
from coxtui.document.text import Tone, joined
from coxtui.model.distributions import ChiSquared
from coxtui.session import controls
from coxtui.session.state import State
from coxtui.topics.fit import workings
from coxtui.topics.fit.findings import main_test, profile_curve, term_tests
from coxtui.topics.fit.profile_chart import profile_chart
from coxtui.topics.shared import claims, ratio_words
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.ratio import Evidence
from coxtui.topics.shared.voice import Voice

_ADVICE = {
    Evidence.FOUND: "A small p says nothing of the ratio's size, or its cause.",
    Evidence.NOT_FOUND: "A large p does not show that β is 0.",
    Evidence.UNTESTABLE: "",
}
_HEADER = ["", "", "χ²", "p"]


def document(state: State) -> Document:
    voice, support = Voice.of(state), state.analysis.support
    if missing := ratio_words.needs_estimate(voice, "Tests"):
        return missing
    tests, main = term_tests(state.analysis, state.term), main_test(state.analysis, state.term)
    subject = f"whether β = 0 would do for {voice.term_name}{voice.held_fixed}"
    if support.likelihood_tests:
        rows = [
            _row("Robust Wald", "how far β is from 0", tests.wald),
            _row("Robust score", "how steep the curve is at β = 0", tests.score),
        ]
        rarity = _rarity(main, "put β at least this many standard errors from 0")
        words = said(f"Both ask {subject}. {rarity}", _ADVICE[Evidence.of(main)]) + ratio_words.variance_words(voice)
        not_given = claims.withheld(voice, support.likelihood_tests, "likelihood-ratio tests")
        return Document([Table(_HEADER, rows, "Is β 0?", text_columns=2)], [*words, not_given])
    rows = [
        _row("┃ Likelihood ratio", "the peak's height above β = 0", tests.likelihood_ratio, Tone.SECOND),
        _row("═ Wald", "the peak's distance from β = 0", tests.wald, Tone.FIRST),
        _row("+ Score", "the slope at β = 0", tests.score, Tone.THIRD),
    ]
    together = f"All terms together, by likelihood ratio: {numbers.test_result(state.analysis.fit().likelihood_ratio)}."
    return Document(
        [Later(partial(_chart, state)), Table(_HEADER, rows, text_columns=2)],
        [
            *said(
                joined(
                    f"All three ask {subject}.",
                    _rarity(main, "have a peak at least this far above it"),
                    _ADVICE[Evidence.of(main)],
                )
            ),
            *asides(
                together if state.analysis.cohort.terms > 1 else "",
                "On a perfect parabola the three would agree exactly.",
            ),
        ],
        steady_lines=3,
    )


def _row(name: str, measures: str, test: ChiSquared, tone: Tone = Tone.PLAIN) -> Row:
    return Row([name, measures, numbers.fixed(test.statistic, 2), numbers.p_value(test.p)], tone)


def _rarity(test: ChiSquared, would: str) -> str:
    if Evidence.of(test) is Evidence.UNTESTABLE:
        return "There is too little data to say."
    share = f"about {numbers.percent(test.p)}"
    if test.p < 0.001:
        share = "under 0.1%"
    elif test.p > 0.999:
        share = "nearly all"
    return f"If it were truly 0, {share} of ledgers like this would {would}."


def _chart(state: State) -> Chart:
    fit, profile = state.analysis.fit(), profile_curve(state.analysis, state.term)
    beta, at_zero = fit.estimate(state.term).beta, int(np.abs(profile.beta).argmin())
    null, slope = float(profile.height[at_zero]), float(profile.slope[at_zero])
    gain = fit.log_likelihood - null
    if gain < 1e-4:  # the three have no size to show
        se = fit.estimate(state.term).se
        return profile_chart(state, (-2 * se, 2 * se), (null - 2, null), [Upright(0.0)])
    layers: list[Layer] = [
        Beads(lambda betas: null + slope * betas, "+", Tone.THIRD),
        Level(null, Tone.FIRST, "═", (0.0, beta)),
        Upright(beta, Tone.SECOND, "┃", (null, fit.log_likelihood), on_top=True),
        Label(beta, null + gain / 2, "height", Tone.SECOND),
        Label(beta / 2, null + gain / 8, "distance", Tone.FIRST),
        Label(0.45 * beta, null + 0.55 * slope * beta, "slope", Tone.THIRD),
    ]
    low, high = sorted((-0.15 * beta, 1.5 * beta))
    return profile_chart(state, (low, high), (null - 0.25 * gain, null + 1.3 * gain), layers)


PAGE = Page(
    "Tests",
    document,
    (controls.BETA, controls.BEST, controls.TIES, controls.TERM),
    searches=True,
    figures={"likelihood-ratio": workings.likelihood_ratio, "wald": workings.wald, "score": workings.score},
)
