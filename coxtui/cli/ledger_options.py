"""The flags that say how to read a ledger."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from coxtui.cli.values import NUMBER, Parsed
from coxtui.files.faults import LedgerError
from coxtui.files.settings import CHOICES, LISTS, SWITCHES, Setting, Settings
from coxtui.model.refusal import Refusal

EMPTY_IS_MISSING = (
    "an empty cell cannot be kept as a value; to make a level of such cells, write a word like none in them. "
    "In the event column, --empty-censored counts them as censored"
)


def _column_and_levels(text: str) -> tuple[str, str]:
    column, equals, levels = text.partition("=")
    if not equals:
        raise Refusal(f"write it as COL=LEVEL, not {text!r}")
    return column, levels


def _valued(flag: str, metavar: str, about: str, kind: click.ParamType[Any] | None = None) -> Callable[[Any], Any]:
    """Click would keep the last of two values without a word, so every flag collects them all."""
    name = "covariates" if flag == "-x" else flag[2:].replace("-", "_")
    return click.option(flag, name, metavar=metavar, type=kind, multiple=True, help=about)


def _choice(flag: str, about: str) -> Callable[[Any], Any]:
    choices = CHOICES[flag[2:].replace("-", "_")]
    return _valued(flag, "|".join(choices), about, click.Choice([*choices, ""], case_sensitive=False))


def _switch(flag: str, about: str) -> Callable[[Any], Any]:
    return click.option(f"{flag}/--no-{flag[2:]}", default=None, help=about)


_LEVELS = Parsed("col=level", _column_and_levels)

LEDGER_OPTIONS = [
    _valued("--time", "COL", "The time of the event, or when the case was last seen."),
    _valued("--event", "COL", "Whether the event happened: 0/1, yes/no or true/false."),
    _valued("--event-value", "V", "A value that means the event. Repeat for more."),
    _valued("--competing", "V", "A value that rules the event out. Repeat for more; '' for none."),
    _switch("--empty-censored", "An empty cell in the event column means censored."),
    _valued("--id", "COL", "The case's name."),
    _valued(
        "-x",
        "TERM",
        "A covariate: a column, or age/10, log(age), age^2, spline(age,3), age>65, a:b, a*b. Repeat for more.",
    ),
    _valued("--reference", "COL=LEVEL", "The level to compare with.", _LEVELS),
    _valued("--order", "COL=A|B", "A column's first levels, in order.", _LEVELS),
    _valued("--entry", "COL", "The time after which the row is at risk."),
    _valued("--strata", "COL", "Groups with their own baselines. Repeat to cross them."),
    _valued("--cluster", "COL", "Groups of related rows, for a robust variance."),
    _valued("--assigned", "COL", "The time at which a case switched from 0 to 1."),
    _valued("--landmark", "T", "With --assigned: compare cases as they stood at T.", NUMBER),
    _valued("--opened", "COL", "With --closed, dates in place of --time."),
    _valued("--closed", "COL", "Empty means still open."),
    _valued("--as-of", "DATE", "When the cases still open were last seen."),
    _valued("--last-seen", "COL", "The time or date for rows whose time or closed date is empty."),
    _valued("--where", "CONDITION", "Keep the rows with COL=A|B, or !=, <, <=, >, >=. Repeat for more."),
    _choice("--per-case", "Keep one row for each id."),
    _valued("--missing", "TEXT", "A cell that means missing. Repeat for more."),
    _valued("--not-missing", "TEXT", "A usual missing marker, such as NA, that is a value here."),
    _choice("--dates", "The order in a date like 03/04/2026."),
    _choice("--decimal", "The decimal mark in a number like 1,234."),
    _valued("--encoding", "NAME", "The file's encoding, such as cp1252, if the guess is wrong."),
    _valued("--sheet", "NAME", "The sheet of a workbook."),
    _choice("--ties", "Default: efron."),
    _switch("--drop-incomplete", "Leave out rows with a missing value."),
    _switch("--strict", "Allow only unique ids, times above 0, 0/1 values and no ties."),
]


def settings_from(flags: dict[str, Any]) -> Settings:
    """Takes the ledger's flags out of a command's."""
    given: dict[str, Any] = {}
    for setting in Setting:
        values, flag = flags.pop(setting), f"--{setting.replace('_', '-')}"
        if setting is Setting.NOT_MISSING and any(values) and not all(values):
            raise LedgerError(flag, EMPTY_IS_MISSING)
        if setting in SWITCHES:
            given[setting.value] = values
        elif setting in (Setting.REFERENCE, Setting.ORDER):
            given[setting.value] = {
                column: _only(f"{flag} {column}", [levels for name, levels in values if name == column])
                for column, _ in values
            }
        elif values:
            given[setting.value] = tuple(dict.fromkeys(values)) if setting in LISTS else _only(flag, values)
    given["order"] = {column: levels.split("|") for column, levels in given["order"].items()}
    return Settings.of(given)


def _only(flag: str, values: Sequence[object]) -> object:
    first, *others = dict.fromkeys(values)
    if others:
        raise LedgerError(flag, f"it takes one value, but is given twice, as {first!r} and {others[0]!r}")
    return first
