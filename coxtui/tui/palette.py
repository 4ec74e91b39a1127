"""The command palette, which offers what the keymap offers on this page and nothing else."""

from functools import partial
from typing import TYPE_CHECKING, cast

from textual.command import CommandInput, CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from coxtui.explain.help import key_label
from coxtui.state import keymap

if TYPE_CHECKING:
    from coxtui.tui.app import CoxApp


class Commands(Provider):
    def _entries(self) -> list[tuple[Content, str, "partial[None]"]]:
        app = cast("CoxApp", self.app)
        return [
            (
                Content.assemble(command.title, (f"  {key_label(command)}", "dim")),
                command.title,
                partial(app.perform, command),
            )
            for command in keymap.available(app.state.page, app.state.locked)
            if command.run != "palette"
        ]

    async def discover(self) -> Hits:
        for shown, title, run in self._entries():
            yield DiscoveryHit(shown, run, title)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for shown, title, run in self._entries():
            if (score := matcher.match(title)) > 0:
                yield Hit(score, shown, run, title)


class Palette(CommandPalette):
    def __init__(self) -> None:
        super().__init__(providers=[Commands], placeholder="Type to find a command")

    def on_mount(self) -> None:
        self.query_one(CommandInput).cursor_blink = False  # an idle app writes nothing
