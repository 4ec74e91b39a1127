"""The observed curves, with their numbers at risk."""

import numpy as np

from coxtui.analysis import curves
from coxtui.document import numbers
from coxtui.document.chart import Band, Chart, Counts, Layer, Mark, Marks, Upright
from coxtui.document.text import Tone, capital
from coxtui.topics.curves import words
from coxtui.topics.shared import charts
from coxtui.topics.shared.voice import Voice

MOST_CURVES = 4
MOST_MARKED = 300  # censored cases; more marks would hide the curves


def shown_groups(voice: Voice) -> list[int]:
    """The term's pair first, and the other groups too if they are few."""
    groups = voice.analysis.groups(voice.term)
    everyone = range(len(groups)) if len(groups) <= MOST_CURVES else ()
    return list(dict.fromkeys([*groups.pair(voice.term), *everyone]))


def has_bands(voice: Voice) -> bool:
    return not voice.analysis.support.competes and not voice.analysis.support.observed_tests


def observed_chart(voice: Voice, until: float, banded: int | None = None, step: int | None = None) -> Chart:
    """Up to a time, with one group's band and a mark at one step."""
    analysis, seen = voice.analysis, curves.observed(voice.analysis, voice.term)
    drawn = {group: incidence for group in shown_groups(voice) if (incidence := seen.curves[group].incidence)}
    rising = analysis.support.competes  # one less the probability would be a share that includes the competing endings
    layers: list[Layer] = []
    for group, incidence in reversed(drawn.items()):
        at_end = incidence.probability(min(until, charts.drawn_until(seen.curves[group])))
        name = f"{voice.short_label(group)}: {numbers.percent(at_end if rising else 1 - at_end)}"
        layers.append(charts.curve_stairs(seen.curves[group], voice.tone(group), name, rising))
    legend = [("↑ numbers at risk", Tone.DIM)]
    if 0 < len(analysis.censored_rows) <= MOST_MARKED:
        legend.append(("○ censored", Tone.DIM))
        for group, incidence in drawn.items():
            times = seen.censored[group][seen.censored[group] <= until]
            heights = 1 - incidence.spared.at(times) if rising else incidence.spared.at(times)
            layers.append(Marks(times, heights, "○", voice.tone(group)))
    if banded in drawn and has_bands(voice):
        curve = seen.curves[banded]
        since, end = curve.reach.span.since, charts.drawn_until(curve)
        lows, highs = (charts.step_heights(limit, since, end) for limit in drawn[banded].waiting.band)
        layers.append(Band(lows, highs, voice.tone(banded)))
        legend.append((f"{charts.DOTTED} 95% band for {voice.short_label(banded)}", voice.tone(banded)))
    if step is not None and (group_now := words.stepping_group(voice, step)) in drawn:
        time = float(analysis.risk.step_time[step])
        height = float(charts.group_heights(seen.curves[group_now], rising)(np.array([time, time]))[0])
        layers += [Upright(time, span=(-np.inf, height)), Mark(time, height, "◆", Tone.KNOB)]
        legend.append(("◆ this step", Tone.KNOB))
    subject = capital(words.subject(voice))
    by = "" if all(map(voice.is_adjective, drawn)) else f", by {voice.name}"
    titles = (f"{subject}{by} ({words.method(voice)})", f"{subject}{by}", subject)
    reach = charts.highest_probability([seen.curves[group] for group in drawn], until)
    chart = charts.share_chart(titles, voice, until, layers, reach, rising)
    at_risk = [
        Counts(voice.short_label(group), each.waiting.at_risk, voice.tone(group)) for group, each in drawn.items()
    ]
    return chart._replace(legend=legend, beneath=at_risk)
