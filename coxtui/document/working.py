"""A figure with its arithmetic. Its parts are made only when they are asked for."""

import math
from collections.abc import Callable, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from coxtui.document import numbers
from coxtui.model.arrays import Bools, Ints
from coxtui.model.distributions import exp


class Op(StrEnum):
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    EXP = auto()
    LOG = auto()
    SQRT = auto()


class Cell(NamedTuple):
    line: int  # 0 for a row that has been added
    column: str
    text: str
    row: int | None  # in the open ledger's table; None for a cell of another file


class Working(NamedTuple):
    """Without an `op` it is a leaf: a cell, a count, a β or a constant."""

    label: str
    value: float
    op: Op | None = None
    parts: Callable[[], Sequence[Working]] = tuple
    meaning: str = ""
    cell: Cell | None = None
    rows: Callable[[], Ints] | None = None  # of the table; by default, those that its parts use
    items: int = 0  # in a long sum or product, whose parts are then pages of them
    log: float | None = None  # for a value that may be too large or too small for a float
    written: tuple[str, ...] = ()  # as a page shows it, if not as `shown`
    ends: str = ""  # an interval's, which say more than its value
    evidence: Callable[[], Working] | None = None  # for a leaf that is found by search: what shows that it is right
    obvious: bool = False  # the arithmetic shows it well enough, so an outline gives it no line
    recurs: bool = False  # any other with its label and value is the same working

    @property
    def shown(self) -> str:
        size = abs(self.value)
        if self.log is not None and not 1e-4 < size < 1e5:
            return numbers.from_log(self.log)
        if self.log is None and size % 1 == 0 and size < 1e11:
            return numbers.fixed(self.value, 0)
        if self.op is None and float(f"{self.value:.6g}") == self.value:
            return numbers.plain(self.value)
        if self.log is not None and 1e-6 < abs(self.log) < 0.002:  # or it would look like 1
            return numbers.fixed(self.value, 1 - math.floor(math.log10(abs(self.log))))
        if 0 < size < 0.1:
            return numbers.plain(self.value, 3) if size > 1e-4 else numbers.scientific(self.value)
        return numbers.fixed(self.value)

    @property
    def opens(self) -> bool:
        return bool(self.op or self.evidence)

    def opened(self) -> Sequence[Working]:
        return [self.evidence()] if self.evidence else self.parts()

    def light(self, used: Bools) -> None:
        """Marks the table's rows that it uses."""
        if self.evidence:
            self.evidence().light(used)
        elif self.rows:
            used[self.rows()] = True
        elif self.cell and self.cell.row is not None:
            used[self.cell.row] = True
        else:
            for part in self.parts():
                part.light(used)


def evaluate(op: Op, values: Sequence[float]) -> float:
    """NaN where there is no answer."""
    first, last = values[0], values[-1]
    match op:
        case Op.ADD:
            return sum(values)
        case Op.SUBTRACT:
            return first - last
        case Op.MULTIPLY:
            return math.prod(values)
        case Op.DIVIDE:
            return first / last if last else math.nan
        case Op.EXP:
            return exp(first)
        case Op.LOG:
            return math.log(first) if first > 0 else math.nan
        case Op.SQRT:
            return math.sqrt(first) if first >= 0 else math.nan


_SIGNS = {Op.ADD: "+", Op.SUBTRACT: "−", Op.MULTIPLY: "×", Op.DIVIDE: "/"}


def arithmetic(op: Op, operands: Sequence[str]) -> tuple[str, ...]:
    """With the numbers put in, from the fullest way to the shortest."""
    if op not in _SIGNS:
        return (f"{op}({operands[0]})",)
    later = [f"{_SIGNS[op]} ({each})" if each.startswith("−") else f"{_SIGNS[op]} {each}" for each in operands[1:]]
    if op is Op.ADD:
        later = [f"− {each[1:]}" if each.startswith("−") else f"+ {each}" for each in operands[1:]]
    cut_short = (" ".join([operands[0], *later[:kept], f"{_SIGNS[op]} …"]) for kept in reversed(range(len(later) - 1)))
    return " ".join([operands[0], *later]), *cut_short
