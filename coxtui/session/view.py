"""What is being looked at. It is small, and holds nothing of the ledger."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from coxtui.model.grid import Grid


class Follow(Enum):
    """What a long list keeps in view."""

    EVENT = auto()
    CASE = auto()


@dataclass(frozen=True)
class PageView:
    """The base of a page's own part of the view. Its fields are numbers, truth values or texts, with defaults."""


class Place(NamedTuple):
    """One of a page's figures, or a part of a part of it."""

    figure: str
    parts: tuple[int, ...] = ()

    def part(self, index: int) -> Place:
        return Place(self.figure, (*self.parts, index))

    @property
    def lineage(self) -> list[Place]:
        """From the figure down to this."""
        return [Place(self.figure, self.parts[:depth]) for depth in range(len(self.parts) + 1)]


class OpenWorking(NamedTuple):
    cursor: Place
    opened: frozenset[Place] = frozenset()


@dataclass(frozen=True)
class View:
    page: str = "step"
    term: int = 0
    beta: float | None = None  # None until the user moves the slider
    grid: Grid | None = None  # None for the term's usual one
    position: int = 0  # which event time, from 0
    row: int | None = None  # the table row of the selected case
    horizon: float | None = None  # None for the ledger's usual one
    follow: Follow = Follow.EVENT
    scroll: int = 0
    visited: tuple[str, ...] = ()  # the page at which each screen was left
    own: tuple[PageView, ...] = ()
    working: OpenWorking | None = None
