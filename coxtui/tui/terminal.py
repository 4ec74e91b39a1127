"""Makes the app find its terminal, safe to leave, and safe to send anything."""

import asyncio
import codecs
import ctypes
import os
import signal
import sys
from collections.abc import Callable

_M_ARENA_MAX = -8  # from malloc.h


class _ForgivingDecoder(codecs.getincrementaldecoder("utf-8")):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(errors="replace")

    def decode(self, data: bytes, final: bool = False) -> str:
        if not data:  # the terminal has gone without a hangup signal, and Textual would spin on it
            os.kill(os.getpid(), signal.SIGKILL)
        return super().decode(data, final)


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
        from textual.drivers import linux_driver

        linux_driver.getincrementaldecoder = lambda _: _ForgivingDecoder  # type: ignore[attr-defined,assignment]


def on_termination(leave: Callable[[], None]) -> None:
    """Leave through Textual, which restores the terminal."""
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, leave)
