"""The trainer's list of learners, with what can be done to the class."""

from functools import partial

from textual.content import Content
from textual.widgets import OptionList

from coxtui.classroom.leader import Leader
from coxtui.classroom.results import results_csv
from coxtui.classroom.roster import LONGEST_NAME, Seat
from coxtui.document.text import visible
from coxtui.render.text import left
from coxtui.tui.asking import Asker, Option, nothing
from coxtui.tui.dialogs import Choice
from coxtui.tui.saving_flows import save_bytes


class RosterDialog(Choice):
    """Seats are only ever added, so a line keeps its place as the list changes."""

    def __init__(self, ask: Asker, leader: Leader) -> None:
        self._ask, self._leader, self._room = ask, leader, leader.room
        super().__init__(
            "The class. Enter on a learner shows their key, and offers to remove them.",
            [text for text, _ in self._entries()],
        )

    def open(self) -> None:
        self._ask.push(self, lambda index: self._entries()[index][1]())

    def keep_up(self) -> None:
        for options in self.query(OptionList):
            highlighted = options.highlighted
            options.set_options(Content(visible(text)) for text, _ in self._entries())
            options.highlighted = highlighted

    def _entries(self) -> list[Option]:
        room, leader = self._room, self._leader
        entries: list[Option] = [
            ("Show how to join", partial(setattr, leader, "shows_how_to_join", True)),
            ("Stop further joins" if room.roster.is_open else "Let learners join again", self._toggle_joins),
            ("Save the results as CSV", self._save),
        ]
        later = leader.state.analysis.later
        if private := [each.origin.name for each in (leader.state.ledger, later) if each and not room.allows(each)]:
            entries.append(
                (f"Share what the model now uses of {' and '.join(private)}", partial(room.allow, leader.state))
            )
        return entries + [(self._line(seat), partial(self._about, seat)) for seat in room.roster.seats]

    def _line(self, seat: Seat) -> str:
        """It says who has answered, and never what."""
        poll = self._room.poll
        name_width = min(LONGEST_NAME, max(len(each.name) for each in self._room.roster.seats)) + 2
        line = f"  {left(seat.name, name_width)} {left(seat.standing, 12)}"
        if poll:
            line += left("answered" if seat.number in poll.verdicts else "", 11)
        return line + seat.whereabouts

    def _toggle_joins(self) -> None:
        self._room.roster.is_open = not self._room.roster.is_open
        self._leader.say("learners can join" if self._room.roster.is_open else "only those with a key can join now")

    def _save(self) -> None:
        save_bytes(
            self._ask,
            "Save the results as",
            "class.csv",
            results_csv(self._room.roster.seats, self._room.polls),
            mode=0o600,
        )

    def _about(self, seat: Seat) -> None:
        options: list[Option] = [("Leave them be", nothing), (f"Remove {seat.name}", partial(self._room.remove, seat))]
        self._ask.choose(f"{seat.name} comes back as {seat.login}", options)
