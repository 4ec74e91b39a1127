"""A working with its parts opened, to be printed."""

from collections.abc import Iterator
from typing import NamedTuple

from coxtui.document.text import GLUE
from coxtui.document.working import Working
from coxtui.model.refusal import Refusal
from coxtui.render.outline import OutlineLine

USUAL_DEPTH = 4
MOST_IN_FULL = 60_000  # parts; past this, one that recurs is opened only the first time
MOST_PARTS = 250_000


class Unfolded(NamedTuple):
    working: Working
    parts: list[Unfolded] | None  # None for a leaf, or one that is not opened
    is_repeat: bool = False

    def lines(self, depth: int = 0) -> Iterator[OutlineLine]:
        if self.is_repeat:
            yield OutlineLine(depth, self.working, False, ("as above",))
            return
        yield OutlineLine.of(
            depth, self.working._replace(evidence=None), [part.working for part in self.parts] if self.parts else None
        )
        for part in self.parts or ():
            if not part.working.obvious:
                yield from part.lines(depth + 1)

    def as_json(self) -> dict[str, object]:
        working = self.working
        label = f"{working.label}: upper end, against lower" if working.ends else working.label
        node: dict[str, object] = {"label": label.replace(GLUE, " "), "value": working.value}
        if self.parts:
            node |= {"op": working.op, "of": [part.as_json() for part in self.parts]}
        elif working.cell:
            node |= {"line": working.cell.line, "column": working.cell.column, "text": working.cell.text}
        elif working.op:
            node["repeated" if self.is_repeat else "closed"] = True
        if working.log is not None and abs(working.log) > 700:
            node["log"] = working.log
        return node


class _TooMany(Exception):
    pass


class _Unfolding:
    def __init__(self, depth: int | None, most: int, repeats: bool) -> None:
        self._depth = depth
        self._left = most
        self._seen: set[tuple[str, float]] | None = None if repeats else set()

    def _opens(self, working: Working, level: int) -> bool:
        """Unless a depth is given, the only long sum that is opened is the figure itself."""
        if self._depth is None:
            return level == 0 or (level < USUAL_DEPTH and working.items <= 3)
        return level < self._depth

    def of(self, working: Working, level: int = 0) -> Unfolded:
        self._left -= 1
        if self._left < 0:
            raise _TooMany
        if working.op is None or not self._opens(working, level):
            return Unfolded(working, None)
        if self._seen is not None and working.recurs:
            if (key := (working.label, working.value)) in self._seen:
                return Unfolded(working, None, is_repeat=True)
            self._seen.add(key)
        return Unfolded(working, [self.of(part, level + 1) for part in working.parts()])


def unfolded(working: Working, depth: int | None) -> Unfolded:
    for most, repeats in ((MOST_IN_FULL, depth is not None), (MOST_PARTS, False)):
        try:
            return _Unfolding(depth, most, repeats).of(working)
        except _TooMany:
            continue
    raise Refusal(f"that working has more than {MOST_PARTS:,} parts, which is the limit; give a smaller --depth")
