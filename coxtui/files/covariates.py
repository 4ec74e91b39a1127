"""Makes the model's formula, and each variable's values, from the terms as they are typed."""

import numpy as np

from coxtui.files.cells.levels import Levels
from coxtui.files.condition_text import Condition
from coxtui.files.conditions import limit_of, listed_values, value_in
from coxtui.files.design import Design
from coxtui.files.faults import Fault, LedgerError, listed, quoted
from coxtui.files.settings import Setting
from coxtui.files.term_text import Written, products
from coxtui.files.times import LARGEST
from coxtui.model.arrays import Bools, Floats
from coxtui.model.refusal import Refusal
from coxtui.model.spline import Spline
from coxtui.model.terms import Covariate, Factor, Form, Formula, Variable

MAX_TERMS = 100


class Covariates:
    """`values` and `lines` are of the design's rows, and `lines` leaves out an assigned term."""

    def __init__(self, design: Design, as_given: bool) -> None:
        self._design = design
        self._as_given = as_given
        self._variables: dict[str, Variable] = {}
        self._levels: dict[str, Levels] = {}
        self.values: dict[Variable, Floats] = {}
        settings, read = design.settings, design.values.covariates
        if stray := [name for name in (*settings.reference, *settings.order) if name not in read]:
            raise self._error(f"levels are named for {quoted(stray[0])}, which is not a covariate", "add -x for it")
        covariates = []
        if settings.assigned:
            covariates.append(
                Covariate((Factor(settings.assigned, Variable(settings.assigned, settings.assigned)),), 0)
            )
        self.lines: list[Floats] = []
        for product in products(design.table, settings.covariates or ()):
            covariate = Covariate(tuple(map(self._factor, product)), covariates[-1].terms.stop if covariates else 0)
            self._check_count(covariate)
            covariates.append(covariate)
            self.lines.extend(self._lines(covariate))
        self.formula = Formula(tuple(covariates))

    def _error(
        self, problem: str, advice: str = "", column: str | None = None, rows: Bools | None = None
    ) -> LedgerError:
        design = self._design
        line = None if rows is None else int(design.table.lines[design.rows[rows.argmax()]])
        return LedgerError(design.table.file, Fault(problem, advice, line, column, (Setting.COVARIATES,)))

    def _check_count(self, covariate: Covariate) -> None:
        if covariate.terms.stop > MAX_TERMS:
            cause = f"its {len(covariate.levels):,} different texts make" if len(covariate.levels) > 2 else "it makes"
            problem = f"{cause} {covariate.terms.stop:,} terms in all, and the limit is {MAX_TERMS} terms"
            raise self._error(problem, "use fewer columns or levels", covariate.name)

    def _lines(self, covariate: Covariate) -> Floats:
        with np.errstate(over="ignore"):
            lines = covariate.lines(self.values.__getitem__)
        if covariate.form is not Form.PLAIN and (too_large := np.abs(lines).max(axis=0) > LARGEST).any():
            raise self._error(f"{covariate.name} is past the limit of 1e100", "use a larger unit", rows=too_large)
        return lines

    def _variable(self, name: str, column: str) -> Variable:
        if name in self._variables:
            return self._variables[name]
        design, read = self._design, self._design.values.covariates[name]
        model = (
            next((each for each in design.like.formula.variables if each.name == name), None) if design.like else None
        )
        if model and bool(model.levels) != isinstance(read, Levels):
            raise self._error("it holds text in one ledger and numbers in the other", column=column)
        if isinstance(read, Levels):
            levels = self._levels[name] = design.as_known(
                name, read.among(design.rows), model.levels if model else None
            )
            variable = Variable(name, column, tuple(levels.labels), design.reference(name, read, levels))
            self.values[variable] = levels.codes.astype(float)
        else:
            variable = Variable(name, column)
            self.values[variable] = read if len(design.rows) == len(read) else read[design.rows]
        self._variables[name] = variable
        return variable

    def _factor(self, written: Written) -> Factor:
        name = str(written)
        if written.condition and name in self._design.values.covariates:  # on dates, and already told
            return Factor(name, self._variable(name, written.column), Form.CONDITION, sign="=", against=(1.0,))
        variable = self._variable(written.column, written.column)
        if written.condition:
            return Factor(
                name, variable, Form.CONDITION, sign=written.condition.sign, against=self._against(written.condition)
            )
        if written.form is not Form.PLAIN and variable.levels:
            problem = f"{name} needs numbers, but the column is a category of {listed(list(variable.levels), 4)}"
            raise self._error(problem, f"use {written.column} as it is, or a condition", written.column)
        if written.form is Form.LOG and (unfit := self.values[variable] <= 0).any():
            problem = f"{name} needs numbers above 0, and {np.count_nonzero(unfit):,} are not"
            raise self._error(problem, f"try spline({written.column},3), or a condition", written.column, unfit)
        spline = self._spline(name, variable, int(written.amount)) if written.form is Form.SPLINE else None
        return Factor(name, variable, written.form, written.amount, spline)

    def _spline(self, name: str, variable: Variable, terms: int) -> Spline | None:
        """Later cases keep the knots of the model that they test."""
        if like := self._design.like:
            return next(factor.spline for each in like.covariates for factor in each.factors if factor.name == name)
        try:
            return Spline.through(self.values[variable], terms)
        except Refusal as problem:
            raise self._error(f"in {name}, {problem}", "use fewer terms", variable.column) from None

    def _against(self, condition: Condition) -> tuple[float, ...]:
        variable, reader = self._variables[condition.column], self._design.values.reader
        if condition.is_ordering and variable.levels:
            raise self._error(
                f"{condition} needs numbers, but the column is a category", "use = or !=", variable.column
            )
        if condition.is_ordering:
            return (limit_of(reader, condition, self.values[variable], Setting.COVARIATES),)
        found = []
        for text in listed_values(condition, self._levels.get(variable.name)):
            if variable.levels:
                code = self._levels[variable.name].find(text)
                value = np.nan if code is None else float(code)
            else:
                value = value_in(reader, condition, text, self.values[variable], Setting.COVARIATES)
            if (self.values[variable] == value).any() or not (self._as_given or np.isnan(value)):
                found.append(value)
            elif self._as_given:
                holds = (
                    f"it holds {listed(list(variable.levels))}" if variable.levels else "to split numbers, use < or >"
                )
                raise self._error(f"in {condition}, no row that is used has {quoted(text)}", holds, variable.column)
        return tuple(found)
