"""The widget that shows a frame."""

from dataclasses import dataclass

from textual import events
from textual.color import TRANSPARENT
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from coxtui.document.text import Line, Tone
from coxtui.render.blocks import Drag, Zone
from coxtui.render.text import line_width
from coxtui.screen.frame import Frame
from coxtui.tui.tones import strip


class Canvas(Widget):
    """Repaints only the lines that changed, and each only as far as it changed."""

    ALLOW_SELECT = False

    @dataclass
    class Dragged(Message):
        drag: Drag
        across: float

    @dataclass
    class Clicked(Message):
        zone: Zone | None
        line: Line
        x: int

    @dataclass
    class Wheeled(Message):
        lines: int

    class Resized(Message):
        pass

    def __init__(self, colours: int) -> None:
        super().__init__()
        self.frame = Frame([], [])
        self._colours = colours
        self._dragging: Zone | None = None

    def show(self, frame: Frame) -> None:
        before, self.frame = self.frame.lines, frame
        if len(before) != len(frame.lines):
            self.refresh()
            return
        changed = [
            Region(0, y, frame.width - _same_ending(old, new), 1)
            for y, (old, new) in enumerate(zip(before, frame.lines, strict=True))
            if old != new
        ]
        if changed:
            self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual's own spends time on borders, padding and a background, of which the canvas has none."""
        strips = [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]
        for line_filter in self.get_line_filters():
            strips = [each.apply_filter(line_filter, TRANSPARENT) for each in strips]
        return strips

    def render_line(self, y: int) -> Strip:
        if y >= len(self.frame.lines):
            return Strip.blank(self.size.width)
        return strip(self.frame.lines[y], self._colours, self.frame.width)

    def on_resize(self) -> None:
        self.frame = Frame([], [])
        self.post_message(self.Resized())

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button != 1 or event.y >= len(self.frame.lines):
            return
        zone = self.frame.zone_at(event.x, event.y)
        self._dragging = zone if zone and isinstance(zone.act, Drag) else None
        if self._dragging:
            self._drag(self._dragging, event.x)
        else:
            self.post_message(self.Clicked(zone, self.frame.lines[event.y], event.x))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._dragging:
            self._drag(self._dragging, event.x)

    def on_mouse_up(self) -> None:
        self._dragging = None

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Wheeled(1))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Wheeled(-1))

    def _drag(self, zone: Zone, x: int) -> None:
        assert isinstance(zone.act, Drag)
        self.post_message(self.Dragged(zone.act, min(max((x - zone.x) / max(zone.width - 1, 1), 0.0), 1.0)))


def _same_ending(old: Line, new: Line) -> int:
    """How many cells at the end of a line are unchanged."""
    same: Line = []
    for before, after in zip(reversed(old), reversed(new), strict=False):
        if before != after:
            if before[1] == after[1] == Tone.PLAIN:
                same.append((" " * min(len(text) - len(text.rstrip(" ")) for text, _ in (before, after)), Tone.PLAIN))
            break
        same.append(after)
    return line_width(same)
