"""The class's panel beneath the page, and its bar beneath the footer."""

from collections.abc import Sequence

from coxtui.classroom.messages import Bar, Slide
from coxtui.document.parts import Lane, Lanes, Stretch
from coxtui.document.text import Tone, Wording, clip
from coxtui.lessons.panel import READING_WIDTH, ROOM_FOR_WORDS, title_bar
from coxtui.render.blocks import Block, beside, paragraph, stack
from coxtui.render.lanes import draw_lanes
from coxtui.render.text import first_fitting, line_width
from coxtui.screen.frame import Aside, hints_line
from coxtui.session.commands import Hint


def slide_aside(slide: Slide, remark: str, hints: Sequence[Hint], width: int, height: int) -> Aside:
    reading = min(width, READING_WIDTH)
    block = stack(
        title_bar(slide.titles, width),
        paragraph(slide.text, reading, Tone.BOLD if slide.is_question else Tone.PLAIN),
        _chart(slide.bars, reading) if slide.bars else slide.pad.draw(reading),
        paragraph(remark, reading, Tone.NOTICE) if remark else Block(),
    )
    bare = slide.hides_tabs or slide.is_question or height < ROOM_FOR_WORDS
    return Aside(block, hints, slide.spotlight, slide.hides_tabs, bare)


def _chart(bars: Sequence[Bar], width: int) -> Block:
    def lane(bar: Bar) -> Lane:
        mark, tone = ("✓", Tone.FOURTH) if bar.is_right else (" ", Tone.FIRST)
        stretches = [Stretch(0, bar.answers, tone, "▆")] if bar.answers else []
        return Lane(clip(f"{mark} {bar.label}", width // 2), stretches, figure=f"{bar.answers:,}", tone=Tone.PLAIN)

    return draw_lanes(Lanes("", list(map(lane, bars)), until=max(sum(bar.answers for bar in bars), 5)), width, 0)


def class_bar(news: Wording, tone: Tone, hints: Sequence[Hint], width: int) -> Block:
    """The last hints give way to the shortest news."""
    shortest = min(len(news if isinstance(news, str) else news[-1]), width // 2)
    keys = hints_line(hints)
    while hints and line_width(keys.lines[0]) + shortest + 2 > width:
        keys = hints_line(hints := hints[:-1])
    room = width - line_width(keys.lines[0]) - 2
    return beside(Block([[(first_fitting(room, news), tone)]]), room, keys)
