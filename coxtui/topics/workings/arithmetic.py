"""Ways to put a working together."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from coxtui.document.working import Op, Working, evaluate
from coxtui.model.arrays import Floats, Ints

MOST_PARTS = 12  # a longer sum is split into pages of 10, 100, 1,000…

_ROUNDING = 1e-13  # of the numbers that went into a sum; less than this is left over from float arithmetic

ONE = Working("one", 1.0, obvious=True)
TWO = Working("two", 2.0, obvious=True)
MINUS_ONE = Working("minus one", -1.0, obvious=True)


def without_rounding_error(value: float, scale: float) -> float:
    """So that numbers of size `scale` that cancel come to 0, and not to 3e−17."""
    return 0.0 if abs(value) < _ROUNDING * scale else value


def worked(label: str, op: Op, *parts: Working, value: float | None = None, meaning: str = "") -> Working:
    """Its value is the model's, if that is given, and else what the parts come to."""
    if value is None:
        value = evaluate(op, [part.value for part in parts])
        if op in (Op.ADD, Op.SUBTRACT):
            value = without_rounding_error(value, max(abs(part.value) for part in parts))
    return Working(label, float(value), op, lambda: parts, meaning)


def squared(label: str, part: Working, value: float | None = None, meaning: str = "") -> Working:
    return worked(
        label, Op.MULTIPLY, part, part._replace(label="the same again", obvious=True), value=value, meaning=meaning
    )


def counted(label: str, count: int, rows: Callable[[], Ints] | None = None, meaning: str = "") -> Working:
    return Working(label, float(count), rows=rows, meaning=meaning)


class Series(NamedTuple):
    """The items of a long sum or product."""

    size: int
    values: Callable[[], Floats]
    item: Callable[[int], Working]
    span: Callable[[int, int], str]  # a name for those from a first to a last
    rows: Callable[[slice], Ints] | None = None


def total(label: str, series: Series, value: float | None = None, meaning: str = "", op: Op = Op.ADD) -> Working:
    series = series._replace(values=cache(series.values))
    return _page(label, series, range(series.size), op, value)._replace(meaning=meaning)


def _page(label: str, series: Series, items: range, op: Op, value: float | None = None) -> Working:
    within = slice(items.start, items.stop)
    if value is None:
        values = series.values()[within]
        value = without_rounding_error(values.sum(), abs(values).max(initial=0)) if op is Op.ADD else values.prod()
    if not items:
        return Working(label, float(value))

    def parts() -> list[Working]:
        if len(items) <= MOST_PARTS:
            return [series.item(index) for index in items]
        size = 10 ** (len(str(len(items) - 1)) - 1)
        pages = [items[start : start + size] for start in range(0, len(items), size)]
        return [
            series.item(page[0]) if len(page) == 1 else _page(series.span(page[0], page[-1]), series, page, op)
            for page in pages
        ]

    rows = partial(series.rows, within) if series.rows else None
    meaning = f"A subtotal, to keep the list short: {len(items):,} of the {series.size:,} items."
    return Working(label, float(value), op, parts, meaning, rows=rows, items=len(items), recurs=True)


def numbered(things: str) -> Callable[[int, int], str]:
    return lambda first, last: f"{things} {first + 1:,} to {last + 1:,}"
