"""coxtui [open]"""

import sys
from collections.abc import Callable
from typing import Any

import click

from coxtui.cli import options
from coxtui.cli.output import say, showing_progress, wants_ascii, write
from coxtui.cli.values import NUMBER, OWN_VALUE
from coxtui.files.bundled import DEFAULT
from coxtui.files.faults import LedgerError
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.reading import Draft, bundled_origin, locate, read_draft
from coxtui.files.settings import Settings
from coxtui.model.grid import Grid
from coxtui.screen.portable import PortableView
from coxtui.session.opening import open_state
from coxtui.session.state import State
from coxtui.session.typed_numbers import TypedTime, in_own_unit
from coxtui.topics.pages import PAGES
lazy from coxtui.tui.app import CoxApp
lazy from coxtui.tui.opening_flows import load, settle
lazy from coxtui.tui.terminal import prepare


@click.command("open")
@click.argument("name", metavar="[LEDGER]", required=False)
@click.option("--beta", type=NUMBER, metavar="B", help="Where the slider starts.")
@click.option("--step", type=int, metavar="N", help="The event to start at, from 1.")
@click.option("--case", metavar="ID", help="The case to select.")
@click.option("--page", type=click.Choice(list(PAGES)), metavar="PAGE", help=f"One of: {', '.join(PAGES)}.")
@click.option("--why", metavar="FIGURE", help="Open one of the page's figures, such as chance, into its working.")
@click.option("--set", "own", type=OWN_VALUE, multiple=True, help="Part of the page's own view, as y writes it.")
@options.term_option
@options.grid_option
@options.horizon_option
@options.later_option
@options.locked_option
@options.with_settings
def command(
    name: str | None,
    settings: Settings,
    later: str | None,
    locked: bool,
    grid: Grid | None,
    horizon: TypedTime | None,
    own: list[tuple[str, object]],
    **flags: Any,
) -> None:
    """Open the app. The word open may be left out."""
    origin = origin_of(name, settings)

    def first_state(ledger: Ledger) -> State:
        with options.refusing(ledger):
            in_unit = None if horizon is None else in_own_unit(horizon, ledger.words)
            view = PortableView(grid=str(grid) if grid else None, horizon=in_unit, set=dict(own), **flags)
            return view.shown_in(open_state(ledger, later, locked))

    draft: Draft | None = None
    try:
        with showing_progress("Reading"):
            draft = read_draft(origin)
            state = first_state(draft.build())
    except LedgerError as error:
        if (draft and error.file != draft.table.file) or locked or not has_terminal() or not error.is_question:
            raise

        def ask(app: CoxApp) -> None:
            if draft:
                settle(app.ask, draft, first_state)
            else:
                load(app.ask, origin, first_state)

        app = run_app(None, ask, until_opened=True)
        if app.awaiting_ledger and app.farewell:  # the first fault may have been answered since
            raise LedgerError(error.file, "it was not opened, as the form was left unfinished") from None
        if app.awaiting_ledger:
            raise
        return
    run_app(state, instead=f"coxtui steps {name or DEFAULT}")


def origin_of(name: str | None, settings: Settings) -> Origin:
    if name == "-":
        raise LedgerError("standard input", "the app needs it for the keyboard; give a file, or use: coxtui steps -")
    return bundled_origin(DEFAULT, settings) if name is None else locate(name, settings)


def has_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def run_app(
    state: State | None,
    on_start: Callable[[CoxApp], None] | None = None,
    instead: str = "",
    until_opened: bool = False,
) -> CoxApp:
    prepare_terminal(instead)
    app = CoxApp(state, ascii_only=wants_ascii(), on_start=on_start, keep_edits=True)
    app.awaiting_ledger = until_opened
    app.run()
    say_farewell(app)
    return app


def prepare_terminal(instead: str) -> None:
    if not has_terminal():
        say(f"the app needs a terminal (over SSH, use ssh -t). Without one, try: {instead}")
        sys.exit(2)
    prepare()


def say_farewell(app: CoxApp) -> None:
    if app.return_code:
        sys.exit(app.return_code)
    if app.farewell:
        write(app.farewell)
