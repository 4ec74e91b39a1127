"""The class as the trainer's process holds it: the roster, the polls, and the scene that everyone is sent."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from coxtui.classroom.messages import Answer, Post, Report, Scene, Slide
from coxtui.classroom.polls import Poll, Pool
from coxtui.classroom.roster import Roster, Seat
from coxtui.classroom.sharing import Shared, is_public, shared_names
from coxtui.files.ledger import Ledger
from coxtui.model.refusal import Refusal
from coxtui.session.state import State


def _source(ledger: Ledger) -> Path | str:
    return ledger.origin.path or ledger.origin.name


class _HeldBack(NamedTuple):
    columns: set[str]
    rows: tuple[object, ...]  # the settings that leave some out

    @classmethod
    def of(cls, ledger: Ledger) -> _HeldBack:
        settings = ledger.settings
        return cls(set(ledger.table.names) - set(shared_names(ledger)), (settings.where or (), settings.per_case or ""))


class Room:
    def __init__(self, first: State) -> None:
        self.roster = Roster()
        self.polls: list[Poll] = []
        self.poll: Poll | None = None  # the one on screen
        self.recalls = 0
        self.on_news: Callable[[], None] = lambda: None
        self._held_back: dict[Path | str, _HeldBack] = {}
        self._shared: dict[int, Shared] = {}
        self._numbers = count()
        self.allow(first)
        self.scene = self._scene(first, None)

    def allow(self, state: State) -> None:
        for ledger in filter(None, (state.ledger, state.analysis.later)):
            self._held_back[_source(ledger)] = _HeldBack.of(ledger)

    def allows(self, ledger: Ledger) -> bool:
        """Another file, column or choice of rows stays private until the trainer says otherwise."""
        if is_public(ledger):
            return True
        before, now = self._held_back.get(_source(ledger)), _HeldBack.of(ledger)
        return before is not None and before.columns <= now.columns and before.rows == now.rows

    def _number(self, ledger: Ledger) -> int:
        number = next((number for number, each in self._shared.items() if each.ledger is ledger), None)
        if number is None:
            self._shared[number := next(self._numbers)] = Shared(ledger)
        return number

    def _scene(self, state: State, slide: Slide | None) -> Scene:
        if not self.allows(state.ledger):
            raise Refusal(f"this much of {state.ledger.origin.name} is not shared")
        number, later = self._number(state.ledger), state.analysis.later
        return Scene(
            number,
            self._number(state.history.original.ledger) if state.edited else None,
            self._number(later) if later and self.allows(later) else None,
            self._shared[number].view(state),
            state.searching,
            state.fresh,
            slide,
            self.poll.call if self.poll and not self.poll.is_revealed else None,
            self.recalls,
        )

    def show(self, state: State, slide: Slide | None) -> str:
        """Returns why the class cannot see it, if it cannot."""
        try:
            scene, problem = self._scene(state, slide), ""
        except Refusal as refusal:
            notice = "The trainer is looking at something that is not shared."
            scene, problem = self.scene._replace(notice=notice, call=None, slide=None), str(refusal)
        self._shared = {number: self._shared[number] for number in scene.ledgers}
        if scene != self.scene:
            self.scene = scene
            for seat in self.roster.seats:
                self._wake(seat)
        return problem

    def post(self, seat: Seat, sent: set[int]) -> Post:
        """With the ledgers that have not been sent."""
        ledgers, poll = {number: self._shared[number].packed for number in self.scene.ledgers - sent}, self.poll
        study = poll.studies.get(seat.number) if isinstance(poll, Pool) else None
        return Post(self.scene, ledgers, poll.remark(seat.number) if poll else "", study)

    def open_poll(self, poll: Poll) -> None:
        self.polls.append(poll)
        self.poll = poll
        self.recalls += 1

    def hear(self, seat: Seat, message: object) -> None:
        if isinstance(message, Report):
            standing, whereabouts = seat.standing, seat.whereabouts
            seat.take(message)
            if (standing, whereabouts) == (seat.standing, seat.whereabouts):
                return
        elif isinstance(message, Answer) and self.poll and self.poll.call.number == message.poll:
            self.poll.take(seat.number, message.text)
            self._wake(seat)
        self.on_news()

    def remove(self, seat: Seat) -> None:
        seat.is_removed = True
        if seat.line:
            seat.line.dismiss("The trainer has removed you from the class.")

    def _wake(self, seat: Seat) -> None:
        if seat.line:
            seat.line.wake()
