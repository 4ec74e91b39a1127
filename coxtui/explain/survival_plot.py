"""Survival curves on a time axis."""

import numpy as np

from coxtui.explain import numbers
from coxtui.explain.draw.blocks import Block
from coxtui.explain.draw.plot import Plot
from coxtui.explain.draw.text import Line, clip, line_width
from coxtui.explain.voice import Voice
from coxtui.model.arrays import Floats
from coxtui.model.kaplan_meier import Curve, KaplanMeier
from coxtui.state.state import State

MOST_CURVES = 4


class SurvivalPlot:
    def __init__(self, state: State, width: int, height: int, until: float, margin: int = 5) -> None:
        self._state = state
        self._voice = Voice(state)
        self.margin = margin
        self.plot = Plot(width - margin, max(height, 4), (0.0, until), (0.0, 1.0))

    def heights(self, curve: Curve, until: float = np.inf) -> Floats:
        """An observed curve stops where its follow-up does."""
        xs = self.plot.xs
        end = min(until, curve.risk.last_time) if isinstance(curve, KaplanMeier) else until
        return np.where(xs < end + (xs[1] - xs[0]), curve.at(np.minimum(xs, end)), np.nan)

    def draw(self, curve: Curve, group: int, until: float = np.inf, tone: str = "") -> None:
        """The group compared against is dotted, so that colour is not the only difference."""
        dotted = group == self._state.pair[1] and len(self._state.groups) > 1
        self.plot.curve(self.heights(curve, until), tone or self._voice.tone(group), dotted, stairs=True)

    def block(self) -> Block:
        block = self.plot.with_y_axis(self.margin, {1.0: "100%", 0.0: "0%", 0.5: "50%"})
        unit = clip(self._voice.words.unit, self.margin - 1)
        block.add([(self.plot.under(self.margin, unit, self.plot.ticks(), numbers.plain), "dim")])
        return block


def shown_groups(state: State) -> list[int]:
    """The slider's pair first, and the other groups too if they are few."""
    everyone = range(len(state.groups)) if len(state.groups) <= MOST_CURVES else ()
    return list(dict.fromkeys([*state.pair, *everyone]))


def legend(state: State, groups: list[int], width: int) -> Block:
    voice, block = Voice(state), Block([[]])
    for group in groups:
        entry: Line = [
            (
                f"{'⠂⠂' if group == state.pair[1] and len(groups) > 1 else '⠒⠒'} {voice.label(group)}  ",
                voice.tone(group),
            )
        ]
        if block.lines[-1] and line_width(block.lines[-1] + entry) > width:
            block.add([])
        block.lines[-1] += entry
    return block
