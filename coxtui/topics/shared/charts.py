"""The makings of the charts that several topics draw."""

import math
from collections.abc import Sequence

import numpy as np

from coxtui.analysis.curves import SupportedCurve
from coxtui.document import numbers
from coxtui.document.chart import Axis, Chart, Heights, Layer, Mark, Range, Slider, Trace, Upright
from coxtui.document.text import Line, Span, Tone, Wording
from coxtui.model.arrays import Floats
from coxtui.model.curve import Curve
from coxtui.model.grid import Scan
from coxtui.model.incidence import Incidence, ObservedIncidence
from coxtui.session.state import State
from coxtui.topics.shared.voice import Voice

SOLID, DOTTED = "⠒⠒", "⠂⠂"  # in a legend


def likelihood_chart(
    title: Wording, x: Axis | Slider, heights: Floats, layers: Sequence[Layer], legend: Line | None = None
) -> Chart:
    """Tall enough for `heights`."""
    low, high = float(np.nanmin(heights)), float(np.nanmax(heights))
    if high - low < 1e-9 * max(1.0, abs(high)):
        low, high = low - 1, high + 1
    places = min(6, max(1, 1 - math.floor(math.log10(high - low))))
    return Chart(title, x, (low, high), {value: numbers.fixed(value, places) for value in (high, low)}, layers, legend)


def grid_range(scan: Scan) -> Range:
    return float(scan.grid.points[0]), float(scan.grid.points[-1])


def scan_trace(scan: Scan, through: int | None = None) -> Trace:
    """The curve as far as it is known, or up to the grid point `through`."""
    points, known = scan.grid.points, np.isfinite(scan.log_likelihood)
    last = np.inf if through is None else points[through]

    def heights(betas: Floats) -> Floats:
        values = np.interp(betas, points[known], scan.log_likelihood[known], left=np.nan, right=np.nan)
        return np.where(betas > last, np.nan, values)

    return Trace(heights, dotted=not scan.complete)


def slider_marks(beta: float, height: float) -> list[Layer]:
    return [Upright(beta, span=(-np.inf, height)), Mark(beta, height, "●", Tone.KNOB)]


def best_mark(scan: Scan) -> Mark:
    """Just under the curve, so that the slider's mark never hides it."""
    return Mark(scan.best, float(scan.log_likelihood[scan.best_index]), "▲", Tone.PEAK, lines_under=1)


def at_beta(state: State) -> str:
    """Whether figures are the fit's, or rest on a supposed β."""
    voice = Voice.of(state)
    if state.shows_fit:
        return f"at the fitted β = {voice.fitted(state.beta)}"
    return f"if β = {voice.beta(state.beta)}"


def lone_slider(state: State) -> Slider:
    """With its reading, for pages that have no likelihood curve."""
    voice = Voice.of(state)
    beta = f"fitted β {voice.fitted(state.beta)}" if state.shows_fit else f"β {voice.beta(state.beta)}"
    return Slider((state.grid.low, state.grid.high), state.beta, f"{beta}, HR {voice.ratio(state.beta)}")


def share_chart(title: Wording, voice: Voice, until: float, layers: Sequence[Layer], top: float = 1.0) -> Chart:
    """Shares against time."""
    labels = {share: f"{share * 100:.3g}%" for share in (top, 0.0, top / 2)}
    return Chart(title, Axis(voice.words.unit, (0.0, until)), (0.0, top), labels, layers)


def round_top(share: float) -> float:
    """For an axis that must hold this share."""
    return next((top for top in (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8) if share <= top), 1.0)


def step_heights(curve: Curve, since: float, until: float, rising: bool = False) -> Heights:
    """A `rising` curve is the share that has fallen away."""

    def heights(times: Floats) -> Floats:
        values = curve.at(np.minimum(times, until))
        drawn = (times >= since) & (times < until + (times[1] - times[0]))
        return np.where(drawn, 1 - values if rising else values, np.nan)

    return heights


def drawn_until(curve: SupportedCurve[Incidence]) -> float:
    """An observed curve that has reached 0 holds for ever, but is drawn only as far as its follow-up."""
    if isinstance(curve.incidence, ObservedIncidence):
        return min(curve.incidence.waiting.risk.last_time, curve.reach.span.until)
    return curve.reach.span.until


def group_heights(curve: SupportedCurve[Incidence], rising: bool, until: float = np.inf) -> Heights:
    """The probability of the event if `rising`, and else the share without it. It must not be withheld."""
    assert curve.incidence
    return step_heights(curve.incidence.spared, curve.reach.span.since, min(until, drawn_until(curve)), rising)


def is_dotted(voice: Voice, group: int) -> bool:
    """The group compared against is, so that colour is not the only difference."""
    groups = voice.analysis.groups(voice.term)
    return len(groups) > 1 and group == groups.pair(voice.term)[1]


def group_trace(voice: Voice, group: int, heights: Heights) -> Trace:
    return Trace(heights, voice.tone(group), is_dotted(voice, group), stairs=True)


def group_key(voice: Voice, group: int, label: str) -> Span:
    return f"{DOTTED if is_dotted(voice, group) else SOLID} {label}", voice.tone(group)


def top_for(voice: Voice, curves: Sequence[SupportedCurve[Incidence]], until: float) -> float:
    """Rising curves are often low, and fill the plot."""
    if not voice.analysis.support.competes:
        return 1.0
    return round_top(max((curve.incidence.probability(until) for curve in curves if curve.incidence), default=1.0))
