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
    meaning = ""
    if not math.isclose(end.value, limited, abs_tol=1e-12):
        meaning = f"It is shown as {numbers.plain(limited)}, as the figure can go no further."
    return end._replace(written=written, meaning=meaning)


def interval(voice: Voice, estimate: Working, figure: Measured, on_log_scale: bool) -> Working:
    if math.isnan(figure.se):
        raise Refusal("that figure has no interval")
    margin = worked("margin", Op.MULTIPLY, Z, Working("standard error", figure.se, meaning=_DELTA))
    low, high = worked("lower end", Op.SUBTRACT, estimate, margin), worked("upper end", Op.ADD, estimate, margin)
    if on_log_scale:
        rest = worked("the rest", Op.SUBTRACT, ONE, estimate)
        meaning = "The interval is found for the log of the rest, which keeps the upper end under 100%."
        factor = worked("factor", Op.EXP, worked("margin, as a share", Op.DIVIDE, margin, rest), meaning=meaning)
        low = worked(
            "lower end", Op.SUBTRACT, ONE, worked("the most that the rest could be", Op.MULTIPLY, rest, factor)
        )
        high = worked(
            "upper end", Op.SUBTRACT, ONE, worked("the least that the rest could be", Op.DIVIDE, rest, factor)
        )
    low, high = (_shown(voice, *each) for each in zip((low, high), figure.interval, strict=True))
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
            return interval(Voice.of(state), estimate, figure, is_share and side < 2)

        return make

    makers = [maker(side, is_share) for is_share in (True, False) for side in range(3)]
    return {f"{name}-{number}": make for number, make in enumerate(makers, 1)}
