"""What the pointer is on, where no zone says."""

import re

from rich.cells import set_cell_size

from coxtui.document.text import GLUE, Line, visible

_NUMBER = re.compile(r"(?<![\w.])[<>]?−?\d[\d,]*(?:\.\d+)?(?:e−?\d+)?%?(?<!,)")


def text_and_index(line: Line, x: int) -> tuple[str, int]:
    """A line's text, and the place in it of the character at a cell."""
    text = visible("".join(text for text, _ in line)).replace(GLUE, " ")
    return text, len(set_cell_size(text, x))


def number_at(line: Line, x: int) -> str:
    text, index = text_and_index(line, x)
    return next((match[0] for match in _NUMBER.finditer(text) if match.start() <= index < match.end()), "")
