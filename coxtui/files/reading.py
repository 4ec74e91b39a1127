"""Opens a ledger by path or name."""

import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from coxtui.files.build import build
from coxtui.files.bundled import bundled_ledgers
from coxtui.files.cells import fold
from coxtui.files.events import OPPOSITES
from coxtui.files.faults import Fault, LedgerError, Question, listed, os_reason
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.settings import Settings
from coxtui.files.sidecar import About, read_sidecar, sidecar_path
from coxtui.files.table import Table

MAX_BYTES = 1_000_000_000
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, eq=False)
class Draft:
    """A file that has been read, though its roles may not be settled."""

    origin: Origin
    table: Table
    settings: Settings
    about: About

    def build(self, like: Ledger | None = None) -> Ledger:
        try:
            return build(self.origin, self.table, self.settings, self.about, like)
        except MemoryError:
            raise LedgerError(self.table.file, "there is not enough memory to model it") from None
        except LedgerError as error:
            stored = sidecar_path(self.origin.path) if self.origin.path and not self.origin.bundled else None
            if stored and stored.is_file() and error.faults[0].settled_by is Question.ROLES:
                hint = Fault(f"roles that no flag gives are taken from {stored}", settled_by=Question.ROLES)
                raise LedgerError(error.file, *error.faults, hint) from None
            raise


def locate(name: str | Path, given: Settings) -> Origin:
    """A file wins over a bundled ledger of the same name, and - is standard input."""
    if name == "-":
        return Origin("standard input", None, False, given)
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises on an unknown ~user)
    if str(name) in bundled_ledgers() and not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return bundled_origin(str(name), given)
    return Origin(path.stem, path, False, given)


def bundled_origin(name: str, given: Settings) -> Origin:
    return Origin(name, bundled_ledgers()[name], True, given)


def bundled_ledger(name: str) -> Ledger:
    """Even if a file has the same name."""
    return read_draft(bundled_origin(name, Settings())).build()


def open_ledger(name: str | Path, given: Settings | None = None) -> Ledger:
    return read_draft(locate(name, given or Settings())).build()


def open_later(name: str | Path, ledger: Ledger) -> Ledger:
    """Later cases, read with the roles and coding of the ledger whose model they will test."""
    return replace(read_draft(locate(name, Settings())), settings=ledger.settings).build(like=ledger)


def read_draft(origin: Origin) -> Draft:
    file = str(origin.path) if origin.path and not origin.bundled else origin.name
    try:
        origin = replace(origin, modified=origin.path.stat().st_mtime_ns if origin.path else None)
        data = _read_bytes(file, origin.path)
        stored, about = read_sidecar(origin.path) if origin.path else (Settings(), About())
        settings = origin.given.over(stored)
        if stored.event and _names_another_event(settings, stored):
            about = replace(
                about, words={k: v for k, v in about.words.items() if k not in ("event", "happened", "at_risk")}
            )
        return Draft(origin, _read_table(file, data, settings), settings, about)
    except FileNotFoundError:
        raise LedgerError(
            file, f"no such file; the bundled ledgers are {listed(list(bundled_ledgers()), 20)}"
        ) from None
    except OSError as error:
        raise LedgerError(file, f"it cannot be read: {os_reason(error)}") from None
    except MemoryError:
        raise LedgerError(file, "there is not enough memory to read it") from None


def _names_another_event(settings: Settings, stored: Settings) -> bool:
    values = [fold(each.event_value or "1") for each in (settings, stored)]
    return settings.event != stored.event or (values[0] != values[1] and not set(values) <= set(OPPOSITES))


def _read_table(file: str, data: bytes, settings: Settings) -> Table:
    # Each reader's library is imported only if it is needed.
    if data.startswith(_WORKBOOK_MARKS):
        from coxtui.files.workbook import read_workbook

        return read_workbook(file, data, settings.sheet)
    from coxtui.files.delimited import read_delimited

    return read_delimited(file, data)


def _read_bytes(file: str, path: Path | None) -> bytes:
    if path is None:
        return _read_limited(file, sys.stdin.buffer, 0)
    with path.open("rb") as stream:
        return _read_limited(file, stream, path.stat().st_size)


def _read_limited(file: str, stream: BinaryIO, expected: int) -> bytes:
    """A pipe's size is not known until it ends, so it is counted as it comes."""
    blocks: list[bytes] = []
    size = 0
    while max(size, expected) <= MAX_BYTES:
        if not (block := stream.read(max(expected - size, 1 << 22))):
            return b"".join(blocks)
        blocks.append(block)
        size += len(block)
    raise LedgerError(file, "it is larger than 1 GB, which is the limit; take a sample, or fewer columns")
