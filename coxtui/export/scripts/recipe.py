"""What a script must do to get from the file to coxtui's model, in no particular language."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from coxtui.files.cells import MISSING, NO_DATE, decimal_mark, fold, read_levels, read_numbers
from coxtui.files.dates import possible_orders, read_moment, split_clock
from coxtui.files.events import event_levels
from coxtui.files.ledger import Ledger
from coxtui.files.table import tidy
from coxtui.model.arrays import Floats
from coxtui.model.fit import Fit, fit
from coxtui.model.refusal import Refusal

_RESERVED = set("if else repeat while function for next break in true false null inf nan na".split())  # noqa: SIM905
_OURS = {"time", "event", "start", "stratum", "cluster", "assigned", "opened", "closed", "stop", "case"}
_DAYS = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y%m%d",
    "%d %b %Y",
    "%b %d, %Y",
    "%d %B %Y",
    "%B %d, %Y",
    "%d/%b/%y",
    "%d-%b-%y",
    "%d-%b-%Y",
]
_DAYS += [mark.join((*pair, year)) for mark in "/.-" for pair in (("%d", "%m"), ("%m", "%d")) for year in ("%Y", "%y")]
_CLOCKS = [
    "",
    *(
        lead + clock + zone
        for lead in (" ", "T", ", ")
        for clock in ("%H:%M:%S", "%H:%M:%S.%f", "%H:%M", "%I:%M %p", "%I:%M:%S %p")
        for zone in ("", "Z", " UTC", "%z", " %z")
    ),
]


@dataclass(frozen=True)
class Variable:
    """One column of the script's data frame: a number, a date if it has a format, or a category if it has levels."""

    name: str
    column: int  # its place in the file, from 0
    decimal: str = ""  # the decimal mark, if the cells need tidying first
    date_format: str = ""
    levels: dict[str, list[str]] = field(default_factory=dict)  # each label's spellings, the reference first
    is_text: bool = False  # its cells are used as they are


@dataclass(frozen=True)
class Recipe:
    ledger: Ledger
    path: Path
    variables: list[Variable]
    covariates: list[Variable]
    as_of: float | None  # in seconds since 1970, UTC
    near_ties: bool  # some times differ by rounding alone
    fit: Fit

    @property
    def skipped_lines(self) -> int:
        return int(self.ledger.table.lines[0]) - 1

    @property
    def is_workbook(self) -> bool:
        return self.ledger.table.sheet is not None

    @property
    def header(self) -> list[str]:
        """The columns' names, made distinct."""
        table = self.ledger.table
        names = [*table.names, *[""] * (table.style.widest - len(table.names))]
        return [name if name and names.count(name) == 1 else f"column {place + 1}" for place, name in enumerate(names)]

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
    settings, table = ledger.settings, ledger.table
    if ledger.origin.path is None:
        raise Refusal("a script needs a file to read; give a path, not standard input")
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
    if settings.strata:
        variables.append(_category(ledger, "stratum", settings.strata, list(ledger.strata)))
    if ledger.cohort.cluster is not None:
        variables.append(_cluster(ledger))
    if settings.id and settings.drop_incomplete and (read_levels(table[settings.id]).codes < 0).any():
        raise Refusal(
            "some rows are dropped for a missing id, which a script would keep; fill those in, or give --id ''"
        )
    covariates: list[Variable] = []
    for covariate in ledger.covariates[bool(settings.assigned) :]:
        name = _identifier(covariate.name, {each.name for each in covariates})
        labels = sorted(covariate.levels, key=lambda label: label != covariate.levels[covariate.reference])
        covariates.append(
            _category(ledger, name, covariate.name, labels) if labels else _number(ledger, name, covariate.name)
        )
    near_ties = False
    if settings.time:
        times = read_numbers(table, settings.time, settings.decimal).values[ledger.recorded.source]
        near_ties = bool((times != ledger.recorded.risk.time).any())
    return Recipe(
        ledger,
        ledger.origin.path.absolute(),
        variables + covariates,
        covariates,
        _as_of(ledger),
        near_ties,
        fit(ledger.cohort),
    )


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
    mark = decimal_mark(table, column, ledger.settings.decimal)
    untidy = mark == "," or any(re.search(r"[^-+.\w/#<>]", cell) for cell in set(table[column].cells()))
    return Variable(name, table.names.index(column), mark if untidy else "")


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
    labels = read_levels(ledger.table[column]).labels
    if ledger.settings.cluster and len(set(ledger.table[column].raw())) > len(labels):
        return _category(ledger, "cluster", column, labels)
    return Variable("cluster", ledger.table.names.index(column), is_text=True)


def _event(ledger: Ledger, column: str) -> Variable:
    levels = read_levels(ledger.table[column])
    meaning = event_levels(column, levels, ledger.settings.event_value) or []
    spellings = list(_spellings(ledger, column, levels.labels).values())
    by_outcome = {
        str(int(ended)): [cell for n, cells in enumerate(spellings) if (n in meaning) == ended for cell in cells]
        for ended in (False, True)
    }
    if ledger.settings.empty_censored:
        by_outcome["0"] += sorted({cell.strip() for cell in ledger.table[column].raw() if fold(cell) in MISSING})
    return Variable("event", ledger.table.names.index(column), levels=by_outcome)


def _order(ledger: Ledger) -> str:
    settings = ledger.settings
    cells = [
        cell
        for name in (settings.opened, settings.closed, settings.assigned)
        if name
        for cell in ledger.table[name].cells()
    ]
    return settings.dates or possible_orders(split_clock(cell)[0] for cell in [*cells, settings.as_of or ""])[0][0]


def _seconds(cell: str, order: str, zone: int = 0) -> float | None:
    moment = read_moment(cell, order)
    if moment is None:
        return None
    return (moment.clock - (moment.zone if isinstance(moment.zone, int) else zone)) / 1e6


def _as_of(ledger: Ledger) -> float | None:
    settings = ledger.settings
    if not settings.opened or not settings.as_of:
        return None
    order = _order(ledger)
    first = read_moment(ledger.table[settings.opened][int(ledger.recorded.source[0])], order)
    return _seconds(settings.as_of, order, first.zone if first and isinstance(first.zone, int) else 0)


def _date(ledger: Ledger, name: str, column: str) -> Variable:
    """With the one format, if there is one, under which every cell is what coxtui took it for."""
    order = _order(ledger)
    cells = [cell for cell in set(ledger.table[column].cells()) if cell.casefold() not in NO_DATE]

    def reads(cell: str, form: str) -> bool:
        try:
            stamp = datetime.strptime(cell, form)
        except ValueError:
            return False
        return stamp.replace(tzinfo=stamp.tzinfo or UTC).timestamp() == _seconds(cell, order)

    forms = (day + clock for day in _DAYS for clock in _CLOCKS)
    form = next((form for form in forms if all(reads(cell, form) for cell in cells)), None)
    if form is None or ledger.table.sheet is not None:
        raise Refusal(
            f"a script cannot be sure to read the dates in {column} as coxtui does; "
            "save them in a CSV file, all like 2026-03-31 18:00:00"
        )
    return Variable(name, ledger.table.names.index(column), date_format=form)
