"""The app: wires keys and the mouse to the session, and the session's frames to the canvas."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import App, ComposeResult
from textual.filter import LineFilter
from textual.screen import Screen
from textual.timer import Timer

from coxtui.explain.draw.text import visible
from coxtui.files.bundled import DEFAULT
from coxtui.files.ledger import Ledger
from coxtui.state import actions, keymap
from coxtui.state.opening import open_bundled, open_state
from coxtui.state.state import State
from coxtui.tui import terminal
from coxtui.tui.canvas import Canvas
from coxtui.tui.session import Session
from coxtui.tui.tones import AsciiOnly
from coxtui.tui.type_ahead import TypeAhead

if TYPE_CHECKING:
    from coxtui.tui.asking import Asker
    from coxtui.tui.tutor import Tutor

PLAY_SECONDS = 1.2
SWEEP_SECONDS = 0.04
PROGRESS_SECONDS = 0.25


class CoxApp(App[None]):
    """Opens on a ledger or a state, or else on the support queue. `on_start` runs once it is on screen."""

    TITLE = "coxtui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # Textual's own offers screenshots and themes; ours is opened from the keymap
    ALLOW_SELECT = False

    def __init__(
        self,
        start: Ledger | State | None = None,
        *,
        ascii_only: bool = False,
        on_start: Callable[[CoxApp], None] | None = None,
    ) -> None:
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"
        self.animation_level = "none"
        self.first_state = open_state(start) if isinstance(start, Ledger) else start or open_bundled(DEFAULT)
        self.session = Session(self.first_state)
        self.colours = 0 if self.no_color else 16 if self.console.color_system in ("standard", "windows") else 256
        self.canvas = Canvas(self.colours)
        self.awaiting_ledger = False  # it was started only to ask about a file, and closes if the user gives up
        self.farewell = ""  # printed after the app closes
        self._own_filters = [AsciiOnly()] * ascii_only
        self._on_start = on_start
        self._stale = True
        self._computing = False
        self._type_ahead = TypeAhead(self, self._deliver)
        self._animation: tuple[float, Timer] | None = None

    @property
    def state(self) -> State:
        return self.session.state

    @property
    def text(self) -> str:
        """Everything on screen, dialogs included, for tests to read."""
        return "\n".join(strip.text.rstrip() for strip in self.screen._compositor.render_strips())

    def picture(self) -> str:
        """The screen as SVG."""
        self._draw()
        svg = self.export_screenshot(title=visible(f"coxtui {self.state.ledger.origin.name}"), simplify=True)
        svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)  # or some viewers drop leading spaces
        return re.sub(r"@font-face \{.*?\}\s*", "", svg, count=2, flags=re.DOTALL)  # or opening it would fetch a font

    # Dialogs are imported on first use, to keep the first frame quick.

    @cached_property
    def ask(self) -> Asker:
        from coxtui.tui.asking import Asker

        return Asker(self)

    @cached_property
    def tutor(self) -> Tutor:
        from coxtui.tui.tutor import Tutor

        return Tutor(self.ask)

    def compose(self) -> ComposeResult:
        yield self.canvas

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._own_filters]

    def on_mount(self) -> None:
        if not self.is_headless:
            terminal.on_termination(self.exit)
        if self._on_start:
            self._on_start(self)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key) or event.is_forwarded:
            await super().on_event(event)
        elif len(self.screen_stack) > 1 or self._type_ahead.busy:
            self._type_ahead.add(event)
        else:
            await self._deliver(event)

    async def _deliver(self, event: events.Key) -> None:
        """Outside dialogs, keys are applied here, without a trip through the widgets."""
        if event.character == "\ufffd":
            return
        if len(self.screen_stack) == 1:
            self.press(event.key, event.character)
        elif event.key not in ("ctrl+c", "ctrl+q"):
            await super().on_event(event)
        elif self.session.unsaved:
            await super().on_event(events.Key("escape", None))
        else:
            self.exit()

    def press(self, key: str, character: str | None = None) -> None:
        self.session.settle()
        self.changed()
        if self.session.attempt and self.tutor.press(key, character):
            return
        if command := keymap.bindings(self.state.page, self.state.locked).get(key):
            self.perform(command)

    def perform(self, command: keymap.Command) -> None:
        self.changed()
        if isinstance(command.run, str):
            try:
                self._run_flow(command.run)
            except ValueError as error:
                self.session.say(error)
        elif command.rebuilds:
            self.ask.rebuild(command.run)
        else:
            self.session.apply(command.run)

    def _run_flow(self, name: str) -> None:
        if name in ("scroll_up", "scroll_down"):
            self._scroll((1 if name == "scroll_down" else -1) * max(1, self.canvas.frame.page_height - 2))
        elif name == "quit" and not self.session.unsaved:
            self.exit()
        elif name == "lessons":
            self.tutor.offer_lessons()
        elif name == "palette":
            from coxtui.tui.palette import Palette

            self.open_dialog(Palette(), None)
        else:
            from coxtui.tui import opening_flows, saving_flows, view_flows

            (view_flows.FLOWS | opening_flows.FLOWS | saving_flows.FLOWS)[name](self.ask)

    def open_dialog(self, dialog: Screen[Any], answered: Callable[[Any], None] | None) -> None:
        def closed(answer: object) -> None:
            if answered:
                answered(answer)
            if self.awaiting_ledger and len(self.screen_stack) == 1:
                self.exit()
            self.changed()

        self._type_ahead.opening = self.push_screen(dialog, closed)

    def _scroll(self, lines: int) -> None:
        """Scrolls a page that is too tall; on one that fits, moves through its cases."""
        frame = self.canvas.frame
        if frame.hidden:
            self.session.apply(
                lambda state: replace(
                    state, scroll=actions.clamp(min(state.scroll, frame.hidden) + lines, 0, frame.hidden)
                )
            )
        elif self.state.page in ("step", "stability", "ledger"):
            for _ in range(abs(lines)):
                self.perform(keymap.bindings(self.state.page, self.state.locked)["down" if lines > 0 else "up"])

    def on_canvas_picked(self, message: Canvas.Picked) -> None:
        act = message.zone.act
        if isinstance(act, str):
            self.press(act)
        else:
            self.session.settle()
            self.session.apply(lambda state: act(state, message.across))
            self.changed()

    def on_canvas_wheeled(self, message: Canvas.Wheeled) -> None:
        self._scroll(message.lines)
        self.changed()

    def on_canvas_resized(self) -> None:
        self.changed()

    def changed(self) -> None:
        self._stale = True
        self.check_idle()

    def on_idle(self) -> None:
        if self._stale and self.canvas.size and not self.awaiting_ledger:
            self._draw()

    def _draw(self) -> None:
        self._stale = False
        self.canvas.show(self.session.draw(*self.canvas.size))
        if self.session.attempt:
            self.tutor.record()
        if self.session.jobs.wanted and not self._computing:
            self._computing = True
            self.run_worker(self._compute, thread=True, group="results")
        self._keep_time()

    def _keep_time(self) -> None:
        """One timer, and only while something moves."""
        state = self.state
        period = (
            SWEEP_SECONDS
            if state.sweep is not None
            else PLAY_SECONDS
            if state.playing
            else PROGRESS_SECONDS * self._computing
        )
        if self._animation and self._animation[0] != period:
            self._animation[1].stop()
            self._animation = None
        if period and not self._animation:
            self._animation = (period, self.set_interval(period, self.tick))

    def tick(self) -> None:
        if len(self.screen_stack) == 1:
            self.session.apply(actions.tick)
        self.changed()

    def _compute(self) -> None:
        while job := self.from_worker(self._next_job):
            self.session.jobs.run(job)

    def _next_job(self) -> object:
        """Shows what has just arrived, which may ask for more."""
        if len(self.screen_stack) and self.canvas.size:
            self._draw()
        job = self.session.jobs.next()
        self._computing = job is not None
        self._keep_time()
        return job

    def from_worker(self, call: Callable[..., Any], *args: object) -> Any:
        """None if the app has closed meanwhile."""
        with suppress(RuntimeError, CancelledError):
            return self.call_from_thread(call, *args) if self.is_running else None

    def on_unmount(self) -> None:
        self.session.jobs.wanted = {}
