"""Keys that show something to read."""

from collections.abc import Callable

from coxtui.analysis.jobs import if_ready
from coxtui.render.blocks import Block, heading, paragraph, spaced
from coxtui.screen import help as help_text
from coxtui.screen.frame import further_words
from coxtui.screen.portable import command_line
from coxtui.topics.glossary.lookup import Explained, explained, word_at, words_in, words_like, words_on_screen
from coxtui.topics.glossary.words import WORDS, Word
from coxtui.tui.asking import Asker
from coxtui.tui.dialogs import Glossary


def _explained(ask: Asker, words: list[Word]) -> list[Explained]:
    """An example that is slow to work out is left off, as a key must not wait."""
    with ask.controller.jobs.deferring():
        return [explained(ask.controller.state, word) for word in words]


def _glossary(ask: Asker) -> Callable[[int], Block]:
    here = words_on_screen(ask.host.text)
    shown, rest = _explained(ask, here), _explained(ask, [word for word in WORDS if word not in here])
    return lambda width: spaced(
        [help_text.glossary("Words on this screen", shown, width), help_text.glossary("Other words", rest, width)]
    )


def show_help(ask: Asker) -> None:
    state, glossary = ask.controller.state, _glossary(ask)
    with ask.controller.jobs.deferring():
        further = if_ready(lambda: further_words(state)) or []
    ask.read(lambda width: spaced([help_text.about(further, width), help_text.keys(state, width), glossary(width)]))


def show_words(ask: Asker) -> None:
    whole, every = _glossary(ask), _explained(ask, WORDS)

    def write(typed: str, width: int) -> Block:
        if not typed.strip():
            return whole(width)
        found = help_text.glossary(
            f"Words with “{typed}”", [every[WORDS.index(each)] for each in words_like(typed)], width
        )
        return found or paragraph(f"No word has “{typed}”. Backspace takes a letter off.", width)

    ask.host.open_dialog(Glossary(write, ask.host.colours), None)


def look_up(ask: Asker, line: str, index: int) -> None:
    """The word at a place in a line, if it is in the glossary, and then those that it rests on."""
    if word := word_at(line, index):
        own = _explained(ask, [word])
        earlier = _explained(ask, [each for each in words_in(word.meaning) if each != word])
        ask.read(
            lambda width: spaced(
                [help_text.glossary("Look-up", own, width), help_text.glossary("It rests on", earlier, width)]
            )
        )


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
