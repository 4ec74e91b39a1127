"""coxtui class"""

import os
import sys

import click

from coxtui.cli import options
from coxtui.cli.open_command import origin_of, prepare_terminal, say_farewell
from coxtui.cli.output import showing_progress, wants_ascii
from coxtui.files.bundled import bundled_ledgers
from coxtui.files.faults import LedgerError
from coxtui.files.reading import read_draft
from coxtui.files.settings import Settings
from coxtui.lessons.lesson import Lesson, bundled_lessons, find_lesson, read_lesson
from coxtui.session.opening import open_state
from coxtui.session.state import State
lazy from coxtui.classroom.admission import Code, host_key
lazy from coxtui.classroom.room import Room
lazy from coxtui.classroom.server import Door, listening
lazy from coxtui.classroom.trainer import hold_class


@click.command("class")
@click.argument("name", metavar="[LEDGER|LESSON]", required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=2222, show_default=True, metavar="P", help="0 for any.")
@click.option(
    "--listen", "address", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="0.0.0.0 for the network."
)
@options.with_settings
def command(name: str | None, port: int, address: str, settings: Settings) -> None:
    """Hold a live class, which learners join with ssh.

    It opens on a ledger, or on a lesson such as class-plan. The password is made afresh, or is COXTUI_CLASS_CODE.
    """
    if sys.platform == "win32":
        raise LedgerError("class", "the trainer needs Linux, macOS or WSL; learners can join from Windows")
    if not address.strip():
        raise LedgerError("--listen", "give an address; 0.0.0.0 is every network that this machine is on")
    state, lesson = _opening(name, settings)
    with options.refusing(state.ledger):
        room = Room(state)
    prepare_terminal("coxtui learn --list")
    with listening(address, port) as listener:
        say_farewell(hold_class(state, lesson, room, Door(listener, host_key(), Code()), wants_ascii()))


def _is_lesson(name: str) -> bool:
    if os.path.isfile(name):  # noqa: PTH113 (never raises)
        return name.lower().endswith(".toml")
    return name not in bundled_ledgers() and (name in bundled_lessons() or name.isdigit())


def _opening(name: str | None, settings: Settings) -> tuple[State, Lesson | None]:
    if name and _is_lesson(name):
        if flags := settings.flags():
            raise LedgerError(name, f"a lesson names its own ledger, so {flags[0]} does not apply")
        lesson = read_lesson(*find_lesson(name))
        return lesson.questions[0].shown, lesson
    with showing_progress("Reading"):
        return open_state(read_draft(origin_of(name, settings)).build()), None
