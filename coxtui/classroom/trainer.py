"""The trainer's app, and the class that runs around it."""

import asyncio
import signal

from coxtui.classroom import booth
from coxtui.classroom.leader import Leader
from coxtui.classroom.results_file import ResultsFile
from coxtui.classroom.room import Room
from coxtui.classroom.roster_dialog import RosterDialog
from coxtui.classroom.server import Door, serving
from coxtui.lessons.lesson import Lesson
from coxtui.lessons.progress import Progress
from coxtui.model.refusal import Refusal
from coxtui.session.commands import Command, Flow
from coxtui.session.controls import END_KEYS, STEP_KEYS
from coxtui.session.state import State
from coxtui.tui.app import CoxApp

MANY_LEARNERS = 5  # from here, quitting asks first
_STUCK_CHECK_SECONDS = 15
_STEPPING = [key for keys in (*STEP_KEYS, *END_KEYS) for key in keys]


class TrainerApp(CoxApp):
    controller: Leader

    def __init__(self, state: State, lesson: Lesson | None, room: Room, door: Door, ascii_only: bool) -> None:
        self._leader = Leader(state, room, door)
        super().__init__(state, ascii_only=ascii_only, on_start=lambda _: self._begin(lesson), keep_edits=True)

    def make_controller(self) -> Leader:
        return self._leader

    def _begin(self, lesson: Lesson | None) -> None:
        self.controller.room.on_news = self._on_news
        self.tutor.progress = Progress(None)  # showing a class the answers is not the trainer's own progress
        self.set_interval(_STUCK_CHECK_SECONDS, self._on_news)
        if lesson:
            self.tutor.begin(lesson)

    def _on_news(self) -> None:
        self.changed()
        if self.screen_stack and isinstance(self.screen, RosterDialog):
            self.screen.call_later(self.screen.keep_up)

    def warn(self, problem: str) -> None:
        self.controller.say(problem)
        self.changed()

    def act_on(self, key: str, character: str | None) -> None:
        leader = self.controller
        was_introducing, leader.shows_how_to_join = leader.shows_how_to_join, False
        try:
            if key == "C":
                RosterDialog(self.ask, leader).open()
            elif key == "T":
                leader.ask()
            elif key == "V":
                leader.reveal()
            elif key == "F":
                leader.room.recalls += 1
            elif key in _STEPPING and leader.holds_the_picture:
                raise Refusal("the class is answering from this picture; V reveals the answer")
            elif key == "enter" and leader.offers_to_go_on and not was_introducing:
                self.tutor.go_on()
            elif not (was_introducing and key in ("enter", "escape")):
                super().act_on(key, character)
        except Refusal as refusal:
            leader.say(refusal)

    def perform(self, command: Command) -> None:
        count = len(self.controller.room.roster.connected)
        if command.run is not Flow.QUIT or count < MANY_LEARNERS:
            super().perform(command)
            return
        options = [("No", lambda: None), ("Yes, end it", lambda: super(TrainerApp, self).perform(command))]
        self.ask.choose(f"End the class for {count} learners?", options, shortcuts="ny")


def hold_class(state: State, lesson: Lesson | None, room: Room, door: Door, ascii_only: bool) -> TrainerApp:
    """Returns when the trainer quits."""
    for question in lesson.questions if lesson else ():
        room.allow(question.shown)
    booth.prepare()
    app = TrainerApp(state, lesson, room, door, ascii_only)
    results = ResultsFile(room)

    def hang_up() -> None:
        results.save_now()  # first, as closing may not finish without a terminal
        app.exit()

    async def run() -> None:
        asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, hang_up)
        async with serving(door, room):
            keeping = asyncio.create_task(results.keep_up(app.warn))
            try:
                await app.run_async()
            finally:
                keeping.cancel()
                app.farewell = "\n".join(filter(None, [app.farewell, results.save_now()]))

    asyncio.run(run())
    return app
