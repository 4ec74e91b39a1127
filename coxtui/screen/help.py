"""The help: more about this page, its keys, and a glossary."""

from coxtui.document.text import Tone
from coxtui.render.blocks import Block, beside, heading, paragraph, spaced, stack
from coxtui.screen import keymap
from coxtui.session.commands import KEY_NAMES, Command, Control
from coxtui.session.state import State
from coxtui.topics.glossary.lookup import Explained
from coxtui.topics.navigation import page_of

_SHOWN_AS = {name: label for label, name in KEY_NAMES.items()}


def key_label(command: Command) -> str:
    return " ".join(_SHOWN_AS.get(key, key if len(key) == 1 else key.title()) for key in command.keys[:2])


def _control_label(control: Control) -> str:
    """Two opposites are named by one key each."""
    if len(control.commands) == 1:
        return key_label(control.commands[0])
    return " ".join(key_label(command).split()[0] for command in control.commands)


def _entries(entries: list[tuple[str, str]], indent: int, width: int) -> Block:
    return stack(
        *(
            beside(paragraph(name, indent, Tone.KEY), indent, paragraph(text, width - indent - 1), 1)
            for name, text in entries
        )
    )


def about(further: list[str], width: int) -> Block:
    if further:
        return stack(heading(width, "More about this page"), *(paragraph(text, width) for text in further))
    idea = (
        "A Cox model treats each event as a draw among the cases still at risk, in which a case's chance is in "
        "proportion to its weight. The best β gives the draws that really happened their highest chance. "
        "New to this? Close the help and press L."
    )
    return paragraph(idea, width)


def keys(state: State, width: int) -> Block:
    active = keymap.active(page_of(state), state.locked, state.view.working is not None)
    entries = [(_control_label(control), control.title) for control in active]
    half, column = (len(entries) + 1) // 2, width // 2 - 1
    if width < 70:
        listing = _entries(entries, 10, width)
    else:
        listing = beside(_entries(entries[:half], 9, column), column, _entries(entries[half:], 9, column))
    return stack(heading(width, "Keys on this page"), listing)


def glossary(title: str, words: list[Explained], width: int) -> Block:
    """Nothing, if there are no words."""
    indent = 16 if width > 60 else 12
    room, blocks = width - indent - 1, []
    for word, example in words:
        text = stack(paragraph(word.meaning, room), paragraph(example, room, Tone.FIRST) if example else Block())
        blocks.append(beside(paragraph(word.name, indent, Tone.KEY), indent, text, 1))
    return stack(heading(width, title), spaced(blocks)) if words else Block()
