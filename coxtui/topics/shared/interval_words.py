"""Probabilities and mean times, written with their intervals."""

import math
from collections.abc import Callable

from coxtui.analysis.intervals import Compared
from coxtui.document import numbers
from coxtui.document.parts import Row
from coxtui.model.uncertainty import Measured
from coxtui.topics.shared.voice import Voice


def with_interval(figure: Measured, write: Callable[[float], str], unit: str = "") -> str:
    if math.isnan(figure.estimate):
        return "–"
    if math.isnan(figure.se):
        return write(figure.estimate) + unit
    low, high = (write(end).removesuffix("%") for end in figure.interval)
    return f"{write(figure.estimate)}{unit} ({low} to {high})"


def share(figure: Measured) -> str:
    return with_interval(figure, numbers.percent)


def points(figure: Measured) -> str:
    return with_interval(figure, lambda value: numbers.signed(100 * value, 0), " pts")


def signed_length(voice: Voice, length: float) -> str:
    text = voice.length(length)
    return f"+{text}" if length > 0 and text.strip("0.") else text


def compared_rows(voice: Voice, found: Compared, horizon: float, with_difference: bool = True) -> list[Row]:
    sides = (found.own, found.base)
    shares = [f"  by {voice.time(horizon)}", *(share(side.probability) for side in sides)]
    units = voice.length_units.removesuffix(" units")
    means = [f"  mean {units}", *(with_interval(side.restricted_mean, voice.length) for side in sides)]
    if with_difference:
        shares.append(points(found.difference.probability))
        means.append(with_interval(found.difference.restricted_mean, lambda value: signed_length(voice, value)))
    return [Row(shares), Row(means)]


def if_every(voice: Voice) -> str:
    return f"If every {voice.words.case} had"


def what_must_hold(voice: Voice) -> str:
    return (
        f"“{if_every(voice)}” is an effect only if nothing left out drives both {voice.name} and {voice.words.event}, "
        f"and no {voice.words.case} gains at another's cost: a queue cannot put everyone first."
    )
