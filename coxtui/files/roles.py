"""Settles which column plays which role."""

import re
from dataclasses import replace

from coxtui.files.cells import read_numbers
from coxtui.files.faults import Fault, LedgerError, Question, listed, quoted
from coxtui.files.settings import SINGLE_ROLES, Settings
from coxtui.files.table import Table

_UNIT = r"(minute|hour|day|week|month)s?|years"
_USUAL = {
    "id": r"id|case|patient|subject|ticket|(case|patient|subject|ticket|customer|issue|person)_?(id|no|number|key)",
    "time": rf"t|time|duration|tenure|t?stop|futime|follow_?up|time_to_\w+|surv(ival)?_?time"
    rf"|((time|duration)_(in_)?)?({_UNIT})(_open|_to_\w+)?",
    "event": r"e|event|status|fustat|outcome|observed|resolved|closed|died|dead|death|relapsed?|failed|churn(ed)?"
    r"|cens(or|ored)?",
    "entry": r"entry(_time)?",
    "opened": r"(date_)?(opened|created|open_date)(_at|_on|_date|_time)?",
    "closed": r"(date_)?(closed|resolved|solved|close_date)(_at|_on|_date|_time)?",
}
_MAY_SHARE_A_COLUMN = (
    {"covariate", "strata"},
    {"covariate", "entry"},
    {"covariate", "cluster"},
    {"id", "strata"},
    {"id", "cluster"},
    {"strata", "cluster"},
)


def plain_name(name: str) -> str:
    """A header without its letter case and punctuation: "Case ID" is case_id."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def is_named(name: str) -> bool:
    """R and pandas write their row numbers under no name."""
    return bool(name) and not re.fullmatch(r"Unnamed: \d+|\.\.\.\d+", name)


def unused_columns(table: Table, settings: Settings) -> list[str]:
    used = {name for _, name in settings.columns}
    return [name for name in table.names if is_named(name) and name not in used]


def guess_roles(table: Table, settings: Settings) -> Settings:
    """Fill in each role that is not said and that exactly one column's name suggests."""

    def guess(role: str, pattern: str = "") -> None:
        nonlocal settings
        names = _suggested(table, settings, pattern or _USUAL[role])
        if getattr(settings, role) is None and len(names) == 1:
            settings = settings.changed(**{role: names[0]})

    guess("id")
    if not settings.opened and not settings.closed:
        guess("time")
    if not settings.time and (settings.opened or _suggested(table, settings, _USUAL["opened"])):
        guess("opened")
        guess("closed")
    else:
        guess("event")
    if settings.time and settings.entry is None:
        # Beside a duration, "start" is more likely a calendar date than the start of an interval.
        is_clock = re.fullmatch(r"t?stop|end|time", plain_name(settings.time))
        guess("entry", _USUAL["entry"] + ("|t?start" if is_clock else ""))
        if settings.entry and not read_numbers(table, settings.entry, settings.decimal).mostly_numbers:
            settings = replace(settings, entry=None)
    if settings.covariates is None:
        left = [] if settings.assigned else _suggested(table, settings, "priority") or unused_columns(table, settings)
        if len(left) == 1 or settings.assigned:
            settings = replace(settings, covariates=tuple(left))
    return settings


def _suggested(table: Table, settings: Settings, pattern: str) -> list[str]:
    return [name for name in unused_columns(table, settings) if re.fullmatch(pattern, plain_name(name))]


def resolve_roles(table: Table, settings: Settings) -> Settings:
    """Settings that name the table's columns exactly, with every needed role filled."""
    settings = guess_roles(table, match_names(table, settings))
    spare = listed(unused_columns(table, settings)) or "none"
    problems = []
    if settings.time and (settings.opened or settings.closed):
        problems.append("give either --time, or --opened and --closed, not both")
    elif bool(settings.opened) != bool(settings.closed):
        problems.append(f"dates need both --opened COL and --closed COL (columns left: {spare})")
    elif settings.opened and settings.entry:
        problems.append("--entry needs --time; with dates, every case is followed from when it opened")
    elif not settings.opened:
        if not settings.time:
            problems.append(
                f"which column is the time? Give --time COL, or --opened and --closed (columns left: {spare})"
            )
        if not settings.event:
            problems.append(f"which column says whether the event happened? Give --event COL (columns left: {spare})")
    if not settings.covariates and not settings.assigned:
        problems.append(f"which column is the covariate? Give -x COL, once for each (columns left: {spare})")
    if settings.landmark is not None and not settings.assigned:
        problems.append("--landmark needs --assigned COL, the time at which each case switched")
    if settings.competing and not settings.event:
        problems.append("--competing needs --event COL, the column that holds those values")
    seen: dict[str, str] = {}
    for role, name in settings.columns:
        if table.names.count(name) > 1:
            problems.append(f"two columns are called {quoted(name)}; rename one")
        elif name in seen and {role, seen[name]} not in _MAY_SHARE_A_COLUMN:
            problems.append(f"column {quoted(name)} is given twice, as {seen[name]} and as {role}; give it one role")
        seen[name] = role
    if problems:
        raise LedgerError(table.file, *(Fault(problem, settled_by=Question.ROLES) for problem in problems))
    return settings


def match_names(table: Table, settings: Settings) -> Settings:
    """Spell each column as the header does."""
    faults = []

    def find(name: str) -> str:
        if not name or name in table.names:
            return name
        alike = [each for each in table.names if plain_name(each) == plain_name(name) and is_named(each)]
        if len(alike) == 1:
            return alike[0]
        problem = "could be several columns" if alike else "is not a column"
        faults.append(
            Fault(f"{quoted(name)} {problem}; the header has {listed(table.names, 30)}", settled_by=Question.ROLES)
        )
        return name

    single = {role: find(getattr(settings, role)) for role in SINGLE_ROLES if getattr(settings, role)}
    matched = settings.changed(
        **single,
        covariates=None if settings.covariates is None else tuple(map(find, filter(None, settings.covariates))),
        reference={find(name): level for name, level in settings.reference.items()},
    )
    if faults:
        raise LedgerError(table.file, *faults)
    return matched
