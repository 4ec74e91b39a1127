"""The ratios that a page gets by fitting the model again."""

from collections.abc import Callable
from typing import NamedTuple

from coxtui.document.working import Working
from coxtui.model.fit import Estimate
from coxtui.session.state import State
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import ratio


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
