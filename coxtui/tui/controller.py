"""Holds the current state and lesson, applies moves to them, and says what to draw."""

from dataclasses import replace
from functools import partial

from coxtui.analysis.jobs import Jobs, Pending, if_ready
from coxtui.document.parts import Offer
from coxtui.document.text import as_sentence
from coxtui.model.refusal import Refusal
from coxtui.render.blocks import Block
from coxtui.screen.frame import Aside, Frame, frame, offer_of
from coxtui.session.state import Move, State
from coxtui.tui.foresight import Foresight
lazy from coxtui.lessons.attempt import Attempt
lazy from coxtui.lessons.panel import lesson_aside


class Controller:
    def __init__(self, state: State) -> None:
        self.state = state
        self.attempt: Attempt | None = None
        self.jobs = Jobs()
        self._foresight = Foresight()
        self._size = (0, 0)  # of the last frame
        self._waiting: Move | None = None  # a move that needs a result which is not ready

    def apply(self, move: Move) -> None:
        """Never waits: a move that needs a slow result is made when that arrives, unless it is overtaken."""
        before = self.state
        with self.jobs.deferring():
            try:
                self.state = move(before)
            except Pending as pending:
                self._waiting, self.state = move, before.saying(str(pending))
            except Refusal as refusal:
                self.say(refusal)
        now = self.state
        if now.fresh and now.view != before.view:
            self.state = replace(now, fresh=False)
        if (now.view.beta, now.analysis, now.term) != (before.view.beta, before.analysis, before.term):
            self._waiting = None

    @property
    def unsaved(self) -> bool:
        """Edits that a lesson made itself do not count."""
        question = self.attempt.question if self.attempt else None
        own = (question.shown.ledger.table, question.revealed.ledger.table) if question else ()
        return self.state.unsaved and self.state.ledger.table not in own

    @property
    def offer(self) -> Offer | None:
        """The current page's, even if a burst of keys has not let it be drawn yet."""
        with self.jobs.deferring():
            return if_ready(lambda: offer_of(self.state))

    def replace(self, state: State) -> None:
        self.state, self._waiting = state, None

    def say(self, message: object) -> None:
        self.state = self.state.saying(as_sentence(message))

    def settle(self) -> None:
        """Any key clears the last notice and stops a sweep."""
        if self.state.notice or self.state.sweep is not None:
            self.state = replace(self.state, notice="", sweep=None)

    def draw(self, width: int, height: int) -> Frame:
        """Also tells the worker which slow results are wanted now."""
        if move := self._waiting:
            self._waiting, self.state = None, self.state.saying("")
            self.apply(move)
        with self.jobs.deferring() as wanted:
            if waiting := self._waiting:
                if_ready(lambda: waiting(self.state))
            if (attempt := self.attempt) and not self.state.view.working:
                self.attempt = if_ready(partial(attempt.watching, self.state)) or attempt
            self.catch_up()
            bar = self.bar(width - 2)
            self._size = width, height - len(bar)
            aside = None if self.state.view.working else self.aside(width - 2, height)
            if aside:
                drawn = frame(self.state, *self._size, aside)
            else:
                drawn = self._foresight.frame(self.state, *self._size, wanted)
        self.jobs.wanted = wanted
        return drawn.above(bar) if bar else drawn

    def catch_up(self) -> None:
        """For a controller that has more to bring up to date before a frame."""

    def aside(self, width: int, height: int) -> Aside | None:
        return lesson_aside(self.attempt, self.state, width, height) if self.attempt else None

    def bar(self, width: int) -> Block:
        """Beneath the footer."""
        return Block()

    def rehearse(self, state: State, move: Move) -> None:
        """Runs a page's code once, unseen, on another ledger."""
        Foresight().prepare(state, move, *self._size)

    def foresee(self, move: Move) -> None:
        if not self.attempt:
            self._foresight.prepare(self.state, move, *self._size)
