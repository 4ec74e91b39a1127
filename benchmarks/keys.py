"""Times the app's keys in a pseudo-terminal at 80×24, from the key to the last byte of its answer."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from benchmarks.processes import COXTUI, peak_megabytes
from benchmarks.terminal import Terminal

FLOOR = [sys.executable, str(Path(__file__).with_name("floor.py"))]

# The key that opens each page from the one before, and two keys that change it.
TOUR = [
    ("slope", "2", "right", "left"),
    ("newton", "tab", "n", "p"),
    ("intervals", "tab", "right", "left"),
    ("tests", "tab", "right", "left"),
    ("terms", "tab", "down", "up"),
    ("curves", "3", "n", "p"),
    ("case", "tab", "down", "up"),
    ("mistakes", "tab", "down", "up"),
    ("assumption", "tab", "-", "+"),
    ("competing", "tab", "-", "+"),
    ("horizon", "4", "right", "right"),
    ("baseline", "tab", "right", "right"),
    ("compare", "tab", "right", "left"),
    ("report", "R", "-", "-"),
    ("checks", "5", "down", "up"),
    ("proportional", "tab", "right", "left"),
    ("log-log", "tab", "x", "x"),
    *((f"check {number}", "tab", "down", "up") for number in range(3, 8)),
    ("ledger", "6", "down", "down"),
    ("lab", "7", "n", "n"),
    ("studies", "tab", "right", "left"),
    ("power", "tab", "right", "left"),
    ("drop", "tab", "right", "left"),
]
HEADER = [
    "first frame", "step key", "unforeseen β key", "repeated β key, to its last figure", "β key mid-scan",
    "100 keys", "opening a working", "β key in it",
    "opening a page: median, worst", "its keys: median, worst", "peak MB",
]  # fmt: skip
_WORKING = re.compile(r"[A-Zs]\w+ing[^…\n]{0,40}…")
_FIRST_FRAME = 0.012  # seconds of quiet that end a key's own frame, before any slow result follows


@dataclass
class Ratios:
    """Every one measured, under what it is of."""

    of: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    megabytes: float = 0.0

    def cell(self, name: str) -> str:
        return f"{median(self.of[name]):.1f}" if self.of[name] else "–"

    def over_pages(self, kind: str) -> str:
        pages = {page: median(found) for page, *_ in TOUR if (found := self.of[f"{kind} {page}"])}
        worst = max(pages, key=pages.__getitem__)
        return f"{median(pages.values()):.1f}, {pages[worst]:.1f} ({worst})"

    def cells(self) -> Iterator[str]:
        yield from map(self.cell, HEADER[:8])
        yield from (self.over_pages("opening"), self.over_pages("keys"), f"{self.megabytes:.0f}")


class _Run:
    """Each timed key is sent to the one-line app straight afterwards, as the machine's speed drifts."""

    def __init__(self, app: Terminal, floor: Terminal, ratios: Ratios) -> None:
        self._app, self._floor, self._ratios = app, floor, ratios

    def settle(self) -> None:
        self._app.until(lambda: not _WORKING.search(self._app.text), 600)
        while self._app.listen(0.1, 0.15).data:
            pass

    def time(self, name: str, *keys: str, pause: float = _FIRST_FRAME) -> None:
        """A key that changes nothing is not counted."""
        self._app.listen(0, 0)  # or an earlier frame would pass for the answer
        burst = self._app.answer(*keys, pause=pause)
        self._app.listen(0.05, 0.05)
        floor = median(self._floor.answer(*keys, pause=0.02).seconds for _ in range(3))
        if burst.data:
            self._ratios.of[name].append(burst.seconds / floor)

    def on_step(self) -> None:
        self._app.answer("0")
        for _ in range(3):
            if _WORKING.search(self._app.text):
                self.time("β key mid-scan", "right")
        self.settle()
        for key in "nnpp" * 2:
            self.time("step key", key)
        for _ in range(8):
            self.time("repeated β key, to its last figure", "right", pause=0.15)
        for key in "[" * 3 + "]" * 6:  # each goes to a β that the app has neither seen nor worked ahead for
            self._app.answer("n", "right", pause=0.15)
            self.time("unforeseen β key", key)
            self.settle()
        for key in ("right", "left"):
            self.time("100 keys", *[key] * 100, pause=0.3)

    def in_workings(self) -> None:
        for _ in range(4):
            self._app.answer("right")
            self.settle()
            self.time("opening a working", "W")
            self.settle()
            self._app.answer("W")
        for key in ("W", "down", "down", "enter"):
            self._app.answer(key)
            self.settle()
        for _ in range(4):
            self.time("β key in it", "right")
        self._app.answer("W")
        self.settle()

    def on_every_page(self) -> None:
        for page, opener, *changers in TOUR:
            self.time(f"opening {page}", opener)
            self.settle()
            for key in changers * 2:
                self.time(f"keys {page}", key)
            self.settle()


def key_ratios(arguments: list[str], starts: int) -> Ratios:
    """A page opens for the first time only once, so the app is started several times."""
    ratios = Ratios()
    for _ in range(starts):
        with Terminal(FLOOR) as floor:
            floor_first = floor.until("Risk set")
            with Terminal([*COXTUI, *arguments]) as app:
                ratios.of["first frame"].append(app.until("1 Step", 120) / floor_first)
                app.until("Risk set", 120)
                run = _Run(app, floor, ratios)
                run.on_step()
                run.in_workings()
                run.on_every_page()
                ratios.megabytes = max(ratios.megabytes, peak_megabytes(app.process.pid))
    return ratios
