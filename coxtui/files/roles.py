"""Settles which column plays which role."""

import re
from collections.abc import Iterator
from dataclasses import replace

from coxtui.files.cells.markers import Markers
from coxtui.files.cells.numbers import read_numbers
from coxtui.files.condition_text import parse_condition
from coxtui.files.faults import Fault, LedgerError, listed, quoted
from coxtui.files.ids import all_differ
from coxtui.files.names import column_called, is_named, plain_name
from coxtui.files.settings import SINGLE_ROLES, Setting, Settings
from coxtui.files.table import Column, Table
from coxtui.files.term_text import covariate_factors, respelled, used_columns

_UNIT = r"(second|minute|hour|day|week|month)s?|years"
_USUAL = {
    "time": rf"t|time|duration|tenure|t?stop|futime|follow_?up|time_to_\w+|surv(ival)?_?time"
    rf"|((time|duration)_(in_)?)?({_UNIT})(_open|_to_\w+)?",
    "event": r"e|event|status|fustat|outcome|observed|resolved|closed|died|dead|death|relapsed?|failed|churn(ed)?"
    r"|cens(or|ored)?",
    "entry": r"entry(_time)?",
    "opened": r"(date_)?(opened|created|open_date)(_at|_on|_date|_time)?",
    "closed": r"(date_)?(closed|resolved|solved|close_date)(_at|_on|_date|_time)?",
}
# Tried only where a file could not open otherwise. "left" may be a side, or a kind of censoring.
_PLAIN_EVENTS = r"(has_)?(quit|resigned)"
# The likeliest first: beside an Id, a Subject is a ticket's title.
_USUAL_IDS = (
    r"(case|patient|subject|ticket|issue|person)_?(id|no|number|key)",
    r"id",
    r"case|patient|ticket|subject|customer_?(id|no|number|key)",
)
_UNKNOWN = "it is not yet known which column"
_MAY_SHARE_A_COLUMN = (
    {"covariate", "strata"},
    {"covariate", "entry"},
    {"covariate", "cluster"},
    {"id", "strata"},
    {"id", "cluster"},
    {"strata", "cluster"},
)


def unused_columns(table: Table, settings: Settings) -> list[str]:
    used = {name for _, name in used_columns(table, settings)}
    used |= {condition.column for text in settings.where or () if (condition := parse_condition(table, text))}
    return [name for name in table.names if is_named(name) and name not in used]


def _suggested(table: Table, settings: Settings, pattern: str) -> list[str]:
    used = {name for _, name in used_columns(table, settings)}
    return [name for name in table.names if name not in used and re.fullmatch(pattern, plain_name(name))]


def guess_roles(table: Table, settings: Settings) -> Settings:
    """Fill in each role that is not said and that exactly one column's name suggests."""

    def guess(role: str, pattern: str = "") -> None:
        nonlocal settings
        names = _suggested(table, settings, pattern or _USUAL[role])
        if getattr(settings, role) is None and len(names) == 1:
            settings = settings.changed(**{role: names[0]})

    if settings.id is None:
        settings = replace(settings, id=_likely_id(table, settings))
    if not settings.opened and not settings.closed:
        guess("time")
    if not settings.time and (settings.opened or _suggested(table, settings, _USUAL["opened"])):
        guess("opened")
        guess("closed")
    else:
        guess("event")
        if _may_take_a_plain_event(table, settings):
            guess("event", _PLAIN_EVENTS)
    if settings.time and settings.entry is None:
        # Beside a duration, "start" is more likely a calendar date than the start of an interval.
        is_clock = re.fullmatch(r"t?stop|end|time", plain_name(settings.time))
        guess("entry", _USUAL["entry"] + ("|t?start" if is_clock else ""))
        if settings.entry and not _holds_figures(table[settings.entry]):
            settings = replace(settings, entry=None)
    if settings.covariates is None:
        left = [] if settings.assigned else _suggested(table, settings, "priority") or unused_columns(table, settings)
        if len(left) == 1 or settings.assigned:
            settings = replace(settings, covariates=tuple(left))
    return settings


def _may_take_a_plain_event(table: Table, settings: Settings) -> bool:
    if settings.event is not None or not settings.time or _suggested(table, settings, _USUAL["event"]):
        return False
    return bool(_suggested(table, settings, _PLAIN_EVENTS)) and not _marks_censoring(table[settings.time])


def _likely_id(table: Table, settings: Settings) -> str | None:
    """Of several that could be, the likeliest in which nothing repeats."""
    names = [name for pattern in _USUAL_IDS for name in _suggested(table, settings, pattern)]
    if len(names) == 1:
        return names[0]
    return next((name for name in names if _never_repeats(table[name])), None)


def _never_repeats(column: Column) -> bool:
    return all_differ(column) or len(column.distinct()[0]) == len(column)


def _holds_figures(column: Column) -> bool:
    return any(read_numbers(column.head(1000), kind, Markers()).mostly_numbers for kind in ("point", "comma"))


def resolve_roles(table: Table, settings: Settings) -> Settings:
    """Settings that name the table's columns exactly, with every needed role filled."""
    settings = guess_roles(table, match_names(table, settings))
    if faults := [*_unfilled(table, settings), *_given_twice(table, settings)]:
        raise LedgerError(table.file, *faults)
    return settings


def _unfilled(table: Table, settings: Settings) -> Iterator[Fault]:
    def fault(problem: str, advice: str, *settled_by: Setting) -> Fault:
        return Fault(problem, advice, settled_by=settled_by)

    spare = f"(columns left: {listed(unused_columns(table, settings)) or 'none'})"
    if settings.time and (settings.opened or settings.closed):
        yield fault("there is both a time and dates", "give either --time, or --opened and --closed", Setting.TIME)
    elif bool(settings.opened) != bool(settings.closed):
        lacking = Setting.CLOSED if settings.opened else Setting.OPENED
        yield fault(
            f"{_UNKNOWN} is the {lacking} date", f"dates need both --opened COL and --closed COL {spare}", lacking
        )
    elif settings.opened and settings.entry:
        yield fault("with dates, every case is followed from when it opened", "--entry needs --time", Setting.ENTRY)
    elif not settings.opened:
        if not settings.time:
            yield fault(
                f"{_UNKNOWN} is the time",
                f"give --time COL, or --opened and --closed {spare}",
                Setting.TIME,
                Setting.OPENED,
            )
        if not settings.event and not (settings.time and _marks_censoring(table[settings.time])):
            yield fault(f"{_UNKNOWN} says whether the event happened", f"give --event COL {spare}", Setting.EVENT)
    if not settings.covariates and not settings.assigned:
        yield fault(
            f"{_UNKNOWN} is a covariate, to compare cases by", f"give -x COL, once for each {spare}", Setting.COVARIATES
        )
    if settings.landmark is not None and not settings.assigned:
        yield fault(
            "a landmark needs the time at which each case switched",
            "give --assigned COL",
            Setting.ASSIGNED,
            Setting.LANDMARK,
        )
    if settings.competing and not settings.event:
        yield fault(
            f"{_UNKNOWN} holds the competing values", "--competing needs --event COL", Setting.EVENT, Setting.COMPETING
        )
    if settings.per_case and not settings.id:
        yield fault(
            f"{_UNKNOWN} says which rows are one case",
            f"--per-case needs --id COL {spare}",
            Setting.ID,
            Setting.PER_CASE,
        )


def _marks_censoring(times: Column) -> bool:
    return any(cell.rstrip().endswith("+") for cell in times.distinct()[0])


def _setting_for(role: str) -> Setting:
    return Setting.COVARIATES if role == "covariate" else Setting(role)


def _given_twice(table: Table, settings: Settings) -> Iterator[Fault]:
    names = table.names
    seen: dict[str, str] = {}
    as_they_are = {factor.column for factor in covariate_factors(table, settings) if not factor.condition}
    for role, name in used_columns(table, settings):
        if names.count(name) > 1:
            yield Fault(f"two columns are called {quoted(name)}", "rename one", settled_by=(_setting_for(role),))
        elif role == "covariate" and seen.get(name) == "opened" and name not in as_they_are:
            continue  # a condition on when a case opened is known at time zero
        elif name in seen and {role, seen[name]} not in _MAY_SHARE_A_COLUMN:
            problem = f"column {quoted(name)} is given twice, as {seen[name]} and as {role}"
            yield Fault(problem, "give it one role", settled_by=(_setting_for(role), _setting_for(seen[name])))
        seen[name] = role


def match_names(table: Table, settings: Settings) -> Settings:
    """Spell each column as the header does."""
    faults = []

    def find(name: str, setting: Setting) -> str:
        if found := column_called(table, name):
            return found
        several = sum(plain_name(each) == plain_name(name) for each in table.names) > 1
        problem = f"{quoted(name)} {'could be several columns' if several else 'is not a column'}"
        faults.append(Fault(problem, f"the header has {listed(table.names, 30)}", settled_by=(setting,)))
        return name

    def term(text: str) -> str:
        try:
            return respelled(table, text)
        except LedgerError as error:
            faults.extend(error.faults)
            return text

    changes: dict[str, object] = {
        role: find(name, Setting(role)) for role in SINGLE_ROLES if (name := getattr(settings, role))
    }
    if settings.strata:
        changes["strata"] = tuple(find(name, Setting.STRATA) for name in settings.strata)
    if settings.covariates:
        changes["covariates"] = tuple(map(term, settings.covariates))
    for setting in (Setting.REFERENCE, Setting.ORDER):
        changes[setting] = {find(name, Setting.ORDER): value for name, value in getattr(settings, setting).items()}
    if faults:
        raise LedgerError(table.file, *faults)
    return settings.changed(**changes)
