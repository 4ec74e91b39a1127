"""Timelines and bars as terminal lines."""

import math
from itertools import groupby

from coxtui.document.parts import Lane, Lanes, Listing, Sign
from coxtui.document.text import Line, Tone, width_of
from coxtui.render.blocks import Block, heading, stack
from coxtui.render.charts import axis_line, draw_legend
from coxtui.render.plot import Plot
from coxtui.render.tables import shown
from coxtui.render.text import first_fitting, left, right


class Ruler:
    """Places times from 0 to `until` in a row of cells. What lies after `now` is dimmed."""

    def __init__(self, width: int, until: float, now: float = math.inf) -> None:
        self.width = width
        self._until = until or 1.0
        self._now = now
        self.now_column = width
        if now < math.inf:
            self.now_column = min(max(self._place(now), int(now > 0)), width - 1 - (now < until))

    def _place(self, time: float) -> int:
        return round(min(max(time, 0.0) / self._until, 1.0) * (self.width - 1))

    def column(self, time: float) -> int:
        """However close a time is to now, it is drawn on its own side."""
        if time == self._now:
            return self.now_column
        if time < self._now:
            return max(0, min(self._place(time), self.now_column - 1))
        return min(self.width - 1, max(self._place(time), self.now_column + 1))

    def draw(self, lane: Lane, rule: Sign | None = None) -> Line:
        marks, tones = [" "] * self.width, [Tone.DIM] * self.width
        if rule:
            marks[self.column(rule.at)], tones[self.column(rule.at)] = rule.text, rule.tone
        for stretch in lane.stretches:
            start, end = self.column(stretch.start) if stretch.start > 0 else 0, self.column(stretch.end)
            past = max(start, min(end, self.now_column) + 1)
            marks[start : end + 1] = stretch.stroke * (past - start) + "┄" * (end + 1 - past)
            tones[start:past] = [stretch.tone] * (past - start)
        for sign in lane.signs:
            start = self.column(sign.at)
            for column, character in enumerate(sign.text[: self.width - start], start):
                marks[column], tones[column] = character, sign.tone if column <= self.now_column else Tone.DIM
        return _runs("".join(marks), tones)


def _runs(text: str, tones: list[Tone]) -> Line:
    """Characters with a tone each, as spans."""
    line, start = [], 0
    for tone, run in groupby(tones):
        stop = start + len(list(run))
        line.append((text[start:stop], tone))
        start = stop
    return line


def draw_lanes(part: Lanes, width: int, height: int) -> Block:
    title, legend = heading(width, part.title, part.tone), draw_legend(part.legend, width)
    lanes = shown(part.lanes, height - len(title) - len(legend) - bool(part.axis))
    if isinstance(part.lanes, Listing) and part.axis and len(lanes) < part.lanes.count and title:
        cut = f" ({len(lanes)} of {part.lanes.count:,} shown)"
        title = heading(width, first_fitting(width - len(cut), part.title) + cut, part.tone)
    margin = max(width_of(lane.label) for lane in lanes)
    margin = min(max(margin, width_of(part.axis.title) + 1) if part.axis else margin, width // 2) + 1
    figures = max(width_of(lane.figure) for lane in lanes)
    until = part.until or max((stretch.end for lane in lanes for stretch in lane.stretches), default=0.0)
    if part.rule:
        until = max(until, part.rule.at)
    ruler = Ruler(max(2, width - margin - figures - bool(figures)), until)
    body = Block()
    for lane in lanes:
        line = [(left(lane.label, margin - 1) + " ", lane.tone), *ruler.draw(lane, part.rule)]
        body.add([*line, (right(lane.figure, figures + 1), lane.tone)] if figures else line)
    if part.axis:
        body.add(axis_line(Plot(ruler.width, 1, (0.0, until), (0, 1)), margin, part.axis))
    return stack(title, body, legend)
