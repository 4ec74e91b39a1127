"""The app: wires keys and the mouse to the controller, and its frames to the canvas."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from textual import events
from textual.app import App, ComposeResult
from textual.filter import LineFilter
from textual.screen import Screen
from textual.timer import Timer

from coxtui.analysis.jobs import Asked, Job
from coxtui.document.text import visible
from coxtui.files.bundled import DEFAULT
from coxtui.files.ledger import Ledger
from coxtui.files.recovery import kept_for
from coxtui.model.refusal import Refusal
from coxtui.render.blocks import Drag, Press
from coxtui.screen import keymap, pointing, why
from coxtui.session import moves
from coxtui.session.commands import Asking, Command, Flow
from coxtui.session.opening import open_bundled, open_state
from coxtui.session.state import State
from coxtui.topics.navigation import page_of
from coxtui.tui import terminal
from coxtui.tui.canvas import Canvas
from coxtui.tui.controller import Controller
from coxtui.tui.idle import Idle
from coxtui.tui.keeper import Keeper
from coxtui.tui.tones import AsciiOnly
from coxtui.tui.type_ahead import TypeAhead
lazy from coxtui.tui.asking import Asker
lazy from coxtui.tui.flows import FLOWS
lazy from coxtui.tui.opening_flows import offer_kept_edits
lazy from coxtui.tui.palette import Palette
lazy from coxtui.tui.tutor import Tutor
lazy from coxtui.tui.view_flows import look_up

PLAY_SECONDS = 1.2
OWN_PLAY_SECONDS = 0.2
SWEEP_SECONDS = 0.04
PROGRESS_SECONDS = 0.25


class CoxApp(App[None]):
    """Opens on a ledger or a state, or else on the support queue. `on_start` runs once it is on screen."""

    TITLE = "coxtui"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = False  # Textual's own offers screenshots and themes; ours is opened from the keymap
    ALLOW_SELECT = False
    REHEARSES = True  # each page is drawn once, unseen, so that none is slow to open

    def __init__(
        self,
        start: Ledger | State | None = None,
        *,
        ascii_only: bool = False,
        on_start: Callable[[CoxApp], None] | None = None,
        keep_edits: bool = False,
    ) -> None:
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"
        self.animation_level = "none"
        self.first_state = open_state(start) if isinstance(start, Ledger) else start or open_bundled(DEFAULT)
        self.controller = self.make_controller()
        self.keeper = Keeper(self.controller, keep_edits)
        self.colours = self._colours()
        self.canvas = Canvas(self.colours)
        self.awaiting_ledger = False  # it was started only to ask about a file, and closes if the user gives up
        self.farewell = ""  # printed after the app closes
        self._own_filters = [AsciiOnly()] if ascii_only else []
        self._on_start = on_start
        self._stale = True
        self._computing = False
        self._type_ahead = TypeAhead(self, self._deliver)
        self._animation: tuple[float, Timer] | None = None
        self._idle = Idle(self.controller)

    def make_controller(self) -> Controller:
        return Controller(self.first_state)

    def _colours(self) -> int:
        if self.no_color:
            return 0
        return 16 if self.console.color_system in ("standard", "windows") else 256

    @property
    def state(self) -> State:
        return self.controller.state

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
        return Asker(self)

    @cached_property
    def tutor(self) -> Tutor:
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
        elif self.keeper.active and kept_for(self.state.ledger.origin):
            offer_kept_edits(self.ask)
        self._idle.start(not self.is_headless, self.REHEARSES)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key) or event.is_forwarded:
            await super().on_event(event)
            return
        self.controller.jobs.give_way()
        if len(self.screen_stack) > 1 or self._type_ahead.busy:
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
        elif self.controller.unsaved:
            await super().on_event(events.Key("escape", None))
        else:
            self.exit()

    def press(self, key: str, character: str | None = None) -> None:
        self.controller.settle()
        self.changed()
        self.act_on(key, character)

    def act_on(self, key: str, character: str | None) -> None:
        if self.controller.attempt and not self.state.view.working and self.tutor.press(key, character):
            return
        if command := self._keys.get(key):
            self.perform(command)

    @property
    def _keys(self) -> dict[str, Command]:
        return keymap.keys_of(self.state)

    def perform(self, command: Command) -> None:
        self.changed()
        try:
            match command.run:
                case Flow():
                    self._run_flow(command.run)
                case Asking(prompt):
                    self.ask.prompt_for_move(prompt(self.state), command.rebuilds)
                case move if command.rebuilds:
                    self.ask.rebuild(move)
                case move:
                    self.controller.apply(move)
                    self._idle.last_move = move
        except Refusal as refusal:
            self.controller.say(refusal)

    def _run_flow(self, flow: Flow) -> None:
        screenful = max(1, self.canvas.frame.page_height - 2)
        match flow:
            case Flow.SCROLL_UP:
                self._scroll(-screenful)
            case Flow.SCROLL_DOWN:
                self._scroll(screenful)
            case Flow.QUIT if not self.controller.unsaved:
                self.exit()
            case Flow.LESSONS:
                self.tutor.offer_lessons()
            case Flow.PALETTE:
                commands = keymap.available(page_of(self.state), self.state.locked)
                self.open_dialog(Palette([each for each in commands if each.run is not flow], self.perform), None)
            case _:
                FLOWS[flow](self.ask)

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
        if hidden := self.canvas.frame.hidden:
            scroll = moves.clamp(min(self.state.view.scroll, hidden) + lines, 0, hidden)
            self.controller.apply(lambda state: state.viewing(scroll=scroll))
        elif self.state.view.working or page_of(self.state).lists_cases:
            for _ in range(abs(lines)):
                self.perform(self._keys["down" if lines > 0 else "up"])

    def on_canvas_dragged(self, message: Canvas.Dragged) -> None:
        self.controller.settle()
        self.changed()
        self.controller.apply(lambda state: message.drag.move(state, message.across))

    def on_canvas_clicked(self, message: Canvas.Clicked) -> None:
        """A zone acts first, so that a figure in a row is that of the case or event which the row selects."""
        self.controller.settle()
        self.changed()
        act = message.zone.act if message.zone else None
        if isinstance(act, Press):
            self.press(act.key)
            return
        if act and not isinstance(act, Drag):
            self.controller.apply(act)
        if act and self.state.view.working:
            return
        number = pointing.number_at(message.line, message.x)
        if number and not (act and number.isdigit()):  # in a zone, that is a tab's number, an id or a time
            self.controller.apply(lambda state: why.open_number(state, number))
        elif not act:
            look_up(self.ask, *pointing.text_and_index(message.line, message.x))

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
        self.keeper.keep_up()
        self.canvas.show(self.controller.draw(*self.canvas.size))
        if self.controller.attempt:
            self.tutor.record()
        if (job := self.controller.jobs.next()) and not self._computing:
            self._computing = True
            self.run_worker(partial(self._compute, job), thread=True, group="results")
        self._keep_time()
        self._idle.after_frame(is_busy=self._period() is not None)
        self.drawn()

    def drawn(self) -> None:
        """For an app that does more after each frame."""

    def _period(self) -> float | None:
        if self.state.sweep is not None:
            return SWEEP_SECONDS
        if self.state.playing:
            return OWN_PLAY_SECONDS if page_of(self.state).play else PLAY_SECONDS
        return PROGRESS_SECONDS if self._computing else None

    def _keep_time(self) -> None:
        """One timer, and only while something moves."""
        period = self._period()
        if self._animation and self._animation[0] != period:
            self._animation[1].stop()
            self._animation = None
        if period and not self._animation:
            self._animation = (period, self.set_interval(period, self.tick))

    def tick(self) -> None:
        if len(self.screen_stack) == 1:
            own = page_of(self.state).play
            self.controller.apply(own if own and self.state.playing else moves.tick)
        self.changed()

    def _compute(self, job: Job | None) -> None:
        while job:
            self.controller.jobs.run(job)
            job = self.from_worker(self._next_job)

    def _next_job(self) -> Job | None:
        """Shows what has just arrived, which may ask for more."""
        if len(self.screen_stack) and self.canvas.size:
            self._draw()
        job = self.controller.jobs.next()
        self._computing = job is not None
        self._keep_time()
        return job

    def in_background(self, work: Callable[[], None]) -> None:
        self.run_worker(work, thread=True, group="task")

    def from_worker(self, call: Callable[..., Any], *args: object) -> Any:
        """None if the app has closed meanwhile."""
        with suppress(RuntimeError, CancelledError):
            return self.call_from_thread(call, *args) if self.is_running else None

    def on_unmount(self) -> None:
        self._idle.stop()
        self.keeper.keep_up()
        self.controller.jobs.wanted = Asked()
