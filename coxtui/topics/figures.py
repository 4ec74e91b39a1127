"""The figures that can be asked for by name."""

from collections.abc import Callable
from typing import NamedTuple

from coxtui.document.working import Working
from coxtui.session.state import State
from coxtui.topics.fit import workings as tests
from coxtui.topics.workings import likelihood, log_rank, modelled, observed, ratio, sides, slope
from coxtui.topics.workings.weights import Weighing


class Asked(NamedTuple):
    state: State
    group: int
    time: float  # for a curve's height


class Figure(NamedTuple):
    make: Callable[[Asked], Working]
    follows_beta: bool


def _at_beta(make: Callable[[State], Working]) -> Figure:
    return Figure(lambda asked: make(asked.state), True)


def _fixed(make: Callable[[State], Working]) -> Figure:
    return Figure(lambda asked: make(asked.state), False)


def _probability(asked: Asked) -> Working:
    state = asked.state
    if state.case is None:
        return sides.model_probability(state, asked.group)
    return modelled.case_probability(state, state.case)


FIGURES = {
    "weight": _at_beta(likelihood.weight),
    "sum": _at_beta(likelihood.weight_sum),
    "chance": _at_beta(likelihood.chance),
    "draw": _at_beta(lambda state: likelihood.event_chance(Weighing.of(state), state.position)),
    "running": _at_beta(likelihood.running),
    "likelihood": _at_beta(likelihood.whole),
    "gap": _at_beta(slope.gap),
    "slope": _at_beta(slope.slope),
    "hr": _at_beta(ratio.hazard_ratio),
    "se": _fixed(ratio.standard_error),
    "interval": _fixed(ratio.interval),
    "profile": _fixed(ratio.profile_interval),
    "wald": _fixed(tests.wald),
    "score": _fixed(tests.score),
    "likelihood-ratio": _fixed(tests.likelihood_ratio),
    "survival": Figure(
        lambda asked: observed.Seen.of(asked.state, asked.group, asked.time).survival(asked.time), False
    ),
    "observed": Figure(lambda asked: sides.observed_probability(asked.state, asked.group), False),
    "mean": Figure(lambda asked: sides.observed_mean(asked.state, asked.group), False),
    "median": Figure(lambda asked: observed.median(asked.state, asked.group), False),
    "log-rank": _fixed(log_rank.log_rank),
    "baseline": Figure(lambda asked: modelled.baseline(asked.state, asked.time), True),
    "probability": Figure(_probability, True),
    "model-mean": Figure(lambda asked: modelled.mean(asked.state, asked.group), True),
}
