"""The log likelihood's slope and bend along one term, event by event."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from coxtui.document import numbers
from coxtui.document.working import Op, Working
from coxtui.model.arrays import Floats
from coxtui.model.draws import Draws
from coxtui.session.state import State
from coxtui.topics.shared import slope as findings
from coxtui.topics.workings.arithmetic import ONE, Series, counted, squared, total, without_rounding_error, worked
from coxtui.topics.workings.weights import Weighing


class EventTime:
    """One term's values in one risk set."""

    def __init__(self, weighing: Weighing, position: int) -> None:
        self._weighing = weighing
        self._position = position
        self._term = weighing.voice.term
        self._name = weighing.voice.term_name
        self._when = weighing.when(position)
        self._ending = weighing.risk.ending(weighing.step(position))

    @cached_property
    def _draws(self) -> Draws:
        return Draws(self._weighing.steps, self._position)

    @cached_property
    def _x(self) -> Floats:
        return self._weighing.steps.cohort.x[self._term, self._draws.rows]

    @cached_property
    def _means(self) -> Floats:
        """Rounding could put a mean outside the values, and give cases that are all alike a variance."""
        return self._draws.means(self._x).clip(self._x.min(), self._x.max())

    def _cell(self, row: int) -> Working:
        return self._weighing.source.x(self._term, row)

    def _in_draw(self, label: str, draw: int) -> str:
        return f"{label}, {self._when}" if len(self._ending) == 1 else f"{label}, draw {draw + 1:,} of {self._when}"

    def _by_chance(self, draw: int, values: Floats, part: Callable[[int], Working]) -> Series:
        """Each case's chance in a draw, times a value."""
        weighing, rows, shares = self._weighing, self._draws.rows, self._draws.shares(draw)

        def item(place: int) -> Working:
            row = int(rows[place])
            return Working(
                weighing.source.name(row),
                float(shares[place] * values[place]) + 0.0,
                Op.MULTIPLY,
                lambda: [weighing.chance_in_draw(self._position, row, draw, float(shares[place])), part(row)],
                "Each case counts by its chance of being the one drawn.",
            )

        return weighing.over_rows(len(rows), lambda: rows, lambda: shares * values, item)

    def _mean(self, draw: int) -> Working:
        meaning = f"The risk set's mean {self._name}, with each case counted by its chance."
        series = self._by_chance(draw, self._x, self._cell)
        return total(self._in_draw("expected", draw), series, float(self._means[draw]), meaning)

    def _distance(self, row: int, mean: Working) -> Working:
        return worked("distance from the expected value", Op.SUBTRACT, self._cell(row), mean)

    def _variance(self, draw: int) -> Working:
        mean = self._mean(draw)
        series = self._by_chance(
            draw, (self._x - mean.value) ** 2, lambda row: squared("squared distance", self._distance(row, mean))
        )
        meaning = f"How much {self._name} varies in this risk set. Where all are alike, an event tells nothing about β."
        return total(self._in_draw("variance", draw), series, meaning=meaning)

    def observed(self) -> Working:
        if len(self._ending) == 1:
            return self._cell(self._ending[0])
        rows = np.array(self._ending)
        values = self._weighing.steps.cohort.x[self._term, rows]
        series = self._weighing.over_rows(len(rows), lambda: rows, lambda: values, lambda n: self._cell(int(rows[n])))
        return total(f"observed, {self._when}", series, meaning=f"The total {self._name} of the tied events.")

    def expected(self) -> Working:
        if len(self._ending) == 1:
            return self._mean(0)
        draws = self._weighing.over_draws(self._position, lambda: self._means, self._mean)
        return total(
            f"expected, {self._when}", draws, meaning="Each tied event is a draw, with its own expected value."
        )

    def gap(self, value: float) -> Working:
        meaning = f"Observed minus expected {self._name}. Above 0, this event pulls β up; below 0, down."
        low, high = self._weighing.voice.analysis.term_range(self._term)
        value = without_rounding_error(value, high - low)
        return Working(f"gap, {self._when}", value, Op.SUBTRACT, lambda: [self.observed(), self.expected()], meaning)

    def information(self) -> Working:
        if len(self._ending) == 1:
            return self._variance(0)
        draws = self._weighing.over_draws(
            self._position, lambda: self._draws.variances(self._x - self._x[0]), self._variance
        )
        return total(f"variances, {self._when}", draws, meaning="Each tied event is a draw, with its own variance.")

    def residual(self, row: int) -> Working:
        """One row's part in this gap."""
        weighing, count = self._weighing, len(self._ending)
        place = int(np.searchsorted(self._draws.rows, row))
        drawn = Working("not drawn", 0.0)
        if row in self._ending:
            drawn = worked("its share of each draw", Op.DIVIDE, ONE, counted("events at this time", count))

        def in_draw(draw: int) -> Working:
            chance = weighing.chance_in_draw(self._position, row, draw, float(self._draws.shares(draw)[place]))
            surprise = worked("drawn, less its chance", Op.SUBTRACT, drawn, chance)
            return worked(self._in_draw("part", draw), Op.MULTIPLY, self._distance(row, self._mean(draw)), surprise)

        def values() -> Floats:
            return (self._x[place] - self._means) * (drawn.value - self._draws.shares_of(place))

        return in_draw(0) if count == 1 else total(self._when, weighing.over_draws(self._position, values, in_draw))


def slope_at(weighing: Weighing, gaps: Floats, label: str) -> Working:
    series = weighing.over_events(
        range(len(gaps)), lambda: gaps, lambda position: EventTime(weighing, position).gap(float(gaps[position]))
    )
    meaning = (
        "Each event's observed minus expected x, added up. Above 0 the curve climbs to the right; at the peak it is 0."
    )
    if weighing.steps.cohort.terms > 1 and not weighing.voice.analysis.fit().converged:
        meaning += " Here it is only near 0 there, as an infinite β is held at a finite value."
    found = total(label, series, meaning=meaning)
    return _as_on_peak(found)


def information_at(weighing: Weighing, value: float) -> Working:
    """In a model of one term."""
    analysis = weighing.voice.analysis
    series = weighing.over_events(
        range(len(weighing.risk)),
        lambda: analysis.along(0).information_by_step(float(weighing.steps.beta[0])),
        lambda position: EventTime(weighing, position).information(),
    )
    meaning = "How sharply the log likelihood bends: each event adds the variance of x in its risk set."
    return total("information", series, value, meaning)


def _as_on_peak(working: Working) -> Working:
    return working._replace(written=(numbers.fixed(working.value), numbers.fixed(working.value, 1)))


def slope(state: State) -> Working:
    return slope_at(Weighing.of(state), findings.slope(state.analysis, state.term, state.beta).gap, "slope")


def gap(state: State) -> Working:
    value = float(findings.slope(state.analysis, state.term, state.beta).gap[state.position])
    return _as_on_peak(EventTime(Weighing.of(state), state.position).gap(value))


def expected(state: State) -> Working:
    return _as_on_peak(EventTime(Weighing.of(state), state.position).expected())


def all_expected(state: State) -> Working:
    weighing, values = Weighing.of(state), findings.slope(state.analysis, state.term, state.beta).expected
    series = weighing.over_events(range(len(values)), lambda: values, lambda each: EventTime(weighing, each).expected())
    return _as_on_peak(total("expected, all events", series, meaning="The slope is the observed total less this."))
