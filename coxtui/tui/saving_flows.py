"""Keys that write files, and the question that guards unsaved edits."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from coxtui.document.text import and_list
from coxtui.export import report
from coxtui.files import saving
from coxtui.files.atomic import write_files
from coxtui.files.faults import LedgerError, os_reason
from coxtui.files.ledger import Ledger
from coxtui.model.refusal import Refusal
from coxtui.session import editing
from coxtui.topics.report.page import asked
from coxtui.tui.asking import Action, Asker, nothing


def typed_path(text: str) -> Path:
    path = Path(os.path.expanduser(text.strip()))  # noqa: PTH111 (Path.expanduser raises on an unknown ~user)
    if not path.name or "\0" in text:
        raise Refusal("type a file name")
    return path


def _confirming_overwrite(ask: Asker, existing: list[Path], write: Action, warning: str = "") -> None:
    if existing:
        ask.choose(
            f"{warning}Overwrite {and_list(list(map(str, existing)))}?",
            [("No", nothing), ("Yes, overwrite", write)],
            shortcuts="ny",
        )
    else:
        write()


def save(ask: Asker, afterwards: Action = nothing) -> None:
    state = ask.controller.state

    def target(text: str) -> Path:
        try:
            saving.check_target(state.ledger, typed_path(text))
        except LedgerError as error:
            raise Refusal(str(error.faults[0])) from None
        return typed_path(text)

    def saved(ledger: Ledger) -> None:
        ask.host.farewell = ""  # it would open the file as it was
        ask.controller.replace(editing.mark_saved(ask.controller.state, ledger))
        afterwards()

    def failed(path: Path, error: LedgerError) -> None:
        if isinstance(error, saving.Overtaken):
            plan(path, "The file has changed while you were being asked, and those changes would be lost.\n")
        else:
            ask.controller.say(f"{error.faults[0]} ({error.file}). Your edits are still here; w tries again")

    def plan(path: Path, warning: str = "") -> None:
        ask.slowly(
            "Checking that it reads back the same",
            lambda: saving.plan_save(state.ledger, path),
            partial(confirm, path, warning),
            quick=ask.is_small,
            failed=partial(failed, path),
        )

    def confirm(path: Path, warning: str, planned: saving.Plan) -> None:
        def write() -> None:
            ask.slowly(
                "Saving", planned.carry_out, saved, quick=ask.is_small, failed=partial(failed, path), cancellable=False
            )

        if planned.source_has_changed:
            warning = "The file has changed since you opened it, and those changes would be lost.\n"
        _confirming_overwrite(ask, planned.overwritten, write, warning)

    ask.prompt("Save the ledger as", target, plan, str(saving.suggested_path(state.ledger)))


def _choosing_file(
    ask: Asker, question: str, name: str, write: Callable[[Path], None], read: Callable[[str], Path] = typed_path
) -> None:
    def chosen(path: Path) -> None:
        _confirming_overwrite(ask, [path] if os.path.lexists(path) else [], lambda: write(path))

    ask.prompt(question, read, chosen, name)


def save_bytes(ask: Asker, question: str, name: str, contents: bytes, mode: int = 0o666) -> None:
    def write(path: Path) -> None:
        try:
            if not os.path.lexists(path):
                path.touch(mode)
            write_files({path: contents})
            ask.controller.say(f"saved {path}")
        except OSError as error:
            ask.controller.say(f"not saved: {os_reason(error)} ({path})")

    _choosing_file(ask, question, name, write)


def save_picture(ask: Asker) -> None:
    state = ask.controller.state
    name = f"{state.ledger.origin.name}-{state.view.page}.svg"
    save_bytes(ask, "Save the screen as SVG", name, ask.host.picture().encode(errors="replace"))


def save_report(ask: Asker) -> None:
    state = ask.controller.state

    def write(path: Path) -> None:
        ask.slowly(
            "Writing the report",
            lambda: report.save_report(state, asked(state), path),
            lambda _: ask.controller.say(f"saved {path}"),
            quick=ask.is_small,
        )

    name = f"{state.ledger.origin.name}-report.html"
    _choosing_file(
        ask, "Save the report as .html or .md", name, write, lambda text: report.check_path(typed_path(text))
    )


def leaving(ask: Asker, doing: str, proceed: Action) -> None:
    """Asks first if that would lose edits."""
    state = ask.controller.state
    if not ask.controller.unsaved:
        proceed()
        return
    options = [("Cancel, and keep working", nothing), (f"Discard the edits and {doing}", proceed)]
    if not state.locked:
        options.append((f"Save, then {doing}", lambda: save(ask, proceed)))
    ask.choose("You have edits that are not saved.", options, shortcuts="cds"[: len(options)])


def confirm_quit(ask: Asker) -> None:
    def leave() -> None:
        ask.host.keeper.discard()
        ask.host.exit()

    leaving(ask, "quit", leave)
