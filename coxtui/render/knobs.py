"""Settings with small sliders, as terminal lines."""

from coxtui.document.parts import Knob, Knobs
from coxtui.document.text import Line, Tone, width_of
from coxtui.render.blocks import Block, Drag, Zone, beside
from coxtui.render.text import left

_READING = 7
_LONGEST_TRACK = 30


def draw_knobs(part: Knobs, width: int) -> Block:
    """In two columns."""
    half, each = (len(part.knobs) + 1) // 2, width // 2 - 1 if len(part.knobs) > 1 else width
    columns = []
    for places in (range(half), range(half, len(part.knobs))):
        block, margin = Block(), max((width_of(part.knobs[place].label) for place in places), default=0) + 3
        track = max(0, min(_LONGEST_TRACK, each - margin - _READING - 1))
        for place in places:
            knob = part.knobs[place]
            block.zones.append(Zone(margin, len(block), track, Drag(knob.drag) if knob.drag else knob.pick))
            block.add(_line(knob, place == part.chosen, margin, track))
        columns.append(block)
    return beside(columns[0], each, columns[1])


def _line(knob: Knob, is_chosen: bool, margin: int, track: int) -> Line:
    mark, tone = ("▶ ", Tone.BOLD) if is_chosen else ("  ", Tone.PLAIN)
    line = [(mark, Tone.KEY), (left(knob.label, margin - 2), tone)]
    if knob.drag and track > 2:
        filled = round(knob.place * (track - 1))
        line += [
            ("━" * filled + "●", Tone.KNOB if is_chosen else Tone.DIM),
            ("─" * (track - filled - 1) + " ", Tone.DIM),
        ]
    return [*line, (knob.reading, Tone.BOLD)]
