"""A supposed case as it is typed: COL=V for each column that is set."""

import math
from collections.abc import Iterable

from coxtui.analysis.supposing import Supposed
from coxtui.files.cells.markers import fold
from coxtui.files.cells.typed import is_in_reach, plain_text, typed_value
from coxtui.files.faults import listed, quoted
from coxtui.files.ledger import Ledger
from coxtui.files.names import plain_name
from coxtui.files.times import LARGEST
from coxtui.model.refusal import Refusal
from coxtui.model.terms import Form, Variable

type Written = dict[str, str]  # a value for each column's name; an empty one leaves it unset


def settable(ledger: Ledger) -> list[str]:
    return list(dict.fromkeys([*(each.name for each in ledger.formula.variables), *(ledger.settings.strata or ())]))


def by_column(ledger: Ledger, texts: Iterable[str]) -> Written:
    written: Written = {}
    for text in texts:
        name, value = _split(ledger, text)
        if written.setdefault(name, value) != value:
            raise Refusal(f"{name} is set twice, to {quoted(written[name])} and to {quoted(value)}")
    return written


def _split(ledger: Ledger, text: str) -> tuple[str, str]:
    """A column's name may itself hold an equals sign."""
    names = settable(ledger)
    splits = [(text[:place].strip(), text[place + 1 :].strip()) for place, sign in enumerate(text) if sign == "="]
    for spelling in (str, plain_name):
        for typed, value in splits:
            if len(found := [name for name in names if spelling(name) == spelling(typed)]) == 1:
                return found[0], value
    if not splits:
        raise Refusal(f"write {quoted(text)} as COL=VALUE; the model's columns are {listed(names, 30)}")
    raise Refusal(
        f"{quoted(splits[0][0])} is not one of the model's columns, which are {listed(names, 30)}; "
        "a column must be in the model, with -x, before it can be set"
    )


def supposed(ledger: Ledger, written: Written) -> Supposed:
    values = {
        each: _value(ledger, each, written[each.name]) for each in ledger.formula.variables if written.get(each.name)
    }
    return Supposed.of(values, _stratum(ledger, written))


def _own_labels(ledger: Ledger, name: str) -> dict[str, str]:
    """From each of a column's labels to its value."""
    labels = next((labels for column, labels in ledger.about.labels.items() if fold(column) == fold(name)), {})
    return {fold(label): value for value, label in labels.items()}


def _value(ledger: Ledger, variable: Variable, text: str) -> float:
    if variable.levels:
        levels = list(map(fold, variable.levels))
        for key in (fold(text), fold(_own_labels(ledger, variable.name).get(fold(text), ""))):
            if key in levels:
                return float(levels.index(key))
        raise Refusal(f"{variable.name} has no level {quoted(text)}; it has {listed(list(variable.levels), 20)}")
    text = _own_labels(ledger, variable.name).get(fold(text), text)
    decimal = ledger.reading.decimals.get(variable.column, "point")
    values = ledger.values[variable] if variable in ledger.values else ledger.values_of(variable)  # neither is copied
    value = typed_value(text, ledger.table, variable.column, decimal, values)
    if "," in text and decimal == "point" and not is_in_reach(value, values):  # it may be meant as decimal
        raise Refusal(f"write {variable.name}'s value without a comma, not {quoted(text)}")
    if not math.isfinite(value):
        raise Refusal(f"{variable.name} holds numbers, and {quoted(text)} is not one")
    for factor in (factor for each in ledger.formula.using(variable) for factor in each.factors):
        if factor.variable == variable and factor.form is Form.LOG and value <= 0:
            raise Refusal(f"{factor.name} needs {variable.name} above 0")
    if abs(value) > LARGEST**0.125:
        raise Refusal(f"{variable.name} = {text} is too large to ask about")
    return value


def _stratum(ledger: Ledger, written: Written) -> int | None:
    columns = ledger.settings.strata or ()
    values = [written[name] for name in columns if written.get(name)]
    if not values:
        return None
    if len(values) < len(columns):
        raise Refusal(f"set all the strata's columns, {listed(list(columns))}, or none")
    strata = list(map(fold, ledger.strata))
    labelled = (_own_labels(ledger, name).get(fold(value), value) for name, value in zip(columns, values, strict=True))
    for key in (fold(", ".join(values)), fold(", ".join(labelled))):
        if key in strata:
            return strata.index(key)
    raise Refusal(f"there is no stratum {quoted(', '.join(values))}; they are {listed(list(ledger.strata), 20)}")


def shown_value(variable: Variable, value: float) -> str:
    return variable.levels[int(value)] if variable.levels else f"{value + 0:.12g}"


def text_of(variable: Variable, value: float) -> str:
    """As it would be typed."""
    return variable.levels[int(value)] if variable.levels else plain_text(value)


def both(ledger: Ledger, at: Iterable[str], versus: Iterable[str]) -> tuple[Supposed, Supposed]:
    """`versus` names only what differs."""
    first = by_column(ledger, at)
    return supposed(ledger, first), supposed(ledger, first | by_column(ledger, versus))
