"""The figures that the report gives: the observed ones, the model's, or both."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from coxtui.analysis import curves, intervals
from coxtui.analysis.analysis import Analysis
from coxtui.analysis.intervals import Compared
from coxtui.analysis.jobs import result
from coxtui.analysis.support import Condition
from coxtui.session.state import State
from coxtui.topics.horizon.pair import Pair, model_pair, observed_pair
from coxtui.topics.shared.voice import Voice

_FEWEST_LEFT = 10  # at risk in each group, for the later shares to be given


class Source(NamedTuple):
    is_model: bool
    labels: list[str]
    curves: Pair
    found: list[Compared]  # for each horizon
    late_time: float
    later: Compared | None  # by then, if the horizons are early and could hide a gap that opens or turns round


def sources_for(state: State, horizons: Sequence[float]) -> list[Source]:
    """The model's come first where they adjust for something or read a number, and else only stand in."""
    if Condition.AVERAGED in state.analysis.support.model_conditions or _reads_a_line(state, max(horizons)):
        return [*_modelled(state, horizons), *_observed(state, horizons)]
    return _observed(state, horizons) or _modelled(state, horizons)


def _reads_a_line(state: State, horizon: float) -> bool:
    """For a number with many values; or with a few, if the lowest or the highest is too rare to speak for itself."""
    groups = state.groups
    if groups.levels or len(groups) < 3:
        return groups.cut is not None
    return any(curves.observed(state.analysis, state.term).is_thin(group, horizon) for group in state.pair)


def shows_model(state: State) -> bool:
    return any(source.is_model for source in sources_for(state.at_fit(), [state.horizon]))


def _observed(state: State, horizons: Sequence[float]) -> list[Source]:
    return _source(state, False, partial(intervals.observed, state.analysis, state.term, state.pair), horizons)


def _modelled(state: State, horizons: Sequence[float]) -> list[Source]:
    own, base = curves.as_supposed(state.analysis, state.term, state.pair)
    return _source(state, True, partial(intervals.modelled, state.analysis, own, base), horizons)


def _source(state: State, is_model: bool, by: Callable[[float], Compared], horizons: Sequence[float]) -> list[Source]:
    """Empty if it has no figure."""
    found, voice = list(map(by, horizons)), Voice.of(state)
    if all(side.withheld for each in found for side in (each.own, each.base)):
        return []
    pair, label = (model_pair(state), voice.model_label) if is_model else (observed_pair(state), voice.label)
    late = _late_time(state, pair)
    is_early = late >= 1.5 * max(horizons) and not found[-1].difference.withheld
    return [Source(is_model, list(map(label, state.pair)), pair, found, late, by(late) if is_early else None)]


def _late_time(state: State, pair: Pair) -> float:
    """Once most endings have come, if both curves reach that far and both groups still have some at risk."""
    analysis = state.analysis
    until = min(_thin_from(analysis, state.term), *(curve.reach.span.until for curve in pair))
    return min(analysis.late_time, analysis.rounded_down(max(until, 0.0)))


@result("Looking at the follow-up", 6)
def _thin_from(analysis: Analysis, term: int) -> float:
    """The last time at which both of the term's groups have enough at risk."""
    groups, counted = analysis.groups(term), analysis.cohort.until_first_event
    return min(analysis.risk.last_with(_FEWEST_LEFT, counted & (groups.of_row == group)) for group in groups.pair(term))
