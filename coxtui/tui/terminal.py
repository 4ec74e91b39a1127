"""Makes the app find its terminal, safe to leave, and safe to send anything."""

import asyncio
import codecs
import ctypes
import os
import signal
import sys
import threading
import time
from collections.abc import Callable

lazy from textual.drivers import linux_driver

_M_ARENA_MAX = -8  # from malloc.h
_SECONDS_TO_LEAVE = 2.0


class _ForgivingDecoder(codecs.getincrementaldecoder("utf-8")):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(errors="replace")
        self._has_hung_up = False

    def decode(self, data: bytes, final: bool = False) -> str:
        if not data:  # the terminal has gone, perhaps without a hangup signal
            if not self._has_hung_up:
                self._has_hung_up = True
                _hang_up()
            time.sleep(0.05)  # or Textual would spin on it
        return super().decode(data, final)


def _hang_up() -> None:
    """An app that handles the signal has a moment to put things away. Any other ends at once."""
    seconds = _SECONDS_TO_LEAVE if callable(signal.getsignal(signal.SIGHUP)) else 0
    deadline = threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGKILL))
    deadline.daemon = True
    deadline.start()
    os.kill(os.getpid(), signal.SIGHUP)


def prepare() -> None:
    """Standard input and output must be the terminal."""
    _forgive_stray_bytes()
    sys.setswitchinterval(0.0005)  # or a key waits 5 ms for the worker at each of its hand-overs between threads
    _share_one_heap()
    sys.__stderr__ = sys.__stdout__  # type: ignore[misc]  # Textual draws there, and it may be a log file
    for name in ("COLUMNS", "LINES"):  # Textual believes these over the terminal, though they go stale
        os.environ.pop(name, None)


def _share_one_heap() -> None:
    """glibc gives each worker thread a heap of its own, and each would keep a refit's worth of freed memory."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)


def _forgive_stray_bytes() -> None:
    """Textual decodes input strictly and has no setting for it, so one byte that is not UTF-8 would end the app."""
    if sys.platform != "win32":
        linux_driver.getincrementaldecoder = lambda _: _ForgivingDecoder  # type: ignore[attr-defined,assignment]


def on_termination(leave: Callable[[], None]) -> None:
    """Leave through Textual, which restores the terminal."""
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, leave)
