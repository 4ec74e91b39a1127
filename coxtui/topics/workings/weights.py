"""Weights, their sums, and chances, at one value of each β."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from coxtui.document import numbers
from coxtui.document.text import clip
from coxtui.document.working import Op, Working
from coxtui.model.arrays import Floats, Ints
from coxtui.model.distributions import exp
from coxtui.model.steps import Steps
from coxtui.session.state import State
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.arithmetic import ONE, Series, counted, numbered, total, worked
from coxtui.topics.workings.source import Source, Subject

FITTED = "The fitted β: the value that gives the events that happened their highest chance. It is found by search."
SUPPOSED = "A value that is being tried, not a finding."
HELD = "This term has no finite estimate, so its β stays where the search stopped."
IN_RANGE = 200.0  # past this log weight, products of weights could overflow

type Origin = Floats | None  # a value of each term, from which x is measured to keep weights in range


class Weighing:
    """An `origin` is the same for every case in a ratio of weights, so it cancels."""

    def __init__(self, voice: Voice, steps: Steps, beta_meaning: Callable[[int], str], whose: str = "") -> None:
        self.voice = voice
        self.steps = steps
        self.risk = steps.cohort.risk
        self.source = Source(voice, steps.cohort)
        self._beta_meaning = beta_meaning
        self.whose = whose  # ends the labels, if these weights are not for the event

    @classmethod
    def of(cls, state: State) -> Weighing:
        """At the β that the page shows."""

        def beta_meaning(term: int) -> str:
            if term == state.term and not state.shows_fit:
                return SUPPOSED
            if state.analysis.supposed is not None:
                return SUPPOSED
            return FITTED if state.analysis.fit().estimate(term).finite else HELD

        return cls(Voice.of(state), state.steps, beta_meaning)

    def step(self, position: int) -> int:
        return int(self.risk.in_time_order[position])

    @cached_property
    def positions(self) -> Ints:
        """Of each step."""
        return np.argsort(self.risk.in_time_order)

    def when(self, position: int) -> str:
        return self.voice.event_time(self.risk, self.step(position))

    def origin_at(self, position: int) -> Origin:
        """The risk set's heaviest case, if one is needed."""
        if abs(float(self.steps.log_weight_sum(position))) <= IN_RANGE:
            return None
        rows = self.risk.members(self.step(position))
        return self.steps.cohort.x[:, rows[self.steps.log_shares(position, rows).argmax()]]

    def log_weights(self, rows: Ints | range, origin: Origin) -> Floats:
        if origin is None:
            return self.steps.log_weights(rows)
        return self.steps.beta @ (self.steps.cohort.x[:, rows] - origin[:, None])

    def log_denominators(self, position: int, origin: Origin) -> Floats:
        steps, first = self.steps, self.risk.ending(self.step(position))[:1]
        if origin is None:
            return steps.log_denominators(position)
        log_sum = self.log_weights(first, origin) - steps.log_shares(position, first)
        return log_sum + steps.log_shares_left(position)

    def beta(self, term: int) -> Working:
        names, value = self.voice.ledger.term_names, float(self.steps.beta[term])
        label = "β" if len(names) == 1 else f"β for {clip(names[term], 30)}"
        return Working(label + self.whose, value, meaning=self._beta_meaning(term))

    def _term_part(self, subject: Subject, term: int, label: str, origin: Origin) -> Working:
        def parts() -> list[Working]:
            x = subject.value_of(term)
            if origin is not None:
                why = "The same is taken from every case's x, to keep the weights in range. It cancels."
                common = Working("a common value", float(origin[term]), meaning=why)
                x = worked("x, from a common value", Op.SUBTRACT, x, common, meaning=why)
            return [self.beta(term), x]

        value = float(self._parts(subject, origin)[term]) + 0.0
        return Working(label, value, Op.MULTIPLY, parts, "A term's part is its β times the case's own value, x.")

    def _parts(self, subject: Subject, origin: Origin) -> Floats:
        return self.steps.beta * (subject.x if origin is None else subject.x - origin)

    def exponent(self, subject: Subject, origin: Origin) -> Working:
        names = self.voice.ledger.term_names
        if len(names) == 1:
            return self._term_part(subject, 0, "β·x", origin)
        parts = Series(
            len(names),
            lambda: self._parts(subject, origin),
            lambda term: self._term_part(subject, term, clip(names[term], 36), origin),
            numbered(f"{subject.name}'s terms"),
        )
        found = total("β·x", parts, meaning="Each term adds its own part, so cases alike in one can differ by another.")
        return found._replace(items=0, recurs=False)

    def weight(self, subject: Subject, origin: Origin = None) -> Working:
        log = float(self._parts(subject, origin).sum())
        beside = " in the same stratum" if self.risk.strata > 1 else ""
        meaning = (
            f"A weight, exp(β·x), is the case's {self.voice.rate} as a multiple "
            f"of that of a case{beside} whose every x is 0."
        )
        if origin is not None or self.whose:
            meaning = "A weight is exp(β·x). Only its size beside other cases' weights matters."
        label = f"weight of {subject.name}{self.whose}"
        return Working(label, exp(log), Op.EXP, lambda: [self.exponent(subject, origin)], meaning, log=log, recurs=True)

    def row_weight(self, row: int, origin: Origin = None) -> Working:
        return self.weight(self.source.subject(row), origin)

    def over_rows(
        self, size: int, rows: Callable[[], Ints], values: Callable[[], Floats], item: Callable[[int], Working]
    ) -> Series:
        """`item` is told a place among the rows."""
        name = self.source.name
        return Series(
            size,
            values,
            item,
            lambda first, last: f"{name(int(rows()[first]))} and the next {last - first:,}",
            lambda within: self.source.table_rows(rows()[within]),
        )

    def _weights(self, size: int, rows: Callable[[], Ints], origin: Origin) -> Series:
        members = cache(rows)

        def values() -> Floats:
            logs = self.log_weights(members(), origin)
            return np.where(logs > 690, np.inf, np.exp(np.minimum(logs, 690)))

        return self.over_rows(size, members, values, lambda place: self.row_weight(int(members()[place]), origin))

    def sum(self, position: int, origin: Origin = None) -> Working:
        step = self.step(position)
        log = float(
            self.steps.log_weight_sum(position) if origin is None else self.log_denominators(position, origin)[0]
        )
        count, words = int(self.risk.at_risk[step]), self.voice.words
        meaning = (
            f"The weights of the risk set: the {self.voice.cases(count)} still {words.at_risk} and being followed "
            f"just before {self.when(position)}."
        )
        label = f"sum of weights, {self.when(position)}{self.whose}"
        return total(label, self._weights(count, lambda: self.risk.members(step), origin), exp(log), meaning)._replace(
            log=log
        )

    def is_shrunk(self, draw: int) -> bool:
        return draw > 0 and self.steps.cohort.ties == "efron"

    def _gone(self, position: int, draw: int) -> Working:
        step = self.step(position)
        ending = self.risk.ending(step)
        tied = counted("tied events", len(ending), lambda: self.source.table_rows(ending))
        meaning = "Their order is unknown, so Efron's method takes an equal share of each tied weight off at each draw."
        return worked("share already drawn", Op.DIVIDE, counted("draws before this", draw), tied, meaning=meaning)

    def denominator(self, position: int, draw: int, origin: Origin) -> Working:
        whole = self.sum(position, origin)
        if not self.is_shrunk(draw):
            return whole
        step, gone = self.step(position), self._gone(position, draw)
        ending = np.array(self.risk.ending(step))
        tied = total(
            f"tied weights, {self.when(position)}{self.whose}", self._weights(len(ending), lambda: ending, origin)
        )
        removed = worked("taken off for earlier draws", Op.MULTIPLY, gone, tied, meaning=gone.meaning)
        log = float(self.log_denominators(position, origin)[draw])
        label = f"sum at draw {draw + 1:,}, {self.when(position)}{self.whose}"
        found = worked(label, Op.SUBTRACT, whole, removed, value=exp(log), meaning=gone.meaning)
        return found._replace(log=log, recurs=True)

    def chance(self, position: int, row: int) -> Working:
        log, words = float(self.steps.log_shares(position, [row])[0]), self.voice.words

        def parts() -> list[Working]:
            origin = self.origin_at(position)
            return [self.row_weight(row, origin), self.sum(position, origin)]

        meaning = (
            f"Weight / sum. If just one of the risk set {words.happened} at this time, "
            "this is the model's probability that it was this one."
        )
        return Working(f"chance of {self.source.name(row)}", exp(log), Op.DIVIDE, parts, meaning, log=log)

    def chance_in_draw(self, position: int, row: int, draw: int, value: float) -> Working:
        if not self.is_shrunk(draw):
            return self.chance(position, row)

        def parts() -> list[Working]:
            origin = self.origin_at(position)
            weight = self.row_weight(row, origin)
            if row in self.risk.ending(self.step(position)):
                left = worked("share not yet drawn", Op.SUBTRACT, ONE, self._gone(position, draw))
                weight = worked("what is left of its weight", Op.MULTIPLY, weight, left)
            return [weight, self.denominator(position, draw, origin)]

        return Working(f"chance of {self.source.name(row)} in draw {draw + 1:,}", value, Op.DIVIDE, parts)

    def over_events(
        self, positions: Ints | range, values: Callable[[], Floats], item: Callable[[int], Working]
    ) -> Series:
        """`item` is told a position."""

        def time(place: int) -> str:
            return self.voice.time(self.risk.step_time[self.step(int(positions[place]))])

        def rows(within: slice) -> Ints:
            marked = np.zeros(len(self.risk) + 1, dtype=int)
            marked[self.risk.in_time_order[positions[within]] + 1] = 1
            before = np.cumsum(marked)
            return self.source.table_rows(np.flatnonzero(before[self.risk.stop] > before[self.risk.first]))

        return Series(
            len(positions),
            values,
            lambda place: item(int(positions[place])),
            lambda first, last: f"{time(first)} to {time(last)}",
            rows,
        )

    def over_draws(self, position: int, values: Callable[[], Floats], item: Callable[[int], Working]) -> Series:
        step = self.step(position)
        return Series(
            int(self.risk.events[step]),
            values,
            item,
            numbered("draws"),
            lambda _: self.source.table_rows(self.risk.members(step)),
        )


def as_on_step(working: Working) -> Working:
    assert working.log is not None
    return working._replace(written=(numbers.from_log(working.log), numbers.product(working.log)))
