"""The options that commands share."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from coxtui.cli.output import say, showing_progress
from coxtui.files.faults import LedgerError
from coxtui.files.ledger import Ledger
from coxtui.files.reading import open_ledger
from coxtui.files.settings import CHOICES, Settings
from coxtui.model.grid import Grid
from coxtui.model.refusal import Refusal

Function = Callable[..., Any]


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """A value read by a function that raises Refusal with the reason."""

    def __init__(self, name: str, read: Callable[[str], object]) -> None:
        self.name = name
        self._read = read

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._read(value) if isinstance(value, str) else value
        except Refusal as error:
            raise LedgerError(param.opts[0] if param else self.name, str(error)) from None


def _number(text: str) -> float:
    try:
        if math.isfinite(value := float(text.replace("−", "-"))):
            return value
    except ValueError:
        pass
    raise Refusal(f"{text!r} is not a finite number")


def _reference(text: str) -> tuple[str, str]:
    column, equals, level = text.partition("=")
    if not equals:
        raise Refusal(f"write it as COL=LEVEL, not {text!r}")
    return column, level


def _own_value(text: str) -> tuple[str, object]:
    name, _, value = text.partition("=")
    try:
        return name, json.loads(value)
    except (ValueError, RecursionError):
        raise Refusal(f"write it as NAME=NUMBER, NAME=true or NAME=false, not {text!r}") from None


OWN_VALUE = Parsed("name=value", _own_value)
NUMBER = Parsed("number", _number)
NUMBERS = Parsed("b[,b...]", lambda text: [_number(part) for part in text.split(",")])
GRID = Parsed("low:high:step", Grid.parse)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, at full precision.")
grid_option = click.option(
    "--grid", type=GRID, help="The values of beta to try. Default: -2:2:0.01, scaled to the covariate."
)
term_option = click.option("--term", metavar="NAME", help="The term to study, if not the first.")
horizon_option = click.option(
    "--horizon", type=NUMBER, metavar="H", help="The time by which probabilities are counted."
)
later_option = click.option("--later", metavar="FILE", help="Later cases on which to test the model.")
locked_option = click.option(
    "--locked", is_flag=True, help="For visitors: read no other file, write none, run nothing."
)
ascii_option = click.option(
    "--ascii",
    is_flag=True,
    expose_value=False,
    is_eager=True,
    callback=lambda context, _, value: context.meta.update(ascii=value),
    help="Write only ASCII. Automatic where the locale is not UTF-8.",
)

_LEDGER_OPTIONS = [
    click.option("--time", metavar="COL", help="The time of the event, or when the case was last seen."),
    click.option("--event", metavar="COL", help="Whether the event happened: 0/1, yes/no or true/false."),
    click.option("--event-value", metavar="V", help="The value that means the event."),
    click.option(
        "--competing",
        metavar="V",
        multiple=True,
        help="A value that rules the event out. Repeat for more; '' for none.",
    ),
    click.option("--empty-censored", is_flag=True, help="An empty cell in the event column means censored."),
    click.option("--id", metavar="COL", help="The case's name."),
    click.option("-x", "covariates", metavar="COL", multiple=True, help="A covariate. Repeat for more."),
    click.option("--reference", type=Parsed("col=level", _reference), multiple=True, help="The level to compare with."),
    click.option("--entry", metavar="COL", help="The time after which the row is at risk."),
    click.option("--strata", metavar="COL", help="Groups with their own baselines."),
    click.option("--cluster", metavar="COL", help="Groups of related rows, for a robust variance."),
    click.option("--assigned", metavar="COL", help="The time at which a case switched from 0 to 1."),
    click.option("--landmark", type=NUMBER, metavar="T", help="With --assigned: compare cases as they stood at T."),
    click.option("--opened", metavar="COL", help="With --closed, dates in place of --time."),
    click.option("--closed", metavar="COL", help="Empty means still open."),
    click.option("--as-of", metavar="DATE", help="When the cases still open were last seen."),
    click.option("--dates", type=click.Choice(CHOICES["dates"]), help="The order in a date like 03/04/2026."),
    click.option("--decimal", type=click.Choice(CHOICES["decimal"]), help="The decimal mark in a number like 1,234."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--ties", type=click.Choice(CHOICES["ties"], case_sensitive=False), help="Default: efron."),
    click.option("--drop-incomplete", is_flag=True, help="Leave out rows with a missing value."),
    click.option("--strict", is_flag=True, help="Allow only unique ids, times above 0, 0/1 values and no ties."),
    ascii_option,
]


def with_settings(command: Function) -> Function:
    """Adds the ledger options, and passes them on as one `settings` argument."""

    @wraps(command)
    def run(**values: Any) -> Any:
        given = {each.name: values.pop(each.name) for each in fields(Settings)}
        given |= {"covariates": given["covariates"] or None, "reference": dict(given["reference"])}
        given["competing"] = tuple(filter(None, given["competing"])) if given["competing"] else None
        return command(settings=Settings(**given), **values)

    for option in reversed(_LEDGER_OPTIONS):
        run = option(run)
    return run


def with_ledger(command: Function) -> Function:
    """Adds LEDGER and its options, and passes on the opened `ledger`."""

    @click.argument("name", metavar="LEDGER")
    @with_settings
    @wraps(command)
    def run(name: str, settings: Settings, **values: Any) -> None:
        with showing_progress("Reading"):
            ledger = open_ledger(name, settings)
        for note in ledger.notes:
            say(f"note: {note}")
        if ledger.unused and any(values.get(form) for form in ("as_json", "as_csv")):
            say(f"note: unused columns: {', '.join(ledger.unused)}")
        with showing_progress("Working"), refusing(ledger):
            command(ledger=ledger, **values)

    return run


@contextmanager
def refusing(ledger: Ledger) -> Iterator[None]:
    """A flag's value that this ledger cannot take is refused like a fault in the ledger."""
    try:
        yield
    except Refusal as error:
        raise LedgerError(ledger.table.file, str(error)) from None


def described(ledger: Ledger) -> dict[str, object]:
    """The keys with which every command's JSON names the roles in use."""
    roles = {name: list(value) if isinstance(value, tuple) else value for name, value in ledger.settings.said().items()}
    return {"ledger": ledger.origin.name, "roles": roles, "unused": ledger.unused, "ties": ledger.cohort.ties}
