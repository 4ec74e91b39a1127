"""What each tone looks like.

Text keeps the terminal's own foreground and background. The accents are mid-tones that read on both
black and white, and the two main ones are an orange and a blue that colour-blind readers can tell apart.
"""

from functools import cache

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter
from textual.strip import Strip

from coxtui.document.text import GLUE, Line, Tone, visible
from coxtui.render.text import to_ascii

# With 256 colours, with 16, and with none.
_TONES = {
    Tone.PLAIN: ("", "", ""),
    Tone.BOLD: ("bold", "bold", "bold"),
    Tone.TITLE: ("bold", "bold", "bold"),
    Tone.DIM: ("color(244)", "dim", "dim"),
    Tone.RULE: ("color(242)", "dim", "dim"),
    Tone.STRUCK: ("strike color(244)", "strike dim", "strike dim"),
    Tone.SELECTED: ("reverse", "reverse", "reverse"),
    Tone.TAB: ("bold reverse color(32)", "bold reverse", "bold reverse"),
    Tone.KEY: ("bold color(32)", "bold cyan", "bold"),
    Tone.NOTICE: ("bold color(166)", "bold", "bold"),
    Tone.FIRST: ("color(166)", "red", ""),
    Tone.SECOND: ("color(32)", "cyan", ""),
    Tone.THIRD: ("color(133)", "magenta", ""),
    Tone.FOURTH: ("color(29)", "green", ""),
    Tone.KNOB: ("color(30)", "green", "bold"),
    Tone.PEAK: ("color(133)", "magenta", ""),
    Tone.LIT: ("reverse color(221) on color(16)", "reverse yellow", "bold reverse"),
}


@cache
def styles(colours: int) -> dict[Tone, Style]:
    column = {256: 0, 16: 1, 0: 2}[colours]
    return {tone: Style.parse(looks[column]) for tone, looks in _TONES.items()}


def strip(line: Line, colours: int, width: int | None = None) -> Strip:
    """Neighbours that look the same become one segment, as every change of style costs bytes."""
    looks = styles(colours)
    texts: list[str] = []
    used: list[Style] = []
    for text, tone in line:
        style = looks[tone]
        if used and (
            used[-1] is style
            or (not text.strip() and not used[-1].reverse and not style.reverse and not used[-1].strike)
        ):
            texts[-1] += text
        elif text:
            texts.append(text)
            used.append(style)
    return Strip(
        [Segment(visible(text).replace(GLUE, " "), style) for text, style in zip(texts, used, strict=True)], width
    )


class AsciiOnly(LineFilter):
    """Applies to every widget, so that dialogs and the palette are covered too."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style, control) for text, style, control in segments]
