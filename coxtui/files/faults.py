"""What is wrong with a file, in words that say where it is and what to do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coxtui.files.settings import Setting
from coxtui.model.arrays import Bools, Ints

MOST_OF_A_KIND = 8


@dataclass(frozen=True)
class Fault:
    problem: str
    advice: str = ""  # about files and flags, so the app leaves it out where it can ask instead
    line: int | None = None
    column: str | None = None
    settled_by: tuple[Setting, ...] = ()  # any one of these, the likeliest first
    choices: tuple[str, ...] = ()  # for that one, where the file cannot be shown

    @property
    def located(self) -> str:
        """The problem, after its line and column."""
        place = []
        if self.line:
            place.append(f"line {self.line}")
        if self.column:
            place.append(f"column {self.column}")
        return f"{', '.join(place)}: {self.problem}" if place else self.problem

    def __str__(self) -> str:
        return f"{self.located}; {self.advice}" if self.advice else self.located


class LedgerError(Exception):
    """A file that cannot be used as it stands."""

    def __init__(self, file: str, *faults: Fault | str) -> None:
        self.file = file
        self.faults = [Fault(fault) if isinstance(fault, str) else fault for fault in faults]
        super().__init__("\n".join(self.lines))

    @property
    def lines(self) -> list[str]:
        """Each piece of advice is given once, with the first fault that it is for."""
        lines, given = [], set()
        for fault in self.faults:
            lines.append(f"{self.file}: {fault.located if fault.advice in given else fault}")
            given.add(fault.advice)
        return lines

    @property
    def is_question(self) -> bool:
        """Whether the file may be sound, and only needs its reader to be told something."""
        return all(fault.settled_by for fault in self.faults)


class Faults:
    """Collects faults, so that one run reports them together."""

    def __init__(self, file: str, lines: Ints) -> None:
        self._file = file
        self._lines = lines
        self._found: list[Fault] = []

    def add(self, fault: Fault) -> None:
        self._found.append(fault)

    def in_rows(
        self,
        rows: Bools | Ints,
        column: str,
        problem: Callable[[int], str],
        advice: str = "",
        settled_by: tuple[Setting, ...] = (),
    ) -> None:
        faulty: NDArray[Any] = np.flatnonzero(rows) if rows.dtype == bool else np.sort(rows)
        for row in faulty[:MOST_OF_A_KIND].tolist():
            self.add(Fault(problem(row), advice, int(self._lines[row]), column, settled_by))
        if len(faulty) > MOST_OF_A_KIND:
            more = f"{len(faulty) - MOST_OF_A_KIND:,} more lines have the same fault"
            self.add(Fault(more, column=column, settled_by=settled_by))

    def check(self) -> None:
        if self._found:
            raise LedgerError(self._file, *sorted(self._found, key=lambda fault: fault.line or np.inf))


def quoted(value: str) -> str:
    return f'"{value if len(value) <= 40 else value[:39] + "…"}"'


def listed(items: list[str], most: int = 12) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def os_reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
