"""The trainer's controller: it turns their screen into the class's scene, and runs the polls."""

from dataclasses import replace

from coxtui.analysis.jobs import if_ready
from coxtui.classroom.messages import Slide, Wanted
from coxtui.classroom.panels import class_bar, slide_aside
from coxtui.classroom.polls import PeakPoll, Poll, Pool, QuestionPoll
from coxtui.classroom.room import Room
from coxtui.classroom.roster import Standing
from coxtui.classroom.server import Door
from coxtui.classroom.sharing import shared_names
from coxtui.document.text import Tone, and_list, clip
from coxtui.lessons import panel
from coxtui.lessons.attempt import Attempt
from coxtui.model.grid import round_number
from coxtui.model.refusal import Refusal
from coxtui.render.blocks import Block, paragraph, stack
from coxtui.screen.frame import Aside
from coxtui.session import moves
from coxtui.session.commands import Hint
from coxtui.session.state import State
from coxtui.topics.lab.view import LabView
from coxtui.topics.navigation import page_of, show_page
from coxtui.topics.primer.view import shows_beta
from coxtui.topics.step.view import StepView
from coxtui.tui.controller import Controller


class Leader(Controller):
    def __init__(self, state: State, room: Room, door: Door) -> None:
        super().__init__(state)
        self.room, self.door = room, door
        self.shows_how_to_join = True
        self._shows_answers = False  # before the reveal
        self._unseen = ""  # why the class cannot see this screen
        self._asked_of: tuple[object, ...] = ()

    def ask(self) -> None:
        """The lesson's open question; or in the Lab, for a study each; or else for the peak.

        While a poll is open, it shows or hides the answers instead. They start hidden, as this may be a projector.
        """
        room, number, attempt = self.room, len(self.room.polls), self.attempt
        if self._unseen:
            raise Refusal(self._unseen)
        if room.poll and not room.poll.is_revealed:
            self._shows_answers = not self._shows_answers
            return
        poll: Poll
        if attempt and not attempt.revealed:
            self.replace(attempt.stage)
            poll = QuestionPoll(number, attempt.question)
        elif not page_of(self.state).on_ledger:
            seed = self.state.own(LabView).seed + 1
            self.replace(show_page(self.state, "studies").with_own(LabView, seed=seed, study=1, stacked=1))
            poll = Pool(number)
        elif self._is_before_beta:
            raise Refusal("this part has nothing to ask the class; Enter goes on")
        else:
            poll = PeakPoll(number, self.state)
            grid = self.state.analysis.default_grid(self.state.term)
            blind = show_page(self.state, "step").with_own(StepView, hides_curve=True)
            blind = blind.viewing(beta=0.0, grid=replace(grid, step=round_number(grid.step * poll.COARSER)))
            self.replace(moves.go_to_event(blind, moves.FAR))
        room.open_poll(poll)
        self._asked_of, self._shows_answers = self._subject(poll), False

    @property
    def _is_before_beta(self) -> bool:
        return self.attempt is not None and self.state.view.page == "primer" and not shows_beta(self.state)

    @property
    def offers_to_go_on(self) -> bool:
        """A poll may have left the lesson's page, where Enter usually does that."""
        return bool(self.room.poll and self.attempt and self.attempt.revealed and not self.state.view.working)

    @property
    def holds_the_picture(self) -> bool:
        """Stepping on would change the answer under those who follow."""
        poll = self.room.poll
        is_open = isinstance(poll, QuestionPoll) and poll.call.wanted is Wanted.ANSWER and not poll.is_revealed
        return is_open and not self.state.view.working

    def _subject(self, poll: Poll) -> tuple[object, ...]:
        """The poll closes when the trainer moves on from this."""
        attempt, state = self.attempt, self.state
        place = (attempt.lesson.name, attempt.index, attempt.variants) if attempt else ()
        if isinstance(poll, PeakPoll):
            return place, state.analysis, state.term, state.view.page
        return (place, page_of(state).on_ledger) if isinstance(poll, Pool) else (place,)

    def reveal(self) -> None:
        """Or, once it is revealed, puts the poll away."""
        poll = self.room.poll
        if poll is None:
            raise Refusal("nothing has been asked; T asks the class")
        if poll.is_revealed or isinstance(poll, Pool):
            self._close_poll()
            return
        poll.is_revealed = True
        self.room.recalls += 1
        if isinstance(poll, PeakPoll):
            self.replace(
                moves.drag_beta(self.state.with_own(StepView, hides_curve=False).viewing(grid=None), poll.peak)
            )
        elif self.attempt and not self.attempt.revealed:
            self.attempt = self.attempt.shown()
            self.replace(self.attempt.stage)

    def _close_poll(self) -> None:
        self.room.poll = None
        self.state = self.state.with_own(StepView, hides_curve=False)

    def _keep_poll(self) -> None:
        poll = self.room.poll
        if poll and self._subject(poll) != self._asked_of:
            self._close_poll()
        elif isinstance(poll, QuestionPoll) and self.attempt and self.attempt.revealed and not poll.is_revealed:
            self.reveal()
        elif isinstance(poll, Pool):
            own = self.state.own(LabView)
            if len(poll.studies) > len(poll.verdicts):
                self.state = self.state.with_own(LabView, stacked=max(own.stacked, len(poll.studies) + 1))
            if_ready(lambda: poll.judge_all(own.design))

    def _slide(self) -> Slide | None:
        poll, attempt = self.room.poll, self.attempt
        slide = self._lesson_slide(attempt) if attempt else None
        if poll is None:
            return slide
        if slide is None or not isinstance(poll, QuestionPoll):
            text = poll.explanation if poll.is_revealed else poll.text
            slide = Slide((f"The class · poll {poll.call.number + 1}",), text, is_question=not poll.is_revealed)
        return slide._replace(bars=poll.bars) if poll.is_revealed else slide

    def _lesson_slide(self, attempt: Attempt) -> Slide:
        question, titles = attempt.question, panel.titles(attempt)
        hides_tabs = attempt.hides_tabs(self.state)
        if attempt.revealed:
            return Slide(titles, attempt.explanation, spotlight=attempt.spotlight, hides_tabs=hides_tabs)
        return Slide(titles, question.ask, attempt.blank_pad, attempt.spotlight, hides_tabs, is_question=True)

    def catch_up(self) -> None:
        self._keep_poll()
        self._unseen = self.room.show(self.state, self._slide())

    def aside(self, width: int, height: int) -> Aside | None:
        poll, slide = self.room.poll, self.room.scene.slide
        if self.shows_how_to_join:
            return Aside(self.how_to_join(width), [Hint("Enter", "begin")], bare=True)
        if poll is None or slide is None:
            return super().aside(width, height)
        bars = poll.bars
        if not poll.is_revealed:  # even an empty bar would give the answer away
            bars = tuple(bar for bar in bars if self._shows_answers and bar.answers)
        verb = "drawn" if isinstance(poll, Pool) else "answered"
        remark = f"{len(poll.verdicts)} of {len(self.room.roster.connected)} have {verb}."
        hints = [Hint("Enter", "go on")] if self.offers_to_go_on else []
        return slide_aside(slide._replace(bars=bars), remark, hints, width, height)

    def how_to_join(self, width: int) -> Block:
        door, ledger = self.door, self.state.ledger
        shared = f"Shared: {ledger.origin.name}, with {clip(and_list(shared_names(ledger)), 200)}."
        reach = "Only this machine can join; --listen or an SSH tunnel lets others in." if door.is_local else ""
        return stack(
            panel.title_bar("The class is open", width),
            paragraph(f"Join with  {door.command}  and the password  {door.code.text}", width, Tone.BOLD),
            paragraph(f"Host key {door.key.get_fingerprint()}", width),
            paragraph(f"{self._unseen or shared} {reach}", width),
        )

    def bar(self, width: int) -> Block:
        roster = self.room.roster
        if self._unseen:
            return class_bar(f"The class cannot see this: {self._unseen}", Tone.NOTICE, [Hint("C", "class")], width)
        counts = f"{len(roster.connected)} here, {roster.following} following"
        needing = [f"{count} {each}" for each in (Standing.STUCK, Standing.HAND_UP) if (count := roster.count(each))]
        counts = ", ".join([counts, *needing])
        joining = f"{self.door.command}, password {self.door.code.text}" if roster.is_open else "closed"
        return class_bar((f"{counts} · {joining}", counts), Tone.NOTICE if needing else Tone.DIM, self._hints(), width)

    def _hints(self) -> list[Hint]:
        poll = self.room.poll
        if poll is None:
            return [Hint("C", "class"), *self._asking_hints(), Hint("F", "call back")]
        if poll.is_revealed or isinstance(poll, Pool):
            return [Hint("C", "class"), Hint("V", "close"), Hint("F", "call back")]
        hiding = Hint("T", "hide answers" if self._shows_answers else "show answers")
        return [Hint("V", "reveal"), hiding, Hint("C", "class")]

    def _asking_hints(self) -> list[Hint]:
        if self.attempt and not self.attempt.revealed:
            return [Hint("T", "ask")]
        if not page_of(self.state).on_ledger:
            return [Hint("T", "pool studies")]
        return [] if self._is_before_beta else [Hint("T", "ask for the peak")]
