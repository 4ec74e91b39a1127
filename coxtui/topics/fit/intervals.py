"""Wald's and the profile interval, on the curve; or the robust one, from each cluster's pull."""

from functools import partial

import numpy as np

from coxtui.document import numbers
from coxtui.document.chart import Axis, Beads, Bracket, Chart, Dots, Label, Layer, Level, Scale, Upright
from coxtui.document.parts import Document, Forest, Later, asides, said
from coxtui.document.text import Tone, joined
from coxtui.model.distributions import PROFILE_DROP
from coxtui.session import controls
from coxtui.session.state import State
from coxtui.topics.fit import workings
from coxtui.topics.fit.findings import cluster_pulls
from coxtui.topics.fit.profile_chart import profile_chart
from coxtui.topics.shared import claims, ratio_words
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.ratio import Method, Ratio, fitted_ratio
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import ratio as ratio_working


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
        f"The profile interval keeps every β that fits within 1.92 of the peak. Wald's does so on the parabola: {wald}."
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
        return Bracket(interval, f"{method}: β {low} to {high}", tone)

    profile, cut = state.analysis.profile_interval(state.term), top - PROFILE_DROP
    low, high = float(np.nanmin([*profile, *estimate.interval])), float(np.nanmax([*profile, *estimate.interval]))
    margin = (high - low) / 4
    layers: list[Layer] = [
        Level(cut, Tone.SECOND, "─", profile if np.isfinite(profile).all() else None),
        *(Upright(end, Tone.SECOND, span=(-np.inf, cut)) for end in profile if np.isfinite(end)),
        Label(estimate.beta, cut + 0.4, "1.92 below the peak", Tone.SECOND),
    ]
    brackets = [bracket(Method.PROFILE, profile, Tone.SECOND)]
    if not state.focused:
        layers.insert(0, Beads(lambda betas: top - ((betas - estimate.beta) / estimate.se) ** 2 / 2, "+", Tone.FIRST))
        layers.append(Label(estimate.beta + 1.1 * estimate.se, top - 0.3, "+ Wald's parabola", Tone.FIRST))
        brackets.append(bracket(Method.WALD, estimate.interval, Tone.FIRST))
    chart = profile_chart(state, (low - margin, high + margin), (top - 2 * PROFILE_DROP, top), layers)
    return chart._replace(beneath=brackets)


def _pulls(voice: Voice) -> Chart:
    pulls = cluster_pulls(voice.analysis, voice.term)
    shown = np.unique(np.linspace(0, len(pulls) - 1, 400).astype(int))
    reach = float(np.abs(pulls).max()) or 1.0
    cluster = voice.ledger.settings.cluster or voice.words.case
    return Chart(
        (f"Each {cluster}'s pull: about how much higher β is with it than without it", "Each cluster's pull on β"),
        Axis("sorted", (0, max(len(pulls), 10))),
        Scale((-reach, reach)),
        [Level(0.0), Dots(shown + 1.0, pulls[shown], Tone.FIRST)],
    )


PAGE = Page(
    "Intervals",
    document,
    (controls.BETA, controls.BEST, controls.ZERO, controls.TIES, controls.TERM),
    searches=True,
    figures={
        "interval": ratio_working.interval,
        "se": ratio_working.standard_error,
        "profile": ratio_working.profile_interval,
        "drop": workings.below_peak,
    },
)
