"""The one plot component: a grid of cells, in which lines are box characters or braille dots."""

import numpy as np

from coxtui.document.chart import Heights, Range, Stroke
from coxtui.document.text import Line, Tone
from coxtui.model.arrays import Bools, Floats, Ints

_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], dtype=np.uint32)
_BRAILLE = 0x2800
_LEVELS = np.array([ord(stroke.value[0]) for stroke in Stroke])[:, None, None]
# A heavy line over a light one, and the sign that shows both.
_JOINTS = {
    (ord(signs[0]), ord(signs[1])): ord(signs[2])
    for signs in (
        "━┐┯", "━┌┯", "━└┷", "━┘┷", "━│┿", "┃─╂", "┃┐┨", "┃┘┨", "┃└┠", "┃┌┠", "┓─┱", "┗─┺", "┛─┹", "┏─┲",
        "┓└╅", "┗┐╄", "┛┌╃", "┏┘╆",
    )
}  # fmt: skip


class Plot:
    """Later drawing takes a cell. Values that are not finite, or lie outside the ranges, are left out."""

    def __init__(self, width: int, height: int, x_range: Range, y_range: Range) -> None:
        self.width, self.height = max(width, 2), max(height, 1)
        self.x_range, self.y_range = _open(x_range), _open(y_range)
        self._codes = np.zeros((self.height, self.width), dtype=np.uint32)  # a character, or 0 for none
        self._tones = np.zeros((self.height, self.width), dtype=np.uint8)
        self._lined = np.zeros((self.height, self.width), dtype=bool)  # by a curve, which rules must not hide
        self._tone_names = [Tone.PLAIN]

    @property
    def xs(self) -> Floats:
        """Of each column of dots."""
        return np.linspace(*self.x_range, 2 * self.width)

    def _dot_row(self, y: Floats | float) -> Floats:
        """The range's ends are in the middle of the first and last lines, where their ticks are."""
        low, high = self.y_range
        down = (high - np.clip(y, 2 * low - high, 2 * high - low)) / (high - low)
        return np.rint(down * 3) if self.height == 1 else np.floor(2 + down * 4 * (self.height - 1))

    def _dot_column(self, x: Floats | float) -> Floats:
        low, high = self.x_range
        return np.rint((np.clip(x, 2 * low - high, 2 * high - low) - low) / (high - low) * (2 * self.width - 1))

    def column(self, x: float) -> int:
        low, high = self.x_range
        return round(min(max((x - low) / (high - low), -1.0), 2.0) * (2 * self.width - 1)) // 2

    def row(self, y: float) -> int:
        return int(self._dot_row(y)) // 4

    def _tone(self, name: Tone) -> int:
        if name not in self._tone_names:
            self._tone_names.append(name)
        return self._tone_names.index(name)

    def _set_dots(self, dots: Bools, tone: Tone, behind: bool = False) -> None:
        bits = (dots.reshape(self.height, 4, self.width, 2) * _DOT_BITS[:, None, :]).sum(axis=1).sum(axis=2)
        touched = (bits > 0) & ~self._lined if behind else bits > 0
        is_dotted = (self._codes >> 8 == _BRAILLE >> 8) & (self._lined | behind)
        self._codes[touched] = (np.where(is_dotted, self._codes, _BRAILLE) | bits)[touched]
        self._tones[touched] = self._tone(tone)
        if not behind:
            self._lined |= touched

    def curve(self, ys: Floats, tone: Tone, dotted: bool = False, behind: bool = False) -> None:
        """A line through one y for each of `xs`."""
        rows, every = self._dot_row(ys), np.arange(4 * self.height)[:, None]
        before = np.append(rows[:1], rows[:-1])
        before = np.where(np.isnan(before), rows, before)
        reach = before + np.sign(rows - before)
        dots = (every >= np.minimum(rows, reach)) & (every <= np.maximum(rows, reach))
        if dotted:
            dots &= np.where(np.abs(rows - before) > 1, every % 2 == 0, np.arange(len(rows)) % 2 == 0)
        self._set_dots(dots, tone, behind)

    def stairs(self, heights: Heights, tone: Tone, stroke: Stroke) -> tuple[int, int] | None:
        """Returns the column and row at which it ends. Where two run level together, they take turns."""
        low, high = self.x_range
        across = np.clip((2 * np.arange(self.width + 1) - 0.5) / (2 * self.width - 1), 0, 1)
        at_edges = self._dot_row(heights(low + (high - low) * across)) // 4
        after = at_edges[1:]
        before = np.where(np.isnan(at_edges[:-1]), after, at_edges[:-1])
        rows, (level, upright, *corners) = np.arange(self.height)[:, None], map(ord, stroke.value)
        falls = after > before
        codes = ((rows > np.minimum(before, after)) & (rows < np.maximum(before, after))) * upright
        codes = np.where((rows == before) & ~np.isnan(after), np.where(falls, corners[0], corners[2]), codes)
        codes = np.where(rows == after, np.where(falls, corners[1], corners[3]), codes)
        codes[(rows == after) & (before == after)] = level
        shared = (
            (codes == level) & self._lined & (self._codes == _LEVELS).any(axis=0) & (np.arange(self.width) % 2 == 1)
        )
        drawn = (codes > 0) & ~shared
        for row, column in zip(*np.nonzero(drawn & self._lined), strict=True):
            codes[row, column] = _JOINTS.get((codes[row, column], self._codes[row, column]), codes[row, column])
        self._codes[drawn], self._tones[drawn] = codes[drawn], self._tone(tone)
        self._lined |= drawn
        columns = np.flatnonzero(~np.isnan(after))
        return (int(columns[-1]), int(after[columns[-1]])) if len(columns) else None

    def uprights(self, columns: Ints, lows: Floats, highs: Floats, tone: Tone) -> None:
        """Thin lines, each in one column of dots."""
        dots, every = np.zeros((4 * self.height, 2 * self.width), dtype=bool), np.arange(4 * self.height)[:, None]
        dots[:, columns] = (every >= self._dot_row(highs)) & (every <= self._dot_row(lows))
        self._set_dots(dots, tone)

    def points(self, xs: Floats, ys: Floats, tone: Tone) -> None:
        columns, rows = self._dot_column(xs), self._dot_row(ys)
        inside = (columns >= 0) & (columns < 2 * self.width) & (rows >= 0) & (rows < 4 * self.height)
        dots = np.zeros((4 * self.height, 2 * self.width), dtype=bool)
        dots[rows[inside].astype(int), columns[inside].astype(int)] = True
        self._set_dots(dots, tone, behind=True)

    def signs(self, xs: Floats, ys: Floats, sign: str, tone: Tone) -> None:
        columns, rows = self._dot_column(xs) // 2, self._dot_row(ys) // 4
        inside = (columns >= 0) & (columns < self.width) & (rows >= 0) & (rows < self.height)
        cells = rows[inside].astype(int), columns[inside].astype(int)
        self._codes[cells], self._tones[cells], self._lined[cells] = ord(sign), self._tone(tone), True

    def beads(self, heights: Heights, sign: str, tone: Tone) -> None:
        """Only where the curve passes near the middle of a cell, so that the signs keep its shape."""
        low, high = self.y_range
        xs = self.xs.reshape(-1, 2).mean(axis=1)
        ys = heights(xs)
        lines = np.clip((high - ys) / (high - low), -1, 2) * (self.height - 1)
        miss = np.nan_to_num(np.abs(lines - np.rint(lines)), nan=1.0)
        near = ~np.isnan(ys) & (miss <= np.fmax(max(0.2, miss.min() + 0.01), np.abs(np.gradient(lines)) / 2))
        kept: list[int] = []
        for column in np.flatnonzero(near).tolist():
            if not kept or column > kept[-1] + 1 or round(lines[column]) != round(lines[kept[-1]]):
                kept.append(column)
        self.signs(xs[kept], ys[kept], sign, tone)

    def tint(self, lows: Floats, highs: Floats, tone: Tone) -> None:
        """Dots the empty cells between two curves, each with a y for each of `xs`."""
        rows = np.arange(self.height)[:, None]
        cells = (rows >= self._dot_row(highs[::2]) // 4) & (rows <= self._dot_row(lows[::2]) // 4) & (self._codes == 0)
        self._codes[cells], self._tones[cells] = ord("·"), self._tone(tone)

    def vertical(self, x: float, tone: Tone = Tone.DIM, character: str = "┊", span: Range | None = None) -> None:
        """A rule through the cells that no curve uses."""
        top, bottom = (0, self.height) if span is None else (self.row(max(span)), self.row(min(span)))
        if 0 <= (column := self.column(x)) < self.width:
            self._fill(slice(max(top, 0), max(bottom + 1, 0)), column, tone, character)

    def horizontal(self, y: float, tone: Tone = Tone.RULE, character: str = "┄", span: Range | None = None) -> None:
        start, end = (0, self.width) if span is None else (self.column(min(span)), self.column(max(span)))
        if 0 <= (row := self.row(y)) < self.height:
            self._fill(row, slice(max(start, 0), max(end + 1, 0)), tone, character)

    def _fill(self, rows: int | slice, columns: int | slice, tone: Tone, character: str) -> None:
        codes, tones, free = self._codes[rows, columns], self._tones[rows, columns], ~self._lined[rows, columns]
        codes[free], tones[free] = ord(character), self._tone(tone)

    def write(self, column: int, row: int, text: str, tone: Tone) -> None:
        """Text of one cell a character."""
        if 0 <= row < self.height and 0 <= column <= self.width - len(text):
            cells = row, slice(column, column + len(text))
            self._codes[cells] = [ord(character) for character in text]
            self._tones[cells], self._lined[cells] = self._tone(tone), True

    def is_free(self, column: int, row: int, length: int) -> bool:
        fits = 0 <= row < self.height and 0 <= column <= self.width - length
        return fits and not self._codes[row, column : column + length].any()

    def label(self, column: int, row: int, text: str, tone: Tone, under: bool) -> None:
        """In the nearest place that hides nothing, if there is one."""
        for offset in (0, 1, -1, 2, -2):
            line = row + offset if under else row - offset
            for start in (column + 2, column - len(text) - 1, column - len(text) // 2):
                if self.is_free(start, line, len(text)):
                    self.write(start, line, text, tone)
                    return

    def used_width(self, row: int) -> int:
        return int(np.flatnonzero(self._codes[row]).max(initial=-1)) + 1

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


def _open(ends: Range) -> Range:
    low, high = float(ends[0]), float(ends[1])
    pad = max(abs(low) * 1e-9, 1e-300) if low else 1.0
    return (low, high) if high > low else (low - pad, low + pad)
