"""Ways for a flow to ask something, or to do something slow, and then carry on."""

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from rich.text import Text

from coxtui.explain.draw.blocks import Block, gap, heading, paragraph, stack
from coxtui.files.faults import LedgerError
from coxtui.model import progress
from coxtui.state.jobs import Cancelled
from coxtui.state.keymap import Action
from coxtui.tui.dialogs import Choice, Dialog, Prompt, Reader, Working

if TYPE_CHECKING:
    from coxtui.tui.app import CoxApp

Value = TypeVar("Value")

QUICK_ROWS = 20_000  # a ledger this small is rebuilt without a progress dialog


class Asker:
    """Each method calls `then` only if the user goes through with it."""

    def __init__(self, app: "CoxApp") -> None:
        self.app = app
        self.session = app.session

    def push(self, dialog: Dialog[Any], then: Callable[[Any], None]) -> None:
        self.app.open_dialog(dialog, lambda answer: None if answer is None else then(answer))

    def prompt(
        self,
        question: str,
        read: Callable[[str], Value],
        then: Callable[[Value], None],
        value: str = "",
        *,
        select: bool = True,
    ) -> None:
        self.push(Prompt(question, read, value, select=select), then)

    def choose(
        self,
        question: str,
        options: Sequence[tuple[str, Callable[[], None]]],
        *,
        start: int = 0,
        shortcuts: str = "",
        above: Text | None = None,
    ) -> None:
        dialog = Choice(question, [text for text, _ in options], start=start, shortcuts=shortcuts, above=above)
        self.push(dialog, lambda index: options[index][1]())

    def read(self, write: Callable[[int], Block]) -> None:
        self.app.open_dialog(Reader(write, self.app.colours), None)

    def show_faults(self, error: LedgerError) -> None:
        def write(width: int) -> Block:
            faults = (part for fault in error.faults for part in (gap(), paragraph(str(fault), width)))
            return stack(heading(width, "That did not work"), paragraph(error.file, width, "bold"), *faults)

        self.read(write)

    def slowly(
        self,
        label: str,
        work: Callable[[], Value],
        then: Callable[[Value], None],
        *,
        quick: bool = False,
        failed: Callable[[LedgerError], None] | None = None,
        cancellable: bool = True,
    ) -> None:
        """Runs `work` in a worker behind a progress dialog, or on the spot if it is `quick`."""

        def attempt() -> Callable[[], None]:
            try:
                value = work()
            except LedgerError as error:
                fault = error
                return lambda: (failed or self.show_faults)(fault)
            except ValueError as error:
                problem = error
                return lambda: self.session.say(problem)
            return lambda: then(value)

        if quick:
            attempt()()
            return
        dialog, stopped, shown_at = Working(label, cancellable), False, 0.0

        def closed(outcome: Callable[[], None] | None) -> None:
            nonlocal stopped
            stopped = True
            outcome() if outcome else self.session.say("cancelled")

        def watch(fraction: float | None, _partial: object) -> None:
            nonlocal shown_at
            if cancellable and (stopped or not self.app.is_running):
                raise Cancelled
            if fraction is not None and time.monotonic() - shown_at > 0.1:
                shown_at = time.monotonic()
                dialog.call_later(dialog.show_progress, fraction)

        def run() -> None:
            try:
                with progress.watched_by(watch):
                    outcome = attempt()
            except Cancelled:
                return
            self.app.from_worker(dialog.action_answer, outcome)

        self.app.open_dialog(dialog, closed)
        self.app.run_worker(run, thread=True, group="task")

    @property
    def is_small(self) -> bool:
        return len(self.session.state.ledger.table) <= QUICK_ROWS

    def rebuild(self, action: Action) -> None:
        """Apply a move that reads the whole ledger again."""
        state = self.session.state
        self.slowly("Rebuilding the ledger", lambda: action(state), self.session.replace, quick=self.is_small)
