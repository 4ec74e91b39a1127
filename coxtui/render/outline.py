"""A working as lines: each part's name, its arithmetic and its value."""

from collections.abc import Sequence
from typing import NamedTuple

from coxtui.document.text import Line, Tone, clip, width_of
from coxtui.document.working import Op, Working, arithmetic

VALUES_END = 52
DEEPEST_WIDE_INDENT = 7


class OutlineLine(NamedTuple):
    depth: int
    working: Working
    is_open: bool
    ways: tuple[str, ...]  # to write its arithmetic, from the fullest to the shortest

    @classmethod
    def of(cls, depth: int, working: Working, parts: Sequence[Working] | None) -> OutlineLine:
        """`parts` is None if it is closed."""
        return cls(depth, working, parts is not None, _ways(working, parts))


def _ways(working: Working, parts: Sequence[Working] | None) -> tuple[str, ...]:
    if working.cell:
        line = f"line {working.cell.line}" if working.cell.line else "a new row"
        return f"{line}, column {clip(working.cell.column, 20)}", line
    if working.evidence:
        return ("where the slope is 0",)
    if working.op is None or working.ends:
        return ()
    if working.items == 1:
        return ("its only item",)
    if parts is None and working.items > 3:
        return (f"{working.items:,} items {'added' if working.op is Op.ADD else 'multiplied'}",)
    return arithmetic(working.op, [part.shown for part in parts or working.parts()])


def outline_line(line: OutlineLine, width: int, tone: Tone = Tone.PLAIN, whole: bool = False) -> Line:
    """Values end in one column, unless a long name pushes one on. That is clipped, unless it is to be kept `whole`."""
    working = line.working
    mark = " "
    if working.opens:
        mark = "▾" if line.is_open else "▸"
    start, value = f"{' ' * (line.depth + min(line.depth, DEEPEST_WIDE_INDENT))}{mark} ", working.ends or working.shown
    name = working.label if whole else clip(working.label, width - len(start) - len(value) - 2)
    used = len(start) + width_of(name) + len(value)
    space = max(2, min(width * 3 // 5, VALUES_END) - used)
    joint = " = " if working.op else "   "
    way = next((joint + way for way in line.ways if used + space + 3 + width_of(way) <= width), "")
    if whole and line.ways and not way:
        way = joint + line.ways[-1]
    value_tone = Tone.BOLD if working.op and tone is not Tone.DIM else Tone.PLAIN
    return [(start, Tone.KEY), (name, tone), (" " * space, Tone.PLAIN), (value, value_tone), (way, Tone.DIM)]
