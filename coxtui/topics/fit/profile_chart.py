"""The profile likelihood, on which the Intervals and Tests pages draw."""

from collections.abc import Sequence

import numpy as np

from coxtui.document.chart import Chart, Layer, Mark, Slider, Trace
from coxtui.document.text import Tone
from coxtui.session.state import State
from coxtui.topics.fit.findings import profile_curve
from coxtui.topics.shared import charts
from coxtui.topics.shared.voice import Voice


def profile_chart(state: State, under: Sequence[Layer], over: Sequence[Layer]) -> Chart:
    profile = profile_curve(state.analysis, state.term)
    low, high = float(profile.beta[0]), float(profile.beta[-1])
    layers = [*under, Trace(profile.at), *over]
    if low <= state.beta <= high:
        layers.append(Mark(state.beta, float(profile.at(np.array([state.beta]))[0]), "●", Tone.KNOB))
    titles = ["Log likelihood"]
    if state.analysis.cohort.terms > 1:
        full = f"Profile log likelihood of {Voice.of(state).term_name}: other terms refitted at each β"
        titles = [full, "Log likelihood, other terms refitted"]
    if not state.slider_touched:
        titles = [f"{title}; ● the search begins at 0" for title in titles] + ["● The search begins at 0"]
    return charts.likelihood_chart(tuple(titles), Slider((low, high), state.beta), profile.height, layers)
