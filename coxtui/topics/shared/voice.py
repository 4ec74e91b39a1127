"""Phrases in a ledger's own words."""

import math

from coxtui.analysis.analysis import Analysis
from coxtui.document import numbers
from coxtui.document.chart import Axis
from coxtui.document.text import GLUE, Tone, and_list, capital, clip, counted
from coxtui.files.cells.markers import fold
from coxtui.model.hand_made import Relation
from coxtui.model.risk import RiskSets
from coxtui.model.terms import Form
lazy from coxtui.analysis.clock import Unit
lazy from coxtui.session.state import State


def at_most(most: int, names: list[str]) -> list[str]:
    """A longer list ends by counting the rest, so that it does not pass for the whole."""
    if len(names) <= most:
        return names
    return [*names[: most - 1], f"{len(names) - most + 1:,} more"]


class Voice:
    """Speaks of a ledger, and of one of its terms."""

    def __init__(self, analysis: Analysis, term: int, beta_decimals: int = 0) -> None:
        self.analysis = analysis
        self.ledger = ledger = analysis.ledger
        self.term = term
        self._beta_decimals = beta_decimals
        self.words = ledger.words
        self.covariate = ledger.covariate_of(term)
        self.variable = self.covariate.factors[0].variable
        self.name = clip(self.variable.name, 30)
        self.term_name = clip(ledger.term_names[term], 40)

    @classmethod
    def of(cls, state: State) -> Voice:
        """For the term that the slider moves."""
        return cls(state.analysis, state.term, state.grid.decimals)

    def cases(self, count: int) -> str:
        return counted(count, self.words.case, self.words.cases)

    def case(self, case: int) -> str:
        """A case's name, fit to start a sentence."""
        name = clip(self.analysis.case_id(case), 24)
        return f"{capital(self.words.case)}{GLUE}{name}" if name.isdigit() else name

    def case_inside(self, case: int) -> str:
        return self._named(self.analysis.case_id(case))

    def row_name(self, table_row: int) -> str:
        return self._named(self.ledger.row_id(table_row))

    def _named(self, case_id: str) -> str:
        name = clip(case_id, 24)
        return f"{self.words.case}{GLUE}{name}" if name.isdigit() else name

    def moment(self, time: float, digits: int = 6) -> str:
        """Under `time_heading`: "3.5", or where units are mixed, "3.5 d" and "20 min"."""
        clock = self.analysis.clock
        if smaller := clock.smaller_unit(time):
            return f"{numbers.plain(time * smaller[1], 3)}{GLUE}{smaller[0].sign}"
        number = self._in_own_unit(time, digits)
        return f"{number}{GLUE}{clock.sign}" if clock.mixes_units else number

    def _in_own_unit(self, time: float, digits: int = 6) -> str:
        return numbers.plain(round(time, 2) if self.analysis.clock.needed else time, digits)

    @property
    def time_heading(self) -> str:
        return "time" if self.analysis.clock.mixes_units else self.words.unit

    def time(self, time: float) -> str:
        if self.analysis.clock.smaller_unit(time):
            return self.moment(time)
        return f"{self.words.unit} {self._in_own_unit(time)}"

    def on(self, time: float) -> str:
        is_day = self.words.unit == "day" and not self.analysis.clock.smaller_unit(time)
        return f"{'on' if is_day else 'at'} {self.time(time)}"

    def on_each(self, times: list[float]) -> str:
        if len(times) == 1:
            return self.on(times[0])
        if any(map(self.analysis.clock.smaller_unit, times)):
            return f"at {and_list([self.time(time) for time in times])}"
        units = "times" if self.words.unit == "time" else self.words.units
        return (
            f"{'on' if self.words.unit == 'day' else 'at'} {units} "
            f"{and_list([self._in_own_unit(time) for time in times])}"
        )

    def length(self, length: float) -> str:
        """Under a heading that names `length_units`."""
        return numbers.fixed(length * self.per_length_unit, self.length_places)

    @property
    def length_places(self) -> int:
        return max(0, 2 - math.floor(math.log10((self.analysis.default_horizon or 1.0) * self.per_length_unit)))

    @property
    def per_length_unit(self) -> float:
        return self._length_unit[1] if self._length_unit else 1.0

    @property
    def _length_unit(self) -> tuple[Unit, float] | None:
        return self.analysis.clock.smaller_unit(self.analysis.default_horizon)

    @property
    def length_units(self) -> str:
        return f"{self._length_unit[0].name}s" if self._length_unit else self.words.units

    def time_axis(self, until: float) -> Axis:
        if smaller := self.analysis.clock.smaller_unit(until / 2):
            return Axis(smaller[0].name, (0.0, until), per_unit=smaller[1])
        return Axis(self.words.unit, (0.0, until))

    @property
    def event_noun(self) -> str:
        return self.words.event.removeprefix("the ")

    @property
    def rate(self) -> str:
        return f"{self.event_noun} rate"

    @property
    def counted_event(self) -> str:
        """What a probability is of."""
        return f"a first {self.event_noun}" if self.analysis.support.repeats else self.words.event

    @property
    def waiting(self) -> str:
        """What a mean time counts: "mean days …"."""
        support = self.analysis.support
        if support.competes:
            return f"until {self.counted_event} or {self.rivals}"
        if support.repeats:
            return f"before {self.counted_event}"
        return self.words.without_event

    def ending(self, value: str) -> str:
        """A value of the event column. A code needs the column's name to mean anything."""
        if value[:1].isalpha():
            return f"“{clip(value, 24)}”"
        return f"{clip(self.ledger.settings.event or '', 24)}{GLUE}={GLUE}{clip(value, 12) or 'empty'}"

    @property
    def rivals(self) -> str:
        """The endings that rule the event out."""
        values = list(self.ledger.settings.competing or ())
        return and_list([self.ending(value) for value in values], "or") if 0 < len(values) < 4 else "a competing event"

    @property
    def each_stratum(self) -> str:
        return f"within each {clip(self.ledger.strata_name, 24)}"

    def stratum(self, stratum: int) -> str:
        return f"{clip(self.ledger.strata_name, 24)} {clip(self.ledger.strata[stratum], 16)}"

    def event_time(self, risk: RiskSets, step: int) -> str:
        """With its stratum, if there are several."""
        time = self.time(risk.step_time[step])
        return f"{time}, {self.stratum(risk.step_stratum[step])}" if risk.strata > 1 else time

    @property
    def places(self) -> int:
        """Decimals for this term's β and hazard ratio: two, and more on a fine scale."""
        return max(2, math.ceil(-math.log10(self.analysis.default_grid(self.term).step) - 0.31))

    def beta(self, beta: float) -> str:
        """The slider's β, with every digit that was set."""
        least = max(self.places, self._beta_decimals)
        return numbers.fixed(beta, next((n for n in range(least, least + 5) if round(beta, n) == beta), least + 4))

    def fitted(self, beta: float) -> str:
        return numbers.fixed(beta, self.places + 1)

    def ratio(self, beta: float) -> str:
        return numbers.ratio(beta, self.places)

    def ratio_range(self, interval: tuple[float, float]) -> str:
        return numbers.ratio_range(interval, self.places)

    def value_label(self, column: str, value: str) -> str:
        return self._own_label(value, column) or clip(value, 24)

    def _own_label(self, value: str, column: str = "") -> str | None:
        columns = self.ledger.about.labels
        labels = next(
            (labels for name, labels in columns.items() if fold(name) == fold(column or self.variable.name)), {}
        )
        return next((clip(label, 24) for key, label in labels.items() if fold(key) == fold(value)), None)

    def label(self, group: int) -> str:
        """A group's name in a table or legend."""
        groups = self.analysis.groups(self.term)
        value = clip(groups.labels[group], 24)
        if own := self._own_label(value):
            return own
        if self._is_assigned:
            return "assigned" if value == "1" else "not assigned"
        if groups.levels or groups.condition:
            return value
        return f"{clip(self.name, 14)} = {value}" if groups.cut is None else f"{clip(self.name, 14)} {value}"

    def short_label(self, group: int) -> str:
        """For where the covariate's name is already clear."""
        groups = self.analysis.groups(self.term)
        return self.label(group) if groups.cut is None else groups.labels[group]

    def model_label(self, group: int) -> str:
        """The model is asked about one value, where a continuous covariate's group holds many."""
        groups = self.analysis.groups(self.term)
        if groups.cut is None:
            return self.label(group)
        return f"{clip(self.name, 14)} = {numbers.plain(groups.values[group], 4)}"

    def model_pair(self, between: str) -> str:
        """The two values of a number that the model is asked about, as in "age = 70 and 55"."""
        groups = self.analysis.groups(self.term)
        group, base = groups.pair(self.term)
        if groups.levels or groups.condition or self.is_adjective(base):
            return f"{self.model_label(group)} {between} {self.model_label(base)}"
        return f"{self.model_label(group)} {between} {numbers.plain(groups.values[base], 4)}"

    @property
    def _is_assigned(self) -> bool:
        return self.variable.name == self.ledger.settings.assigned

    def is_adjective(self, group: int) -> bool:
        return self._is_assigned or bool(self._own_label(self.analysis.groups(self.term).labels[group]))

    def group(self, group: int, noun: str = "") -> str:
        """A group in a sentence: "priority cases", or "cases with x = 1"."""
        if self.is_adjective(group):
            return f"{self.label(group)} {noun or self.words.cases}"
        condition = (
            f"{self.name} = {self.label(group)}" if self.analysis.groups(self.term).levels else self.label(group)
        )
        return f"{noun or self.words.cases} with {condition}"

    def other_group(self, group: int) -> str:
        """After another has been named: "standard ones", or "those with x = 0"."""
        return self.group(group, "ones" if self.is_adjective(group) else "those")

    def tone(self, group: int) -> Tone:
        """The slider's pair always has the first two tones."""
        first, second = self.analysis.groups(self.term).pair(self.term)
        if group in (first, second):
            return Tone.FIRST if group == first else Tone.SECOND
        place_among_others = group - (group > first) - (group > second)
        return Tone.FOURTH if place_among_others % 2 else Tone.THIRD

    @property
    def compares_two(self) -> bool:
        """Whether exp(β) itself is the hazard ratio between two groups."""
        is_as_it_is = self.covariate.form in (Form.PLAIN, Form.CONDITION)
        return is_as_it_is and self.has_one_ratio and self.analysis.is_indicator(self.term)

    @property
    def has_one_ratio(self) -> bool:
        return self.analysis.support.has_one_ratio(self.term)

    @property
    def hr(self) -> str:
        """What to call exp(β)."""
        return "HR" if self.has_one_ratio else "exp(β)"

    @property
    def hand_made(self) -> tuple[str, str]:
        """The column that is made from others, and the term that would do its work."""
        found, ledger = self.analysis.support.hand_made, self.ledger
        assert found
        names = [ledger.covariate_of(term).factors[0] for term in found.sources]
        first, last = (
            each.name if each.form is Form.CONDITION else each.variable.name for each in (names[0], names[-1])
        )
        terms = {Relation.SQUARE: f"{first}^2", Relation.LOG: f"log({first})", Relation.PRODUCT: f"{first}:{last}"}
        return ledger.covariate_of(found.made).factors[0].variable.name, terms[found.relation]

    @property
    def why_no_ratio(self) -> str:
        """As a clause, for a column that has no one ratio."""
        if self.analysis.support.is_hand_made(self.variable):
            return f"column {self.hand_made[0]} is made from others, and they cannot move apart"
        partners = dict.fromkeys(
            factor.variable for each in self.ledger.formula.using(self.variable) for factor in each.factors
        )
        if names := [clip(each.name, 20) for each in partners if each != self.variable]:
            return f"this model lets it depend on {and_list(at_most(4, names))}"
        return f"in this model it depends on which two values of {self.name} are compared"

    @property
    def held_fixed(self) -> str:
        """The end of a sentence about a hazard ratio."""
        clause = ""
        if len(self.ledger.formula.variables) > 1:
            clause += ", other covariates held fixed"
        if self.analysis.support.stratified:
            clause += f", {self.each_stratum}"
        return clause

    def hazard_ratio(self, beta: float) -> str:
        """What exp(β) says, as a clause."""
        words, ratio = self.words, self.ratio(beta)
        still = f"still {words.at_risk}"
        if not self.has_one_ratio:
            return self._as_a_part(ratio)
        if not self.compares_two:
            return f"{self._per_unit(ratio)} among {words.cases} {still}{self.held_fixed}"
        group, base = self.analysis.groups(self.term).pair(self.term)
        subject = self.group(group, f"{words.cases} {still}")
        return f"{subject} have {ratio}× the {self.rate} of {self.other_group(base)}{self.held_fixed}"

    def brief_hazard_ratio(self, beta: float) -> str:
        ratio = self.ratio(beta)
        if not self.compares_two:
            return self._per_unit(ratio) if self.has_one_ratio else self._as_a_part(ratio)
        group, base = self.analysis.groups(self.term).pair(self.term)
        if self.is_adjective(group) and self.is_adjective(base):
            return f"{self.group(group)} still {self.words.at_risk} have {ratio}× the {self.label(base)} rate"
        return f"{self.group(group)} have {ratio}× the {self.rate} of {self.other_group(base)}"

    def _per_unit(self, ratio: str) -> str:
        return f"{self.each_step} multiplies the {self.rate} by {ratio}"

    @property
    def each_step(self) -> str:
        """What one more of the term is."""
        factor = self.covariate.factors[0]
        if factor.form is Form.PER_UNIT:
            return f"each rise of {numbers.plain(factor.amount)} in {self.name}"
        if factor.form is Form.LOG:
            return f"each 2.72-fold rise in {self.name}"
        return f"each rise of 1 in {self.term_name}"

    def _as_a_part(self, ratio: str) -> str:
        return (
            f"each unit of this term multiplies a weight by {ratio}. That is not the ratio for {self.name}: "
            f"{self.why_no_ratio}"
        )
