"""Holds the current state and lesson, applies moves to them, and says what to draw."""

from dataclasses import replace
from functools import partial

from coxtui.explain.frame import Frame, frame
from coxtui.explain.voice import capital
from coxtui.lessons.attempt import Attempt
from coxtui.lessons.panel import lesson_keys, lesson_panel
from coxtui.state.jobs import Jobs, Pending, if_ready
from coxtui.state.keymap import Action
from coxtui.state.state import State


def as_sentence(problem: object) -> str:
    return capital(str(problem)).rstrip(".") + "."


class Session:
    def __init__(self, state: State) -> None:
        self.state = state
        self.attempt: Attempt | None = None
        self.jobs = Jobs()
        self._waiting: Action | None = None  # a move that needs a result which is not ready

    def apply(self, action: Action) -> None:
        """Never waits: a move that needs a slow result is made when that arrives, unless it is overtaken."""
        before = self.state
        with self.jobs.deferring():
            try:
                self.state = action(before)
            except Pending:
                self._waiting = action
            except ValueError as error:
                self.say(error)
        if (self.state.beta, self.state.analysis, self.state.term) != (before.beta, before.analysis, before.term):
            self._waiting = None

    @property
    def unsaved(self) -> bool:
        """Edits that a lesson made itself do not count."""
        question = self.attempt.question if self.attempt else None
        own = (question.shown.ledger.table, question.revealed.ledger.table) if question else ()
        return self.state.unsaved and self.state.ledger.table not in own

    def replace(self, state: State) -> None:
        self.state, self._waiting = state, None

    def say(self, message: object) -> None:
        self.state = replace(self.state, notice=as_sentence(message))

    def settle(self) -> None:
        """Any key clears the last notice and stops a sweep."""
        if self.state.notice or self.state.sweep is not None:
            self.state = replace(self.state, notice="", sweep=None)

    def draw(self, width: int, height: int) -> Frame:
        """Also tells the worker which slow results are wanted now."""
        if action := self._waiting:
            self._waiting = None
            self.apply(action)
        with self.jobs.deferring() as wanted:
            if waiting := self._waiting:
                if_ready(lambda: waiting(self.state))
            if attempt := self.attempt:
                self.attempt = attempt = if_ready(partial(attempt.watching, self.state)) or attempt
                bare = not attempt.revealed or height < 30
                drawn = frame(
                    replace(self.state, bare=bare),
                    width,
                    height,
                    lesson_panel(attempt, width - 2),
                    lesson_keys(attempt),
                )
            else:
                drawn = frame(self.state, width, height)
        self.jobs.wanted = wanted
        return drawn
