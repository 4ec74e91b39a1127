"""The options that commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import click

from coxtui.cli.ledger_options import EMPTY_IS_MISSING, LEDGER_OPTIONS, settings_from
from coxtui.cli.output import say, showing_progress
from coxtui.cli.values import GRID, TIME
from coxtui.files.faults import LedgerError
from coxtui.files.ledger import Ledger
from coxtui.files.reading import locate, read_draft
from coxtui.files.settings import Settings
from coxtui.model.refusal import Refusal

type Function = Callable[..., Any]


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, at full precision.")
grid_option = click.option(
    "--grid", type=GRID, help="The values of beta to try. Default: -2:2:0.01, scaled to the covariate."
)
term_option = click.option("--term", metavar="NAME", help="The term to study, if not the first.")
horizon_option = click.option(
    "--horizon", type=TIME, metavar="H", help="The time by which probabilities are counted, such as 30 or 2years."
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


def with_settings(command: Function) -> Function:
    """Adds the ledger options, and passes them on as one `settings` argument."""

    @wraps(command)
    def run(**values: Any) -> Any:
        settings = settings_from(values)
        return command(settings=settings, **values)

    for option in reversed([*LEDGER_OPTIONS, ascii_option]):
        run = option(run)
    return run


def with_ledger(command: Function) -> Function:
    """Adds LEDGER and its options, and passes on the opened `ledger`."""

    @click.argument("name", metavar="LEDGER")
    @with_settings
    @wraps(command)
    def run(name: str, settings: Settings, **values: Any) -> None:
        with showing_progress("Reading"):
            ledger = _opened(name, settings)
        for note in ledger.notes:
            say(f"note: {note}")
        if ledger.unused and any(values.get(form) for form in ("as_json", "as_csv")):
            say(f"note: unused columns: {', '.join(ledger.unused)}")
        with showing_progress("Working"), refusing(ledger):
            command(ledger=ledger, **values)

    return run


def _opened(name: str, settings: Settings) -> Ledger:
    draft = read_draft(locate(name, settings))
    if settings.not_missing == () and draft.origin.stored.not_missing is None:  # else it clears the stored list
        raise LedgerError("--not-missing", EMPTY_IS_MISSING)
    return draft.build()


@contextmanager
def refusing(ledger: Ledger) -> Iterator[None]:
    """A flag's value that this ledger cannot take is refused like a fault in the ledger."""
    try:
        yield
    except Refusal as error:
        raise LedgerError(ledger.table.file, str(error)) from None


def described(ledger: Ledger) -> dict[str, object]:
    """The keys with which every command's JSON names the roles in use."""
    roles = ledger.settings.written()
    return {"ledger": ledger.origin.name, "roles": roles, "unused": ledger.unused, "ties": ledger.cohort.ties}
