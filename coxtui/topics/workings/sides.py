"""Figures for the two groups that a term compares, and their difference."""

from collections.abc import Callable
from functools import partial

from coxtui.analysis import curves
from coxtui.document import numbers
from coxtui.document.working import Op, Working
from coxtui.model.refusal import Refusal
from coxtui.session.state import State
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import modelled
from coxtui.topics.workings.arithmetic import worked
from coxtui.topics.workings.observed import Seen

type OfGroup = Callable[[State, int], Working]
type Maker = Callable[[State], Working]


def model_probability(state: State, group: int) -> Working:
    return modelled.probability(state, group, state.horizon)


def observed_probability(state: State, group: int) -> Working:
    return Seen.of(state, group, state.horizon).probability(state.horizon)


def observed_mean(state: State, group: int) -> Working:
    return Seen.of(state, group, state.horizon).mean(state.horizon)


def _of_side(figure: OfGroup, side: int, state: State) -> Working:
    if len(state.groups) == 1:
        raise Refusal("there is only one group")
    return figure(state, state.pair[side])


def for_pair(name: str, figure: OfGroup) -> dict[str, Maker]:
    return {name: partial(_of_side, figure, 0), f"other-{name}": partial(_of_side, figure, 1)}


def differing(voice: Voice, label: str, own: Working, base: Working) -> Working:
    found = worked(label, Op.SUBTRACT, own, base)
    return found._replace(written=(numbers.fixed(100 * found.value, 0), voice.length(found.value)))


def with_difference(label: str, figure: OfGroup, is_observed: bool) -> list[Maker]:
    """For each side, and then for the first less the second."""

    def difference(state: State) -> Working:
        if is_observed and curves.observed(state.analysis, state.term).incomparable(state.pair):
            raise Refusal("the two observed curves cannot be compared")
        return differing(Voice.of(state), label, _of_side(figure, 0, state), _of_side(figure, 1, state))

    return [partial(_of_side, figure, 0), partial(_of_side, figure, 1), difference]


def probability_ratio(state: State) -> Working:
    own, base = (_of_side(model_probability, side, state) for side in (0, 1))
    if not (own.value > 0 and base.value > 0):
        raise Refusal("a probability is 0")
    meaning = "A ratio of probabilities changes with the horizon, so it is not the hazard ratio."
    found = worked("model: their ratio", Op.DIVIDE, own, base, meaning=meaning)
    return found._replace(written=tuple(numbers.fixed(found.value, places) for places in (2, 3, 1)))
