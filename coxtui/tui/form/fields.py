"""The form's lines: what each is called, what it means, and its value now."""

from dataclasses import dataclass, replace

from coxtui.document import numbers
from coxtui.document.text import and_list
from coxtui.files.faults import Fault
from coxtui.files.settings import Setting
from coxtui.tui.form.answers import Answers


@dataclass(frozen=True)
class Field:
    label: str
    about: str
    unset: str = "none"


FIELDS = {
    Setting.TIME: Field("Time", "The time from the start to the event, or to when the case was last seen."),
    Setting.OPENED: Field("Opened", "The date on which each case opened. With a closed date, it stands in for a time."),
    Setting.CLOSED: Field("Closed", "The date on which each case closed. Empty means still open."),
    Setting.AS_OF: Field("As of", "When the file was made, so when open cases were last seen. Like 2026-03-31 18:00."),
    Setting.EVENT: Field("Event column", "The column that says whether the event happened."),
    Setting.EVENT_VALUE: Field("Event values", "The ending that you are timing. Any other value is censored.", "?"),
    Setting.COMPETING: Field("Competing", "Endings after which the event can never happen.", "not said"),
    Setting.COVARIATES: Field("Covariates", "The things to compare cases by."),
    Setting.ORDER: Field(
        "Level order", "Which of a covariate's values comes first. The others are compared with it.", "as found"
    ),
    Setting.ID: Field("Id", "The column that names each case."),
    Setting.WHERE: Field(
        "Keep rows", "A condition such as team=A|B, id!=A7 or age>=60. A row must meet them all.", "all"
    ),
    Setting.PER_CASE: Field("Rows per id", "For a log with several rows for each case.", "every row"),
    Setting.DROP_INCOMPLETE: Field("Drop incomplete", "Leave out the rows that miss a value.", "no"),
    Setting.EMPTY_CENSORED: Field("Empty is censored", "An empty cell in the event column means censored.", "no"),
    Setting.MISSING: Field("Missing markers", "A cell, such as -99, that means missing.", "the usual"),
    Setting.NOT_MISSING: Field("Not missing", "A usual marker, such as NA, that is a real value here."),
    Setting.LAST_SEEN: Field("Last seen", "The column to use where the time or the closed date is empty."),
    Setting.ENTRY: Field("Entry", "The time from which each row is at risk, if not from time zero."),
    Setting.STRATA: Field("Strata", "Groups whose cases are compared only with each other."),
    Setting.CLUSTER: Field("Cluster", "Groups of related rows. The intervals then allow for that."),
    Setting.ASSIGNED: Field("Switches on at", "The time at which each case got something. Empty means never."),
    Setting.LANDMARK: Field("Landmark", "Compare cases as they stood at this time."),
    Setting.DATES: Field("Date order", "How to read a date like 03/04/2026.", "as found"),
    Setting.DECIMAL: Field("Decimal mark", "How to read a number like 1,234.", "as found"),
    Setting.ENCODING: Field("Encoding", "If letters look garbled, give a name such as cp1252.", "as found"),
    Setting.SHEET: Field("Sheet", "The sheet of the workbook that holds the cases.", "as found"),
    Setting.TIES: Field("Ties", "The method for events at the same time.", "efron"),
    Setting.STRICT: Field("Strict", "Allow only unique ids, times above 0, 0/1 values and no ties.", "no"),
}


def shown_settings(answers: Answers, can_reread: bool) -> list[Setting]:
    """Those that apply, and any that is set or at fault."""
    settings, table = answers.settings, answers.draft.table
    dated = bool(settings.opened or settings.closed)
    applies = {
        Setting.OPENED: not settings.time,
        Setting.CLOSED: dated,
        Setting.AS_OF: dated,
        Setting.DATES: dated,
        Setting.ENTRY: not dated,
        Setting.EVENT_VALUE: bool(settings.event),
        Setting.COMPETING: bool(settings.event),
        Setting.EMPTY_CENSORED: bool(settings.event),
        Setting.LANDMARK: bool(settings.assigned) or settings.landmark is not None,
    }
    rereading = {Setting.ENCODING: can_reread and table.is_text, Setting.SHEET: can_reread and bool(table.sheet)}
    return [each for each in FIELDS if rereading.get(each, applies.get(each, True) or getattr(settings, each))]


def with_advice_for_the_form(fault: Fault, shown: list[Setting]) -> Fault:
    labels = [f"“{FIELDS[setting].label}”" for setting in fault.settled_by if setting in shown]
    if not labels or "--" not in fault.advice:
        return fault
    return replace(fault, advice=f"settle it under {and_list(labels, 'or')} in the form, or correct the file")


def value_text(answers: Answers, setting: Setting) -> str:
    settings = answers.settings
    value = answers.event_values if setting is Setting.EVENT_VALUE else getattr(settings, setting)
    match value:
        case dict():
            orders = settings.order | {column: (level,) for column, level in settings.reference.items()}
            text = "; ".join(f"{column}: {', '.join(levels)}" for column, levels in orders.items())
        case () if setting is Setting.COMPETING:
            text = "none"
        case tuple():
            text = ", ".join(value)
        case True:
            text = "yes"
        case float():
            text = numbers.plain(value)
        case _:
            text = value or ""
    return text or FIELDS[setting].unset
