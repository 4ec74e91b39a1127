"""Wald's and the profile interval, on the curve; or the robust one, from each cluster's pull."""

from functools import partial

import numpy as np

from coxtui.document import numbers
from coxtui.document.chart import Axis, Bracket, Chart, Dots, Level, Mark, Trace, Upright
from coxtui.document.parts import Document, Forest, Later, asides, said
from coxtui.document.text import Tone, joined
from coxtui.model.distributions import PROFILE_DROP
from coxtui.session import controls
from coxtui.session.state import State
from coxtui.topics.fit.findings import cluster_pulls
from coxtui.topics.fit.profile_chart import profile_chart
from coxtui.topics.shared import claims, ratio_words
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.ratio import Method, Ratio, fitted_ratio
from coxtui.topics.shared.voice import Voice


def document(state: State) -> Document:
    voice = Voice.of(state)
    if missing := ratio_words.needs_estimate(voice, "Intervals"):
        return missing
    ratio = fitted_ratio(state.analysis, state.term)
    verdict = joined(ratio_words.verdict(voice, ratio), ratio_words.few_events(voice))
    wald = f"{voice.fitted(ratio.estimate.beta)} ± 1.96 × the standard error, {voice.fitted(ratio.estimate.se)}"
    if unsupported := state.analysis.support.likelihood_tests:
        row = ratio_words.refit_row(voice, voice.term_name, ratio.estimate, Tone.FIRST)
        method = (
            f"Square the pulls, add them and take the root: that is the robust error. The interval for β is {wald}."
        )
        return Document(
            [Later(partial(_pulls, voice)), Forest([row], ratio.method, "The ratio")],
            [
                *said(method, verdict),
                claims.withheld(voice, unsupported, "profile intervals"),
                *ratio_words.variance_words(voice),
            ],
        )
    method = (
        f"The profile interval keeps every β within 1.92 of the peak. Wald's does so on the dotted parabola: {wald}."
    )
    return Document(
        [Later(partial(_chart, state))],
        [
            *said(method, verdict, _slider(state, ratio)),
            *asides("Where the two differ, the curve is lopsided and the profile interval is the safer one."),
        ],
    )


def _slider(state: State, ratio: Ratio) -> str:
    if not state.slider_touched:
        return ""
    place = "inside" if ratio.holds(state.beta) else "outside"
    return f"The slider's β = {Voice.of(state).beta(state.beta)} is {place} the {ratio.method} interval."


def _chart(state: State) -> Chart:
    voice, fit = Voice.of(state), state.analysis.fit()
    estimate, top = fit.estimate(state.term), fit.log_likelihood

    def bracket(method: Method, interval: tuple[float, float], tone: Tone) -> Bracket:
        low, high = (numbers.fixed(end, voice.places) for end in interval)
        return Bracket(interval, estimate.beta, f"{method:8}β {low} to {high}, HR {voice.ratio_range(interval)}", tone)

    parabola = Trace(lambda betas: top - ((betas - estimate.beta) / estimate.se) ** 2 / 2, Tone.FIRST, dotted=True)
    cut = top - PROFILE_DROP
    chart = profile_chart(
        state, [parabola], [Level(cut, Tone.DIM), Upright(0.0), Mark(estimate.beta, cut, " 1.92 down ", Tone.DIM)]
    )
    profile = state.analysis.profile_interval(state.term)
    return chart._replace(
        beneath=[bracket(Method.WALD, estimate.interval, Tone.FIRST), bracket(Method.PROFILE, profile, Tone.PLAIN)]
    )


def _pulls(voice: Voice) -> Chart:
    pulls = cluster_pulls(voice.analysis, voice.term)
    shown = np.unique(np.linspace(0, len(pulls) - 1, 400).astype(int))
    reach = float(np.abs(pulls).max()) or 1.0
    cluster = voice.ledger.settings.cluster or voice.words.case
    return Chart(
        (f"Each {cluster}'s pull: about how much higher β is with it than without it", "Each cluster's pull on β"),
        Axis(
            "sorted", (1, len(pulls)), lambda places: {round(place): f"{round(place):,}" for place in places.tolist()}
        ),
        (-reach, reach),
        {0.0: "0", reach: f"+{numbers.plain(reach, 2)}", -reach: numbers.plain(-reach, 2)},
        [Level(0.0), Dots(shown + 1.0, pulls[shown], Tone.FIRST)],
    )


PAGE = Page(
    "Intervals",
    document,
    (controls.BETA, controls.BEST, controls.ZERO, controls.TIES, controls.TERM),
    searches=True,
)
