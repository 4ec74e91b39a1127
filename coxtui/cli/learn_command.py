"""coxtui learn"""

from pathlib import Path

import click

from coxtui.cli.open_command import run_app
from coxtui.cli.options import ascii_option, json_option, locked_option
from coxtui.cli.output import say, write, write_json
from coxtui.document.parts import Row
from coxtui.lessons.lesson import course_files, find_lesson, read_lesson
from coxtui.lessons.progress import Progress, progress_path
from coxtui.render.tables import grid
lazy from coxtui.tui.app import CoxApp


@click.command("learn")
@click.argument("wanted", metavar="[LESSON]", required=False)
@click.option("--list", "listing", is_flag=True, help="List the lessons, with your progress.")
@click.option("--seed", type=click.IntRange(min=0), default=1, metavar="K", help="Of the numbers in Try another.")
@json_option
@locked_option
@ascii_option
def command(wanted: str | None, listing: bool, seed: int, as_json: bool, locked: bool) -> None:
    """Take the course, from where you left it.

    LESSON is a lesson's number or name, or the path of your own lesson file.
    """
    progress = Progress(None if locked else progress_path())
    if listing or as_json:
        _list(progress, as_json)
        return
    files = course_files()
    name = progress.unfinished() or next(iter(files))
    lesson = read_lesson(*(find_lesson(wanted) if wanted else (name, files[name])), locked)

    def begin(app: CoxApp) -> None:
        app.tutor.seed = seed
        app.tutor.begin(lesson)

    run_app(lesson.questions[0].shown, begin, instead="coxtui learn --list, or coxtui steps support-queue")


def _list(progress: Progress, as_json: bool) -> None:
    if progress.problem:
        say(progress.problem)
    entries = progress.course() + progress.others()
    if as_json:
        write_json([vars(entry) | {"status": entry.status} for entry in entries])
    else:
        rows = [Row([f"{each.number or '':>2}", Path(each.name).name, each.title, each.status]) for each in entries]
        header, *lines = grid(["", "name", "lesson", "progress"], rows, text_columns=4).text.splitlines()
        write(header)
        for entry, line in zip(entries, lines, strict=True):
            write(line)
            if entry.first_try or entry.hints or entry.shown:
                write(f"      {entry.first_try} right first time, {entry.hints} with a hint, {entry.shown} shown")
