"""The profile likelihood, on which the Intervals and Tests pages draw."""

from collections.abc import Sequence

import numpy as np

from coxtui.document.chart import Chart, Layer, Mark, Range, Slider, Trace
from coxtui.document.text import Tone
from coxtui.session.state import State
from coxtui.topics.fit.findings import profile_curve
from coxtui.topics.shared import charts
from coxtui.topics.shared.voice import Voice


def profile_chart(state: State, betas: Range, heights: Range, over: Sequence[Layer]) -> Chart:
    """Just the part that the page is about."""
    profile = profile_curve(state.analysis, state.term)
    low, high = max(betas[0], float(profile.beta[0])), min(betas[1], float(profile.beta[-1]))
    layers = [Trace(profile.at), *over]
    if state.slider_touched and low <= state.beta <= high:
        layers.append(Mark(state.beta, float(profile.at(np.array([state.beta]))[0]), "●", Tone.KNOB))
    titles = ["How well each β fits (log likelihood)"]
    if state.analysis.cohort.terms > 1:
        full = f"How well each β for {Voice.of(state).term_name} fits, other terms refitted (log likelihood)"
        titles = [full, "Log likelihood, other terms refitted"]
    if not state.slider_touched:
        titles = [f"{title}; the search begins at 0" for title in titles] + ["The search begins at 0"]
    slider = Slider((low, high), state.beta, ticked=True)
    return charts.likelihood_chart(tuple(titles), slider, np.array(heights), layers)
