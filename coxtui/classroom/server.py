"""The SSH server. It takes the class's code as the password, and offers nothing but a session."""

import asyncio
import ipaddress
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import asyncssh

from coxtui.classroom.admission import Code
from coxtui.classroom.learner_process import TERMINAL_VARIABLES
from coxtui.classroom.room import Room
from coxtui.classroom.roster import MOST_CONNECTED
from coxtui.classroom.session import MOST_BUFFERED, Session
from coxtui.files.faults import LedgerError, os_reason

MOST_TRIES, WRONG_SECONDS = 3, 1.0
MOST_WAITING = 100  # connections that have yet to give the code
_SESSION_SECONDS = 20  # after the code, within which a session must start
_FAREWELL_SECONDS = 1.0


@dataclass(frozen=True)
class Door:
    """How to join."""

    listener: socket.socket
    key: asyncssh.SSHKey
    code: Code

    @property
    def _address(self) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
        return ipaddress.ip_address(self.listener.getsockname()[0])

    @property
    def is_local(self) -> bool:
        return self._address.is_loopback

    @property
    def command(self) -> str:
        host = socket.gethostname() if self._address.is_unspecified else self._address
        return f"ssh -p {self.listener.getsockname()[1]} NAME@{host}"


def listening(address: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        listener = socket.create_server((address, port), family=family, backlog=MOST_WAITING)
    except (OSError, TypeError) as error:
        reason = os_reason(error) if isinstance(error, OSError) else str(error)
        raise LedgerError(
            f"{address} port {port}", f"the class cannot listen there: {reason}; try --port or --listen"
        ) from None
    # Each connection inherits these. They bound what one client can make the server read, or hold, at a time.
    for option in (socket.SO_RCVBUF, socket.SO_SNDBUF):
        listener.setsockopt(socket.SOL_SOCKET, option, MOST_BUFFERED)
    return listener


class _Visitor(asyncssh.SSHServer):
    """asyncssh refuses every kind of forwarding that this says nothing of."""

    def __init__(
        self, door: Door, room: Room, inside: set[asyncssh.SSHServerConnection], running: set[asyncio.Task[None]]
    ) -> None:
        self._door, self._room, self._inside, self._running = door, room, inside, running
        self._tries = 0
        self._has_had_session = False

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn

    def connection_lost(self, exc: Exception | None) -> None:
        self._inside.discard(self._connection)

    def password_auth_supported(self) -> bool:
        return True

    async def validate_password(self, username: str, password: str) -> bool:
        self._tries += 1  # counted here, as a client need not wait for one answer before it tries again
        if self._tries > MOST_TRIES:
            self._connection.abort()
            return False
        if self._door.code.accepts(password) and not self._room.roster.has_wrong_key(username):
            return True
        await asyncio.sleep(WRONG_SECONDS * self._tries)
        return False

    def auth_completed(self) -> None:
        if len(self._inside) >= 2 * MOST_CONNECTED:
            self._connection.abort()
            return
        self._inside.add(self._connection)
        asyncio.get_running_loop().call_later(_SESSION_SECONDS, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if not self._has_had_session:
            self._connection.close()

    def session_requested(self) -> Session | bool:
        if self._has_had_session:
            return False
        self._has_had_session = True
        return Session(self._room, self._connection.get_extra_info("username"), self._running)


@asynccontextmanager
async def serving(door: Door, room: Room) -> AsyncIterator[None]:
    inside: set[asyncssh.SSHServerConnection] = set()
    running: set[asyncio.Task[None]] = set()
    acceptor = await asyncssh.listen(
        sock=door.listener,
        server_factory=lambda: _Visitor(door, room, inside, running),
        server_host_keys=[door.key],
        gss_host=None,
        public_key_auth=False,
        kbdint_auth=False,
        agent_forwarding=False,
        x11_forwarding=False,
        accept_env=TERMINAL_VARIABLES,
        compression_algs=["none"],
        line_editor=False,
        encoding=None,
        max_startups=MOST_WAITING,
        window=8192,
        max_pktsize=1024,
    )
    try:
        yield
    finally:
        acceptor.close()
        room.on_news, room.roster.is_open = lambda: None, False
        for seat in room.roster.seats:
            if seat.line:
                seat.line.dismiss("The trainer has ended the class.")
        await asyncio.gather(*running)
        with suppress(TimeoutError):
            async with asyncio.timeout(_FAREWELL_SECONDS):
                await asyncio.gather(*(each.wait_closed() for each in inside))
        for connection in list(inside):
            connection.abort()
