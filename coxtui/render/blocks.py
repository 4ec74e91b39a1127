"""Rectangles of lines, and ways to put them together."""

from __future__ import annotations  # or a NamedTuple would load the lazy imports

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from coxtui.analysis.jobs import Pending
from coxtui.document.text import Line, Tone, Wording, visible, width_of
from coxtui.render.text import first_fitting, fit_line, wrap
lazy from coxtui.session.state import Move, State


class Drag(NamedTuple):
    move: Callable[[State, float], State]  # told how far across the pointer is, from 0 to 1


class Press(NamedTuple):
    key: str  # as Textual names it


class Zone(NamedTuple):
    """Somewhere to click."""

    x: int
    y: int
    width: int
    act: Move | Drag | Press
    height: int = 1


@dataclass
class Block:
    lines: list[Line] = field(default_factory=list)
    zones: list[Zone] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def add(self, line: Line, pick: Move | None = None, width: int = 0) -> None:
        if pick:
            self.zones.append(Zone(0, len(self.lines), width, pick))
        self.lines.append(line)

    def at_least(self, height: int) -> Block:
        return Block(self.lines + [[]] * (height - len(self.lines)), self.zones)

    @property
    def text(self) -> str:
        return "\n".join(visible("".join(text for text, _ in line)).rstrip() for line in self.lines)


class ByHand(NamedTuple):
    """A page that lays itself out, given a width and a height."""

    draw: Callable[[int, int], Block]


def gap(height: int = 1) -> Block:
    return Block([[]] * height)


def stack(*blocks: Block) -> Block:
    whole = Block()
    for block in blocks:
        whole.zones += [zone._replace(y=zone.y + len(whole)) for zone in block.zones] if whole.lines else block.zones
        whole.lines += block.lines
    return whole


def spaced(blocks: Sequence[Block]) -> Block:
    """With an empty line between each and the next."""
    return stack(*[each for block in blocks for each in (gap(), block)][1:])


def beside(first: Block, width: int, second: Block, gutter: int = 2) -> Block:
    """`first` takes `width` cells."""
    space = [(" " * gutter, Tone.PLAIN)]
    blank: Line = []
    pairs = zip_longest(first.lines, second.lines, fillvalue=blank)
    lines = [fit_line(one, width) + space + other if other else one for one, other in pairs]
    return Block(lines, first.zones + [zone._replace(x=zone.x + width + gutter) for zone in second.zones])


def heading(width: int, wording: Wording, tone: Tone = Tone.TITLE) -> Block:
    """With a rule to the edge; nothing, if there are no words."""
    title = first_fitting(width, wording)
    if not title:
        return Block()
    line = [(title, tone)]
    if (spare := width - width_of(title) - 1) > 1:
        line.append((" " + "─" * spare, Tone.RULE))
    return Block([line])


def paragraph(text: str, width: int, tone: Tone = Tone.PLAIN) -> Block:
    return Block([[(line, tone)] for line in wrap(text, width)])


def prose(needed: Sequence[str], extra: Sequence[str], width: int, height: int) -> Block:
    """All of `needed`, and as many of `extra` as the height allows; spaced out if there is room for that too."""
    parts = [paragraph(text, width) for text in needed if text]
    for text in filter(None, extra):
        if sum(map(len, parts)) + len(part := paragraph(text, width)) > height:
            break
        parts.append(part)
    return spaced(parts) if sum(map(len, parts)) + len(parts) - 1 <= height else stack(*parts)


def window(focus: int, count: int, size: int, lead: int | None = None) -> range:
    """`size` of `count` places, with `lead` of them before the focus where that can be."""
    start = max(0, min(focus - (size // 2 if lead is None else lead), count - size))
    return range(start, min(count, start + size))


def when_ready(draw: Callable[[], Block], height: int = 1) -> Block:
    """The block, or a line saying what it is waiting for."""
    try:
        return draw()
    except Pending as pending:
        return Block([[(str(pending), Tone.DIM)]]).at_least(height)


def text_when_ready(write: Callable[[], str]) -> str:
    try:
        return write()
    except Pending as pending:
        return str(pending)
