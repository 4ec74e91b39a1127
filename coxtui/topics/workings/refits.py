"""The ratios that a page gets by fitting the model again."""

import math
from collections.abc import Callable
from typing import NamedTuple

from coxtui.document.working import Op, Working
from coxtui.model.distributions import ChiSquared
from coxtui.model.fit import Estimate
from coxtui.model.refusal import Refusal
from coxtui.session.state import State
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import ratio
from coxtui.topics.workings.arithmetic import TWO, worked
from coxtui.topics.workings.log_rank import as_test


class Refit(NamedTuple):
    voice: Voice
    label: str
    estimate: Estimate
    how: str  # "fitted again, …"
    profile: tuple[float, float] | None = None  # if that is the interval on show


def refit_figures(refits: dict[str, Callable[[State], Refit]]) -> dict[str, Callable[[State], Working]]:
    """Each one's ratio, and then each one's interval."""

    def hazard_ratio(find: Callable[[State], Refit]) -> Callable[[State], Working]:
        return lambda state: ratio.refit_ratio(*find(state)[:4])

    def interval(find: Callable[[State], Refit]) -> Callable[[State], Working]:
        def make(state: State) -> Working:
            refit = find(state)
            if refit.profile:
                return ratio.found_by_search(refit.voice, f"interval, {refit.label}", refit.profile)
            return ratio.refit_interval(*refit[:4])

        return make

    ratios = {name: hazard_ratio(find) for name, find in refits.items()}
    return ratios | {f"{name}-interval": interval(find) for name, find in refits.items()}


def nested_test(voice: Voice, label: str, test: ChiSquared, unless: str) -> Working:
    if math.isnan(test.statistic):
        raise Refusal("that test cannot be computed")
    if voice.analysis.support.robust:
        return as_test(Working(f"χ² {label}, from the inverted matrix", test.statistic), test, unless)
    meaning = "The larger model's peak less the smaller's. Each is found by a search of its own."
    gain = Working("gain in log likelihood", test.statistic / 2, meaning=meaning)
    return as_test(worked(f"χ² {label}", Op.MULTIPLY, TWO, gain), test, unless)
