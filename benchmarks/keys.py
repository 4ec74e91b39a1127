"""Times the app's keys in a pseudo-terminal at 80×24, from the key to the last byte of its answer."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import StatisticsError, median

from benchmarks.processes import COXTUI, peak_megabytes
from benchmarks.terminal import Terminal

FLOOR = [sys.executable, str(Path(__file__).with_name("floor.py"))]

# The key that opens each page from the one before, and two keys that change it.
TOUR = [
    ("slope", "2", "right", "left"),
    ("newton", "tab", "n", "p"),
    ("intervals", "tab", "right", "left"),
    ("tests", "tab", "right", "left"),
    ("terms", "tab", "right", "left"),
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
_WORKING = re.compile(r"[A-Zs]\w+ing[^…\n]{0,40}…")


def _presses(terminal: Terminal, keys: list[str], count: int, pause: float = 0.06) -> tuple[float, float]:
    """Median seconds and bytes."""
    bursts = [terminal.answer(keys[index % len(keys)], pause=pause) for index in range(count)]
    answered = [burst for burst in bursts if burst.data]
    return median(burst.seconds for burst in answered), median(len(burst.data) for burst in answered)


def _settle(terminal: Terminal) -> float:
    done = terminal.until(lambda: not _WORKING.search(terminal.text), 600)
    while (burst := terminal.listen(0.1, 0.3, terminal.started)).data:
        done = burst.seconds
    return done


def _hundred(terminal: Terminal) -> float:
    return median(terminal.answer(*[key] * 100, pause=0.3).seconds for key in ("right", "left", "right"))


def floor() -> dict[str, float]:
    with Terminal(FLOOR) as terminal:
        first = terminal.until("Risk set")
        _settle(terminal)
        return {"first": first, "key": _presses(terminal, ["n"], 30)[0], "hundred": _hundred(terminal)}


def app_row(arguments: list[str], tour: bool) -> Iterator[str]:
    """Cells for one ledger, each against a floor that is measured just before it."""
    base = floor()
    with Terminal([*COXTUI, *arguments]) as terminal:
        yield f"{terminal.until('1 Step', 120) / base['first']:.1f}"
        terminal.until("Risk set", 120)
        terminal.answer("0")
        busy = _presses(terminal, ["right"], 5)[0] if _WORKING.search(terminal.text) else None
        _settle(terminal)
        step, beta = _presses(terminal, list("nnpp"), 16), _presses(terminal, ["right"], 16, 0.15)
        unforeseen = _first_frames(terminal)
        yield from (
            f"{step[0] / base['key']:.1f}",
            f"{unforeseen / base['key']:.1f}",
            f"{beta[0] / base['key']:.1f}",
            f"{busy / base['key']:.1f}" if busy else "–",
        )
        yield from (f"{max(step[1], beta[1]):,.0f}", f"{_hundred(terminal) / base['hundred']:.1f}")
        yield from (f"{seconds / base['key']:.1f}" for seconds in _workings(terminal))
        if tour:
            yield from _tour(terminal, base["key"])
        else:
            yield from "–" * 3
        yield from (f"{peak_megabytes(terminal.process.pid):.0f}", f"{base['key'] * 1000:.1f}")


def _first_frames(terminal: Terminal) -> float:
    """Of β keys that the app has not worked ahead for, each to a β that it has not seen."""
    times = []
    for key in "[" * 3 + "]" * 6:
        terminal.answer("n", "right", pause=0.15)
        times.append(terminal.answer(key, pause=0.01).seconds)
        terminal.listen(0.15, 0.15)
    return median(times)


def _workings(terminal: Terminal) -> tuple[float, float]:
    """Opening one at a new β each time, and moving β while its sum is open."""
    openings = []
    for _ in range(7):
        terminal.answer("right")
        _settle(terminal)
        openings.append(terminal.answer("W", pause=0.015).seconds)
        _settle(terminal)
        terminal.answer("W")
    for key in ("W", "down", "down", "enter"):
        terminal.answer(key)
        _settle(terminal)
    following = _presses(terminal, ["right"], 8, 0.015)[0]
    terminal.answer("W")
    _settle(terminal)
    return median(openings), following


def _tour(terminal: Terminal, floor_key: float) -> Iterator[str]:
    openings, keys, fills = {}, {}, {}
    for page, opener, *changers in TOUR:
        asked = terminal.until(lambda: True)
        openings[page] = terminal.answer(opener, pause=0.015).seconds / floor_key
        fills[page] = max(_settle(terminal) - asked, 0)
        with suppress(StatisticsError):  # a page that does not apply to this ledger has nothing to redraw
            keys[page] = _presses(terminal, changers, 8, 0.015)[0] / floor_key
        _settle(terminal)
    for figures, unit in ((openings, ""), (keys, ""), (fills, " s")):
        worst = max(figures, key=figures.__getitem__)
        yield f"{median(figures.values()):.1f}, {figures[worst]:.1f}{unit} ({worst})"


HEADER = [
    "first frame", "step key", "unforeseen β key", "repeated β key, to its last figure", "β key mid-scan",
    "bytes a key", "100 keys", "opening a working", "β key in it",
    "opening a page: median, worst", "its keys: median, worst", "filled in: median, worst",
    "peak MB", "floor's key, ms",
]  # fmt: skip
