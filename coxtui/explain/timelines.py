"""A case's follow-up as a line: ━ while followed, ◆ where a covariate changes, then ● (event) or ○ (censored)."""

import math
from itertools import groupby

from coxtui.explain.draw.text import Line
from coxtui.explain.voice import Voice
from coxtui.state.state import State


class Timelines:
    """What lies after `now` is dimmed."""

    def __init__(self, state: State, width: int, longest: float, now: float | None = None) -> None:
        self._state = state
        self._voice = Voice(state)
        self.width = width
        self._longest = longest or 1.0
        self._now = math.inf if now is None else now
        self.now_column = (
            width if now is None else min(max(self._place(now), int(now > 0)), width - 1 - (now < longest))
        )

    def _place(self, time: float) -> int:
        return round(min(max(time, 0.0) / self._longest, 1.0) * (self.width - 1))

    def column(self, time: float) -> int:
        """However close a time is to now, it is drawn on its own side."""
        if time == self._now:
            return self.now_column
        if time < self._now:
            return max(0, min(self._place(time), self.now_column - 1))
        return min(self.width - 1, max(self._place(time), self.now_column + 1))

    def line(self, case: int, lit: bool = True, censored_mark: str = "○") -> Line:
        cohort, risk, groups = self._state.analysis.cohort, self._state.analysis.risk, self._state.groups
        marks, tones = [" "] * self.width, ["dim"] * self.width
        if self.now_column < self.width:
            marks[self.now_column] = "┊"
        before = None
        for row in sorted(cohort.cases.rows_of(case), key=risk.time.__getitem__):
            entry = -math.inf if risk.entry is None else float(risk.entry[row])
            start, end = self.column(entry) if entry > 0 else 0, self.column(float(risk.time[row]))
            past = max(start, min(end, self.now_column) + 1)
            marks[start : end + 1] = "━" * (past - start) + "┄" * (end + 1 - past)
            if lit:
                tones[start:past] = [self._voice.tone(int(groups.of_row[row]))] * (past - start)
            if before is not None and risk.event[before]:
                marks[self.column(float(risk.time[before]))] = "●"
            elif before is not None and (cohort.x[:, before] != cohort.x[:, row]).any():
                marks[start] = "◆"
            if risk.event[row] or cohort.last_rows[row]:
                marks[end] = "●" if risk.event[row] else censored_mark
            before = row
        return runs("".join(marks), tones)


def runs(text: str, tones: list[str]) -> Line:
    """Characters with a tone each, as spans."""
    line, start = [], 0
    for tone, run in groupby(tones):
        stop = start + len(list(run))
        line.append((text[start:stop], tone))
        start = stop
    return line


def evenly(count: int, most: int) -> list[int]:
    """Up to `most` places spread over `count`."""
    return list(range(count)) if count <= most else [round((count - 1) * (index + 0.5) / most) for index in range(most)]
