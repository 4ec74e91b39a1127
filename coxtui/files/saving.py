"""Saves a ledger as CSV, with a TOML file that makes it reopen the same."""

import csv
import io
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from coxtui.files.atomic import write_files
from coxtui.files.bundled import FOLDER
from coxtui.files.faults import LedgerError, os_reason
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.roles import guess_roles
from coxtui.files.settings import SINGLE_ROLES, Settings
from coxtui.files.sidecar import FORMAT, read_sidecar, sidecar_path
from coxtui.files.table import Table, as_spreadsheet_text

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat")


def suggested_path(ledger: Ledger) -> Path:
    path = ledger.origin.path
    if path is None or ledger.origin.bundled:
        return Path(f"{ledger.origin.name}.csv")
    return path if path.suffix.lower() in TEXT_SUFFIXES else path.with_name(f"{path.stem}-edited.csv")


def overwritten_by(ledger: Ledger, path: Path) -> list[Path]:
    """The existing files that saving there would change."""
    _check_target(ledger, path)
    targets = [path] if _sidecar(ledger, path) is None else [path, sidecar_path(path)]
    return [target for target in targets if os.path.lexists(target)]


def _is_source(ledger: Ledger, path: Path) -> bool:
    return ledger.origin.path is not None and os.path.realpath(path) == os.path.realpath(ledger.origin.path)


def changed_on_disk(ledger: Ledger, path: Path) -> bool:
    """Whether that is the ledger's own file, and something else has written to it since."""
    return _is_source(ledger, path) and path.exists() and path.stat().st_mtime_ns != ledger.origin.modified


def save(ledger: Ledger, path: Path) -> Ledger:
    """Returns the ledger as it now stands in that file."""
    _check_target(ledger, path)
    contents = {path: _csv_bytes(ledger.table, in_place=_is_source(ledger, path))}
    if (sidecar := _sidecar(ledger, path)) is not None:
        contents[sidecar_path(path)] = sidecar
    _write(path, contents)
    return replace(ledger, origin=Origin(path.stem, path, False, Settings(), path.stat().st_mtime_ns))


def remember(ledger: Ledger) -> Ledger:
    """Store the ledger's settings in its TOML file, leaving the ledger's own file alone."""
    path = ledger.origin.path
    assert path is not None
    if (sidecar := _sidecar(ledger, path)) is not None:
        _write(sidecar_path(path), {sidecar_path(path): sidecar})
    return replace(ledger, origin=replace(ledger.origin, given=Settings()))


def _check_target(ledger: Ledger, path: Path) -> None:
    if path.suffix.lower() not in TEXT_SUFFIXES:
        raise LedgerError(str(path), "a ledger is saved as text; end the name with .csv")
    if path.suffix.lower() in (".tsv", ".tab") and ledger.table.style.delimiter != "\t" and path != ledger.origin.path:
        raise LedgerError(str(path), "a ledger keeps its delimiter, which is not a tab; end the name with .csv")
    if Path(os.path.realpath(path)).parent == FOLDER:
        raise LedgerError(str(path), "that folder holds the bundled ledgers; save it somewhere else")


def _write(path: Path, contents: dict[Path, bytes]) -> None:
    try:
        write_files(contents)
    except OSError as error:
        raise LedgerError(str(path), f"not saved: {os_reason(error)}") from None


def _csv_bytes(table: Table, in_place: bool) -> bytes:
    """A new file has its formula-like text guarded. The user's own keeps its cells as they were."""
    guard = str if in_place else as_spreadsheet_text
    style, text = table.style, io.StringIO()
    quoting: Any = csv.QUOTE_ALL if style.delimiter == " " else csv.QUOTE_MINIMAL
    # The writer quotes only the line-end characters that it is told to use.
    if style.line_end != "\r\n" and any(b"\r" in column.packed or b"\n" in column.packed for column in table.columns):
        style = replace(style, line_end="\r\n")
    writer = csv.writer(text, delimiter=style.delimiter, lineterminator=style.line_end, quoting=quoting)
    writer.writerows(map(guard, record) for record in (*style.above_header, table.names))
    writer.writerows(zip(*(map(guard, column.raw()) for column in table.columns), strict=True))
    try:
        return text.getvalue().encode(style.encoding)
    except UnicodeEncodeError:  # an edit brought a letter that the file's encoding lacks
        return text.getvalue().encode("utf-8-sig")


def _sidecar(ledger: Ledger, path: Path) -> bytes | None:
    """The TOML file that the ledger needs there, keeping an existing one's comments; None if that will do."""
    settings, about, target = ledger.settings, ledger.about, sidecar_path(path)
    if path != ledger.origin.path:
        settings = replace(settings, sheet=None)
        if about.later and ledger.origin.path and not ledger.origin.bundled:
            about = replace(about, later=str((ledger.origin.path.parent / about.later).absolute()))
        elif about.later:
            about = replace(about, later=Path(about.later).stem)
    guessed = guess_roles(ledger.table, settings)
    settings = settings.changed(
        **{role: "" for role in SINGLE_ROLES if getattr(guessed, role) != getattr(settings, role)}
    )
    try:
        stored, stored_about = read_sidecar(path)
        if stored_about == about and guess_roles(ledger.table, stored) == settings:
            return None
        document = tomlkit.parse(target.read_text("utf-8-sig")) if target.is_file() else tomlkit.document()
    except (LedgerError, OSError):
        document = tomlkit.document()  # the user is asked before a file that cannot be read is replaced
    values = {"format": FORMAT} | {key: value for key, value in vars(about).items() if value or key in document}
    _update(document, {key: value for key, value in values.items() if value is not None}, keep="model")
    model = {key: list(value) if isinstance(value, tuple) else value for key, value in settings.said().items()}
    _update(document.setdefault("model", tomlkit.table()), model)
    return tomlkit.dumps(document).encode(errors="replace")


def _update(table: dict[str, object], values: dict[str, object], keep: str = "") -> None:
    for key in [key for key in table if key not in values and key != keep]:
        del table[key]
    for key, value in values.items():
        if table.get(key) != value:
            table[key] = value
