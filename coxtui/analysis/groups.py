"""The groups of cases that curves compare."""

from dataclasses import dataclass

import numpy as np

from coxtui.files.ledger import Ledger
from coxtui.model.arrays import Floats, Ints, few_values
from coxtui.model.cohort import Cohort
from coxtui.model.terms import Covariate, Factor, Form, Variable

MOST_VALUES = 8  # a number with more is continuous
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


@dataclass(frozen=True, eq=False)
class Groups:
    """By one variable. A continuous one is split at `cut`, its median; the model is then asked about its quartiles."""

    variable: Variable
    labels: list[str]
    values: Floats  # for each group, the variable's
    of_row: Ints
    cut: float | None = None
    condition: Factor | None = None  # if that is all that the model knows of the variable: then the second meets it
    covariates: tuple[Covariate, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def levels(self) -> tuple[str, ...]:
        return () if self.condition else self.variable.levels

    def pair(self, term: int) -> tuple[int, int]:
        """The group that this term's hazard ratio is about, and the one that it is compared with."""
        if not self.levels:
            return len(self) - 1, 0
        covariate, base = next(each for each in self.covariates if term in each.terms), self.variable.reference
        factor = covariate.factors[0]
        if factor.has_levels:
            return covariate.level_of(term), base
        meets = factor.lines(self.values)[0] > 0
        return int(meets.argmax()), int(meets.argmin())

    def setting(self, group: int) -> dict[Variable, float]:
        return {self.variable: float(self.values[group])}


def groups_of(ledger: Ledger, variable: Variable) -> Groups:
    values, covariates = ledger.values_of(variable), tuple(ledger.formula.using(variable))
    factors = {factor for each in covariates for factor in each.factors if factor.variable == variable}
    if len(factors) == 1 and (only := factors.pop()).form is Form.CONDITION:
        return _by_condition(only, values)
    if variable.levels:
        codes = np.arange(len(variable.levels), dtype=float)
        return Groups(variable, list(variable.levels), codes, values.astype(np.intp), covariates=covariates)
    return numbers_grouped(ledger.cohort, variable, values)


def _by_condition(factor: Factor, values: Floats) -> Groups:
    meets = factor.lines(values)[0] > 0
    sides = [side for side in (False, True) if (meets == side).any()]
    labels = {True: factor.name, False: _opposite(factor)}
    typical = np.array([np.sort(values[meets == side])[np.count_nonzero(meets == side) // 2] for side in sides])
    of_row = meets.astype(np.intp) * (len(sides) - 1)
    return Groups(factor.variable, [labels[side] for side in sides], typical, of_row, condition=factor)


def _opposite(condition: Factor) -> str:
    column = condition.variable.column
    rest = condition.name.removeprefix(column)
    sign = max((each for each in _OPPOSITES if rest.startswith(each)), key=len)
    return f"{column}{_OPPOSITES[sign]}{rest.removeprefix(sign)}"


def numbers_grouped(cohort: Cohort, variable: Variable, x: Floats) -> Groups:
    if (values := few_values(x, MOST_VALUES)) is not None:
        return Groups(variable, [f"{value + 0:.15g}" for value in values], values, np.searchsorted(values, x))
    # A case with several rows counts once, unless its value changes.
    each = x if cohort.owner is None or cohort.changes(x) else x[cohort.cases.first_rows]
    # The quartiles. np.quantile would import numpy.ma, which takes longer than a small fit.
    low, cut, high = np.interp(np.array([0.25, 0.5, 0.75]) * (len(each) - 1), np.arange(len(each)), np.sort(each))
    if cut == x.max():
        cut = x[x < cut].max()
    if low == high:
        low, high = np.median(each[each <= cut]), np.median(each[each > cut])
    labels = [f"up to {cut:.10g}", f"above {cut:.10g}"]
    return Groups(variable, labels, np.array([low, high]), (x > cut).astype(np.intp), float(cut))
