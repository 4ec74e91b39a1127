"""Whatever the trainer and a learner press, both apps carry on."""

import asyncio
import socket

import pytest

from coxtui import api
from coxtui.classroom.admission import Code, host_key
from coxtui.classroom.learner import LearnerApp
from coxtui.classroom.messages import Welcome
from coxtui.classroom.room import Room
from coxtui.classroom.server import Door
from coxtui.classroom.trainer import TrainerApp
from coxtui.lessons.lesson import find_lesson, read_lesson
from coxtui.session.opening import open_state
from tests.app.test_any_input import EVERY_KEY, HOSTILE, mash
from tests.support import opened, write


class Wire:
    """Stands in for both ends of a learner's connection."""

    def __init__(self, room):
        self.room, self.seat, self.posts = room, room.roster.admit("[b]=x")[0], asyncio.Queue()
        self.seat.line = self

    def wake(self):
        self.posts.put_nowait(self.room.post(self.seat, set()))

    def dismiss(self, why):
        pass

    def send(self, message):
        self.room.hear(self.seat, message)

    async def messages(self):
        while True:
            yield await self.posts.get()


@pytest.mark.parametrize("start", ["ledger", "class-plan"])
async def test_random_keys_on_both_sides(start):
    lesson = None if start == "ledger" else read_lesson(*find_lesson(start), locked=True)
    private = "".join(f"{line},{cell}\n" for line, cell in zip(HOSTILE.split(), ["notes", *["hush"] * 8], strict=True))
    state = (
        lesson.questions[0].shown
        if lesson
        else open_state(api.load(write(private), covariates=["dose[mg]"]), locked=True)
    )
    room = Room(state)
    wire = Wire(room)
    welcome = Welcome(wire.seat.name, wire.seat.login, wire.seat.report, "", {})
    # After a term or a role is added, a random key could share its column.
    keys = [key for key in EVERY_KEY if key not in ("A", "m", "colon", "ctrl+p")] + ["escape", "enter"] * 6
    with socket.create_server(("127.0.0.1", 0)) as listener:
        async with (
            opened(TrainerApp(state, lesson, room, Door(listener, host_key(), Code()), False)) as trainer,
            opened(LearnerApp(welcome, room.post(wire.seat, set()), wire, False)) as learner,
        ):
            leading, learning = (
                mash(trainer, start, 400, keys + [*"TTTVVFC"] * 2),
                mash(learner, 1, 400, keys + [*"FFH"] * 3),
            )
            async for _ in leading:
                assert "hush" not in await anext(learning)
            await learning.aclose()
            assert trainer.app.is_running and learner.app.is_running and room.polls
