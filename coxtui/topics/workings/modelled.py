"""What the model predicts: the baseline hazard, and from it probabilities and mean times."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.supposing import Cases, Supposed, cases_if, rows_behind
from coxtui.document import numbers
from coxtui.document.text import joined
from coxtui.document.working import Op, Working
from coxtui.model.arrays import Floats, Ints
from coxtui.model.competing import TwoHazards
from coxtui.model.distributions import exp
from coxtui.model.prediction import Baseline
from coxtui.model.refusal import Refusal
from coxtui.model.risk import SAME_TIME
from coxtui.model.steps import Slice
from coxtui.session.state import State
from coxtui.topics.shared import claims
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.arithmetic import MINUS_ONE, ONE, Series, counted, total, worked
from coxtui.topics.workings.observed import area, as_share
from coxtui.topics.workings.source import Source, Subject
from coxtui.topics.workings.weights import IN_RANGE, Origin, Weighing


class Hazard:
    """One ending's baseline, with the weights that it goes with."""

    def __init__(self, weighing: Weighing, baseline: Baseline, scale: float = 1.0) -> None:
        self._weighing = weighing
        self._baseline = baseline
        self._scale = scale

    def _origin(self, stratum: int, x: Floats | None) -> tuple[Origin, float]:
        """For a case or for none; and what to add to the log of the model's baseline, which is a typical case's."""
        beta, centre = self._baseline.beta, self._baseline.cohort.centre[:, stratum]
        if x is not None and abs(lift := float(beta @ (x - centre))) > IN_RANGE:
            return x, lift
        log_weight = float(beta @ centre)
        return (centre, 0.0) if abs(log_weight) > IN_RANGE else (None, -log_weight)

    def _steps(self, stratum: int, time: float, before: bool = False) -> range:
        risk = self._weighing.risk
        first, stop = risk.stratum_steps[stratum : stratum + 2]
        times = risk.step_time[first:stop]
        passed = np.searchsorted(times, time) if before else np.searchsorted(times, time * (1 + SAME_TIME), "right")
        return range(first, first + passed)

    def _rise(self, step: int, x: Floats | None) -> Working:
        weighing, stratum = self._weighing, int(self._weighing.risk.step_stratum[step])
        position, (origin, lift) = int(weighing.positions[step]), self._origin(stratum, x)
        value = exp(float(self._baseline.log_rises[step]) + lift)
        label, ending = f"rise, {weighing.when(position)}{weighing.whose}", weighing.risk.ending(step)
        meaning = "Events for each unit of weight at risk: the hazard, at this time, of a case whose weight is 1."
        if len(ending) == 1 or not weighing.is_shrunk(1):
            events = counted("events", len(ending), lambda: weighing.source.table_rows(ending))
            found = worked(label, Op.DIVIDE, events, weighing.sum(position, origin), value=value, meaning=meaning)
            return found._replace(recurs=True)
        draws = weighing.over_draws(
            position,
            lambda: np.exp(-weighing.log_denominators(position, origin)),
            lambda draw: worked(f"draw {draw + 1:,}", Op.DIVIDE, ONE, weighing.denominator(position, draw, origin)),
        )
        return total(label, draws, value, meaning)

    def baseline(self, stratum: int, time: float, before: bool = False, x: Floats | None = None) -> Working:
        weighing, voice, steps = self._weighing, self._weighing.voice, self._steps(stratum, time, before)
        origin, lift = self._origin(stratum, x)
        rises = weighing.over_events(
            weighing.positions[steps.start : steps.stop],
            lambda: np.exp(np.minimum(self._baseline.log_rises[steps.start : steps.stop] + lift, 690)),
            lambda position: self._rise(weighing.step(position), x),
        )
        where = f", {voice.stratum(stratum)}" if weighing.risk.strata > 1 else ""
        whose = "a case whose every x is 0"
        if origin is not None:
            whose = (
                f"a case whose x is {', '.join(map(numbers.plain, origin[:6].tolist()))}, as at 0 it is out of range"
            )
            where += ", not at x = 0"
        return total(
            f"baseline {'before' if before else 'by'} {voice.time(time)}{where}{weighing.whose}",
            rises,
            exp(float(self._baseline.log_hazard[steps[-1]]) + lift) if steps else 0.0,
            f"H₀: the hazard of {whose}, added up over the event times so far. It is not a probability.",
        )

    def _for(self, subject: Subject, label: str, baseline: Working) -> Working:
        parts = [baseline, self._weighing.weight(subject, self._origin(subject.stratum, subject.x)[0])]
        if self._scale != 1:
            parts.append(Working("the baseline's multiplier", self._scale, meaning="A what-if, set with + and −."))
        meaning = "A case's hazard is the baseline's, times its weight."
        return worked(label + self._weighing.whose, Op.MULTIPLY, *parts, meaning=meaning)

    def so_far(self, subject: Subject, time: float, before: bool) -> Working:
        return self._for(subject, "hazard added up", self.baseline(subject.stratum, time, before, subject.x))

    def just_then(self, subject: Subject, time: float) -> Working:
        steps, earlier = self._steps(subject.stratum, time), self._steps(subject.stratum, time, before=True)
        if len(steps) == len(earlier):
            return Working(
                f"hazard just then{self._weighing.whose}", 0.0, meaning="There is no such ending at this time."
            )
        return self._for(subject, "hazard just then", self._rise(steps[-1], subject.x))


def _escaping(label: str, hazard: Working) -> Working:
    meaning = "The probability of escaping a hazard that adds up to H is exp(−H)."
    return worked(label, Op.EXP, worked("minus the hazard", Op.MULTIPLY, MINUS_ONE, hazard), meaning=meaning)


class Prediction:
    """The model at the β that the page shows. `scale` multiplies the event's baseline."""

    def __init__(self, state: State, horizon: float, supposed: Supposed, scale: float = 1.0) -> None:
        analysis, self.voice = state.analysis, Voice.of(state)
        if unsupported := curves.supposed_reach(analysis, supposed, state.supposed_beta).at(horizon):
            raise Refusal(claims.withheld(self.voice, unsupported, claims.MODEL).text)
        self._state = state
        self._scale = scale
        self._unscaled = curves.hazards(analysis, state.term, state.supposed_beta)
        self.model = self._unscaled.scaled(scale)

    @cached_property
    def _hazards(self) -> list[Hazard]:
        model, weighing = self._unscaled, Weighing.of(self._state)
        if not isinstance(model, TwoHazards):
            return [Hazard(weighing, model, self._scale)]
        rival = model.rival
        steps = Slice(rival.cohort, rival.beta, 0).steps(float(rival.beta[0]))
        meaning = f"From a second fit of the same terms, to {self.voice.rivals}."
        theirs = Weighing(self.voice, steps, lambda _: meaning, " (competing)")
        return [Hazard(weighing, model.event, self._scale), Hazard(theirs, rival)]

    @property
    def baselines(self) -> list[Baseline]:
        return [self.model.event, self.model.rival] if isinstance(self.model, TwoHazards) else [self.model]

    def waiting(self, subject: Subject, time: float, before: bool = False) -> Working:
        own, *rival = (hazard.so_far(subject, time, before) for hazard in self._hazards)
        if rival:
            return _escaping(f"neither ending yet, {subject.name}", worked("both hazards", Op.ADD, own, *rival))
        return _escaping(f"{self.voice.words.without_event}, {subject.name}", own)

    def _taken(self, subject: Subject, time: float) -> Working:
        """How much of the probability comes at one time."""
        own, rival = (hazard.just_then(subject, time) for hazard in self._hazards)
        both = worked("both hazards just then", Op.ADD, own, rival)
        falls = worked("ends then, in either way", Op.SUBTRACT, ONE, _escaping("gets past that time", both))
        share = worked("the event's share of that", Op.DIVIDE, own, both)
        meaning = "To have the event now, a case must have had neither ending yet, end now, and end in the event."
        return worked(
            self.voice.time(time), Op.MULTIPLY, self.waiting(subject, time, True), falls, share, meaning=meaning
        )

    def probability(self, subject: Subject, label: str, horizon: float, value: float) -> Working:
        meaning = f"The model's probability of {self.voice.words.event} by then, for {subject.name}."
        model = self.model
        if not isinstance(model, TwoHazards):
            return Working(label, value, Op.SUBTRACT, lambda: [ONE, self.waiting(subject, horizon)], meaning)
        times = model.event.rises_in(subject.stratum)[0]
        times = times[times <= horizon * (1 + SAME_TIME)]
        series = Series(
            len(times),
            lambda: model.rises_for(subject.x, subject.stratum),
            lambda place: self._taken(subject, float(times[place])),
            lambda first, last: f"{self.voice.time(times[first])} to {self.voice.time(times[last])}",
        )
        everyone = self._state.analysis.cohort
        found = total(label, series, value, meaning)
        return found._replace(rows=lambda: everyone.source[everyone.risk.stratum == subject.stratum])


class Population:
    """The cases over which a prediction is averaged: rows of a cohort, with one group's values or their own."""

    def __init__(
        self,
        prediction: Prediction,
        source: Source,
        rows: Ints,
        cases: Callable[[], Cases],
        subject: Callable[[int], Subject],
    ) -> None:
        """`cases` are as large as the ledger, so they are not kept. `subject` is told a place among the rows."""
        self._prediction = prediction
        self._source = source
        self._rows = rows
        self._cases = cases
        self._subject = subject

    @classmethod
    def as_they_are(cls, prediction: Prediction, source: Source, rows: Ints) -> Population:
        def cases() -> Cases:
            return Cases(source.cohort.x[:, rows], source.cohort.risk.stratum[rows])

        return cls(prediction, source, rows, cases, lambda place: source.subject(int(rows[place])))

    @classmethod
    def supposing(cls, prediction: Prediction, supposed: Supposed, label: str) -> Population:
        source, ledger = Source(prediction.voice), prediction.voice.ledger
        rows = rows_behind(ledger, supposed)

        def subject(place: int) -> Subject:
            row, case = int(rows[place]), cases_if(ledger, supposed, rows[[place]])
            name = label if len(rows) == 1 else f"{source.name(row)} if {label}"
            return source.supposed(row, name, supposed.settings, case.x[:, 0], int(case.strata[0]))

        return cls(prediction, source, rows, lambda: cases_if(ledger, supposed, rows), subject)

    def _averaged(self, label: str, values: Floats, item: Callable[[Subject, str, float], Working]) -> Working:
        rows, source, words = self._rows, self._source, self._prediction.voice.words
        if len(rows) == 1:
            return item(self._subject(0), label, float(values[0]))

        def each(place: int) -> Working:
            subject = self._subject(place)
            return item(subject, subject.name, float(values[place]))

        series = Series(
            len(rows),
            lambda: values,
            each,
            lambda first, last: f"{source.name(int(rows[first]))} and the next {last - first:,}",
            lambda within: source.table_rows(rows[within]),
        )
        meaning = f"The model gives each {words.case} its own figure, from its other values. This is their mean."
        added = total(f"each {words.case}'s, added up", series)
        return worked(label, Op.DIVIDE, added, counted(words.cases, len(rows)), meaning=meaning)

    def probability(self, label: str, horizon: float) -> Working:
        prediction = self._prediction
        values = prediction.model.probabilities(*self._cases(), horizon)
        return as_share(
            self._averaged(label, values, lambda who, name, value: prediction.probability(who, name, horizon, value))
        )

    def waiting(self, time: float) -> Working:
        prediction, cases = self._prediction, self._cases()
        values = np.prod([1 - each.probabilities(*cases, time) for each in prediction.baselines], axis=0)
        label = f"its height, past {prediction.voice.time(time)}"
        return self._averaged(label, values, lambda who, name, _: prediction.waiting(who, time)._replace(label=name))


def baseline(state: State, time: float) -> Working:
    """In the selected case's stratum, or else the current event's."""
    analysis, risk = state.analysis, state.analysis.risk
    stratum = risk.step_stratum[state.step] if state.case is None else risk.stratum[analysis.last_row(state.case)]
    hazard = Hazard(Weighing.of(state), curves.baseline(analysis, state.term, None if state.shows_fit else state.beta))
    return hazard.baseline(int(stratum), time)


def probability(state: State, group: int, horizon: float, scale: float = 1.0) -> Working:
    supposed = Supposed.of(state.groups.setting(group))
    return supposed_probability(state, supposed, Voice.of(state).model_label(group), horizon, scale)


def supposed_probability(state: State, supposed: Supposed, name: str, horizon: float, scale: float = 1.0) -> Working:
    prediction = Prediction(state, horizon, supposed, scale)
    label = f"model by {prediction.voice.time(horizon)}, {name}"
    found = Population.supposing(prediction, supposed, name).probability(label, horizon)
    span = curves.supposed_reach(state.analysis, supposed, state.supposed_beta).span
    conditions = claims.conditions(prediction.voice, state.analysis.support.probability_conditions, [(name, span)])
    return found._replace(meaning=joined(found.meaning, *conditions))


def case_probability(state: State, case: int) -> Working:
    prediction, source = Prediction(state, state.horizon, Supposed()), Source(Voice.of(state))
    row = state.analysis.last_row(case)
    label = f"model by {source.voice.time(state.horizon)}, {source.name(row)}"
    return Population.as_they_are(prediction, source, np.array([row])).probability(label, state.horizon)


def mean(state: State, group: int) -> Working:
    groups = state.pair if group in state.pair else (group,)
    sides = curves.as_supposed(state.analysis, state.term, groups)
    return supposed_mean(state, sides, groups.index(group), Voice.of(state).model_label(group))


def supposed_mean(state: State, sides: tuple[Supposed, ...], side: int, name: str) -> Working:
    """The sides go together, as the page has their curves cached so."""
    prediction, beta = Prediction(state, state.horizon, sides[side]), state.supposed_beta
    voice, cohort = prediction.voice, state.analysis.cohort
    both = curves.supposed_curves(state.analysis, state.term, beta, sides, 1.0)
    incidence = both[side].incidence
    assert incidence
    times, population = incidence.waiting.time, Population.supposing(prediction, sides[side], name)

    def time(step: int) -> Working:
        return Source(voice).time(int(np.flatnonzero(cohort.ended & (cohort.risk.time == times[step]))[0]))

    def height(step: int) -> Working:
        return population.waiting(float(times[step]))

    label = f"model mean {voice.words.units}, {name}"
    return area(voice, label, incidence.waiting, state.horizon, time, height)._replace(rows=lambda: cohort.source)
