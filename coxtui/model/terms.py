"""From columns to terms. Every figure that sets a column goes through here, so that age² moves with age."""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from coxtui.model.arrays import Floats
from coxtui.model.spline import Spline

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True)
class Variable:
    """A column of the model. Text has `levels`, and its values are their numbers."""

    name: str
    column: str  # in the file; it is not the name only for a condition on dates
    levels: tuple[str, ...] = ()
    reference: int = 0


class Form(Enum):
    PLAIN = auto()
    PER_UNIT = auto()
    LOG = auto()
    POWER = auto()
    SPLINE = auto()
    CONDITION = auto()


@dataclass(frozen=True)
class Factor:
    """Some terms made from one variable. Plain text has one for each level but the reference."""

    name: str
    variable: Variable
    form: Form = Form.PLAIN
    amount: float = 1.0  # the unit, or the power
    spline: Spline | None = None
    sign: str = ""  # a condition's, with the values on its right
    against: tuple[float, ...] = ()

    @property
    def has_levels(self) -> bool:
        return self.form is Form.PLAIN and bool(self.variable.levels)

    @property
    def size(self) -> int:
        if self.spline:
            return len(self.spline.coefficients)
        return max(1, len(self.variable.levels) - 1) if self.has_levels else 1

    def level_at(self, place: int) -> int:
        return min(place + (place >= self.variable.reference), len(self.variable.levels) - 1)

    def term_name(self, place: int) -> str:
        if self.spline:
            return f"{self.name}[{place + 1}]"
        if self.has_levels and len(self.variable.levels) > 1:
            return f"{self.name}={self.variable.levels[self.level_at(place)]}"
        return self.name

    def lines(self, values: Floats) -> Floats:
        """One for each of its terms."""
        match self.form:
            case Form.PLAIN if self.has_levels:
                is_level = [values == self.level_at(place) for place in range(self.size)]
                return (np.array(is_level) & (values != self.variable.reference)).astype(float)
            case Form.PLAIN:
                return values[None]
            case Form.PER_UNIT:
                return values[None] / self.amount
            case Form.LOG:
                return np.log(values)[None]
            case Form.POWER:
                return values[None] ** int(self.amount)
            case Form.SPLINE:
                assert self.spline
                return self.spline.lines(values)
            case Form.CONDITION if self.sign in ORDERINGS:
                return ORDERINGS[self.sign](values, self.against[0])[None].astype(float)
            case Form.CONDITION:
                return np.isin(values, self.against, invert=self.sign == "!=")[None].astype(float)


@dataclass(frozen=True)
class Covariate:
    """A factor, or a product of several, with its place among the model's terms."""

    factors: tuple[Factor, ...]
    start: int

    @cached_property
    def name(self) -> str:
        return ":".join(factor.name for factor in self.factors)

    @cached_property
    def terms(self) -> range:
        return range(self.start, self.start + math.prod(factor.size for factor in self.factors))

    @cached_property
    def variables(self) -> frozenset[Variable]:
        return frozenset(factor.variable for factor in self.factors)

    @property
    def form(self) -> Form | None:
        """None for a product."""
        return self.factors[0].form if len(self.factors) == 1 else None

    @property
    def levels(self) -> tuple[str, ...]:
        """If it is just a column of text."""
        return self.factors[0].variable.levels if self.form is Form.PLAIN else ()

    def places(self, term: int) -> list[int]:
        """Which of each factor's terms it is made from. The first changes fastest, as in R."""
        sizes = [factor.size for factor in self.factors]
        return [int(place) for place in np.unravel_index(term - self.start, sizes, order="F")]

    def level_of(self, term: int) -> int:
        return self.factors[0].level_at(self.places(term)[0])

    def term_name(self, term: int) -> str:
        return ":".join(factor.term_name(place) for factor, place in zip(self.factors, self.places(term), strict=True))

    def lines(self, values: Callable[[Variable], Floats]) -> Floats:
        product, *rest = (factor.lines(values(factor.variable)) for factor in self.factors)
        for lines in rest:
            product = np.concatenate([product * line for line in lines])
        return product

    def rests_on(self, other: Covariate) -> bool:
        """Whether its meaning would hang on where 0 is, were the other left out: as age² or sex:age does on age."""

        def holds(factor: Factor, part: Factor) -> bool:
            powers = (Form.PLAIN, Form.PER_UNIT, Form.POWER)
            if factor.variable == part.variable and factor.form in powers and part.form in powers:
                return _power(factor) >= _power(part)
            return factor == part

        return self != other and all(any(holds(each, part) for each in self.factors) for part in other.factors)


def _power(factor: Factor) -> float:
    return factor.amount if factor.form is Form.POWER else 1.0


@dataclass(frozen=True)
class Formula:
    covariates: tuple[Covariate, ...]

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(dict.fromkeys(factor.variable for each in self.covariates for factor in each.factors))

    def using(self, variable: Variable) -> list[Covariate]:
        return [each for each in self.covariates if variable in each.variables]

    def plain_term(self, variable: Variable) -> int | None:
        """The term that is just this column of numbers, if there is one."""
        return next((each.start for each in self.using(variable) if each.form is Form.PLAIN and not each.levels), None)

    def stands_alone(self, covariate: Covariate) -> bool:
        """Whether each of its β is all that there is to say of a column."""
        return covariate.form not in (None, Form.SPLINE) and len(self.using(covariate.factors[0].variable)) == 1

    def set_to(self, x: Floats, settings: Mapping[Variable, float], own: Callable[[Variable], Floats]) -> Floats:
        """Cases' terms, had they had these values. `own` gives the values that they do have."""

        def values(variable: Variable) -> Floats:
            return np.array([settings[variable]]) if variable in settings else own(variable)

        x = x.copy()
        for covariate in self.covariates:
            if not covariate.variables.isdisjoint(settings):
                x[covariate.terms] = covariate.lines(values)
        return x

    def contrast(self, one: Mapping[Variable, float], other: Mapping[Variable, float]) -> Floats | None:
        """How far apart two settings put a case's terms; None if that depends on what neither sets."""
        differing = {variable for variable in {*one, *other} if one.get(variable) != other.get(variable)}
        gap = np.zeros(self.covariates[-1].terms.stop)
        for covariate in self.covariates:
            if not covariate.variables.isdisjoint(differing):
                if not covariate.variables <= one.keys() & other.keys():
                    return None
                both = covariate.lines(lambda variable: np.array([one[variable], other[variable]]))
                gap[covariate.terms] = both[:, 0] - both[:, 1]
        return gap
