"""Keys that several pages declare alike."""

from collections.abc import Callable

from coxtui.session.commands import DOWN, UP, Control, Hint, opposites
from coxtui.session.controls import ORDER
from coxtui.session.state import State


def up_and_down(thing: str, move: Callable[[State, int], State]) -> Control:
    """For choosing one from a list."""
    return opposites((UP, DOWN), ORDER, thing, move, Hint("↑↓", thing))
