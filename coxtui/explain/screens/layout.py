"""The shape that most pages share: a picture, with sentences beside it or beneath it."""

from collections.abc import Callable, Sequence

from coxtui.explain.draw.blocks import Block, Zone, beside, gap, heading, paragraph, prose, stack, when_ready
from coxtui.state.pages import EXAMPLES
from coxtui.state.state import State

WIDE = 116
TALLEST_PICTURE = 38


def illustrated(
    state: State,
    picture: Callable[[int, int], Block],
    needed: Sequence[str],
    extra: Sequence[str],
    width: int,
    height: int,
    reserve: int = 5,
) -> Block:
    """`reserve` lines are kept for the sentences, so that the picture holds still as they change."""
    if state.bare:
        return when_ready(lambda: picture(min(width, WIDE), min(height, TALLEST_PICTURE)))
    if width >= WIDE:
        text_width = min(60, width // 3)
        drawn = when_ready(lambda: picture(width - text_width - 3, min(height, TALLEST_PICTURE)))
        text = stack(heading(text_width, "What it shows"), prose(needed, extra, text_width, height - 1))
        return beside(drawn, width - text_width - 3, text, 3)
    room = height - max(
        reserve, len(prose(needed, [], width, 0)), height - TALLEST_PICTURE, height // 3 * (height > 24)
    )
    drawn = when_ready(lambda: picture(width, room), room)
    spaced = stack(drawn, gap(height > 24 or len(drawn) < room))
    return stack(spaced, prose(needed, extra, width, height - len(spaced)))


def not_applicable(state: State, title: str, reasons: Sequence[str], width: int) -> Block:
    """Says what a page needs, and offers a ledger that has it."""
    block = stack(heading(width, title), gap(), prose(reasons, [], min(width, 90), 99))
    if state.page not in EXAMPLES or (state.ledger.origin.name == EXAMPLES[state.page] and state.edited):
        return block
    offer = paragraph(
        f"Press Enter to open {EXAMPLES[state.page]}, where this page has something to show.", width, "key"
    )
    return stack(block, gap(), Block(offer.lines, [Zone(0, 0, width, "enter")]))
