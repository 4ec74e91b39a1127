"""A term's value, from those of its columns."""

from collections.abc import Callable

import numpy as np

from coxtui.document.text import clip
from coxtui.document.working import Op, Working
from coxtui.model.spline import Spline
from coxtui.model.terms import Covariate, Factor, Form, Variable
from coxtui.topics.workings.arithmetic import worked


def term_from(covariate: Covariate, term: int, value_of: Callable[[Variable], Working]) -> Working:
    parts = [
        _factor(factor, place, value_of(factor.variable))
        for factor, place in zip(covariate.factors, covariate.places(term), strict=True)
    ]
    if len(parts) == 1:
        return parts[0]
    meaning = "A product lets the effect of one column depend on another."
    return worked(clip(covariate.term_name(term), 36), Op.MULTIPLY, *parts, meaning=meaning)


def _factor(factor: Factor, place: int, column: Working) -> Working:
    if factor.form is Form.PLAIN and not factor.has_levels:
        return column
    name, value = clip(factor.term_name(place), 36), float(factor.lines(np.array([column.value]))[place, 0])
    source = f"The cell says “{clip(column.cell.text, 30)}”." if column.cell else "It is as supposed, not a cell."
    match factor.form:
        case Form.PLAIN:
            level = clip(factor.variable.levels[factor.level_at(place)], 16)
            meaning = f"{source} The term is 1 for {level}, and 0 for any other level."
            return column._replace(label=f"is {clip(factor.name, 24)} {level}?", value=value, meaning=meaning)
        case Form.CONDITION:
            return column._replace(
                label=f"{name}?",
                value=value,
                meaning=f"{source} The term is 1 if that meets the condition, and else 0.",
            )
        case Form.PER_UNIT:
            return worked(name, Op.DIVIDE, column, Working("the unit", factor.amount, obvious=True), value=value)
        case Form.LOG:
            return worked(name, Op.LOG, column, value=value)
        case Form.POWER:
            return _power(name, column, int(factor.amount))._replace(value=value)
        case Form.SPLINE:
            assert factor.spline
            return _cubic(name, factor.spline, place, column)._replace(value=value)


def _power(label: str, base: Working, power: int) -> Working:
    again = base._replace(label="the same again", obvious=True)
    return base if power == 1 else worked(label, Op.MULTIPLY, base, *[again] * (power - 1))


def _cubic(name: str, spline: Spline, place: int, column: Working) -> Working:
    piece = int(spline.piece(column.value))
    knot = Working("the knot", float(spline.start(piece)), meaning="Knots are at the column's ends and its quantiles.")
    distance = worked("distance from the knot", Op.SUBTRACT, column, knot)
    height, *factors = spline.coefficients[place][piece]
    fixed = "It follows from the knots, so that the pieces join smoothly."
    parts = [
        worked(
            label,
            Op.MULTIPLY,
            Working("its factor", factor, meaning=fixed),
            _power(f"distance to the power {power}", distance, power),
        )
        for power, (label, factor) in enumerate(
            zip(("slope's part", "bend's part", "cube's part"), factors, strict=True), 1
        )
    ]
    meaning = "Between two knots, each of a spline's terms is a cubic curve."
    return worked(name, Op.ADD, Working("height at the knot", height, meaning=fixed), *parts, meaning=meaning)
