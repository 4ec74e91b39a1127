"""The one plot component: braille dots set with numpy, with marks and labels on top."""

from collections.abc import Sequence

import numpy as np

from coxtui.document.chart import Range
from coxtui.document.text import Line, Tone, visible, width_of
from coxtui.model.arrays import Bools, Floats
from coxtui.model.grid import round_number
from coxtui.render.blocks import Block
from coxtui.render.text import right

_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], dtype=np.uint32)


class Plot:
    """Later drawing takes a cell's tone. Values that are not finite, or lie outside the ranges, are left out."""

    def __init__(self, width: int, height: int, x_range: Range, y_range: Range) -> None:
        self.width, self.height = max(width, 2), max(height, 1)
        self.x_range, self.y_range = _open(x_range), _open(y_range)
        self.xs = np.linspace(*self.x_range, 2 * self.width)  # of each column of dots
        self._rows = np.arange(4 * self.height)[:, None]
        self._codes = np.zeros((self.height, self.width), dtype=np.uint32)  # a character, or 0 for none
        self._tones = np.zeros((self.height, self.width), dtype=np.uint8)
        self._tone_names = [Tone.PLAIN]

    def _dot_row(self, y: Floats | float) -> Floats:
        low, high = self.y_range
        return np.rint((high - np.clip(y, 2 * low - high, 2 * high - low)) / (high - low) * (4 * self.height - 1))

    def _dot_column(self, x: Floats | float) -> Floats:
        low, high = self.x_range
        return np.rint((np.clip(x, 2 * low - high, 2 * high - low) - low) / (high - low) * (2 * self.width - 1))

    def column(self, x: float) -> int:
        return int(self._dot_column(x)) // 2

    def row(self, y: float) -> int:
        return int(self._dot_row(y)) // 4

    def _tone(self, name: Tone) -> int:
        if name not in self._tone_names:
            self._tone_names.append(name)
        return self._tone_names.index(name)

    def _set_dots(self, dots: Bools, tone: Tone) -> None:
        bits = (dots.reshape(self.height, 4, self.width, 2) * _DOT_BITS[:, None, :]).sum(axis=1).sum(axis=2)
        touched = bits > 0
        index = self._tone(tone)
        kept = np.where((self._codes >> 8 == 0x28) & (self._tones != self._tone(Tone.RULE)), self._codes, 0x2800)
        self._codes[touched] = (kept | bits)[touched]
        self._tones[touched] = index

    def curve(self, ys: Floats, tone: Tone, dotted: bool = False, stairs: bool = False) -> None:
        """A line through one y for each of `xs`."""
        rows = self._dot_row(ys)
        before = np.append(rows[:1], rows[:-1])
        before = np.where(np.isnan(before), rows, before)
        reach = before if stairs else before + np.sign(rows - before)
        dots = (self._rows >= np.minimum(rows, reach)) & (self._rows <= np.maximum(rows, reach))
        if dotted:
            dots &= np.where(np.abs(rows - before) > 1, self._rows % 2 == 0, np.arange(len(rows)) % 2 == 0)
        self._set_dots(dots, tone)

    def points(self, xs: Floats, ys: Floats, tone: Tone) -> None:
        columns, rows = self._dot_column(xs), self._dot_row(ys)
        inside = (columns >= 0) & (columns < 2 * self.width) & (rows >= 0) & (rows < 4 * self.height)
        dots = np.zeros((4 * self.height, 2 * self.width), dtype=bool)
        dots[rows[inside].astype(int), columns[inside].astype(int)] = True
        self._set_dots(dots, tone)

    def shade(self, lows: Floats | float, highs: Floats, tone: Tone, character: str = "░") -> None:
        """Fills the empty cells between two curves."""
        middles = self._rows[2::4]
        bottom = self._dot_row(lows + np.zeros_like(highs))
        cells = (middles >= self._dot_row(highs)[::2]) & (middles <= bottom[::2]) & (self._codes == 0)
        self._codes[cells], self._tones[cells] = ord(character), self._tone(tone)

    def vertical(self, x: float, tone: Tone = Tone.DIM, character: str = "┊", span: Range | None = None) -> None:
        """A rule through the cells that no curve uses."""
        top, bottom = (0, self.height) if span is None else (self.row(max(span)), self.row(min(span)))
        if 0 <= (column := self.column(x)) < self.width:
            self._fill(slice(max(top, 0), bottom + 1), column, tone, character)

    def horizontal(self, y: float, tone: Tone = Tone.RULE, character: str = "┄", span: Range | None = None) -> None:
        start, end = (0, self.width) if span is None else (self.column(min(span)), self.column(max(span)))
        if 0 <= (row := self.row(y)) < self.height:
            self._fill(row, slice(max(start, 0), end + 1), tone, character)

    def _fill(self, rows: int | slice, columns: int | slice, tone: Tone, character: str) -> None:
        codes, tones = self._codes[rows, columns], self._tones[rows, columns]
        free = codes >> 8 != 0x28
        codes[free], tones[free] = ord(character), self._tone(tone)

    def mark(self, x: float, y: float, character: str, tone: Tone) -> None:
        if np.isfinite(x + y):
            self.write(self.column(x), self.row(y), character, tone)

    def write(self, column: int, row: int, text: str, tone: Tone) -> None:
        """Text of one cell a character."""
        if 0 <= row < self.height and 0 <= column <= self.width - len(text):
            self._codes[row, column : column + len(text)] = [ord(character) for character in text]
            self._tones[row, column : column + len(text)] = self._tone(tone)

    def lines(self) -> list[Line]:
        blank = self._codes == 0
        text = np.where(blank, 32, self._codes).astype("<u4").tobytes().decode("utf-32-le")
        tones = np.where(blank, 0, self._tones).ravel()
        fresh = np.append(True, tones[1:] != tones[:-1])
        fresh[:: self.width] = True
        starts = np.flatnonzero(fresh).tolist()
        lines: list[Line] = [[] for _ in range(self.height)]
        for start, stop, tone in zip(starts, [*starts[1:], len(text)], tones[starts].tolist(), strict=True):
            lines[start // self.width].append((text[start:stop], self._tone_names[tone]))
        return lines

    def with_y_axis(self, margin: int, labels: dict[float, str]) -> Block:
        """`margin` cells wider, with labels at some heights; the first label to claim a line keeps it."""
        at_row = {self.row(y): label for y, label in reversed(labels.items())}
        axis = [right(at_row.get(row, ""), margin - 1) + ("┤" if row in at_row else "│") for row in range(self.height)]
        return Block([[(edge, Tone.DIM), *line] for edge, line in zip(axis, self.lines(), strict=True)])

    def ticks(self, room: int = 9) -> list[float]:
        """Round x values, about `room` cells apart."""
        low, high = self.x_range
        step = round_number((high - low) * min(room / self.width, 0.5))
        if step / (high - low) * self.width < 0.7 * room:
            step *= 2
        return [float(f"{index * step:.12g}") for index in range(int(np.ceil(low / step)), int(high / step + 1e-9) + 1)]

    def under(self, margin: int, title: str, labels: dict[float, str]) -> str:
        """A line of labels beneath some x values, after a title in the margin."""
        placed = [(margin + max(self.column(x), len(label) // 2), label) for x, label in labels.items()]
        return labelled_line(right(title, margin - 1), margin + self.width, placed)


def labelled_line(start: str, width: int, labels: Sequence[tuple[int, str]]) -> str:
    """Labels centred on their columns, leaving out any that would touch the one before."""
    line = visible(start)
    for column, label in labels:
        place, used = max(min(column - width_of(label) // 2, width - width_of(label)), 0), width_of(line)
        if place > used or not line:
            line += " " * (place - used) + label
    return line


def _open(ends: Range) -> Range:
    low, high = float(ends[0]), float(ends[1])
    pad = max(abs(low) * 1e-9, 1e-300) if low else 1.0
    return (low, high) if high > low else (low - pad, low + pad)
