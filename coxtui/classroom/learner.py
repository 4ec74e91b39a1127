"""A learner's app: it shows the trainer's scene until they press a key, and sends their answers back."""

import asyncio
from contextlib import suppress

from coxtui.analysis.jobs import if_ready
from coxtui.classroom.follower import Follower
from coxtui.classroom.link import Link
from coxtui.classroom.messages import DONE, TRYING, Answer, Call, Place, Post, Report, Wanted, Welcome
from coxtui.files.bundled import bundled_ledgers
from coxtui.lessons.formulas import Scope
from coxtui.lessons.lesson import course_files, read_lesson
from coxtui.lessons.pad import HOW_TO_TYPE
from coxtui.model.refusal import Refusal
from coxtui.screen import why
from coxtui.screen.portable import PortableView
from coxtui.session.opening import open_bundled
from coxtui.tui.app import CoxApp
from coxtui.tui.saving_flows import leaving

_GIVE_THE_PEAK_AWAY = ("b", "s")


class LearnerApp(CoxApp):
    controller: Follower
    REHEARSES = False  # a whole class would do so at once

    def __init__(self, welcome: Welcome, first: Post, link: Link, ascii_only: bool) -> None:
        self._follower = Follower(welcome, first)
        self._welcome, self._link = welcome, link
        self._reported = welcome.report
        self._answered: Answer | None = None
        super().__init__(self._follower.state, ascii_only=ascii_only, on_start=lambda _: self._arrive())

    def make_controller(self) -> Follower:
        return self._follower

    def _arrive(self) -> None:
        self.tutor.progress.take_up(self._welcome.report.records)
        with suppress(Refusal):  # the ledger may have changed meanwhile
            self._return_to(self._welcome.report.place)
        if self._welcome.notice:
            self.controller.replace(self.state.saying(self._welcome.notice))
        self._listening = asyncio.create_task(self._listen())

    def _return_to(self, place: Place) -> None:
        if place.lesson:
            self.tutor.begin(read_lesson(place.lesson, course_files()[place.lesson], locked=True), place.question)
        elif place.view and place.ledger == self.state.ledger.origin.name:
            self.controller.replace(place.view.shown_in(self.controller.unviewed()))
        elif place.view and place.ledger in bundled_ledgers():
            self.controller.replace(place.view.shown_in(open_bundled(place.ledger, locked=True)))

    async def _listen(self) -> None:
        async for post in self._link.messages():
            if isinstance(post, Post) and self.controller.receive(post):
                self.first_state = self.controller.followed
                self.changed()
        self.exit()

    def act_on(self, key: str, character: str | None) -> None:
        follower = self.controller
        if key == "F":
            leaving(self.ask, "follow the trainer", follower.follow)
        elif key == "H":
            follower.hand_up = not follower.hand_up
        elif self.state.view.working or not (self._answers_early(key, character) or self._answers(key, character)):
            super().act_on(key, character)

    def _answers_early(self, key: str, character: str | None) -> bool:
        """Whether the key was meant for a question that is not open yet. A digit would otherwise change the screen."""
        follower, pad = self.controller, self.controller.pad
        if not follower.is_early or not pad.takes_digits:
            return False
        if why.asks_in_vain(self.state, key):
            follower.say(why.NO_FIGURE_YET)
            return True
        if edited := pad.edited(key, character):
            follower.pad = edited
        elif key == "enter" or pad.chosen(key) is not None:
            follower.pad = pad._replace(typed="")
        else:
            return False
        follower.say("this question is not open yet; the trainer will ask for your answer")
        return True

    def _answers(self, key: str, character: str | None) -> bool:
        """Whether the key was for the trainer's poll."""
        follower, call = self.controller, self.controller.call
        if call is None:
            return False
        pad = follower.pad
        if edited := pad.edited(key, character):
            follower.pad = edited
        elif (option := pad.chosen(key)) is not None:
            follower.pad = pad._replace(cursor=option)
            self._answer(str(option + 1))
        elif key == "enter" and pad.takes_number:
            follower.pad = pad._replace(typed="")
            if pad.typed:
                self._answer(pad.typed)
            else:
                follower.say(HOW_TO_TYPE)
        elif key == "enter" and call.wanted is Wanted.STUDY and follower.post.study is None:
            self._answer("")
        elif call.wanted is Wanted.BETA and key in _GIVE_THE_PEAK_AWAY:
            follower.say("find it by moving β")
        elif pad.takes_digits and why.asks_in_vain(self.state, key):
            follower.say(why.NO_FIGURE_YET)
        else:
            return False
        return True

    def _answer(self, text: str) -> None:
        if (call := self.controller.call) and (answer := Answer(call.number, text)) != self._answered:
            self._answered = answer
            self._link.send(answer)

    def drawn(self) -> None:
        self._answer_by_moving()
        if (report := self._report()) != self._reported:
            self._reported = report
            self._link.send(report)

    def _answer_by_moving(self) -> None:
        state, call, shown = self.state, self.controller.call, self.controller.followed
        if call is None or self.controller.is_following or state.ledger.origin is not shown.ledger.origin:
            return
        if call.wanted is Wanted.BETA and state.term == shown.term and self._has_moved_beta(call):
            self._answer(repr(state.view.beta))
        if call.wanted is Wanted.TASK:
            with self.controller.jobs.deferring():
                self._answer(DONE if if_ready(lambda: Scope(state, shown).holds(call.until)) else TRYING)

    def _has_moved_beta(self, call: Call) -> bool:
        """Back at the start counts, once they have left it."""
        has_answered = self._answered is not None and self._answered.poll == call.number
        return self.state.view.beta is not None and (
            has_answered or self.state.view.beta != self.controller.followed.view.beta
        )

    def _report(self) -> Report:
        follower, attempt, state = self.controller, self.controller.attempt, self.state
        report = Report(records=self.tutor.progress.records, hand_up=follower.hand_up)
        if attempt:
            place = Place(False, lesson=attempt.lesson.name, question=attempt.index)
            return report._replace(place=place, misses=attempt.misses, is_answering=not attempt.revealed)
        if follower.is_following:
            return report
        return report._replace(place=Place(False, state.ledger.origin.name, PortableView.of(state)))
