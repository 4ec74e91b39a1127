"""A lesson's formulas and texts. Formulas are parsed and walked, never run as Python."""

import ast
import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from coxtui.document import numbers
from coxtui.lessons.quantities import FUNCTIONS, QUANTITIES, Value
from coxtui.model.refusal import Refusal
from coxtui.session.state import State


def _equal(one: Value, other: Value) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12)


_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: _equal,
    ast.NotEq: lambda one, other: not _equal(one, other),
    ast.Lt: lambda one, other: one < other and not _equal(one, other),
    ast.Gt: lambda one, other: one > other and not _equal(one, other),
    ast.LtE: lambda one, other: one < other or _equal(one, other),
    ast.GtE: lambda one, other: one > other or _equal(one, other),
}


@dataclass(frozen=True)
class Scope:
    """A plain name is read from `now`, and `before.name` from the state in which the question was asked."""

    now: State
    before: State

    def value(self, formula: str) -> Value:
        try:
            return self._walk(ast.parse(formula.strip(), mode="eval").body)
        except SyntaxError, RecursionError, MemoryError, TypeError:
            raise Refusal(f"{formula!r} is not a formula that coxtui can read") from None
        except (ValueError, ArithmeticError) as error:
            raise Refusal(f"{formula!r} cannot be worked out: {error}") from None

    def holds(self, formula: str) -> bool:
        try:
            return bool(self.value(formula))
        except Refusal:  # a what-if edit can leave a quantity undefined
            return False

    def number(self, formula: str) -> float:
        value = self.value(formula)
        if isinstance(value, str) or not math.isfinite(value):
            raise Refusal(f"{formula!r} is {value} on this ledger, not a finite number")
        return float(value)

    def text(self, template: str) -> str:
        """Fills in {formula}, {formula:2} for two decimals, and {formula:%}."""
        return re.sub(r"\{([^{}:]+)(?::([^{}]*))?\}", self._fill, " ".join(template.split()))

    def _fill(self, match: re.Match[str]) -> str:
        if not re.fullmatch(r"\d|%", match[2] or "0"):
            raise Refusal(f"in {match[0]}, only a digit or % can follow the colon")
        value = self.value(match[1])
        if isinstance(value, str):
            return value
        if not match[2]:
            return numbers.plain(value, 4)
        return numbers.percent(value) if match[2] == "%" else numbers.fixed(value, int(match[2]))

    def _walk(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() as value):
                return float(value)
            case ast.Constant(value=str() as text):
                return text
            case ast.Name(id=name):
                return _quantity(name, self.now)
            case ast.Attribute(value=ast.Name(id="before"), attr=name):
                return _quantity(name, self.before)
            case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in FUNCTIONS:
                return FUNCTIONS[name](self._walk(argument))
            case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self._walk(operand))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](float(self._walk(left)), float(self._walk(right)))
            case ast.BoolOp(op=op, values=parts):
                return (all if isinstance(op, ast.And) else any)([self._walk(part) for part in parts])
            case ast.Compare(left=left, ops=ops, comparators=rest) if all(type(op) in _OPERATORS for op in ops):
                sides = [self._walk(part) for part in (left, *rest)]
                return all(_OPERATORS[type(op)](*pair) for op, *pair in zip(ops, sides, sides[1:], strict=False))
        raise SyntaxError


def _quantity(name: str, state: State) -> Value:
    if name not in QUANTITIES:
        near = get_close_matches(name, QUANTITIES, 1)
        raise Refusal(f"there is no quantity {name!r}" + (f"; did you mean {near[0]!r}?" if near else ""))
    return QUANTITIES[name](state)
