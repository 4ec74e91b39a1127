"""Standard output and standard error: text, JSON, notes and progress."""

import codecs
import io
import math
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, is_dataclass
lazy import json

import click

from coxtui.cli import charset
from coxtui.model import progress
lazy from coxtui.document.text import GLUE, visible
lazy from coxtui.render.text import to_ascii


def prepare_streams() -> None:
    codecs.register_error("nearest", _nearest_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="nearest")


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    """For a stream in a code page, where a minus sign must not turn into a question mark."""
    assert isinstance(error, UnicodeEncodeError)
    return to_ascii(error.object[error.start : error.end]), error.end


def wants_ascii() -> bool:
    context = click.get_current_context(silent=True)
    return bool(context and context.meta.get("ascii")) or charset.is_limited()


def _shown(text: str) -> str:
    text = "\n".join(map(visible, text.split("\n"))).replace(GLUE, " ")
    return to_ascii(text) if wants_ascii() else text


def say(message: str) -> None:
    _clear_progress()
    print("coxtui:", _shown(message.replace("\n", "␊")), file=sys.stderr)


def write(text: str) -> None:
    """Lines for people to read."""
    write_raw(_shown(text) + "\n")


def write_raw(text: str) -> None:
    _clear_progress()
    try:
        sys.stdout.write(text)
    except BrokenPipeError:  # caught before click can, which would exit with 1
        os._exit(0)


def write_utf8(parts: Iterable[str]) -> None:
    """A file's contents, whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    for part in parts:
        write_raw(part)


def write_json(value: object) -> None:
    """Iterators are written as arrays while they are made, so that a long result needs no memory."""
    for part in _json_parts(value):
        write_raw(part)
    write_raw("\n")


def _json_parts(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for index, (key, item) in enumerate(value.items()):
            yield ("{" if index == 0 else ", ") + json.dumps(key) + ": "
            yield from _json_parts(item)
        yield "}" if value else "{}"
    elif isinstance(value, Iterator):
        yield "["
        separator = ""
        for batch in value:  # each is a list of finished items, or that as JSON already
            if batch:
                yield separator + (batch if isinstance(batch, str) else json.dumps(batch, allow_nan=False))[1:-1]
                separator = ", "
        yield "]"
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield "[" if index == 0 else ", "
            yield from _json_parts(item)
        yield "]" if value else "[]"
    elif is_dataclass(value) and not isinstance(value, type):
        yield from _json_parts(asdict(value))
    else:
        yield json.dumps(None if isinstance(value, float) and not math.isfinite(value) else value)


_progress_shown = False


def _clear_progress() -> None:
    global _progress_shown
    if _progress_shown:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        _progress_shown = False


@contextmanager
def showing_progress(label: str) -> Iterator[None]:
    """On a terminal, and only once the work has taken long enough to wonder about."""
    due = time.monotonic() + 0.5
    on_terminal = sys.stderr.isatty()

    def watch(fraction: float | None, _partial: object) -> None:
        global _progress_shown
        nonlocal due
        if on_terminal and time.monotonic() > due:
            due, _progress_shown = time.monotonic() + 0.1, True
            print(f"\r\x1b[K{label}..." + (f" {fraction:.0%}" if fraction else ""), end="", file=sys.stderr, flush=True)

    try:
        with progress.watched_by(watch):
            yield
    finally:
        _clear_progress()
