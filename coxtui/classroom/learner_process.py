"""Starts a learner's app, in a process of its own."""

import asyncio
import os
import resource
import socket
import sys

from coxtui.classroom.learner import LearnerApp
from coxtui.classroom.link import Link
from coxtui.classroom.messages import Post, Welcome
from coxtui.tui import terminal

TERMINAL_VARIABLES = ("TERM", "COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE")
MOST_MEMORY = 1 << 30
_NICENESS = 5  # the trainer's app and the server come first


def run(terminal_name: str, end: socket.socket, welcome: Welcome) -> None:
    os.login_tty(os.open(terminal_name, os.O_RDWR | os.O_NOCTTY))
    sys.stdin = sys.__stdin__ = os.fdopen(0, encoding="utf-8")  # type: ignore[misc]
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", encoding="utf-8", errors="replace")  # type: ignore[misc]
    terminal.prepare()
    os.nice(_NICENESS)
    if not 0 <= resource.getrlimit(resource.RLIMIT_DATA)[1] < MOST_MEMORY:
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    for name in TERMINAL_VARIABLES:
        os.environ.pop(name, None)
    os.environ.update(welcome.environment)
    asyncio.run(_attend(end, welcome))


def needs_ascii(environment: dict[str, str]) -> bool:
    """A client that names no locale, as on Windows, is taken to have UTF-8."""
    locale = environment.get("LC_ALL") or environment.get("LC_CTYPE") or environment.get("LANG") or "UTF-8"
    has_utf8 = "utf8" in locale.lower().replace("-", "")
    return environment.get("TERM") in ("linux", "vt100", "vt220", "dumb") or not has_utf8


async def _attend(end: socket.socket, welcome: Welcome) -> None:
    link = await Link.over(end)
    first = await anext(link.messages(), None)
    if isinstance(first, Post):
        await LearnerApp(welcome, first, link, needs_ascii(welcome.environment)).run_async()
