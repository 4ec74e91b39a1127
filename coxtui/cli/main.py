"""The `coxtui` command. Each subcommand's module is imported only when it runs."""

import atexit
import gc
import os
import sys
from importlib import import_module

import click

lazy from coxtui.cli.allocator import keep_freed_memory
lazy from coxtui.cli.output import prepare_streams, say
lazy from coxtui.files.faults import LedgerError

COMMANDS = (
    "open",
    "learn",
    "class",
    "steps",
    "why",
    "scan",
    "fit",
    "curves",
    "predict",
    "check",
    "report",
    "simulate",
    "worksheet",
    "code",
    "ledgers",
)
_WITH_ONE_FIT = {"steps", "why", "scan", "fit"}  # the others need their memory more than the time


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"coxtui.cli.{cmd_name}_command").command if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*COMMANDS, "--help", "-h", "--version")
        return super().parse_args(ctx, args if named else ["open", *args])


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="coxtui", message="coxtui %(version)s")
def coxtui() -> None:
    """Step through a Cox regression, one risk set at a time.

    \b
    coxtui                  open the app on eight support cases
    coxtui learn            take the course
    coxtui cases.csv        open your own ledger (see: coxtui open --help)
    coxtui fit leukemia     fit a bundled ledger, and print the result

    A LEDGER is a CSV file or workbook with a row for each case, the name of a bundled ledger,
    or - for standard input.
    """


def main() -> None:
    # Our matrices are thin, so BLAS threads only add start-up time and memory. This must precede numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage. Searching them would be an eighth of a small fit's time.
    gc.set_threshold(200_000)
    if _WITH_ONE_FIT.intersection(sys.argv[1:2]):
        keep_freed_memory()
    status: list[int] = []
    atexit.register(_leave_at_once, status)  # the first to be registered is the last to run
    try:
        run(sys.argv[1:])
    except SystemExit as leaving:
        if isinstance(leaving.code, int):
            status.append(leaving.code)
        raise


def _leave_at_once(status: list[int]) -> None:
    """Threads have ended and the output is flushed. Freeing every object in turn would be another eighth."""
    if status:
        os._exit(status[0])


def run(arguments: list[str]) -> None:
    """Always ends by raising SystemExit."""
    prepare_streams()
    try:
        try:
            coxtui(arguments, prog_name="coxtui")
        finally:
            sys.stdout.flush()
    except LedgerError as error:
        for line in error.lines:
            say(line)
        sys.exit(2)
    except MemoryError:
        say("there is not enough memory for this ledger")
        sys.exit(2)
    except OSError as error:
        # Python flushes standard output again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            say(f"the output could not be written: {error.strerror}")
        sys.exit(int(not isinstance(error, BrokenPipeError)))
