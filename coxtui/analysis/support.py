"""Decides, from a ledger's shape, which figures it supports and on what conditions. Nothing else does."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property

import numpy as np

from coxtui.files.cells.markers import fold
from coxtui.files.events import says_no
from coxtui.files.ledger import Ledger
from coxtui.model.arrays import Bools, Floats, Ints
from coxtui.model.hand_made import HandMade, find_hand_made
from coxtui.model.risk import RiskSets
from coxtui.model.span import Span
from coxtui.model.terms import Form, Variable
lazy from coxtui.model.incidence import first_long_gaps, followed_until, yet_to_enter
lazy from coxtui.model.robust import effective_clusters

ENOUGH_CLUSTERS = 20
ENOUGH_AT_RISK = 5
LONG_GAP = 0.1  # as a share of the follow-up


class Reason(StrEnum):
    """Why a figure is withheld."""

    CLUSTERS = auto()
    UNDECLARED_ENDINGS = auto()
    UNNAMED_CASES = auto()
    REPEATED_EVENTS = auto()
    CHANGING_COVARIATE = auto()
    HAND_MADE = auto()
    NO_FIT = auto()
    NO_COMPETING_FIT = auto()
    THIN_START = auto()
    BEFORE_ENTRY = auto()
    FOLLOW_UP_ENDED = auto()
    STRATUM_ENDED = auto()
    NOBODY_FOLLOWED = auto()
    OTHER_START = auto()
    STAGGERED_STRATA = auto()
    NEW_ENDING = auto()
    NO_ONE_RATIO = auto()
    OTHER_STRATUM = auto()


class Condition(StrEnum):
    """What must be said beside a figure for it to be true."""

    ROBUST = auto()
    FEW_CLUSTERS = auto()
    CAUSE_SPECIFIC = auto()
    WITHIN_STRATA = auto()
    POOLED = auto()
    FIRST_EVENT = auto()
    COMPETING = auto()
    LATE_ENTRY = auto()
    LANDMARK = auto()
    MOVING_GROUPS = auto()
    AVERAGED = auto()


@dataclass(frozen=True)
class Unsupported:
    """A reason, with the time and stratum at which it arises, if it has them."""

    reason: Reason
    time: float | None = None
    stratum: int | None = None


@dataclass(frozen=True)
class Reach:
    """How far one curve's figures go."""

    span: Span
    withheld: Unsupported | None = None  # if there is no curve at all
    cut_short: Unsupported | None = None  # why the span ends, if not with the follow-up
    last_to_start: int | None = None  # the stratum, if the others are followed sooner

    def at(self, horizon: float) -> Unsupported | None:
        if self.withheld:
            return self.withheld
        if self.span.starts_after(horizon):
            return Unsupported(Reason.BEFORE_ENTRY, self.span.since, self.last_to_start)
        if not self.span.ends_before(horizon):
            return None
        return self.cut_short or Unsupported(Reason.FOLLOW_UP_ENDED, self.span.until)

    def ending(self, unsupported: Unsupported) -> Reach:
        """At that one's time, if it is sooner."""
        if unsupported.time is None or unsupported.time >= self.span.until:
            return self
        return replace(self, span=replace(self.span, until=unsupported.time), cut_short=unsupported)


def _holding(conditions: dict[Condition, bool]) -> tuple[Condition, ...]:
    return tuple(condition for condition, holds in conditions.items() if holds)


class Support:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._cohort = cohort = ledger.cohort
        self.robust = cohort.cluster is not None
        self.competes = cohort.competing is not None
        self.stratified = cohort.risk.strata > 1

    @cached_property
    def repeats(self) -> bool:
        """Whether any case is followed on past an event."""
        return not self._cohort.until_first_event.all()

    @cached_property
    def clusters(self) -> int:
        cluster = self._cohort.cluster
        return 0 if cluster is None else int(np.count_nonzero(np.bincount(cluster)))

    @cached_property
    def clusters_in_effect(self) -> float | None:
        """How many of equal size they are worth, if their events are very unevenly spread."""
        if not self.robust:
            return None
        worth = effective_clusters(self._cohort)
        return worth if worth < min(ENOUGH_CLUSTERS, self.clusters, len(self._cohort.risk.event_rows)) / 2 else None

    @cached_property
    def enters_late(self) -> bool:
        """Whether anyone's follow-up starts, or starts again, after time zero."""
        recorded = self._ledger.recorded
        if recorded.risk.entry is None:
            return False
        return bool((recorded.risk.entry[recorded.arrivals(np.zeros(recorded.size, dtype=int))] > 0).any())

    @property
    def endings_undeclared(self) -> bool:
        return self._ledger.settings.competing is None and len(self._ledger.other_values) > 1

    @cached_property
    def named_endings(self) -> list[str]:
        """The values that count as censored only because nobody has said otherwise. A lone code is not one."""
        if self._ledger.settings.competing is not None:
            return []
        return [
            value
            for value in self._ledger.other_values
            if not says_no(value) and (self.endings_undeclared or value[:1].isalpha())
        ]

    @cached_property
    def _clusters_look_like_cases(self) -> bool:
        """Nothing says which rows are one case, and each cluster's rows follow one another as a case's would."""
        cluster, risk = self._cohort.cluster, self._cohort.risk
        if cluster is None or self._ledger.settings.id is not None or risk.entry is None:
            return False
        order = np.lexsort((risk.time, cluster))
        same = np.diff(cluster[order]) == 0
        return bool(same.any() and (risk.entry[order[1:]] >= risk.time[order[:-1]])[same].all())

    @cached_property
    def hand_made(self) -> HandMade | None:
        """A column that is a square, log or product of others, by their terms."""
        formula = self._ledger.formula
        simple = [each for each in formula.covariates if each.form in (Form.PLAIN, Form.PER_UNIT, Form.CONDITION)]
        terms = [term for each in simple for term in each.terms]
        columns = [formula.variables.index(each.factors[0].variable) for each in simple for _ in each.terms]
        numbers = [terms.index(each.start) for each in simple if each.form is not Form.CONDITION and not each.levels]
        found = find_hand_made([self._cohort.x[term] for term in terms], numbers, columns)
        return found and found._replace(made=terms[found.made], sources=tuple(terms[line] for line in found.sources))

    def is_hand_made(self, variable: Variable) -> bool:
        """Whether it is that column, or one of those that it is made from."""
        found = self.hand_made
        terms = (found.made, *found.sources) if found else ()
        return any(variable in self._ledger.covariate_of(term).variables for term in terms)

    # Ratios and tests

    def has_one_ratio(self, term: int) -> bool:
        """Whether exp(β) is a hazard ratio for a column, and not just one part in it."""
        covariate = self._ledger.covariate_of(term)
        return self._ledger.formula.stands_alone(covariate) and not self.is_hand_made(covariate.factors[0].variable)

    @cached_property
    def ratio_conditions(self) -> tuple[Condition, ...]:
        return _holding(
            {
                Condition.WITHIN_STRATA: self.stratified,
                Condition.CAUSE_SPECIFIC: self.competes,
                Condition.ROBUST: self.robust,
                Condition.FEW_CLUSTERS: self.robust
                and (self.clusters < ENOUGH_CLUSTERS or bool(self.clusters_in_effect)),
            }
        )

    @property
    def likelihood_tests(self) -> Unsupported | None:
        """Profile intervals and likelihood-ratio tests have no robust form."""
        return Unsupported(Reason.CLUSTERS) if self.robust else None

    @property
    def observed_tests(self) -> Unsupported | None:
        """The log-rank test and the bands use one event a case, so they need only the cases to be independent."""
        settings = self._ledger.settings
        return Unsupported(Reason.CLUSTERS) if settings.cluster and settings.cluster != settings.id else None

    # Probabilities

    @property
    def probabilities(self) -> Unsupported | None:
        """What stands in the way of them all, observed or modelled."""
        if self.endings_undeclared:
            return Unsupported(Reason.UNDECLARED_ENDINGS)
        if self._clusters_look_like_cases:
            return Unsupported(Reason.UNNAMED_CASES)
        return None

    @property
    def predictions(self) -> Unsupported | None:
        """What keeps a model from giving these cases a probability."""
        if self.probabilities:
            return self.probabilities
        if self.repeats:
            return Unsupported(Reason.REPEATED_EVENTS)
        if self._cohort.time_varying:
            return Unsupported(Reason.CHANGING_COVARIATE)
        return None

    @cached_property
    def probability_conditions(self) -> tuple[Condition, ...]:
        """Those of every probability."""
        return _holding(
            {
                Condition.FIRST_EVENT: self.repeats,
                Condition.COMPETING: self.competes,
                Condition.LANDMARK: self._ledger.settings.landmark is not None,
                Condition.LATE_ENTRY: self.enters_late,
            }
        )

    @cached_property
    def _pools(self) -> bool:
        """Strata for the number of earlier events have every first event in one."""
        return self.stratified and bool(np.ptp(self._cohort.risk.stratum[self._cohort.until_first_event]))

    def observed_conditions(self, group: Ints) -> tuple[Condition, ...]:
        own = {Condition.MOVING_GROUPS: self._cohort.changes(group), Condition.POOLED: self._pools}
        return _holding(own) + self.probability_conditions

    @property
    def model_conditions(self) -> tuple[Condition, ...]:
        averaged = self.stratified or len(self._ledger.formula.variables) > 1
        return _holding({Condition.AVERAGED: averaged}) + self.probability_conditions

    def observed_reach(self, risk: RiskSets, arrivals: Bools) -> Reach:
        """Of one pooled curve. `risk` takes either ending as its event, and `arrivals` is in its row order."""
        until = followed_until(risk.time, risk.event, risk.stratum, 1)[0] if len(risk.time) else -np.inf
        since = float(risk.first_entries[0])
        span = Span(since, float(until), max(since, self._landmark))
        gap = Unsupported(Reason.NOBODY_FOLLOWED, float(first_long_gaps(risk, LONG_GAP)[0]))
        return Reach(span, self.probabilities or _thin_start(risk, arrivals)).ending(gap)

    def model_reach(self, strata: Ints | None = None) -> Reach:
        """Of the model's curves, averaged over cases in all the strata or in some."""
        risk = self._cohort.risk
        if strata is None:
            strata = np.arange(risk.strata)
        elif self._landmark and len(emptied := strata[~np.isin(strata, risk.stratum)]):
            return Reach(Span(), Unsupported(Reason.STRATUM_ENDED, self._landmark, int(emptied[0])))
        ends = self.stratum_ends[strata]
        entries = risk.first_entries[strata]
        last_to_start = int(strata[entries.argmax()]) if entries.min() < entries.max() else None
        reach = Reach(self._span_of(strata), self.predictions or self._thin_baseline, last_to_start=last_to_start)
        reach = reach.ending(Unsupported(Reason.STRATUM_ENDED, float(ends.min()), int(strata[ends.argmin()])))
        if not self.enters_late:
            return reach
        return reach.ending(Unsupported(Reason.NOBODY_FOLLOWED, float(first_long_gaps(risk, LONG_GAP)[strata].min())))

    @cached_property
    def stratum_ends(self) -> Floats:
        risk = self._cohort.risk
        return followed_until(risk.time, self._cohort.ended, risk.stratum, risk.strata)

    @property
    def _landmark(self) -> float:
        return self._ledger.settings.landmark or 0.0

    @cached_property
    def model_span(self) -> Span:
        return self._span_of(np.arange(self._cohort.risk.strata))

    @cached_property
    def _first_endings(self) -> Floats:
        """In each stratum."""
        risk, ended = self._cohort.risk, self._cohort.ended
        first = np.full(risk.strata, np.inf)
        np.minimum.at(first, risk.stratum[ended], risk.time[ended])
        return first

    def _span_of(self, strata: Ints) -> Span:
        """Each stratum counts from its own first entry. That is as good as the latest, if nothing ends before it."""
        risk = self._cohort.risk
        entries = risk.first_entries[strata]
        since = earliest = float(entries.max())
        if since > 0 and self._first_endings[strata].min() <= since:
            earliest = float(entries.min())
        return Span(since, risk.last_time, max(earliest, self._landmark))

    def between_strata(self, one: int | None, other: int | None) -> Unsupported | None:
        """What keeps the model's figures for one stratum from being taken from another's. None stands for them all."""
        if one == other or max(one or 0, other or 0) >= self._cohort.risk.strata:  # a landmark may have emptied it
            return None
        span = self.model_span if one is None or other is None else self._span_of(np.array([one, other]))
        return Unsupported(Reason.OTHER_START, span.since) if span.is_staggered else None

    @cached_property
    def _thin_baseline(self) -> Unsupported | None:
        if not self.enters_late:
            return None
        either = self._cohort.altered(event=self._cohort.ended)
        return _thin_start(either.risk, either.arrivals(either.risk.stratum))

    def comparison_with(self, later: Ledger) -> Unsupported | None:
        """What keeps the model's probabilities from being set beside those of later cases."""
        known = {fold(value) for value in self._ledger.other_values}
        if self._ledger.settings.competing != () and any(
            fold(value) not in known and not says_no(value) for value in later.other_values
        ):
            return Unsupported(Reason.NEW_ENDING)
        for span in (self.model_span, Support(later).model_span):
            if span.is_staggered:
                return Unsupported(Reason.STAGGERED_STRATA, span.since)
        return different_starts(self._cohort.risk, later.cohort.risk)


def different_starts(*risks: RiskSets) -> Unsupported | None:
    """Probabilities can be compared only if they count from the same start, as far as any event can tell."""
    start = max(risk.first_entries.min() for risk in risks)
    if any((risk.step_time <= start).any() for risk in risks):
        return Unsupported(Reason.OTHER_START, float(start))
    return None


def _thin_start(risk: RiskSets, arrivals: Bools) -> Unsupported | None:
    """A step that is taken from a handful, or to 0, while more have yet to enter, multiplies every later figure."""
    if risk.entry is None:
        return None
    decisive = (risk.at_risk < ENOUGH_AT_RISK) | (risk.events == risk.at_risk)
    thin = decisive & (yet_to_enter(risk, arrivals) > risk.at_risk)
    return Unsupported(Reason.THIN_START, float(risk.step_time[thin].max())) if thin.any() else None
