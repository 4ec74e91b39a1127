"""What was observed: a curve's height, the area under it, and its median."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.curves import SupportedCurve
from coxtui.document import numbers
from coxtui.document.text import joined
from coxtui.document.working import Op, Working
from coxtui.model.arrays import Bools, Floats, Ints
from coxtui.model.curve import Curve
from coxtui.model.incidence import ObservedIncidence
from coxtui.model.refusal import Refusal
from coxtui.session.state import State
from coxtui.topics.shared import claims
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.arithmetic import ONE, TWO, Series, counted, total, worked
from coxtui.topics.workings.source import Source

type EndsAt = Callable[[int], Working]


def as_share(working: Working) -> Working:
    return working._replace(written=(numbers.percent(working.value), numbers.fixed(working.value)))


def area(voice: Voice, label: str, curve: Curve, horizon: float, time: EndsAt, height: EndsAt) -> Working:
    """Under a curve, as a strip before each step and one after the last. `time` and `height` are told a step."""
    steps = int(curve.steps_by(horizon))
    edges = np.concatenate([[0.0], curve.time[:steps], [horizon]])

    def name(first: int, last: int) -> str:
        return f"{voice.time(edges[first])} to {voice.time(edges[last + 1])}"

    def strip(index: int) -> Working:
        start = time(index - 1) if index else Working("time zero", 0.0)
        end = time(index) if index < steps else Working("the horizon", horizon)
        level = height(index - 1) if index else Working("everyone, before the first step", 1.0)
        width = worked(f"its width, in {voice.words.units}", Op.SUBTRACT, end, start)
        return worked(
            name(index, index), Op.MULTIPLY, width, level, meaning="A strip's area is its width times its height."
        )

    def strips() -> Floats:
        return np.diff(edges) * np.append(1.0, curve.survival[:steps])

    meaning = (
        f"The area under the curve, strip by strip: the mean {voice.words.units} {voice.waiting}, up to the horizon."
    )
    value, wide = curve.area(horizon), np.flatnonzero(np.diff(edges))
    if voice.length_units != voice.words.units:
        meaning += f" That is {voice.length(value)} {voice.length_units}."
    if voice.ledger.settings.landmark is not None or voice.analysis.support.enters_late:
        meaning += " It still counts from time zero."
    series = Series(
        len(wide),
        lambda: strips()[wide],
        lambda place: strip(int(wide[place])),
        lambda first, last: name(int(wide[first]), int(wide[last])),
    )
    found = total(label, series, value, meaning)
    return found._replace(written=(voice.length(found.value),))


class Seen:
    """One observed curve. `among` marks the cohort's rows that it was made from."""

    def __init__(
        self, source: Source, incidence: ObservedIncidence, among: Callable[[], Bools], whose: str, conditions: str = ""
    ) -> None:
        self._conditions = conditions
        self._source = source
        self._voice = source.voice
        self._incidence = incidence
        self._risk = incidence.waiting.risk
        self._among = among
        self._whose = whose
        self._competes = incidence.spared is not incidence.waiting

    @classmethod
    def of(cls, state: State, group: int, time: float) -> Seen:
        voice, groups, seen = Voice.of(state), state.groups, curves.observed(state.analysis, state.term)
        incidence = supported(voice, seen.curves[group], time)
        conditions = joined(*claims.conditions(voice, seen.conditions, [("", seen.curves[group].reach.span)]))
        return cls(Source(voice), incidence, lambda: groups.of_row == group, voice.label(group), conditions)

    def _qualified(self, working: Working) -> Working:
        return working._replace(meaning=joined(working.meaning, self._conditions))

    @cached_property
    def _cohort_rows(self) -> Ints:
        return np.flatnonzero(self._among() & self._source.cohort.until_first_event)[self._risk.rows]

    def _lit(self, rows: Ints | range) -> Ints:
        return self._source.table_rows(self._cohort_rows[rows])

    def _when(self, step: int) -> str:
        return self._voice.time(self._risk.step_time[step])

    def _series(self, size: int, values: Callable[[], Floats], item: Callable[[int], Working]) -> Series:
        def rows(within: slice) -> Ints:
            return self._lit(np.flatnonzero((self._risk.first < within.stop) & (self._risk.stop > within.start)))

        return Series(size, values, item, lambda first, last: f"{self._when(first)} to {self._when(last)}", rows)

    def _at_risk(self, step: int) -> Working:
        meaning = (
            f"Still {self._voice.words.at_risk} and being followed just before. One that is censored later counts."
        )
        return counted("at risk", self._risk.at_risk[step], lambda: self._lit(self._risk.members(step)), meaning)

    def _factor(self, step: int) -> Working:
        at_risk, happened = self._at_risk(step), self._voice.words.happened
        ended = counted(
            "had either ending" if self._competes else happened,
            self._risk.events[step],
            lambda: self._lit(self._risk.ending(step)),
        )
        left = worked("got past it", Op.SUBTRACT, at_risk, ended)
        meaning = "Of those at risk just before this time, the share that got past it."
        return worked(self._when(step), Op.DIVIDE, left, at_risk, meaning=meaning)

    def _waiting(self, steps: int, when: str) -> Working:
        """After that many steps."""
        risk, voice = self._risk, self._voice
        state = "with neither ending" if self._competes else voice.words.without_event
        meaning = (
            "Kaplan–Meier's estimate: to get this far is to get past each event time, so those shares are multiplied."
        )
        return total(
            f"share {state} {when}, {self._whose}",
            self._series(steps, lambda: 1 - risk.events / risk.at_risk, self._factor),
            float(self._incidence.waiting.survival[steps - 1]) if steps else 1.0,
            meaning if steps else "No event has come yet, so the curve has not stepped.",
            Op.MULTIPLY,
        )

    def survival(self, time: float) -> Working:
        return self._qualified(
            as_share(self._waiting(int(self._incidence.waiting.steps_by(time)), f"past {self._voice.time(time)}"))
        )

    def _rise(self, step: int) -> Working:
        def rows() -> Ints:
            ending = self._cohort_rows[self._risk.ending(step)]
            return self._source.table_rows(ending[self._source.cohort.risk.event[ending]])

        events = counted(self._voice.words.happened, self._incidence.events[step], rows)
        share = worked("share of those at risk", Op.DIVIDE, events, self._at_risk(step))
        meaning = "Only those with neither ending can have the event now."
        return worked(self._when(step), Op.MULTIPLY, self._waiting(step, "until then"), share, meaning=meaning)

    def probability(self, time: float) -> Working:
        return self._qualified(self._probability(time))

    def _probability(self, time: float) -> Working:
        voice, value = self._voice, self._incidence.probability(time)
        label = f"observed by {voice.time(time)}, {self._whose}"
        if not self._competes:
            meaning = f"The estimated probability of {voice.counted_event} by then: all, less the share without it."
            return as_share(worked(label, Op.SUBTRACT, ONE, self.survival(time), value=value, meaning=meaning))
        spared = self._incidence.spared
        rises = self._series(int(spared.steps_by(time)), lambda: -np.diff(spared.survival, prepend=1.0), self._rise)
        return as_share(
            total(label, rises, value, "Aalen–Johansen's estimate: the curve's rise at each time, added up.")
        )

    def time(self, step: int) -> Working:
        return self._source.time(int(self._cohort_rows[self._risk.step_row[step]]))

    def mean(self, horizon: float) -> Working:
        found = area(
            self._voice,
            f"observed mean {self._voice.words.units}, {self._whose}",
            self._incidence.waiting,
            horizon,
            self.time,
            lambda step: self._waiting(step + 1, f"past {self._when(step)}"),
        )
        return self._qualified(found)._replace(rows=lambda: self._lit(range(len(self._risk.time))))

    def median(self) -> Working:
        return self._qualified(self._median())

    def _median(self) -> Working:
        value, times = self._incidence.median, self._risk.step_time
        step = int(np.searchsorted(times, value, side="right")) - 1
        label = f"median {self._voice.words.units}, {self._whose}"
        written = (self._voice.moment(value, 4).split()[0],)
        if times[step] == value:
            meaning = "The first event time at which the curve reaches half."
            return self.time(step)._replace(label=label, meaning=meaning, written=written)
        end = self.time(step + 1) if step + 1 < len(times) else Working("the last time followed", self._risk.last_time)
        meaning = "The curve is at exactly half between these two times, so the median is midway."
        both = worked("both ends of that stretch", Op.ADD, self.time(step), end)
        return worked(label, Op.DIVIDE, both, TWO, value=value, meaning=meaning)._replace(written=written)


def supported(voice: Voice, curve: SupportedCurve[ObservedIncidence], time: float) -> ObservedIncidence:
    if unsupported := curve.reach.at(time):
        raise Refusal(claims.withheld(voice, unsupported, "observed figures").text)
    assert curve.incidence
    return curve.incidence


def median(state: State, group: int) -> Working:
    seen = curves.observed(state.analysis, state.term)
    if unsupported := seen.curves[group].reach.withheld:
        raise Refusal(claims.withheld(Voice.of(state), unsupported, "medians").text)
    value = seen.median(group)
    if math.isnan(value):
        raise Refusal(f"there is no median for {Voice.of(state).label(group)}, as no curve for it reaches half")
    return Seen.of(state, group, value).median()
