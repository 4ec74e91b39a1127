"""The observed curves, with their numbers at risk."""

import math

from coxtui.analysis import curves
from coxtui.document.chart import Area, Chart, Counts, Layer, Marks, Trace, Upright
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


def observed_chart(voice: Voice, until: float = math.inf, banded: int | None = None) -> Chart:
    """The curves in full up to a time, and faint beyond it."""
    analysis, seen = voice.analysis, curves.observed(voice.analysis, voice.term)
    drawn = {group: incidence for group in shown_groups(voice) if (incidence := seen.curves[group].incidence)}
    rising = analysis.support.competes  # one less the probability would be a share that includes the competing endings
    layers: list[Layer] = []
    legend = [charts.group_key(voice, group, voice.label(group)) for group in drawn]
    if until < math.inf:
        for group in reversed(drawn):
            layers.append(
                Trace(charts.group_heights(seen.curves[group], rising), Tone.RULE, charts.is_dotted(voice, group), True)
            )
    layers += [
        charts.group_trace(voice, group, charts.group_heights(seen.curves[group], rising, until))
        for group in reversed(drawn)
    ]
    if banded in drawn and has_bands(voice):
        curve = seen.curves[banded]
        end = min(until, charts.drawn_until(curve))
        lows, highs = (charts.step_heights(limit, curve.reach.span.since, end) for limit in drawn[banded].waiting.band)
        layers.append(Area(lows, highs, voice.tone(banded)))
        legend.append(("░ 95% band", voice.tone(banded)))
    if until < math.inf:
        layers.append(Upright(until))
    if 0 < len(analysis.censored_rows) <= MOST_MARKED:
        legend.append(("○ censored", Tone.DIM))
        for group, incidence in drawn.items():
            times = seen.censored[group][seen.censored[group] <= until]
            heights = 1 - incidence.spared.at(times) if rising else incidence.spared.at(times)
            layers.append(Marks(times, heights, "○", voice.tone(group)))
    subject = f"{capital(words.subject(voice))} ({words.method(voice)})"
    last = analysis.risk.last_time
    top = charts.top_for(voice, [seen.curves[group] for group in drawn], last)
    chart = charts.share_chart(
        (f"{subject}, and numbers at risk", subject, words.method(voice)), voice, last, layers, top
    )
    at_risk = [
        Counts(voice.short_label(group), each.waiting.at_risk, voice.tone(group)) for group, each in drawn.items()
    ]
    return chart._replace(legend=legend, beneath=at_risk)
