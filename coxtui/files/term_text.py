"""Terms as they are typed: age/10, log(bili), age^2, spline(age,3), age>65, a:b and a*b. Nothing is run as code."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from coxtui.files.condition_text import Condition, parse_condition
from coxtui.files.faults import Fault, LedgerError, listed, quoted
from coxtui.files.names import column_called, plain_name
from coxtui.files.settings import Setting, Settings
from coxtui.files.table import Table
from coxtui.model.terms import Form

MOST_FACTORS = 4
MOST_SPLINE_TERMS = 10
_SIGNS = set("*:^/<>=|")
_FORMS = "age/10, log(age), age^2, spline(age,3), age>65, a:b or a*b"
TYPE_A_TERM = f"A column, or a term like {_FORMS}"


@dataclass(frozen=True)
class Written:
    """One factor, with its column spelled as the header does."""

    column: str
    form: Form = Form.PLAIN
    amount: float = 1.0
    condition: Condition | None = None

    def __str__(self) -> str:
        amount = f"{self.amount:.15g}"
        return {
            Form.PLAIN: self.column,
            Form.PER_UNIT: f"{self.column}/{amount}",
            Form.LOG: f"log({self.column})",
            Form.POWER: f"{self.column}^{amount}",
            Form.SPLINE: f"spline({self.column},{amount})",
            Form.CONDITION: str(self.condition),
        }[self.form]


type Product = tuple[Written, ...]


class _Unknown(Exception):
    """A part that is no column and has no known form. Another way to split the text may still work."""


def crossed_parts(table: Table, text: str) -> list[Product]:
    """The products that stand between stars. It raises LedgerError with the cause."""
    if text not in table.names and sum(text.count(sign) for sign in "*:") > 3 * MOST_FACTORS:
        raise _error(table, f"{quoted(text)} has too many parts", f"a product can have {MOST_FACTORS} factors")
    try:
        parts = _crossed(table, text)
    except _Unknown as unknown:
        raise _no_column(table, text, str(unknown)) from None
    factors = [factor for product in parts for factor in product]
    if len(factors) > MOST_FACTORS:
        raise _error(table, f"{quoted(text)} has {len(factors)} factors", f"a product can have {MOST_FACTORS}")
    if len(set(factors)) < len(factors):
        raise _error(table, f"{quoted(text)} has a factor twice", "write a square as age^2")
    return parts


def respelled(table: Table, text: str) -> str:
    return "*".join(":".join(map(str, product)) for product in crossed_parts(table, text))


def products(table: Table, texts: tuple[str, ...]) -> list[Product]:
    """a*b is a, b and a:b. A product that comes up twice is kept once."""
    found: dict[frozenset[Written], Product] = {}
    for text in texts:
        parts = crossed_parts(table, text)
        for size in range(1, len(parts) + 1):
            for chosen in combinations(parts, size):
                product = tuple(factor for part in chosen for factor in part)
                found.setdefault(frozenset(product), product)
    return list(found.values())


def covariate_factors(table: Table, settings: Settings) -> Iterator[Written]:
    """But for those of a term that cannot be read, which is refused elsewhere."""
    for text in settings.covariates or ():
        try:
            yield from (factor for product in crossed_parts(table, text) for factor in product)
        except LedgerError:
            continue


def covariate_columns(table: Table, settings: Settings) -> list[str]:
    return list(dict.fromkeys(factor.column for factor in covariate_factors(table, settings)))


def used_columns(table: Table, settings: Settings) -> list[tuple[str, str]]:
    """Each role in use, with its column."""
    return settings.other_columns + [("covariate", name) for name in covariate_columns(table, settings)]


def _exactly(table: Table, text: str) -> str | None:
    if text in table.names:
        return text
    alike = [name for name in table.names if name.casefold() == text.strip().casefold()]
    return alike[0] if len(alike) == 1 and alike[0] else None


def _crossed(table: Table, text: str) -> list[Product]:
    if name := _exactly(table, text):
        return [(Written(name),)]
    first_failure = None
    for sign in "*:":
        for place in (match.start() for match in re.finditer(re.escape(sign), text)):
            try:
                left, right = _crossed(table, text[:place]), _crossed(table, text[place + 1 :])
            except _Unknown as unknown:
                first_failure = first_failure or unknown
                continue
            return left + right if sign == "*" else [*left[:-1], left[-1] + right[0], *right[1:]]
    try:
        return [(_factor(table, text.strip()),)]
    except _Unknown as unknown:
        raise first_failure or unknown from None


def _column(table: Table, text: str) -> str:
    """A name that is only like the header's must not swallow a sign, as sex*age would be the column sex_age."""
    name = _exactly(table, text) or column_called(table, text.strip())
    if name is None or not _SIGNS & set(text) <= set(name):
        raise _Unknown(text.strip())
    return name


def _factor(table: Table, text: str) -> Written:
    if match := re.fullmatch(r"(?i)log\s*\((.*)\)", text):
        return Written(_column(table, match[1]), Form.LOG)
    if match := re.fullmatch(r"(?i)spline\s*\((.*?)(?:,([^,]*))?\)", text):
        terms = _amount(table, text, match[2] or "3", range(2, MOST_SPLINE_TERMS + 1), "its number of terms")
        return Written(_column(table, match[1]), Form.SPLINE, terms)
    if (condition := parse_condition(table, text)) and _SIGNS & set(text[: len(condition.column)]) <= set(
        condition.column
    ):
        if not condition.value:
            raise _error(table, f"{quoted(text)} has nothing after its {condition.sign}", "write it like age>65")
        return Written(condition.column, Form.CONDITION, condition=condition)
    try:
        return Written(_column(table, text))
    except _Unknown:
        if not (match := re.fullmatch(r"(.+)([/^])([^/^]*)", text)):
            raise
    column = _column(table, match[1])
    if match[2] == "^":
        return Written(column, Form.POWER, _amount(table, text, match[3], range(2, 5), "the power"))
    return Written(column, Form.PER_UNIT, _amount(table, text, match[3], None, "the unit"))


def _amount(table: Table, text: str, amount: str, allowed: range | None, what: str) -> float:
    try:
        value = float(amount)
    except ValueError:
        value = math.nan
    if allowed is None and not 1e-50 < value < 1e50:
        raise _error(table, f"in {quoted(text)}, {what} must be a number above 0", "write it like age/10")
    if allowed is not None and value not in allowed:
        raise _error(table, f"in {quoted(text)}, {what} must be a whole number from {allowed[0]} to {allowed[-1]}")
    return value


def _no_column(table: Table, text: str, part: str) -> LedgerError:
    header = f"the header has {listed(table.names, 30)}"
    if not part:
        return _error(table, f"{quoted(text)} has a part missing", f"write a term like {_FORMS}")
    if part == text.strip() and sum(plain_name(each) == plain_name(text) for each in table.names) > 1:
        return _error(table, f"{quoted(text)} could be several columns", header)
    if re.search(r"[-+()*:^/<>=]", part):
        return _error(table, f"{quoted(part)} is not a column, nor a term like {_FORMS}", header)
    return _error(
        table, f"{quoted(part)} is not a column" + ("" if part == text.strip() else f", in {quoted(text)}"), header
    )


def _error(table: Table, problem: str, advice: str = "") -> LedgerError:
    return LedgerError(table.file, Fault(problem, advice, settled_by=(Setting.COVARIATES,)))
