"""Lets whoever asked for a long computation watch it, and stop it by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

type Watcher = Callable[[float | None, object], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """What a watcher raises."""


def report(fraction: float | None = None, partial: object = None) -> None:
    """Say how far the work is, if that is known, and offer what it has so far."""
    if watcher := _watcher.get():
        watcher(fraction, partial)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
