"""Keys that show something to read."""

from coxtui.render.blocks import heading, paragraph, spaced
from coxtui.screen.help import glossary, keys_help
from coxtui.screen.portable import command_line
from coxtui.tui.asking import Asker


def show_help(ask: Asker) -> None:
    ask.read(lambda width: spaced([keys_help(ask.controller.state, width), glossary(width)]))


def show_command(ask: Asker) -> None:
    state = ask.controller.state
    command = command_line(state)
    ask.host.copy_to_clipboard(command)
    ask.host.farewell = command
    texts = [
        command,
        "That is one line. It is on your clipboard, if the terminal allows that, and is printed when you quit.",
    ]
    if state.unsaved:
        texts.append("It opens the file as saved, without your what-if edits.")
    ask.read(
        lambda width: spaced(
            [heading(width, "This command reopens the view"), *(paragraph(text, width) for text in texts)]
        )
    )
