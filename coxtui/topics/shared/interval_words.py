"""Probabilities and mean times, written with their intervals."""

import math
from collections.abc import Callable, Sequence

from coxtui.analysis.intervals import Compared
from coxtui.document import numbers
from coxtui.document.parts import Row
from coxtui.document.text import and_list
from coxtui.model.uncertainty import Measured
from coxtui.topics.shared.voice import Voice


def with_interval(figure: Measured, write: Callable[[float], str], unit: str = "") -> str:
    if math.isnan(figure.estimate):
        return "–"
    if not figure.has_interval:
        return write(figure.estimate) + unit
    low, high = (write(end).removesuffix("%") for end in figure.interval)
    return f"{write(figure.estimate)}{unit} ({low} to {high})"


def share(figure: Measured) -> str:
    return with_interval(figure, numbers.percent)


def _places_to_show(figure: Measured, scale: float, places: int) -> int:
    """More than usual, if a small difference and its interval would all read as 0."""
    size = scale * max(map(abs, figure.interval)) if figure.has_interval else 0.0
    return min(max(places, -math.floor(math.log10(size / 2))), places + 4) if size else places


def points(figure: Measured) -> str:
    places = _places_to_show(figure, 100, 0)
    unit = " pt" if not places and abs(round(100 * figure.estimate, 0)) == 1 else " pts"
    return with_interval(figure, lambda value: numbers.signed(100 * value, places), unit)


def length_gained(voice: Voice, figure: Measured) -> str:
    places = _places_to_show(figure, voice.per_length_unit, voice.length_places)
    return with_interval(figure, lambda value: numbers.signed(voice.per_length_unit * value, places))


def compared_rows(voice: Voice, found: Compared, horizon: float, with_difference: bool = True) -> list[Row]:
    sides = (found.own, found.base)
    shares = [f"  by {voice.time(horizon)}", *(share(side.probability) for side in sides)]
    units = voice.length_units.removesuffix(" units")
    means = [f"  mean {units}", *(with_interval(side.restricted_mean, voice.length) for side in sides)]
    if with_difference:
        shares.append(points(found.difference.probability))
        means.append(length_gained(voice, found.difference.restricted_mean))
    return [Row(shares), Row(means)]


def reaching_zero(found: Compared, names: Sequence[str]) -> str:
    """A model's interval is R's usual one, which with few cases runs below 0 and is cut off there."""
    closer = []
    for name, side in zip(names, (found.own, found.base), strict=False):
        figure = side.probability
        if figure.interval[0] == 0 and (other := Measured.log_log_share(figure.estimate, figure.se)).has_interval:
            closer.append(f"{' to '.join(map(numbers.percent, other.interval))} for {name}")
    if not closer:
        return ""
    return f"The usual formula is rough where it reaches 0%. A closer one (log-log) gives {and_list(closer)}."


def if_every(voice: Voice) -> str:
    return f"If every {voice.words.case} had"


def what_must_hold(voice: Voice) -> str:
    return (
        f"“{if_every(voice)}” is an effect only if nothing left out drives both {voice.name} and {voice.words.event}, "
        f"and no {voice.words.case} gains at another's cost, as one does that jumps a queue."
    )
