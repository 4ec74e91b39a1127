"""Keys that open another ledger."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from coxtui.document.parts import AskCompeting, OpenExample, OpenPage, OpenStudy
from coxtui.document.text import as_sentence
from coxtui.files import edits, recovery
from coxtui.files.bundled import bundled_ledgers
from coxtui.files.faults import LedgerError, os_reason
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.reading import Draft, locate, open_later, read_draft
from coxtui.files.saving import TEXT_SUFFIXES
from coxtui.files.settings import Setting, Settings
from coxtui.files.sidecar import read_sidecar
from coxtui.render.text import left
from coxtui.session import editing
from coxtui.session.opening import open_bundled, open_state
from coxtui.session.state import State
from coxtui.topics.navigation import show_page
from coxtui.tui.asking import QUICK_ROWS, Action, Asker, Option, nothing
from coxtui.tui.form.flow import SetUp
from coxtui.tui.saving_flows import leaving, typed_path

OPENABLE = (
    *TEXT_SUFFIXES,
    ".xlsx",
    ".xlsm",
    ".xls",
    ".xlsb",
    ".ods",
    ".gz",
    ".parquet",
    ".dta",
    ".sav",
    ".zsav",
    ".sas7bdat",
    ".xpt",
)
QUICK_BYTES = 500_000
MOST_LISTED = 2000


def show(ask: Asker, state: State) -> None:
    ask.controller.attempt, ask.host.awaiting_ledger = None, False
    ask.controller.replace(state)
    ask.host.keeper.keep_up()
    offer_kept_edits(ask)


def offer_kept_edits(ask: Asker) -> None:
    keeper, ledger = ask.host.keeper, ask.controller.state.ledger
    kept = recovery.kept_for(ledger.origin) if keeper.active else None
    if kept is None:
        return

    def restored(state: State) -> None:
        keeper.path = kept.path
        ask.controller.replace(state)

    def restore() -> None:
        state = ask.controller.state
        ask.slowly("Restoring", lambda: editing.restore(state, kept.restored(ledger)), restored, quick=ask.is_small)

    ask.choose(
        f"Edits to {ledger.origin.name} from {kept.when:%Y-%m-%d %H:%M} were not saved.",
        [("Restore them", restore), ("Not now", nothing), ("Discard them", lambda: recovery.forget(kept.path))],
    )


def _show_bundled(ask: Asker, name: str) -> None:
    show(ask, open_bundled(name, ask.controller.state.locked))


def _show_example(ask: Asker, name: str, page: str) -> None:
    own = ask.controller.state.left or ask.controller.state
    notice = f"This is the example {name}. Backspace returns to {own.ledger.origin.name}."
    show(ask, replace(show_page(open_bundled(name, own.locked), page), left=own, notice=notice))


def open_ledger(ask: Asker) -> None:
    locked, first = ask.controller.state.locked, ask.host.first_state
    options: list[Option] = []
    if not locked:
        options.append(
            ("Browse for a file…", lambda: browse(ask, Path(), lambda path: load(ask, locate(path, Settings()))))
        )
    elif not first.ledger.origin.bundled:
        options.append((first.ledger.origin.name, lambda: show(ask, first)))
    for name, path in bundled_ledgers().items():
        options.append((f"{left(name, 21)}{read_sidecar(path).about.title}", partial(_show_bundled, ask, name)))
    options.append(("Start a new ledger", lambda: _show_new(ask)))
    leaving(ask, "open another", lambda: ask.choose("Open a ledger", options))


def accept_offer(ask: Asker) -> None:
    page = ask.controller.state.view.page
    match ask.controller.offer:
        case OpenPage(name):
            ask.controller.apply(partial(show_page, name=name))
        case OpenExample(name, other_page):
            _opening_offer(ask, "open the example", lambda: _show_example(ask, name, other_page or page))
        case OpenStudy(opened):
            work = partial(opened, ask.controller.state)
            _opening_offer(ask, "open the study", lambda: ask.slowly("Opening the study", work, partial(show, ask)))
        case AskCompeting():
            _set_up(ask).start_with_question(Setting.COMPETING)


def _opening_offer(ask: Asker, purpose: str, then: Action) -> None:
    """In a lesson Enter also means "go on", so one too many must not end it."""
    go = partial(leaving, ask, purpose, then)
    if ask.controller.attempt:
        ask.choose(f"Leave the lesson, and {purpose}?", [("No, stay", nothing), ("Yes, leave it", go)])
    else:
        go()


def new_ledger(ask: Asker) -> None:
    leaving(ask, "start a new ledger", lambda: _show_new(ask))


def _show_new(ask: Asker) -> None:
    state = show_page(open_state(edits.new_ledger(), locked=ask.controller.state.locked), "ledger")
    show(ask, replace(state, notice="Four cases to start from: e edits a cell, i inserts a case, d removes one."))


def browse(ask: Asker, folder: Path, chosen: Callable[[Path], None]) -> None:
    def visit(path: Path) -> None:
        if os.path.isdir(path):  # noqa: PTH112 (never raises)
            browse(ask, path, chosen)
        else:
            chosen(path)

    try:
        with os.scandir(folder) as entries:
            is_folder = {entry.name: entry.is_dir() for entry in entries if not entry.name.startswith(".")}
        here = folder.resolve()
    except OSError as error:
        ask.controller.say(f"{folder} cannot be opened: {os_reason(error)}")
        return
    names = sorted(is_folder, key=str.casefold)
    files = [name for name in names if not is_folder[name] and name.lower().endswith(OPENABLE)]
    folders = [name + os.sep for name in names if is_folder[name]]
    options: list[Option] = [
        ("Type a path…", lambda: ask.prompt("The path of a file or folder", typed_path, visit, f"{here}{os.sep}")),
        (f"..{os.sep}", partial(visit, here.parent)),
        *((name, partial(visit, folder / name)) for name in (files + folders)[:MOST_LISTED]),
    ]
    ask.choose(str(here), options, start=min(2, len(options) - 1))


def load(ask: Asker, origin: Origin, first_state: Callable[[Ledger], State] = open_state) -> None:
    def again(setting: Setting, value: str) -> None:
        load(ask, replace(origin, given=origin.given.changed(**{setting: value.strip()})), first_state)

    def unreadable(error: LedgerError) -> None:
        fault = error.faults[0]
        problem = as_sentence(fault.problem)
        if fault.choices:
            ask.choose(
                f"{problem} Which sheet?", [(name, partial(again, Setting.SHEET, name)) for name in fault.choices]
            )
        elif Setting.ENCODING in fault.settled_by:
            ask.prompt(
                f"{problem} If it is text, name its encoding, such as cp1252:", str, partial(again, Setting.ENCODING)
            )
        else:
            ask.show_faults(error)

    small = bool(origin.path and os.path.isfile(origin.path) and origin.path.stat().st_size < QUICK_BYTES)  # noqa: PTH113
    ask.slowly(
        f"Reading {origin.name}",
        lambda: read_draft(origin),
        lambda draft: settle(ask, draft, first_state),
        quick=small,
        failed=unreadable,
    )


def settle(ask: Asker, draft: Draft, first_state: Callable[[Ledger], State] = open_state) -> None:
    """Show the draft as a ledger, asking about whatever is unclear."""
    quick = len(draft.table) <= QUICK_ROWS

    def picked(ledger: Ledger) -> None:
        ask.slowly("Preparing", lambda: first_state(ledger), partial(show, ask), quick=quick)

    def unclear(error: LedgerError) -> None:
        if error.is_question and error.file == draft.table.file:
            SetUp(ask, draft, picked).start()
        else:
            ask.show_faults(error)

    ask.slowly("Checking the rows", lambda: first_state(draft.build()), partial(show, ask), quick=quick, failed=unclear)


def _set_up(ask: Asker) -> SetUp:
    """For the ledger that is open."""

    def done(ledger: Ledger) -> None:
        if ledger.table is ask.controller.state.ledger.table:
            ask.rebuild(lambda state: editing.remodel(state, ledger))
        else:  # the file has been read again
            ask.slowly("Preparing", lambda: open_state(ledger), partial(show, ask), quick=ask.is_small)

    return SetUp(ask, Draft.of(ask.controller.state.ledger), done)


def pick_columns(ask: Asker) -> None:
    _set_up(ask).start(Setting.COVARIATES)


def choose_later(ask: Asker) -> None:
    def chosen(path: Path) -> None:
        ask.rebuild(lambda state: editing.with_later(state, open_later(path.absolute(), state.ledger)))

    browse(ask, Path(), chosen)
