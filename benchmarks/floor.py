"""The yardstick: a Textual app of one line, which also pays for importing numpy."""

from importlib import import_module

from textual import events
from textual.app import App, ComposeResult
from textual.widgets import Static


class OneLine(App[None]):
    def compose(self) -> ComposeResult:
        self.line = Static("Risk set")
        yield self.line

    def on_key(self, event: events.Key) -> None:
        self.line.update(f"Risk set {event.time}", layout=False)


if __name__ == "__main__":
    import_module("numpy")
    OneLine().run()
