"""Rectangles of lines, and ways to put them together."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from coxtui.explain.draw.text import Line, first_fitting, fit_line, left, right, visible, width_of, wrap
from coxtui.state.jobs import Pending
from coxtui.state.state import State


class Zone(NamedTuple):
    """Somewhere to click. `act` is told how far across, from 0 to 1; a key name presses that key."""

    x: int
    y: int
    width: int
    act: Callable[[State, float], State] | str
    height: int = 1
    drags: bool = False


@dataclass
class Block:
    lines: list[Line] = field(default_factory=list)
    zones: list[Zone] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def add(self, line: Line, act: Callable[[State, float], State] | None = None, width: int = 0) -> None:
        if act:
            self.zones.append(Zone(0, len(self.lines), width, act))
        self.lines.append(line)

    def at_least(self, height: int) -> Block:
        return Block(self.lines + [[]] * (height - len(self.lines)), self.zones)

    @property
    def text(self) -> str:
        return "\n".join(visible("".join(text for text, _ in line)).rstrip() for line in self.lines)


def gap(height: int = 1) -> Block:
    return Block([[]] * height)


def stack(*blocks: Block) -> Block:
    whole = Block()
    for block in blocks:
        whole.zones += [zone._replace(y=zone.y + len(whole)) for zone in block.zones] if whole.lines else block.zones
        whole.lines += block.lines
    return whole


def beside(first: Block, width: int, second: Block, gutter: int = 2) -> Block:
    """`first` takes `width` cells."""
    space = [(" " * gutter, "")]
    pairs = zip_longest(first.lines, second.lines, fillvalue=Line())
    lines = [fit_line(one, width) + space + other if other else one for one, other in pairs]
    return Block(lines, first.zones + [zone._replace(x=zone.x + width + gutter) for zone in second.zones])


def heading(width: int, *titles: str) -> Block:
    """The first title that fits, with a rule to the edge."""
    title = first_fitting(width, *titles)
    spare = width - width_of(title) - 1
    return Block([[(title, "title"), *([(" " + "─" * spare, "rule")] if spare > 1 else [])]])


def paragraph(text: str, width: int, tone: str = "") -> Block:
    return Block([[(line, tone)] for line in wrap(text, width)])


def prose(needed: Sequence[str], extra: Sequence[str], width: int, height: int) -> Block:
    """All of `needed`, and as many of `extra` as the height allows; spaced out if there is room for that too."""
    parts = [paragraph(text, width) for text in needed if text]
    for text in filter(None, extra):
        if sum(map(len, parts)) + len(part := paragraph(text, width)) > height:
            break
        parts.append(part)
    if sum(map(len, parts)) + len(parts) - 1 <= height:
        parts = [block for part in parts for block in (gap(), part)][1:]
    return stack(*parts)


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    tones: Sequence[str] = (),
    text_columns: int = 1,
    gutter: int = 2,
) -> Block:
    """The first `text_columns` are aligned left and the rest right."""
    widths = [max(map(width_of, column)) for column in zip(header, *rows, strict=True)]

    def joined(cells: Sequence[str]) -> str:
        padded = ((left if i < text_columns else right)(cell, widths[i]) for i, cell in enumerate(cells))
        return (" " * gutter).join(padded)

    body = [[(joined(row), tone)] for row, tone in zip_longest(rows, tones, fillvalue="")]
    return Block([[(joined(header), "dim")], *body] if any(header) else body)


def window(focus: int, count: int, size: int, lead: int | None = None) -> range:
    """`size` of `count` places, with `lead` of them before the focus where that can be."""
    start = max(0, min(focus - (size // 2 if lead is None else lead), count - size))
    return range(start, min(count, start + size))


def waiting(pending: Pending) -> str:
    done = pending.job.fraction
    return f"{pending.job.label}…" + (f" {done:.0%}" if done else "")


def when_ready(draw: Callable[[], Block], height: int = 1) -> Block:
    """The block, or a line saying what it is waiting for."""
    try:
        return draw()
    except Pending as pending:
        return Block([[(waiting(pending), "dim")]]).at_least(height)


def text_when_ready(write: Callable[[], str]) -> str:
    try:
        return write()
    except Pending as pending:
        return waiting(pending)
