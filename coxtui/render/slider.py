"""The β slider as a terminal line."""

from functools import partial

from coxtui.document import numbers
from coxtui.document.chart import Range, Slider
from coxtui.document.text import Tone
from coxtui.render.blocks import Block, Drag, Zone
from coxtui.render.plot import Plot
from coxtui.render.text import right
from coxtui.session import moves
from coxtui.session.state import State


def end_labels(slider: Slider) -> tuple[str, str]:
    if slider.ticked:
        return "", ""
    low, high = (numbers.plain(end, 3) for end in slider.range)
    return low, f"+{high}" if slider.range[1] > 0 else high


def track(slider: Slider, margin: int, width: int) -> Block:
    low, high = end_labels(slider)
    knob, mark = Plot(width, 1, slider.range, (0, 1)).column(slider.beta), "●"
    if knob < 0:
        knob, mark = 0, "◀"
    elif knob >= width:
        knob, mark = width - 1, "▶"
    line = [
        ("β", Tone.BOLD),
        (right(low, margin - 2) + " ", Tone.DIM),
        ("━" * knob + mark, Tone.KNOB),
        (f"{'─' * (width - knob - 1)} {high}".rstrip(), Tone.DIM),
    ]
    return Block([line], [Zone(margin, 0, width, Drag(partial(_drag, slider.range)))])


def draw_slider(slider: Slider, width: int) -> Block:
    """Alone, with its reading."""
    low, high = end_labels(slider)
    margin = len(low) + 3
    block = track(slider, margin, max(6, min(60, width - margin - len(high) - max(32, len(slider.reading) + 3))))
    block.lines[0].append((f"  {slider.reading}", Tone.BOLD))
    return block


def _drag(betas: Range, state: State, across: float) -> State:
    return moves.drag_beta(state, betas[0] + across * (betas[1] - betas[0]))
