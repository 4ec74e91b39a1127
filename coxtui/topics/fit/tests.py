"""Three tests of β = 0, as three measurements of one curve."""

from functools import partial

import numpy as np

from coxtui.document import numbers
from coxtui.document.chart import Chart, Layer, Level, Trace, Upright
from coxtui.document.parts import Document, Later, Row, Table, asides, said
from coxtui.document.text import Tone
from coxtui.model.distributions import ChiSquared
from coxtui.session import controls
from coxtui.session.state import State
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
        _row("┃ Likelihood ratio", "how far the peak is above β = 0", tests.likelihood_ratio, Tone.SECOND),
        _row("═ Wald", "how far the peak is from β = 0", tests.wald, Tone.FIRST),
        _row("· Score", "how steep the curve is at β = 0", tests.score, Tone.THIRD),
    ]
    together = f"All terms together, by likelihood ratio: {numbers.test_result(state.analysis.fit().likelihood_ratio)}."
    return Document(
        [Later(partial(_chart, state)), Table(_HEADER, rows, text_columns=2)],
        [
            *said(
                f"All three ask {subject}. {_rarity(main, 'have a peak at least this far above it')}",
                _ADVICE[Evidence.of(main)],
            ),
            *asides(
                together if state.analysis.cohort.terms > 1 else "",
                "On a perfect parabola the three would agree exactly.",
            ),
        ],
        steady_lines=4,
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
    tangent = Trace(
        lambda xs: np.where(np.abs(xs) < np.ptp(xs) / 5, null + slope * xs, np.nan), Tone.THIRD, dotted=True
    )
    over: list[Layer] = [
        Upright(0.0),
        Upright(beta),
        Level(null, span=(0.0, beta)),
        Level(float(profile.height.min()), Tone.FIRST, "═", (0.0, beta)),
        Upright(beta, Tone.SECOND, "┃", (null, fit.log_likelihood), on_top=True),
    ]
    return profile_chart(state, [tangent], over)


PAGE = Page("Tests", document, (controls.BETA, controls.BEST, controls.TIES, controls.TERM), searches=True)
