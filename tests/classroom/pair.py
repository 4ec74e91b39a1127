"""A trainer's app and a learner's, joined without a network."""

import asyncio
import socket
from contextlib import asynccontextmanager

from coxtui.classroom.admission import Code, host_key
from coxtui.classroom.learner import LearnerApp
from coxtui.classroom.messages import Welcome
from coxtui.classroom.room import Room
from coxtui.classroom.server import Door
from coxtui.classroom.trainer import TrainerApp
from tests.support import opened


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


@asynccontextmanager
async def paired(state, lesson):
    room = Room(state)
    wire = Wire(room)
    welcome = Welcome(wire.seat.name, wire.seat.login, wire.seat.report, "", {})
    with socket.create_server(("127.0.0.1", 0)) as listener:
        async with (
            opened(TrainerApp(state, lesson, room, Door(listener, host_key(), Code()), False)) as trainer,
            opened(LearnerApp(welcome, room.post(wire.seat, set()), wire, False)) as learner,
        ):
            yield trainer, learner
