"""A learner's controller: it holds the trainer's latest scene beside the learner's own state."""

from dataclasses import replace

from coxtui.analysis.analysis import Analysis
from coxtui.classroom.messages import Call, Post, Scene, Slide, Wanted, Welcome
from coxtui.classroom.panels import class_bar, slide_aside
from coxtui.classroom.sharing import unpacked
from coxtui.document.text import Tone
from coxtui.files.reading import Draft
from coxtui.lessons.pad import Pad
from coxtui.render.blocks import Block
from coxtui.screen.frame import Aside
from coxtui.session.commands import Hint
from coxtui.session.state import History, State
from coxtui.topics.lab.view import LabView
from coxtui.tui.controller import Controller

_HINTS = {
    Wanted.TASK: [],
    Wanted.BETA: [Hint("←→", "β"), Hint("[]", "ten steps")],
    Wanted.STUDY: [Hint("Enter", "draw your study")],
}


def _asked(scene: Scene) -> tuple[object, ...]:
    return (scene.call, scene.slide.text, scene.slide.pad) if scene.slide else (scene.call,)


class Follower(Controller):
    def __init__(self, welcome: Welcome, first: Post) -> None:
        self.post = first
        self.pad = self._blank_pad()
        self.is_following = True
        self.hand_up = welcome.report.hand_up
        self._welcome = welcome
        self._packed = first.ledgers
        self._analyses: dict[tuple[int, int | None], Analysis] = {}
        self._followed_slide: Slide | None = None
        self.followed = self._shown()
        super().__init__(self.followed)
        self.follow()

    def catch_up(self) -> None:
        """They follow until their view first differs. Scrolling, and keys that open something to read, do not count."""
        own, shown = self.state, self.followed
        same_view = replace(own.view, scroll=0) == replace(shown.view, scroll=0)
        if own.analysis is not shown.analysis or not same_view or self.attempt:
            self.is_following = False

    @property
    def call(self) -> Call | None:
        return None if self.attempt else self.post.scene.call

    @property
    def _slide_in_view(self) -> Slide | None:
        """Someone who wanders off keeps the slide that they left, and any poll."""
        slide, left_at = self.post.scene.slide, self._followed_slide
        is_current = slide and left_at and slide.titles == left_at.titles
        return slide if not self.attempt and (self.call or is_current) else None

    @property
    def is_early(self) -> bool:
        """They are looking at a question that the trainer has not yet opened."""
        slide, is_on_its_page = self._slide_in_view, self.state.view.page == self.followed.view.page
        return slide is not None and slide.is_question and is_on_its_page and not self.call

    def follow(self) -> None:
        self.attempt, self.followed, self._followed_slide = None, self._shown(), self.post.scene.slide
        self.is_following = True
        self.replace(self.followed)

    def unviewed(self) -> State:
        """The trainer's ledger, as it opens."""
        return State(self.followed.analysis, self.followed.history, locked=True)

    def receive(self, post: Post) -> bool:
        """Whether the screen may have changed."""
        before, self.post, scene = self.post, post, post.scene
        self._packed = {number: (self._packed | post.ledgers)[number] for number in scene.ledgers}
        is_opening = before.scene.call is None and scene.slide == before.scene.slide  # what they have typed stays
        if _asked(scene) != _asked(before.scene) and not is_opening:
            self.pad = self._blank_pad()
        self.catch_up()
        if scene.recalls != before.scene.recalls or (self.is_following and not self._holds_still(before)):
            self.follow()
            return True
        return (post.remark, scene.slide, scene.call) != (before.remark, before.scene.slide, before.scene.call)

    def _holds_still(self, before: Post) -> bool:
        return (before.scene, before.study) == (self.post.scene, self.post.study)

    def _blank_pad(self) -> Pad:
        slide = self.post.scene.slide
        return slide.pad if slide else Pad()

    def _analysis(self, number: int, later: int | None) -> Analysis:
        self._analyses = {key: each for key, each in self._analyses.items() if key[0] in self._packed}
        if (number, later) not in self._analyses:
            ledger = unpacked(self._packed[number])
            others = None if later is None else unpacked(self._packed[later], ledger)
            self._analyses[number, later] = Analysis(ledger, others).prepared()
        return self._analyses[number, later]

    def _shown(self) -> State:
        scene = self.post.scene
        analysis = self._analysis(scene.ledger, scene.later)
        history = History(analysis, analysis.ledger.table)
        if scene.unedited is not None:
            original = self._analysis(scene.unedited, None)
            history = replace(history, original=original, undo=(Draft.of(original.ledger),))
        state = State(
            analysis, history, scene.view, scene.searching, fresh=scene.fresh, notice=scene.notice, locked=True
        )
        return state.with_own(LabView, study=self.post.study) if self.post.study else state

    def aside(self, width: int, height: int) -> Aside | None:
        slide, call = self._slide_in_view, self.call
        if slide is None:
            return super().aside(width, height)
        hints = []
        if call:
            answering = Hint(f"1-{len(self.pad.options)}" if self.pad.options else "Enter", "answer")
            slide, hints = slide._replace(pad=self.pad), _HINTS.get(call.wanted, [answering])
        elif self.pad.typed:
            slide = slide._replace(pad=self.pad)
        else:
            slide = slide._replace(pad=Pad(slide.pad.options, cursor=-1))
        if self.state.view.page != self.followed.view.page:
            slide = slide._replace(hides_tabs=False)
        return slide_aside(slide, self.post.remark, [] if self.post.study else hints, width, height)

    def bar(self, width: int) -> Block:
        name, login = self._welcome.name, self._welcome.login
        doing, hints = "following", [Hint("H", "hand down" if self.hand_up else "hand up")]
        if not self.is_following:
            doing, hints = "answering" if self.call else "exploring alone", [Hint("F", "follow"), *hints]
        news = (
            f"{name}: {doing} · come back as {login}",
            f"{doing} · come back as {login}",
            f"{doing} · {login}",
            doing,
        )
        return class_bar(news, Tone.DIM if self.is_following else Tone.NOTICE, hints, width)
