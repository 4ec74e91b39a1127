"""What a script must do to get from the file to coxtui's model, in no particular language."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from coxtui.export.scripts.date_formats import format_for, seconds
from coxtui.export.scripts.limits import check_followable
from coxtui.export.scripts.terms import Names
from coxtui.files.cells.dates import read_moment
from coxtui.files.cells.markers import fold
from coxtui.files.cells.numbers import MARKS
from coxtui.files.cells.reader import CellReader
from coxtui.files.condition_text import parse_condition
from coxtui.files.conditions import rows_meeting
from coxtui.files.events import event_levels
from coxtui.files.ledger import Ledger
from coxtui.files.table import tidy
from coxtui.model.arrays import Floats
from coxtui.model.fit import Fit, fit
from coxtui.model.refusal import Refusal
from coxtui.model.terms import Covariate

_RESERVED = set("if else repeat while function for next break in true false null inf nan na".split())  # noqa: SIM905
_OURS = {"time", "event", "start", "stratum", "cluster", "assigned", "opened", "closed", "stop", "case"}
_MOST_SPELLED = 200


@dataclass(frozen=True)
class Variable:
    """One column of the script's data frame: a number, a date if it has a format, or a category if it has levels."""

    name: str
    column: int  # its place in the file, from 0
    decimal: str = ""  # the decimal mark, if the cells need tidying first
    date_format: str = ""
    levels: dict[str, list[str]] = field(default_factory=dict)  # each label's spellings, the reference first
    is_text: bool = False  # its cells are used as they are
    missing: tuple[str, ...] = ()  # cells that would pass for numbers


@dataclass(frozen=True)
class Recipe:
    ledger: Ledger
    path: Path
    variables: list[Variable]
    names: Names
    as_of: float | None  # in seconds since 1970, UTC
    strata: list[Variable]
    near_ties: bool  # some times differ by rounding alone
    fit: Fit

    @property
    def skipped_lines(self) -> int:
        return int(self.ledger.table.lines[0]) - 1

    @property
    def covariates(self) -> tuple[Covariate, ...]:
        """But for an assigned one."""
        return self.ledger.covariates[bool(self.ledger.settings.assigned) :]

    @property
    def is_workbook(self) -> bool:
        return self.ledger.table.sheet is not None

    @cached_property
    def header(self) -> list[str]:
        """The columns' names, made distinct."""
        table = self.ledger.table
        names = [*table.names, *[""] * (table.style.widest - len(table.names))]
        counts = Counter(names)
        return [name if name and counts[name] == 1 else f"column {place + 1}" for place, name in enumerate(names)]

    @property
    def robust(self) -> bool:
        return self.ledger.cohort.cluster is not None

    @property
    def comments(self) -> list[str]:
        """The script's first lines."""
        if not self.fit.converged:
            return [f"# coxtui's status is '{self.fit.status}', so expect a warning or an error."]
        lines = [f"# coxtui gets beta = {_listed(self.fit.beta)}"]
        if self.robust:
            lines.append(f"# and robust se = {_listed(self.fit.se)}")
        if self.ledger.cohort.competing is not None:
            lines.append("# The ratios are cause-specific. 1 - survival from this fit would overstate the probability.")
        return lines


def _listed(values: Floats) -> str:
    return ", ".join("none" if np.isnan(value) else f"{value:.6g}" for value in values)


def recipe(ledger: Ledger) -> Recipe:
    check_followable(ledger)
    assert ledger.origin.path
    settings = ledger.settings
    timed = _date if settings.opened else _number
    roles = {
        "start": settings.entry,
        "time": settings.time,
        "opened": settings.opened,
        "closed": settings.closed,
        "assigned": settings.assigned,
    }
    variables = [timed(ledger, name, column) for name, column in roles.items() if column]
    if settings.event:
        variables.append(_event(ledger, settings.event))
    strata = [
        _category(ledger, f"stratum{place or ''}", column, _reader(ledger).levels(column).by_number().labels)
        for place, column in enumerate(settings.strata or ())
    ]
    variables += [*strata, *(_condition(ledger, place, text) for place, text in enumerate(settings.where or (), 1))]
    if ledger.cohort.cluster is not None:
        variables.append(_cluster(ledger))
    names: Names = {}
    for variable in ledger.formula.variables[bool(settings.assigned) :]:
        if variable.name != variable.column:
            raise Refusal(f"a script cannot follow the condition {variable.name}; add a column of 0 and 1 for it")
        name = names[variable] = _identifier(variable.name, {each.name for each in variables})
        labels = sorted(variable.levels, key=lambda label: label != variable.levels[variable.reference])
        variables.append(
            _category(ledger, name, variable.name, labels) if labels else _number(ledger, name, variable.name)
        )
    near_ties = False
    if settings.time:
        times = _reader(ledger).numbers(settings.time).values[ledger.recorded.source]
        near_ties = bool((times != ledger.recorded.risk.time).any())
    return Recipe(
        ledger,
        ledger.origin.path.absolute(),
        variables,
        names,
        _as_of(ledger),
        strata,
        near_ties,
        fit(ledger.cohort),
    )


def _reader(ledger: Ledger) -> CellReader:
    return CellReader(ledger.table, ledger.settings)


def _condition(ledger: Ledger, place: int, text: str) -> Variable:
    """Missing in the rows that do not meet it, so that they are dropped."""
    condition = parse_condition(ledger.table, text)
    assert condition
    column = ledger.table[condition.column]
    kept = column.take(np.flatnonzero(rows_meeting(_reader(ledger), text, False))).distinct()[0]
    if len(kept) > _MOST_SPELLED:
        raise Refusal(f"a script cannot follow --where {text}, which keeps over {_MOST_SPELLED} different values")
    cells = sorted({cell.strip(" \t\r\n") for cell in kept})
    return Variable(f"keep{place}", ledger.table.names.index(column.name), levels={"keep": cells})


def _identifier(column: str, taken: set[str]) -> str:
    """A name that needs no quoting in any formula."""
    name = re.sub(
        r"[^A-Za-z0-9]+", "_", unicodedata.normalize("NFKD", column).encode("ascii", "ignore").decode()
    ).strip("_")
    name = name if name[:1].isalpha() else f"x{name}"
    while name.lower() in _RESERVED | _OURS or name in taken:
        name += "_x"
    return name


def _number(ledger: Ledger, name: str, column: str) -> Variable:
    table = ledger.table
    mark, reader = MARKS[ledger.reading.decimals[column]][0], _reader(ledger)
    coded = table[column].take(np.flatnonzero(reader.numbers(column).missing)).distinct()[0]
    missing = tuple(sorted({cell.strip() for cell in coded if re.search(r"\d", cell)}))
    untidy = mark == "," or any(re.search(r"[^-+.\w/#<>]", cell) for cell in set(table[column].cells()))
    return Variable(name, table.names.index(column), mark if untidy else "", missing=missing)


def _spellings(ledger: Ledger, column: str, labels: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {fold(label): [] for label in labels}
    for cell in sorted(set(ledger.table[column].raw())):
        spellings = found.get(fold(tidy(cell)), [])
        forms = [cell.strip(" \t\r\n")]
        if ledger.table.sheet is not None and cell in ("True", "False"):
            forms.append(cell.upper())  # workbook readers spell truth values in their own ways
        spellings += [form for form in forms if form not in spellings]
    return {label: found[fold(label)] for label in labels}


def _category(ledger: Ledger, name: str, column: str, labels: list[str]) -> Variable:
    return Variable(name, ledger.table.names.index(column), levels=_spellings(ledger, column, labels))


def _cluster(ledger: Ledger) -> Variable:
    """Its values are listed only if some are missing, or spelled in several ways."""
    column = ledger.settings.cluster or ledger.settings.id or ""
    labels = _reader(ledger).levels(column).labels
    if ledger.settings.cluster and len(set(ledger.table[column].raw())) > len(labels):
        return _category(ledger, "cluster", column, labels)
    return Variable("cluster", ledger.table.names.index(column), is_text=True)


def _event(ledger: Ledger, column: str) -> Variable:
    levels = _reader(ledger).levels(column)
    meaning = event_levels(column, levels, ledger.settings.event_value) or []
    spellings = list(_spellings(ledger, column, levels.labels).values())
    by_outcome = {
        str(int(ended)): [cell for n, cells in enumerate(spellings) if (n in meaning) == ended for cell in cells]
        for ended in (False, True)
    }
    if ledger.settings.empty_censored:
        by_outcome["0"] += sorted(
            {cell.strip() for cell in ledger.table[column].distinct()[0] if _reader(ledger).markers.is_blank(cell)}
        )
    return Variable("event", ledger.table.names.index(column), levels=by_outcome)


def _as_of(ledger: Ledger) -> float | None:
    settings = ledger.settings
    if not settings.opened or not settings.as_of:
        return None
    order = ledger.reading.date_order or "ymd"
    first = read_moment(ledger.table[settings.opened][int(ledger.recorded.source[0])], order)
    return seconds(settings.as_of, order, first.zone if first and isinstance(first.zone, int) else 0)


def _date(ledger: Ledger, name: str, column: str) -> Variable:
    """With the one format, if there is one, under which every cell is what coxtui took it for."""
    cells = [cell for cell in set(ledger.table[column].cells()) if re.search(r"[1-9]", cell)]
    form = format_for(cells, ledger.reading.date_order or "ymd")
    if form is None or ledger.table.sheet is not None:
        raise Refusal(
            f"a script cannot be sure to read the dates in {column} as coxtui does; "
            "save them in a CSV file, all like 2026-03-31 18:00:00"
        )
    return Variable(name, ledger.table.names.index(column), date_format=form)
