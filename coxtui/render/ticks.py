"""Round values along an axis, and lines of labels for them."""

import math
from collections.abc import Sequence

from coxtui.document.chart import Range
from coxtui.document.text import visible, width_of
from coxtui.model.grid import round_number


def round_ticks(ends: Range, length: float, room: float) -> list[float]:
    """About `room` apart, on an axis of that length."""
    low, high = ends
    step = round_number((high - low) * min(room / length, 0.5))
    if step / (high - low) * length < 0.7 * room:
        step = round_number(step * 2.2)
    return multiples(ends, step)


def multiples(ends: Range, step: float) -> list[float]:
    first, last = math.ceil(ends[0] / step - 1e-9), math.floor(ends[1] / step + 1e-9)
    return [float(f"{index * step:.12g}") for index in range(first, last + 1)]


def even_ticks(ends: Range, gaps: int) -> list[float]:
    """For an upright axis. Where its ends are round, the ticks include them, and fall evenly on its lines."""
    span = ends[1] - ends[0]
    for count in sorted(range(2, min(5, gaps // 2) + 1), key=lambda count: (gaps % count > 0, -count)):
        step = float(f"{span / count:.12g}")
        if step == round_number(step) or (count == 4 and gaps % 4 == 0 and f"{span:e}".startswith("1.000")):
            ticks = multiples(ends, step)
            if len(ticks) == count + 1:
                return ticks
    ticks = round_ticks(ends, max(gaps, 1), 3)
    if len(ticks) > 1:
        return ticks
    first, *_, last = round_ticks(ends, 4, 1)
    return [first, last]


def labelled_line(start: str, width: int, labels: Sequence[tuple[int, str]]) -> str:
    """Labels centred on their columns, leaving out any that would touch the one before."""
    line = visible(start)
    for column, label in labels:
        place, used = max(min(column - width_of(label) // 2, width - width_of(label)), 0), width_of(line)
        if place > used or not line:
            line += " " * (place - used) + label
    return line
