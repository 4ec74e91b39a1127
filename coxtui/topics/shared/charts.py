"""The makings of the charts that several topics draw."""

import math
from collections.abc import Sequence

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.curves import SupportedCurve
from coxtui.analysis.jobs import result
from coxtui.document import numbers
from coxtui.document.chart import (
    Axis,
    Chart,
    Heights,
    Layer,
    Mark,
    Range,
    Scale,
    Slider,
    Stairs,
    Stroke,
    Trace,
    Upright,
)
from coxtui.document.text import Line, Tone, Wording
from coxtui.model.arrays import Floats
from coxtui.model.curve import Curve
from coxtui.model.grid import Scan
from coxtui.model.incidence import Incidence, ObservedIncidence
from coxtui.session.state import State
from coxtui.topics.shared.voice import Voice

SOLID, DOTTED = "⠒⠒", "⠄⠄"  # in a legend


def likelihood_chart(
    title: Wording, x: Axis | Slider, heights: Floats, layers: Sequence[Layer], legend: Line | None = None
) -> Chart:
    """Tall enough for `heights`."""
    low, high = float(np.nanmin(heights)), float(np.nanmax(heights))
    if high - low < 1e-9 * max(1.0, abs(high)):
        low, high = low - 1, high + 1
    return Chart(title, x, Scale((low, high), lambda height: numbers.plain(height, 12)), layers, legend)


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
    return Slider((state.grid.low, state.grid.high), state.beta, f"{beta}, {voice.hr} {voice.ratio(state.beta)}")


def share_chart(
    title: Wording, voice: Voice, until: float, layers: Sequence[Layer], reach: float, rising: bool = True
) -> Chart:
    """Shares against time, which rise from 0 or fall from 1 by as much as `reach`."""
    shares = (0.0, round_top(reach)) if rising else (round(1 - round_top(reach), 9), 1.0)
    return Chart(title, voice.time_axis(until), Scale(shares, lambda share: f"{share * 100:.4g}%"), layers)


def round_top(share: float) -> float:
    """For an axis that must hold this share."""
    return next(
        (top for top in (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8) if share <= top), 1.0
    )


def step_heights(curve: Curve, since: float, until: float, rising: bool = False) -> Heights:
    """A `rising` curve is the share that has fallen away."""

    def heights(times: Floats) -> Floats:
        values = curve.at(np.minimum(times, until))
        drawn = (times >= since) & (times <= until + np.diff(times).max() * 0.999)
        return np.where(drawn, 1 - values if rising else values, np.nan)

    return heights


def drawn_until(curve: SupportedCurve[Incidence]) -> float:
    """An observed curve that has reached 0 holds for ever, but is drawn only as far as its follow-up."""
    if isinstance(curve.incidence, ObservedIncidence):
        return min(curve.incidence.waiting.risk.last_time, curve.reach.span.until)
    return curve.reach.span.until


def group_heights(curve: SupportedCurve[Incidence], rising: bool) -> Heights:
    """The probability of the event if `rising`, and else the share without it. It must not be withheld."""
    assert curve.incidence
    return step_heights(curve.incidence.spared, curve.reach.span.since, drawn_until(curve), rising)


def around_horizon(state: State) -> float:
    """A long tail would squeeze the horizon against the axis, so the view grows in doublings."""
    last, needed = state.analysis.risk.last_time, 1.3 * max(state.horizon, state.analysis.default_horizon)
    return last / 2 ** max(0, math.floor(math.log2(last / needed))) if needed else last


def stroke_of(tone: Tone) -> Stroke:
    return {Tone.FIRST: Stroke.HEAVY, Tone.SECOND: Stroke.LIGHT, Tone.THIRD: Stroke.DOUBLE}.get(tone, Stroke.DASHED)


def curve_stairs(curve: SupportedCurve[Incidence], tone: Tone, name: str, rising: bool = True) -> Stairs:
    return Stairs(group_heights(curve, rising), tone, stroke_of(tone), name)


def highest_probability(curves: Sequence[SupportedCurve[Incidence]], until: float) -> float:
    shares = (curve.incidence.probability(min(until, drawn_until(curve))) for curve in curves if curve.incidence)
    return max(shares, default=0.0) or 1.0


@result("Finding where the events thin out", 2)
def busy_until(analysis: Analysis) -> float:
    """The end of follow-up, unless a thin tail would squeeze most events against the axis."""
    most, last = float(np.quantile(analysis.risk.time[analysis.cohort.ended], 0.95)), analysis.risk.last_time
    return min(analysis.rounded_up(most * 1.1), last) if 0 < most < 0.55 * last else last
