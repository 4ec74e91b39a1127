"""A learner's app, in a process and a pseudo-terminal of its own."""

import asyncio
import multiprocessing
import multiprocessing.forkserver
import os
import socket
import termios
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from coxtui.classroom import learner_process
from coxtui.classroom.messages import Welcome

LARGEST = (400, 150)  # columns and lines

# Learners are forked from a clean process that has the code loaded. They share its memory, and none of the trainer's.
_CONTEXT = multiprocessing.get_context("forkserver")
_STARTER = ThreadPoolExecutor(1)


def prepare() -> None:
    """Before the trainer's app takes over the standard streams."""
    _CONTEXT.set_forkserver_preload(["coxtui.classroom.preloaded"])
    multiprocessing.forkserver.ensure_running()


class Booth:
    def __init__(self, welcome: Welcome, on_output: Callable[[bytes], None], on_exit: Callable[[], None]) -> None:
        self._master, self._slave = os.openpty()
        os.set_blocking(self._master, False)
        self.socket, self._their_socket = socket.socketpair()
        arguments = (os.ttyname(self._slave), self._their_socket, welcome)
        self._process = _CONTEXT.Process(target=learner_process.run, args=arguments, daemon=True)
        self._on_output, self._on_exit = on_output, on_exit
        self._loop = asyncio.get_running_loop()

    async def start(self) -> None:
        await self._loop.run_in_executor(_STARTER, self._process.start)
        self._their_socket.close()
        self._loop.add_reader(self._process.sentinel, self._on_exit)
        self.resume_output()

    def resize(self, width: int, height: int) -> None:
        termios.tcsetwinsize(self._master, (min(height or 24, LARGEST[1]), min(width or 80, LARGEST[0])))

    def type(self, data: bytes) -> None:
        """Keys that the app has no room for are dropped."""
        with suppress(OSError):
            os.write(self._master, data)

    def resume_output(self) -> None:
        self._loop.add_reader(self._master, self._read)

    def pause_output(self) -> None:
        """The app then waits, so nothing piles up."""
        self._loop.remove_reader(self._master)

    def _read(self) -> None:
        with suppress(BlockingIOError):
            self._on_output(os.read(self._master, 65536))

    async def close(self) -> None:
        self.pause_output()
        if self._process.pid is not None:
            self._loop.remove_reader(self._process.sentinel)
            self._process.kill()
            await asyncio.to_thread(self._process.join)
            self._process.close()
        self._their_socket.close()
        os.close(self._master)
        os.close(self._slave)
