"""Phrases in a ledger's own words."""

import math

from coxtui.explain import numbers
from coxtui.explain.draw.text import GLUE, clip
from coxtui.files.cells import fold
from coxtui.state.state import State

GROUP_TONES = ("first", "second", "third", "fourth")


def capital(text: str) -> str:
    return text if text.startswith("β") else text[:1].upper() + text[1:]


def and_list(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


class Voice:
    """Speaks of the state's ledger, and of the term that its slider moves."""

    def __init__(self, state: State, term: int | None = None) -> None:
        self._state = state
        self._analysis = state.analysis
        self.term = state.term if term is None else term
        self.words = state.ledger.words
        self.covariate = state.ledger.covariate_of(self.term)
        self.name = clip(self.covariate.name, 30)
        self.term_name = clip(state.ledger.term_names[self.term], 40)

    def cases(self, count: int) -> str:
        return counted(count, self.words.case, self.words.cases)

    def case(self, case: int) -> str:
        """A case's name, fit to start a sentence."""
        name = clip(self._analysis.case_id(case), 24)
        return f"{capital(self.words.case)}{GLUE}{name}" if name.isdigit() else name

    def case_inside(self, case: int) -> str:
        name = clip(self._analysis.case_id(case), 24)
        return f"{self.words.case}{GLUE}{name}" if name.isdigit() else name

    def time(self, time: float) -> str:
        return f"{self.words.unit} {numbers.plain(time)}"

    def on(self, time: float) -> str:
        return f"{'on' if self.words.unit == 'day' else 'at'} {self.time(time)}"

    def on_each(self, times: list[float]) -> str:
        if len(times) == 1:
            return self.on(times[0])
        units = "times" if self.words.unit == "time" else self.words.units
        return f"{self.on(0).split()[0]} {units} {and_list([numbers.plain(time) for time in times])}"

    def length(self, length: float) -> str:
        scale = self._analysis.default_horizon or 1.0
        return numbers.fixed(length, max(1, 2 - math.floor(math.log10(scale))))

    @property
    def rate(self) -> str:
        return f"{self.words.event.removeprefix('the ')} rate"

    @property
    def places(self) -> int:
        """Decimals for this term's β and hazard ratio: two, and more on a fine scale."""
        return max(2, math.ceil(-math.log10(self._analysis.default_grid(self.term).step) - 0.31))

    def beta(self, beta: float) -> str:
        """The slider's β, with every digit that was set."""
        least = max(self.places, self._state.grid.decimals)
        return numbers.fixed(beta, next((n for n in range(least, least + 5) if round(beta, n) == beta), least + 4))

    def fitted(self, beta: float) -> str:
        return numbers.fixed(beta, self.places + 1)

    def ratio(self, beta: float) -> str:
        return numbers.ratio(beta, self.places)

    def ratio_range(self, interval: tuple[float, float]) -> str:
        return numbers.ratio_range(interval, self.places)

    def _own_label(self, value: str) -> str | None:
        columns = self._state.ledger.about.labels
        labels = next((labels for name, labels in columns.items() if fold(name) == fold(self.covariate.name)), {})
        return next((clip(label, 24) for key, label in labels.items() if fold(key) == fold(value)), None)

    def label(self, group: int) -> str:
        """A group's name in a table or legend."""
        groups = self._analysis.groups(self.term)
        value = clip(groups.labels[group], 24)
        if self._is_assigned:
            return self._own_label(value) or ("assigned" if value == "1" else "not assigned")
        if self.covariate.levels:
            return self._own_label(value) or value
        return self._own_label(value) or f"{clip(self.name, 14)} {'' if groups.cut is not None else '= '}{value}"

    def short_label(self, group: int) -> str:
        """For where the covariate's name is already clear."""
        groups = self._analysis.groups(self.term)
        return self.label(group) if groups.cut is None else groups.labels[group]

    def model_label(self, group: int) -> str:
        """The model is asked about one value, where a continuous covariate's group holds many."""
        groups = self._analysis.groups(self.term)
        if groups.cut is None:
            return self.label(group)
        return f"{clip(self.name, 14)} = {numbers.plain(groups.values[group, 0], 4)}"

    @property
    def _is_assigned(self) -> bool:
        return self.covariate.name == self._state.ledger.settings.assigned

    def is_adjective(self, group: int) -> bool:
        return self._is_assigned or bool(self._own_label(self._analysis.groups(self.term).labels[group]))

    def group(self, group: int, noun: str = "") -> str:
        """A group in a sentence: "priority cases", or "cases with x = 1"."""
        if self.is_adjective(group):
            return f"{self.label(group)} {noun or self.words.cases}"
        condition = f"{self.name} = {self.label(group)}" if self.covariate.levels else self.label(group)
        return f"{noun or self.words.cases} with {condition}"

    def tone(self, group: int) -> str:
        """The slider's pair always has the first two tones."""
        first, second = self._analysis.groups(self.term).pair(self.term)
        if group in (first, second):
            return GROUP_TONES[group != first]
        return GROUP_TONES[2 + (group - (group > first) - (group > second)) % 2]

    @property
    def compares_two(self) -> bool:
        """Whether exp(β) itself is the hazard ratio between two groups."""
        return self._analysis.is_indicator(self.term)

    @property
    def held_fixed(self) -> str:
        """The end of a sentence about a hazard ratio."""
        parts = ["other covariates held fixed"] * (len(self._state.ledger.covariates) > 1)
        parts += [f"within each {clip(self._state.ledger.settings.strata or '', 24)}"] * (
            self._analysis.risk.strata > 1
        )
        return "".join(f", {part}" for part in parts)

    @property
    def after_landmark(self) -> str:
        """With a landmark, every probability is for those who reached it. A sentence that says so, or nothing."""
        landmark = self._state.ledger.settings.landmark
        if landmark is None:
            return ""
        return f"These figures are for {self.words.cases} still {self.words.at_risk} after {self.time(landmark)}."

    def hazard_ratio(self, beta: float, brief: bool = False) -> str:
        """What exp(β) says, as a clause."""
        words, ratio = self.words, self.ratio(beta)
        if self.compares_two:
            group, base = self._analysis.groups(self.term).pair(self.term)
            if self.is_adjective(group) and self.is_adjective(base):
                rate = f"the {self.label(base)} rate" if brief else f"the {self.rate} of {self.group(base, 'ones')}"
                clause = f"{self.group(group)} still {words.at_risk} have {ratio}× {rate}"
            else:
                subject = self.group(group, words.cases if brief else f"{words.cases} still {words.at_risk}")
                clause = (
                    f"{subject} have {ratio}× the {self.rate} of "
                    f"{self.group(base, 'those' * (not self.is_adjective(base)))}"
                )
        else:
            among = "" if brief else f" among {words.cases} still {words.at_risk}"
            clause = f"each extra unit of {self.name} multiplies the {self.rate} by {ratio}{among}"
        return clause if brief else clause + self.held_fixed
