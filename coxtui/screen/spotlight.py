"""Lights the phrases that a lesson names, and covers the figures that it asks for."""

import re
from functools import lru_cache
from typing import NamedTuple

from coxtui.document.text import Line, Tone
from coxtui.render.blocks import Block
from coxtui.render.text import cut

_NUMBER = re.compile(r"[−+]?\d[\d,]*(?:\.\d+)?(?:e[−-]?\d+)?")


class Spotlight(NamedTuple):
    lit: tuple[str, ...] = ()
    covered: tuple[str, ...] = ()  # the last number in each is hidden
    hidden: tuple[str, ...] = ()  # the rest of a line that starts with one

    def on(self, block: Block) -> Block:
        return Block([self._line(line) for line in block.lines], block.zones) if any(self) else block

    def _line(self, line: Line) -> Line:
        text = "".join(part for part, _ in line)
        for phrase in self.hidden:
            if opening := pattern(phrase).match(text, len(text) - len(text.lstrip(" ▶"))):
                text = text[: opening.end()]
                line = [*cut(line, 0, len(text)), ("  ", Tone.PLAIN), ("?", Tone.LIT)]
        marks = [(match.span(), match[0]) for phrase in self.lit for match in pattern(phrase).finditer(text)]
        for phrase in self.covered:
            for match in pattern(phrase).finditer(text):
                for number in list(_NUMBER.finditer(text, *match.span()))[-1:]:
                    marks.append((number.span(), "?".center(len(number[0]))))
        for (start, stop), shown in marks:
            line = [*cut(line, 0, start), (shown, Tone.LIT), *cut(line, stop, None)]
        return line


@lru_cache(maxsize=64)
def pattern(phrase: str) -> re.Pattern[str]:
    """As whole words and numbers, however they are spaced. # stands for any number."""
    words = r"\s+".join(map(re.escape, phrase.split())).replace(re.escape("#"), _NUMBER.pattern)
    return re.compile(rf"(?<!\w)(?<!\d[.,]){words}(?!\w|[.,]\d)" if words else "(?!)", re.IGNORECASE)
