"""The curves of the two groups that a term compares, as observed or by the model."""

from collections.abc import Sequence

from coxtui.analysis import curves
from coxtui.analysis.curves import SupportedCurve
from coxtui.document.chart import Layer
from coxtui.model.incidence import Incidence
from coxtui.session.state import State
from coxtui.topics.shared import charts
from coxtui.topics.shared.voice import Voice

type Pair = Sequence[SupportedCurve[Incidence]]


def observed_pair(state: State) -> Pair:
    return [curves.observed(state.analysis, state.term).curves[group] for group in state.pair]


def model_pair(state: State) -> Pair:
    return curves.modelled(state.analysis, state.term, state.supposed_beta, state.pair)


def pair_stairs(state: State, pair: Pair, names: Sequence[str]) -> list[Layer]:
    """The term's own group comes last, so that it is drawn on top."""
    voice = Voice.of(state)
    return [
        charts.curve_stairs(curve, voice.tone(group), name)
        for group, curve, name in reversed(list(zip(state.pair, pair, names, strict=True)))
        if curve.incidence
    ]
