"""The intervals of probabilities and mean times."""

import math
from collections.abc import Callable

from coxtui.analysis.intervals import Compared
from coxtui.document import numbers
from coxtui.document.working import Op, Working
from coxtui.model.refusal import Refusal
from coxtui.model.uncertainty import Measured
from coxtui.session.state import State
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.arithmetic import ONE, worked
from coxtui.topics.workings.ratio import Z
from coxtui.topics.workings.sides import Maker

_DELTA = "By the delta method: how far the figure moves with each estimate behind it, times how unsure that is."


def _shown(voice: Voice, end: Working, limited: float) -> Working:
    written = (numbers.percent(limited).removesuffix("%"), numbers.fixed(100 * limited, 0), voice.length(limited))
    meaning = end.meaning
    if not math.isclose(end.value, limited, abs_tol=1e-12):
        meaning = f"It is shown as {numbers.plain(limited)}, as the figure can go no further."
    return end._replace(written=written, meaning=meaning)


def _of_a_mean(estimate: Working, margin: Working) -> tuple[Working, Working]:
    return worked("lower end", Op.SUBTRACT, estimate, margin), worked("upper end", Op.ADD, estimate, margin)


def _of_a_share(estimate: Working, margin: Working) -> tuple[Working, Working]:
    rest = worked("the rest", Op.SUBTRACT, ONE, estimate)
    meaning = "The interval is found for the log of the rest, which keeps the upper end under 100%."
    factor = worked("factor", Op.EXP, worked("margin, as a share", Op.DIVIDE, margin, rest), meaning=meaning)
    most = worked("the most that the rest could be", Op.MULTIPLY, rest, factor)
    least = worked("the least that the rest could be", Op.DIVIDE, rest, factor)
    return worked("lower end", Op.SUBTRACT, ONE, most), worked("upper end", Op.SUBTRACT, ONE, least)


def _of_a_difference(figure: Measured) -> tuple[Working, Working]:
    meaning = (
        "Found by search: the {} difference that the two figures give, as they move together by up to "
        "1.96 standard errors on the scale of β."
    )
    low, high = figure.interval
    return (
        Working("lower end", low, meaning=meaning.format("least")),
        Working("upper end", high, meaning=meaning.format("greatest")),
    )


def interval(voice: Voice, estimate: Working, figure: Measured, is_share: bool, is_difference: bool) -> Working:
    if not figure.has_interval:
        raise Refusal("that figure has no interval")
    margin = worked("margin", Op.MULTIPLY, Z, Working("standard error", figure.se, meaning=_DELTA))
    if is_difference:
        ends = _of_a_difference(figure)
    elif is_share:
        ends = _of_a_share(estimate, margin)
    else:
        ends = _of_a_mean(estimate, margin)
    low, high = (_shown(voice, *each) for each in zip(ends, figure.interval, strict=True))
    found = worked(
        f"interval, {estimate.label}", Op.SUBTRACT, high, low, meaning="The values that match the data tolerably."
    )
    return found._replace(ends=" to ".join(numbers.plain(end, 3) for end in figure.interval))


def interval_figures(
    name: str, compared: Callable[[State], Compared], shares: list[Maker], means: list[Maker]
) -> dict[str, Maker]:
    """`shares` and `means` each have the two sides and then their difference."""

    def maker(side: int, is_share: bool) -> Maker:
        def make(state: State) -> Working:
            estimate, found = (shares if is_share else means)[side](state), compared(state)
            figures = (found.own, found.base, found.difference)[side]
            figure = figures.probability if is_share else figures.restricted_mean
            return interval(Voice.of(state), estimate, figure, is_share, is_difference=side == 2)

        return make

    makers = [maker(side, is_share) for is_share in (True, False) for side in range(3)]
    return {f"{name}-{number}": make for number, make in enumerate(makers, 1)}
