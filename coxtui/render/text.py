"""Fitting text into terminal cells."""

import re
import unicodedata
from functools import lru_cache

lazy from rich.cells import cell_len, chop_cells

from coxtui.document.text import GLUE, Line, Tone, Wording, clip, is_narrow, visible, width_of

_SHORT_EQUATION = re.compile(r"(?<=β) = | = (?=\S{1,3}(?!\S))")


def line_width(line: Line) -> int:
    return width_of("".join([text for text, _ in line]))


def left(text: str, width: int) -> str:
    spare = width - width_of(text)
    return text + " " * spare if spare >= 0 else clip(text, width)


def right(text: str, width: int) -> str:
    spare = width - width_of(text)
    return " " * spare + text if spare >= 0 else clip(text, width)


def first_fitting(width: int, wording: Wording) -> str:
    texts = (wording,) if isinstance(wording, str) else wording
    return next((text for text in texts if width_of(text) <= width), clip(texts[-1], width))


def fit_line(line: Line, width: int) -> Line:
    """Exactly that wide."""
    spare = width - line_width(line)
    if spare >= 0:
        return [*line, (" " * spare, Tone.PLAIN)] if spare else line
    fitted: Line = []
    for text, tone in line:
        if width_of(text) >= width:
            return [*fitted, (clip(text + "  ", width), tone)]
        fitted.append((text, tone))
        width -= width_of(text)
    return fitted


def cut(line: Line, start: int, stop: int | None) -> Line:
    """By characters, not cells."""
    spans, at = [], 0
    for text, tone in line:
        if part := text[max(start - at, 0) : None if stop is None else max(stop - at, 0)]:
            spans.append((part, tone))
        at += len(text)
    return spans


@lru_cache(maxsize=512)
def wrap(text: str, width: int) -> tuple[str, ...]:
    width = max(width, 2)
    text = _SHORT_EQUATION.sub(f"{GLUE}={GLUE}", visible(text))
    lines: list[str] = []
    line, used = "", 0
    measure = len if is_narrow(text.replace(GLUE, " ")) else width_of
    for word in text.split(" "):
        size = measure(word := word.replace(GLUE, " "))
        if line and used + 1 + size <= width:
            line, used = f"{line} {word}", used + 1 + size
            continue
        if line:
            lines.append(line)
        if size > width:
            *whole, word = chop_cells(word, width)
            lines += whole
        line, used = word, measure(word)
    return (*lines, line)


_ASCII = str.maketrans(
    "βχΣ²₀×÷−–—·…←↑→↓±∞✓✗●○◆◇▲△▼▶◀■━─┄┊│┃┤├┬┴┼╋┌┐└┘╭╮╰╯█▆▉▊▋▌▍▎▏▐░▒▁▔▄▀═║’“”\xa0\ufffd╌╎▸▾√‹›",
    'BXS20x/---.~<^>v+8+x*o#%^^v><#=-.:||+++++++++++++#####||||||/%_-__#H\'"" ?~!>vV<>',
)


def to_ascii(text: str) -> str:
    """As wide as it was, so that columns stay aligned."""
    if text.isascii():
        return text
    text = re.sub(r"(?<=\d) → (?=[\d−])", "-->", text)
    text = re.sub(r"(?<=\S) · (?=\S)", " | ", text).replace("β·x", "B*x").translate(_ASCII)
    return text if text.isascii() else "".join(map(_ascii_character, text))


@lru_cache(maxsize=1024)
def _ascii_character(character: str) -> str:
    if character.isascii():
        return character
    if 0x2800 <= (code := ord(character)) <= 0x28FF:
        upper, lower = code & 0b00011011, code & 0b11100100
        if upper:
            return ":" if lower else "'"
        return "." if lower else " "
    if 0x2500 <= code <= 0x257F:  # a corner or a joint
        return "+"
    base = unicodedata.normalize("NFKD", character)[0]
    return (base if base.isascii() else "?") * cell_len(character)
