"""Ways for a flow to ask something, or to do something slow, and then carry on."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from coxtui.document.text import Tone
from coxtui.files.faults import LedgerError
from coxtui.model import progress
from coxtui.model.refusal import Refusal
from coxtui.render.blocks import Block, heading, paragraph, spaced, stack
from coxtui.session.commands import Prompt
from coxtui.session.state import Move
from coxtui.tui.dialogs import Choice, Dialog, Reader, TextInput, Working
from coxtui.tui.host import Host

type Action = Callable[[], None]
type Option = tuple[str, Action]

QUICK_ROWS = 20_000  # a ledger this small is rebuilt without a progress dialog


def nothing() -> None:
    pass


class Asker:
    """Each question calls `then` if the user goes through with it, and `back` if they give up."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.controller = host.controller

    def push(self, dialog: Dialog[Any], then: Callable[[Any], None], back: Action = nothing) -> None:
        self.host.open_dialog(dialog, lambda answer: back() if answer is None else then(answer))

    def prompt[Value](
        self, question: str, read: Callable[[str], Value], then: Callable[[Value], None], value: str = ""
    ) -> None:
        self.push(TextInput(question, read, value), then)

    def prompt_for_move(self, prompt: Prompt, rebuilds: bool) -> None:
        """If the move is quick, the question stays open until it gets an answer that works."""
        if rebuilds and not self.is_small:
            self.prompt(
                prompt.question, str, lambda text: self.rebuild(lambda state: prompt.move(state, text)), prompt.value
            )
        else:
            self.prompt(
                prompt.question, partial(prompt.move, self.controller.state), self.controller.replace, prompt.value
            )

    def choose(
        self, question: str, options: Sequence[Option], *, start: int = 0, shortcuts: str = "", back: Action = nothing
    ) -> None:
        dialog = Choice(question, [text for text, _ in options], start=start, shortcuts=shortcuts)
        self.push(dialog, lambda index: options[index][1](), back)

    def read(self, write: Callable[[int], Block], then: Action = nothing) -> None:
        self.host.open_dialog(Reader(write, self.host.colours), lambda _: then())

    def show_faults(self, error: LedgerError, then: Action = nothing) -> None:
        def write(width: int) -> Block:
            top = stack(heading(width, "That did not work"), paragraph(error.file, width, Tone.BOLD))
            return spaced([top, *(paragraph(str(fault), width) for fault in error.faults)])

        self.read(write, then)

    def slowly[Value](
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

        def attempt() -> Action:
            try:
                return partial(then, work())
            except LedgerError as error:
                return partial(failed or self.show_faults, error)
            except Refusal as error:
                return partial(self.controller.say, error)

        if quick:
            attempt()()
            return
        dialog, stopped, shown_at = Working(label, cancellable), False, 0.0

        def closed(outcome: Action | None) -> None:
            nonlocal stopped
            stopped = True
            if outcome:
                outcome()
            else:
                self.controller.say("cancelled")

        def watch(fraction: float | None, _partial: object) -> None:
            nonlocal shown_at
            if cancellable and (stopped or not self.host.is_running):
                raise progress.Cancelled
            if fraction is not None and time.monotonic() - shown_at > 0.1:
                shown_at = time.monotonic()
                dialog.call_later(dialog.show_progress, fraction)

        def run() -> None:
            try:
                with progress.watched_by(watch):
                    outcome = attempt()
            except progress.Cancelled:
                return
            self.host.from_worker(dialog.action_answer, outcome)

        self.host.open_dialog(dialog, closed)
        self.host.in_background(run)

    @property
    def is_small(self) -> bool:
        return len(self.controller.state.ledger.table) <= QUICK_ROWS

    def rebuild(self, move: Move) -> None:
        """Apply a move that reads the whole ledger again."""
        state = self.controller.state
        self.slowly("Rebuilding the ledger", lambda: move(state), self.controller.replace, quick=self.is_small)
