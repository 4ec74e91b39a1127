"""The log-rank test, event by event."""

import math
from collections.abc import Callable

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.support import Unsupported
from coxtui.document import numbers
from coxtui.document.working import Op, Working
from coxtui.model.arrays import Floats, Ints
from coxtui.model.distributions import ChiSquared
from coxtui.model.refusal import Refusal
from coxtui.session.state import State
from coxtui.topics.shared import claims
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.arithmetic import ONE, Series, counted, squared, total, worked


def as_test(working: Working, test: ChiSquared, unless: str) -> Working:
    """A test's statistic, which a click on its p opens too."""
    meaning = (
        f"If {unless}, a χ² (chi-squared) on {test.df} df would be at least this large with probability "
        f"{numbers.p_equals(test.p)}."
    )
    written = (numbers.fixed(test.statistic, 2), numbers.p_value(test.p), numbers.percent(test.p))
    return working._replace(label=f"{working.label} ({numbers.p_equals(test.p)})", meaning=meaning, written=written)


class _Tables:
    """Who was at risk, and who ended, at each event time."""

    def __init__(self, state: State) -> None:
        self._voice = Voice.of(state)
        self.found, self._source = curves.log_rank_parts(state.analysis, state.term)
        self._risk = self.found.risk

    def _count(self, label: str, rows: Ints, group: int | None = None) -> Working:
        if group is not None:
            label, rows = f"{label}, {self._voice.label(group)}", rows[self.found.group[rows] == group]
        return counted(label, len(rows), lambda: self._source[rows])

    def _when(self, step: int) -> str:
        return self._voice.event_time(self._risk, step)

    def _counts(self, step: int, group: int) -> tuple[Working, Working, Working]:
        """Everyone at risk, all that ended, and the group's share of those at risk."""
        members = self._risk.members(step)
        at_risk, ended = self._count("at risk", members), self._count("events", np.array(self._risk.ending(step)))
        return at_risk, ended, worked("the group's share", Op.DIVIDE, self._count("at risk", members, group), at_risk)

    def _gap(self, step: int, group: int) -> Working:
        _, ended, share = self._counts(step, group)
        meaning = (
            "With no difference in rates, a group would get the events in proportion to its share of those at risk."
        )
        expected = worked("expected", Op.MULTIPLY, ended, share, meaning=meaning)
        observed = self._count("events", np.array(self._risk.ending(step)), group)
        return worked(self._when(step), Op.SUBTRACT, observed, expected, meaning="Observed minus expected events.")

    def _variance(self, step: int, group: int) -> Working:
        at_risk, ended, share = self._counts(step, group)
        factors = [ended, share, worked("the rest's share", Op.SUBTRACT, ONE, share)]
        if ended.value > 1:
            left = worked("those left", Op.SUBTRACT, at_risk, ended)
            factors.append(
                worked("allowance for ties", Op.DIVIDE, left, worked("all but one", Op.SUBTRACT, at_risk, ONE))
            )
        return worked(self._when(step), Op.MULTIPLY, *factors, meaning="How far this time's gap would stray by chance.")

    def _series(self, values: Floats, item: Callable[[int], Working]) -> Series:
        risk = self._risk
        return Series(
            len(risk),
            lambda: values,
            item,
            lambda first, last: f"{self._when(first)} to {self._when(last)}",
            lambda within: self._source[(risk.first < within.stop) & (risk.stop > within.start)],
        )

    def surplus(self, group: int) -> Working:
        series = self._series(self.found.gaps(group), lambda step: self._gap(step, group))
        meaning = "How many more events the group had than it would with no difference in rates."
        return total(f"observed − expected, {self._voice.label(group)}", series, meaning=meaning)

    def variance(self, group: int) -> Working:
        series = self._series(self.found.variances(group), lambda step: self._variance(step, group))
        return total("its variance", series, meaning="How large that square would be on average, by chance alone.")


def log_rank(state: State) -> Working:
    test = curves.observed(state.analysis, state.term).log_rank
    if isinstance(test, Unsupported):
        raise Refusal(claims.withheld(Voice.of(state), test, "log-rank tests").text)
    if math.isnan(test.statistic):
        raise Refusal("the log-rank test cannot be computed here, as no risk set tells two groups apart")

    def squared_over_variance() -> list[Working]:
        tables = _Tables(state)
        group = state.pair[0] if len(state.groups) == 2 else tables.found.kept[0]
        return [squared("the surplus, squared", tables.surplus(group)), tables.variance(group)]

    def by_group() -> list[Working]:
        tables, meaning = _Tables(state), "With more than two groups the variance is a matrix, which is inverted."
        return [
            worked(
                Voice.of(state).label(group),
                Op.MULTIPLY,
                tables.surplus(group),
                Working("its weight, from the inverted matrix", float(weight), meaning=meaning),
                meaning="One group is left out, as the others' surpluses settle its own.",
            )
            for group, weight in zip(tables.found.kept, tables.found.solved, strict=True)
        ]

    op, parts = (Op.DIVIDE, squared_over_variance) if test.df == 1 else (Op.ADD, by_group)
    found = Working("log-rank χ²", test.statistic, op, parts)
    voice = Voice.of(state)
    within = f" {voice.each_stratum}" if state.analysis.support.stratified else ""
    return as_test(found, test, f"the groups' rates of {voice.counted_event} were the same{within}")
