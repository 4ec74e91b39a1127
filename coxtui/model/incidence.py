"""The probability of the event by each time, where something else may end a case first."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coxtui.model.arrays import Bools, Floats, Ints
from coxtui.model.cohort import Cohort
from coxtui.model.curve import Curve
from coxtui.model.kaplan_meier import KaplanMeier, kaplan_meier
from coxtui.model.risk import RiskSets

_ROUNDING = 1.5e-8


@dataclass(frozen=True, eq=False)
class Incidence:
    """Where nothing competes with the event, the two curves are one."""

    spared: Curve  # the share that has not had the event
    waiting: Curve  # the share that has had neither the event nor anything that rules it out

    def probability(self, horizon: float) -> float:
        return float(1 - self.spared.at(horizon))

    def restricted_mean(self, horizon: float) -> float:
        """The mean time until either ending, counted up to the horizon."""
        return self.waiting.area(horizon)


@dataclass(frozen=True, eq=False)
class ObservedIncidence(Incidence):
    """Aalen and Johansen's estimate, which is Kaplan and Meier's where nothing competes."""

    waiting: KaplanMeier
    events: Ints  # at each of its steps; the rest of those that end there are competing

    @cached_property
    def median(self) -> float:
        """When the probability reaches half; NaN if it never does."""
        time, spared = self.spared.time, self.spared.survival
        reached = int(np.count_nonzero(spared > 0.5 + _ROUNDING))
        if reached == len(time):
            return np.nan
        if spared[reached] < 0.5 - _ROUNDING or self.spared is not self.waiting:
            return float(time[reached])
        until = time[reached + 1] if reached + 1 < len(time) else self.waiting.risk.last_time
        return float((time[reached] + until) / 2)

    def one_case_share(self, horizon: float) -> float:
        """The most that one case's ending moves the curve, at its last step by the horizon or else at the horizon."""
        waiting, steps = self.waiting, int(self.waiting.steps_by(horizon))
        at_horizon = float(waiting.at(horizon)) / max(waiting.at_risk(horizon), 1)
        if not steps:
            return at_horizon
        return max(at_horizon, float(waiting.just_before(waiting.time[steps - 1]) / waiting.risk.at_risk[steps - 1]))


def observe(cohort: Cohort, rows: Bools) -> ObservedIncidence:
    """Of some rows, with strata pooled."""
    entry = None if cohort.risk.entry is None else cohort.risk.entry[rows]
    risk = RiskSets.form(cohort.risk.time[rows], cohort.ended[rows], entry)
    waiting = kaplan_meier(risk)
    if cohort.competing is None:
        return ObservedIncidence(waiting, waiting, risk.events)
    is_event = cohort.risk.event[rows][risk.rows]
    events = np.bincount(risk.event_step[is_event[risk.event_rows]], minlength=len(risk))
    rises = waiting.just_before(risk.step_time) * events / risk.at_risk
    return ObservedIncidence(Curve(risk.step_time, np.maximum(1 - np.cumsum(rises), 0.0)), waiting, events)


def followed_until(time: Floats, ended: Bools, group: Ints, groups: int) -> Floats:
    """Each group's last time; infinity if its last cases all end then, as its curve stays at 0 for ever."""
    last = np.zeros(groups)
    np.maximum.at(last, group, time)
    someone_left = np.bincount(group[(time == last[group]) & ~ended], minlength=groups) > 0
    return np.where(someone_left, last, np.inf)


def first_long_gaps(risk: RiskSets, share: float) -> Floats:
    """When each stratum first has nobody at risk for more than that share of its follow-up; infinity if never."""
    starts = np.full(risk.strata, np.inf)
    if risk.entry is None or not len(risk.time):
        return starts
    order = np.lexsort((risk.entry, risk.stratum))
    stratum, entry = risk.stratum[order], np.maximum(risk.entry[order], 0.0)
    distinct, rank = np.unique(risk.time[order], return_inverse=True)
    reached = distinct[np.maximum.accumulate(stratum * len(distinct) + rank) % len(distinct)]
    first, last = np.searchsorted(stratum, stratum), np.searchsorted(stratum, stratum, side="right") - 1
    long = (stratum[1:] == stratum[:-1]) & (entry[1:] - reached[:-1] > share * (reached[last] - entry[first])[1:])
    np.minimum.at(starts, stratum[1:][long], reached[:-1][long])
    return starts


def yet_to_enter(risk: RiskSets, arrivals: Bools) -> Ints:
    """For each step, how many of the marked rows of its stratum enter later."""
    size = len(risk) + 1
    origins = risk.stratum_steps[risk.stratum[arrivals]]
    return np.cumsum(np.bincount(origins, minlength=size) - np.bincount(risk.first[arrivals], minlength=size))[:-1]
