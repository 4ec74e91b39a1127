"""What is wrong with a file, in words that say where it is and what to do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coxtui.model.arrays import Bools, Ints

MOST_OF_A_KIND = 8


@dataclass(frozen=True)
class Fault:
    problem: str
    line: int | None = None
    column: str | None = None
    setting: str | None = None  # the setting that would settle it, which the app can ask for

    def __str__(self) -> str:
        place = [f"line {self.line}"] * bool(self.line) + [f"column {self.column}"] * bool(self.column)
        return f"{', '.join(place)}: {self.problem}" if place else self.problem


class LedgerError(Exception):
    """A file that cannot be used as it stands."""

    def __init__(self, file: str, *faults: Fault | str) -> None:
        self.file = file
        self.faults = [Fault(fault) if isinstance(fault, str) else fault for fault in faults]
        super().__init__("\n".join(f"{file}: {fault}" for fault in self.faults))

    @property
    def is_question(self) -> bool:
        """Whether the file may be sound, and only needs its reader to be told something."""
        settings = {fault.setting for fault in self.faults}
        return "roles" in settings or settings <= {"event_value", "as_of", "dates", "decimal"}


class Faults:
    """Collects faults, so that one run reports them together."""

    def __init__(self, file: str, lines: Ints) -> None:
        self._file = file
        self._lines = lines
        self._found: list[Fault] = []

    def add(self, fault: Fault) -> None:
        self._found.append(fault)

    def in_rows(
        self, rows: Bools | Ints, column: str, problem: Callable[[int], str], setting: str | None = None
    ) -> None:
        faulty: NDArray[Any] = np.flatnonzero(rows) if rows.dtype == bool else np.sort(rows)
        for row in faulty[:MOST_OF_A_KIND].tolist():
            self.add(Fault(problem(row), int(self._lines[row]), column, setting))
        if len(faulty) > MOST_OF_A_KIND:
            self.add(Fault(f"{len(faulty) - MOST_OF_A_KIND:,} more lines have the same fault", None, column, setting))

    def check(self) -> None:
        if self._found:
            raise LedgerError(self._file, *sorted(self._found, key=lambda fault: fault.line or np.inf))


def quoted(value: str) -> str:
    return f'"{value if len(value) <= 40 else value[:39] + "…"}"'


def listed(items: list[str], most: int = 12) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def os_reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
