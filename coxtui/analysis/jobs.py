"""Keeps slow results off the path of a key.

Code asks for a result as if it were at hand. Inside `Jobs.deferring`, a slow one that is not cached
raises `Pending` and is queued for a worker. Anywhere else, as in a command, it is simply computed.
"""

import inspect
import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, Protocol

from coxtui.model import progress

INLINE_WORK = 250_000  # rows visited; about a frame's worth
LARGE = 200_000  # rows, above which bulky results are not all kept
GIVE_WAY_SECONDS = 0.012
MOST_BULKY = 8  # more than any one command needs
_SHARED = "bulky"
_ABSENT = object()

_changing = threading.Lock()  # a frame and a worker use the same caches
_asking: ContextVar[Asked | None] = ContextVar("asking", default=None)
_on_screen: ContextVar[Asked | None] = ContextVar("on_screen", default=None)
_running: ContextVar[Job | None] = ContextVar("running", default=None)


@dataclass(eq=False)
class Job:
    key: Hashable
    label: str
    compute: Callable[[], object]
    fraction: float | None = None
    partial: Any = None


@dataclass
class Asked:
    """By one frame."""

    jobs: dict[Hashable, Job] = field(default_factory=dict)  # for the results that were not ready
    bulky: set[Hashable] = field(default_factory=set)


class Pending(Exception):
    def __init__(self, job: Job) -> None:
        self.job = job

    def __str__(self) -> str:
        done = self.job.fraction
        return f"{self.job.label}… {done:.0%}" if done else f"{self.job.label}…"


class Cache(Protocol):
    results: defaultdict[str, OrderedDict[Hashable, Any]]
    pass_cost: int  # rows visited by one pass over the ledger


def result[Owner: Cache, **Args, Value](
    label: str, passes: float | Callable[..., float], keep: int = 2, bulky: bool = False, refits: bool = False
) -> Callable[[Callable[Concatenate[Owner, Args], Value]], Callable[Concatenate[Owner, Args], Value]]:
    """Cache the last `keep` values of a function on its first argument. It takes about `passes` over the ledger.

    A `bulky` value is as large as the ledger, and one that `refits` needs that much while it is made. On a large
    ledger, the bulky values that are not on screen make room for either.
    """

    cost: Callable[..., float] = passes if callable(passes) else lambda *_: passes

    def decorate(compute: Callable[Concatenate[Owner, Args], Value]) -> Callable[Concatenate[Owner, Args], Value]:
        @wraps(compute)
        def cached(owner: Owner, /, *args: Args.args, **kwargs: Args.kwargs) -> Value:
            arguments = inspect.signature(compute).bind(owner, *args, **kwargs).args[1:] if kwargs else args
            shared = bulky and owner.pass_cost > LARGE
            values = owner.results[_SHARED if shared else compute.__qualname__]
            entry: Any = (compute, arguments)
            asked = _asking.get()
            if asked and shared:
                asked.bulky.add(entry)
            with _changing:
                if (found := values.get(entry, _ABSENT)) is not _ABSENT:
                    values.move_to_end(entry)
                    return found
            if asked and cost(owner, *arguments) * owner.pass_cost > INLINE_WORK:

                def in_worker() -> None:
                    if shared:
                        _drop_bulky(owner, sparing=0)
                    cached(owner, *args, **kwargs)

                key: Any = (owner, entry)
                job = _job(key, label, in_worker)
                raise Pending(asked.jobs.setdefault(job.key, job))
            if refits:
                _drop_bulky(owner, sparing=0)
            value = compute(owner, *args, **kwargs)
            with _changing:
                values[entry] = value
                if not shared and len(values) > keep:
                    values.popitem(last=False)
            if shared:
                _drop_bulky(owner, sparing=MOST_BULKY)
            return value

        return cached

    return decorate


def _drop_bulky(owner: Cache, sparing: int) -> None:
    """All but those that are on screen, and that many of the last used."""
    values, shown = owner.results[_SHARED], _on_screen.get() or Asked()
    with _changing:
        for entry in list(reversed(values))[sparing:]:
            if entry not in shown.bulky:
                del values[entry]


def _job(key: Hashable, label: str, compute: Callable[[], object]) -> Job:
    """The one under way, if it is this one, so that its progress shows."""
    running = _running.get()
    return running if running and running.key == key else Job(key, label, compute)


def is_deferring() -> bool:
    return _asking.get() is not None


def if_ready[Value](compute: Callable[[], Value]) -> Value | None:
    try:
        return compute()
    except Pending:
        return None


class Jobs:
    """The slow results that the latest frame asked for. Any other that is under way gets cancelled."""

    def __init__(self) -> None:
        self.wanted = Asked()
        self.running: Job | None = None
        self._resume_at = 0.0

    def give_way(self) -> None:
        """The worker rests for a moment, or each of a frame's numpy calls would queue behind it for the interpreter."""
        self._resume_at = time.monotonic() + GIVE_WAY_SECONDS

    @contextmanager
    def deferring(self) -> Iterator[Asked]:
        """Yields what is asked for inside; assign that to `wanted` to have it computed."""
        asked = Asked()
        tokens = _asking.set(asked), _running.set(self.running)
        try:
            yield asked
        finally:
            _asking.reset(tokens[0])
            _running.reset(tokens[1])

    def next(self) -> Job | None:
        return next(iter(self.wanted.jobs.values()), None)

    def run(self, job: Job) -> None:
        """Compute one, in a worker's thread, for as long as it is wanted."""

        def watch(fraction: float | None, partial: object) -> None:
            if (rest := self._resume_at - time.monotonic()) > 0:
                time.sleep(rest)
            if job.key not in self.wanted.jobs:
                raise progress.Cancelled
            if fraction is not None:
                job.fraction, job.partial = fraction, partial

        self.running, token = job, _on_screen.set(self.wanted)
        try:
            with progress.watched_by(watch):
                watch(None, None)
                job.compute()
        except progress.Cancelled:
            pass
        finally:
            _on_screen.reset(token)
            self.running = None
