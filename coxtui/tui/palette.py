"""The command palette, which offers the commands that it is given and nothing else."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.command import CommandInput, CommandList, CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from coxtui.screen.help import key_label
from coxtui.session.commands import Command
from coxtui.tui.dialogs import turn_page


class Commands(Provider):
    """Textual makes its providers itself, so each palette has a subclass that says what to offer."""

    commands: Sequence[Command] = ()
    perform: Callable[[Command], None]

    def _entries(self) -> Iterator[tuple[Content, str, Callable[[], None]]]:
        for command in self.commands:
            shown = Content.assemble(command.title, (f"  {key_label(command)}", "dim"))
            yield shown, command.title, partial(self.perform, command)

    async def discover(self) -> Hits:
        for shown, title, run in self._entries():
            yield DiscoveryHit(shown, run, title)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for shown, title, run in self._entries():
            if (score := matcher.match(title)) > 0:
                yield Hit(score, shown, run, title)


class Palette(CommandPalette):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("pageup", "turn_page(-1)"), Binding("pagedown", "turn_page(1)")]

    def __init__(self, offered: Sequence[Command], run: Callable[[Command], None]) -> None:
        class Offered(Commands):
            commands = offered
            perform = staticmethod(run)

        super().__init__(providers=[Offered], placeholder="Type to find a command")

    def action_turn_page(self, pages: int) -> None:
        turn_page(self.query_one(CommandList), pages)

    def on_mount(self) -> None:
        self.query_one(CommandInput).cursor_blink = False  # an idle app writes nothing
