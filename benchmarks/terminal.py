"""Runs a program in a pseudo-terminal, for the benchmarks and the end-to-end tests."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import termios
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import pyte

NAMED_KEYS = {"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "tab": "\t", "enter": "\r"}


@dataclass(frozen=True)
class Burst:
    """Output up to a pause, and the seconds until its last byte."""

    data: bytes
    seconds: float


class Terminal:
    def __init__(self, command: list[str], size: tuple[int, int] = (80, 24), env: dict[str, str] | None = None) -> None:
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self._emulator = pyte.ByteStream(self.screen)
        self.output = b""
        self.resize(*size)
        self.modes_before = termios.tcgetattr(self.slave)
        ignored = ("COLUMNS", "LINES", "NO_COLOR", "COLORTERM", "LC_ALL", "LC_CTYPE", "TMUX")
        inherited = {name: value for name, value in os.environ.items() if name not in ignored}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=inherited | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | (env or {}),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)

    @property
    def text(self) -> str:
        return "\n".join(self.screen.display)

    def resize(self, width: int, height: int) -> None:
        self.screen.resize(height, width)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))

    def send(self, *keys: str | bytes) -> None:
        os.write(
            self.master, b"".join(key if isinstance(key, bytes) else NAMED_KEYS.get(key, key).encode() for key in keys)
        )

    def listen(self, pause: float, wait: float, since: float | None = None) -> Burst:
        """Waits up to `wait` for output, then takes it until a `pause`."""
        start = last = time.perf_counter() if since is None else since
        chunks: list[bytes] = []
        while select.select([self.master], [], [], pause if chunks else wait)[0]:
            chunks.append(os.read(self.master, 65536))
            last = time.perf_counter()
        data = b"".join(chunks)
        self.output += data
        self._emulator.feed(data)
        return Burst(data, last - start)

    def answer(self, *keys: str, pause: float = 0.06) -> Burst:
        since = time.perf_counter()
        self.send(*keys)
        return self.listen(pause, 1.0, since)

    def until(self, wanted: str | Callable[[], object], limit: float = 60.0) -> float:
        """Waits for a text on screen, or a condition. Returns when the last output came, in seconds since the start."""
        met = (lambda: wanted in self.text) if isinstance(wanted, str) else wanted
        deadline, arrived = time.perf_counter() + limit, time.perf_counter() - self.started
        while not met():
            if time.perf_counter() > deadline:
                raise TimeoutError(f"{wanted!r} did not come; the screen shows:\n{self.text}")
            burst = self.listen(0.01, 0.05, self.started)
            arrived = burst.seconds if burst.data else arrived
        return arrived

    def exit_code(self) -> int:
        self.until(lambda: self.process.poll() is not None)
        self.listen(0.01, 0)
        return self.process.returncode
