"""One learner's SSH session: it joins their terminal to their app, and that to the room."""

import asyncio
import time
from collections.abc import Mapping

import asyncssh

from coxtui.classroom.booth import Booth
from coxtui.classroom.learner_process import TERMINAL_VARIABLES
from coxtui.classroom.link import Link
from coxtui.classroom.messages import Welcome
from coxtui.classroom.room import Room
from coxtui.classroom.roster import Seat
from coxtui.document.text import as_sentence
from coxtui.model.refusal import Refusal

KEY_BYTES_A_SECOND = 4000  # far above typing and dragging
MOST_BUFFERED = 32_000  # bytes of output
_LINGER_SECONDS = 5  # for a last message to reach a client, which may be frozen or gone
# Ends any half-sent sequence, and undoes the modes that Textual sets: the app is killed, and cannot.
_RESTORE = b"\x18\x1b[<u\x1b[0m\x1b[?7h\x1b[?25h" + b"".join(
    b"\x1b[?%dl" % mode for mode in (1000, 1003, 1004, 1006, 1015, 1016, 2004, 2026, 2048, 1049)
)


class Session(asyncssh.SSHServerSession[bytes]):
    """Its shell is the app. asyncssh refuses the commands and subsystems that it says nothing of."""

    def __init__(self, room: Room, login: str, running: set[asyncio.Task[None]]) -> None:
        self._room, self._login, self._running = room, login, running
        self._booth: Booth | None = None
        self._seat: Seat | None = None
        self._news, self._over = asyncio.Event(), asyncio.Event()
        self._keys_paid_until = 0.0

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel, self._connection = chan, chan.get_connection()
        chan.set_write_buffer_limits(MOST_BUFFERED)

    def shell_requested(self) -> bool:
        return True

    def session_started(self) -> None:
        try:
            if self._channel.get_terminal_type() is None:
                raise Refusal("the class needs a terminal; use ssh -t")
            seat, notice = self._room.roster.admit(self._login)
            self._booth = Booth(self._welcome(seat, notice), self._send, self._left)
        except (Refusal, OSError) as problem:
            self._say(as_sentence(problem), 1)
            return
        if seat.line:
            seat.line.dismiss("You have joined again from somewhere else.")
        self._seat, seat.line = seat, self
        self._booth.resize(*self._channel.get_terminal_size()[:2])
        task = asyncio.create_task(self._attend(seat, self._booth))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        self._room.on_news()

    def _welcome(self, seat: Seat, notice: str) -> Welcome:
        given: Mapping[bytes, bytes] = self._channel.get_environment_bytes()
        sent = {name: given[name.encode()].decode("latin-1") for name in TERMINAL_VARIABLES if name.encode() in given}
        sent["TERM"] = self._channel.get_terminal_type() or "xterm"
        usable = {
            name: value for name, value in sent.items() if value.isascii() and value.isprintable() and len(value) < 64
        }
        return Welcome(seat.name, seat.login, seat.report, notice, usable)

    async def _attend(self, seat: Seat, booth: Booth) -> None:
        link = await Link.over(booth.socket)
        tasks = [asyncio.create_task(self._post(seat, link)), asyncio.create_task(self._listen(seat, link))]
        try:
            await booth.start()
            await self._over.wait()
        except OSError, EOFError:
            self.dismiss("The trainer's machine could not start your app.")
        finally:
            for task in tasks:
                task.cancel()
            link.close()
            self._booth = None
            await booth.close()

    async def _post(self, seat: Seat, link: Link) -> None:
        """Only the latest scene, so an app that falls behind skips the rest."""
        sent: set[int] = set()
        while True:
            self._news.clear()
            post = self._room.post(seat, sent)
            link.send(post)
            sent = post.scene.ledgers
            await link.taken()
            await self._news.wait()

    async def _listen(self, seat: Seat, link: Link) -> None:
        async for message in link.messages():
            if seat.line is self:
                self._room.hear(seat, message)

    def wake(self) -> None:
        self._news.set()

    def _left(self) -> None:
        if self._seat:
            self.dismiss(f"You have left the class. To come back, join as {self._seat.login}")

    def dismiss(self, why: str) -> None:
        if not self._over.is_set():
            self._send(_RESTORE)
            self._say(why, 0)
            self._end()

    def _say(self, text: str, status: int) -> None:
        self._send(f"{text}\r\n".encode(errors="replace"))
        self._channel.exit(status)
        asyncio.get_running_loop().call_later(_LINGER_SECONDS, self._connection.abort)

    def _end(self) -> None:
        self._over.set()
        if self._seat and self._seat.line is self:
            self._seat.line = None
            self._room.on_news()

    def _send(self, data: bytes) -> None:
        if not self._channel.is_closing():
            self._channel.write(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        """A flood is slowed to a trickle: while the channel is not read, SSH's own window holds the client back."""
        if self._booth:
            self._booth.type(data)
        now = time.monotonic()
        self._keys_paid_until = max(self._keys_paid_until, now) + len(data) / KEY_BYTES_A_SECOND
        if (owed := self._keys_paid_until - now - 0.25) > 0:
            self._channel.pause_reading()
            asyncio.get_running_loop().call_later(owed, self._channel.resume_reading)

    def eof_received(self) -> bool:
        return True  # they may only be watching

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._booth:
            self._booth.resize(width, height)

    def pause_writing(self) -> None:
        if self._booth:
            self._booth.pause_output()

    def resume_writing(self) -> None:
        if self._booth:
            self._booth.resume_output()
