"""Text, and the tones that sit beside it. Text is never markup."""

import re
from enum import StrEnum, auto

from rich.cells import cell_len, set_cell_size


class Tone(StrEnum):
    PLAIN = ""
    BOLD = auto()
    TITLE = auto()
    DIM = auto()
    RULE = auto()
    STRUCK = auto()
    SELECTED = auto()
    TAB = auto()
    KEY = auto()
    NOTICE = auto()
    FIRST = auto()  # the group that a ratio is about
    SECOND = auto()  # the group that it is compared with
    THIRD = auto()
    FOURTH = auto()
    KNOB = auto()  # whatever the keys move
    PEAK = auto()
    LIT = auto()  # what a lesson is talking about


type Span = tuple[str, Tone]
type Line = list[Span]
type Wording = str | tuple[str, ...]  # several run from the fullest to the shortest

GLUE = "\xa0"  # a space at which a line does not break

_HIDDEN = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_NARROW = frozenset(
    [*map(chr, [*range(0x20, 0x7F), *range(0x2500, 0x25FD), *range(0x2800, 0x2900)]), *"βχΣ²₀×÷−–·…←↑→↓±∞✓✗“”▸▾√‹›"]
)


def visible(text: str) -> str:
    """Control and direction characters become pictures, so that a ledger cannot command the terminal."""
    return text if text.isprintable() else _HIDDEN.sub(_picture, text)


def _picture(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def is_narrow(text: str) -> bool:
    """Whether each character is known to take one cell."""
    return _NARROW.issuperset(text)


def width_of(text: str) -> int:
    return len(text) if text.isascii() or is_narrow(text) else cell_len(visible(text))


def clip(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    return set_cell_size(visible(text[: 4 * width]), width - 1) + "…" if width > 0 else ""


def fullest(wording: Wording) -> str:
    return wording if isinstance(wording, str) else wording[0]


def capital(text: str) -> str:
    return text if text.startswith("β") else text[:1].upper() + text[1:]


def and_list(items: list[str], last: str = "and") -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {last} {items[-1]}"


def counted(count: int, one: str, many: str = "") -> str:
    if count == 1:
        return f"1 {one}"
    return f"{count:,} {many or one + 's'}"


def joined(*sentences: str) -> str:
    """Those that say something, as one paragraph."""
    return " ".join(filter(None, sentences))


def as_sentence(problem: object) -> str:
    return capital(str(problem)).rstrip(".") + "."
