"""Lays a document out in a terminal: on a page of the app, or down a command's output."""

from collections.abc import Sequence
from typing import NamedTuple

from coxtui.analysis.jobs import Pending
from coxtui.document.chart import Chart, Slider
from coxtui.document.parts import (
    AskCompeting,
    Beside,
    Document,
    Equation,
    Figures,
    Forest,
    Heading,
    Intervals,
    Knobs,
    Lanes,
    Later,
    LaterWords,
    Listing,
    Menu,
    Offer,
    OpenExample,
    Part,
    Sentence,
    Spare,
    Table,
    Verbatim,
    Weight,
    Withheld,
)
from coxtui.document.text import Tone
from coxtui.render.blocks import Block, Press, Zone, beside, gap, heading, paragraph, prose, spaced, stack
from coxtui.render.tables import draw_equation, draw_figures, draw_menu, draw_table
from coxtui.render.text import line_width
lazy from coxtui.render.charts import draw_chart
lazy from coxtui.render.forest import draw_forest
lazy from coxtui.render.intervals import draw_intervals
lazy from coxtui.render.knobs import draw_knobs
lazy from coxtui.render.lanes import draw_lanes
lazy from coxtui.render.slider import draw_slider

WIDE = 116  # from here, the words go beside the picture
TALLEST_PICTURE = 32
NARROWEST_SECOND_VIEW = 44
PRINTED_PICTURE = 17
READING_WIDTH = 90
NARROWEST_CHART = 28


class _Waiting(NamedTuple):
    text: str
    lines: int | None


def page(document: Document, width: int, height: int, bare: bool = False) -> Block:
    """A `bare` page has its picture alone."""
    if not document.picture:
        return _without_picture(document, width)
    if bare:
        return column(document.picture, min(width, WIDE), min(height, TALLEST_PICTURE))
    needed, extra = texts(document)
    if width >= WIDE:
        text_width = min(60, width * 3 // 10)
        picture = column(document.picture, width - text_width - 3, min(height, TALLEST_PICTURE))
        words = prose(needed, extra, text_width, min(height, max(len(picture), 20)) - 1)
        words = stack(heading(text_width, "What it shows"), words, _offer(document.offer, text_width))
        return beside(picture, width - text_width - 3, words, 3)
    tall = height > 26
    kept = max(document.steady_lines, len(prose(needed, [], width, 0)), height - TALLEST_PICTURE)
    room = height - (max(kept + 1, height // 3) if tall else kept)
    picture = column(document.picture, width, room)
    if tall or len(picture) < room:
        picture = stack(picture, gap())
    return stack(
        picture, prose(needed, extra if tall else [], width, height - len(picture)), _offer(document.offer, width)
    )


def printed(parts: Sequence[Part | Document], width: int, picture_height: int = PRINTED_PICTURE) -> Block:
    """One after another, with every sentence but those about keys."""
    blocks = []
    for part in parts:
        if isinstance(part, Document):
            blocks.append(column(part.picture or [Heading(part.title)], width, picture_height))
            words = [each for each in _words(part) if isinstance(each, Withheld) or each.weight is not Weight.KEYS]
            blocks += [paragraph(each.text, width) for each in words]
        else:
            blocks.append(column([part], width, picture_height))
    return spaced([block for block in blocks if block])


def _words(document: Document) -> list[Sentence | Withheld]:
    words: list[Sentence | Withheld] = []
    for each in document.words:
        try:
            words += each.make() if isinstance(each, LaterWords) else [each]
        except Pending as pending:
            words.append(Sentence(str(pending)))
    return words


def texts(document: Document) -> tuple[list[str], list[str]]:
    """Those that are needed, and the rest."""
    needed, extra = [], []
    for each in _words(document):
        if isinstance(each, Withheld) or each.weight is Weight.NEEDED:
            needed.append(each.text)
        else:
            extra.append(each.text)
    return needed, extra


def _without_picture(document: Document, width: int) -> Block:
    needed, extra = texts(document)
    blocks = [heading(width, document.title), *(paragraph(text, min(width, READING_WIDTH)) for text in needed + extra)]
    return spaced([*blocks, _offer(document.offer, width)] if document.offer else blocks)


def _offer(offer: Offer | None, width: int) -> Block:
    match offer:
        case AskCompeting(name):
            text = f"Press Enter to say which values of {name} rule the event out."
        case OpenExample(name):
            text = f"Press Enter to open {name}, where this has something to show."
        case _:
            return Block()
    return Block(paragraph(text, width, Tone.KEY).lines, [Zone(0, 0, width, Press("enter"))])


def column(parts: Sequence[Part | _Waiting], width: int, height: int) -> Block:
    """Parts one above another. Charts and long lists share the height that the others leave."""
    ready = [_ready(part) for part in parts if height >= TALLEST_PICTURE or not isinstance(part, Spare)]
    fixed = {index: _draw(part, width, 0) for index, part in enumerate(ready) if not _stretches(part)}
    gaps = len(ready) - 1
    room = height - sum(map(len, fixed.values())) - (gaps if height > 24 else 0)
    share = room // max(1, len(ready) - len(fixed))
    blocks = [fixed[index] if index in fixed else _draw(part, width, share) for index, part in enumerate(ready)]
    return spaced(blocks) if sum(map(len, blocks)) + gaps <= height else stack(*blocks)


def _ready(part: Part | _Waiting) -> Part | _Waiting:
    if not isinstance(part, Later | Spare):
        return part
    try:
        return part.make()
    except Pending as pending:
        return _Waiting(str(pending), part.lines if isinstance(part, Later) else None)


def _stretches(part: Part | _Waiting) -> bool:
    match part:
        case Chart() | Beside() | Intervals():
            return True
        case Table() | Forest():
            return isinstance(part.rows, Listing)
        case Lanes():
            return isinstance(part.lanes, Listing)
        case _Waiting():
            return part.lines is None
    return False


def _draw(part: Part | _Waiting, width: int, height: int) -> Block:
    match part:
        case Sentence() | Withheld() | Verbatim():
            return paragraph(part.text, width)
        case Heading():
            return heading(width, part.title)
        case Figures():
            return draw_figures(part, width)
        case Table():
            return draw_table(part, width, height)
        case Forest():
            return draw_forest(part, width, height)
        case Menu():
            return draw_menu(part, width)
        case Knobs():
            return draw_knobs(part, width)
        case Intervals():
            return draw_intervals(part, width, height)
        case Lanes():
            return draw_lanes(part, width, height)
        case Chart():
            return draw_chart(part, width, height)
        case Slider():
            return draw_slider(part, width)
        case Equation():
            return draw_equation(part, width)
        case Beside():
            return _draw_beside(part, width, height)
        case Later() | Spare():
            return column([part], width, height)
        case _Waiting():
            return Block([[(part.text, Tone.DIM)]]).at_least(part.lines or height)


def _draw_beside(part: Beside, width: int, height: int) -> Block:
    """The columns are equal, but a table on the right takes only what it needs."""
    first, each = part.columns[0], (width + 2) // len(part.columns) - 2
    if part.first_suffices and (len(part.columns) == 1 or each < NARROWEST_SECOND_VIEW):
        return column(first, width, height)
    last = [_ready(one) for one in part.columns[-1]]
    if len(last) == 1 and isinstance(last[0], Table):
        table = draw_table(last[0], width, height, snug=True)
        rest = width - max(map(line_width, table.lines)) - 2
        if rest < NARROWEST_CHART:
            return stack(column(first, width, height - len(table)), table)
        return beside(column(first, rest, height), rest, table)
    block = column(first, each, height)
    for index, parts in enumerate([*part.columns[:-1], last][1:], 1):
        block = beside(block, index * (each + 2) - 2, column(parts, each, height))
    return block
