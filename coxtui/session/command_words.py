"""The words of a command that opens a ledger again."""

from pathlib import Path

from coxtui.files.ledger import Ledger, Origin
from coxtui.files.quoting import as_argument


def _named(origin: Origin, with_folder: bool) -> str:
    if origin.bundled or origin.path is None:
        return origin.name
    path = origin.path if with_folder else Path(origin.path.name)
    is_plain = path.is_absolute() or (path.suffix and not str(path).startswith("-"))
    return str(path) if is_plain else f"./{path}"


def origin_words(origin: Origin, with_folder: bool = True) -> list[str]:
    return [_named(origin, with_folder), *origin.given.flags()]


def ledger_words(ledger: Ledger, later: Ledger | None, with_folder: bool = True) -> list[str]:
    words = origin_words(ledger.origin, with_folder)
    if later and Path(ledger.about.later).stem != later.origin.name:
        words += ["--later", _named(later.origin, with_folder)]
    return words


def shell_line(words: list[str]) -> str:
    return " ".join(map(as_argument, words))
