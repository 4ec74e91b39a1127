"""Keeps unsaved edits in the user's own data folder, so that they outlive a signal, a dropped link or a crash."""

import hashlib
import io
import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime
from pathlib import Path

from arro3.core import Array
from arro3.core import Table as ArrowTable
from arro3.io import read_ipc_stream, write_ipc_stream

from coxtui.files.atomic import write_files
from coxtui.files.faults import LedgerError
from coxtui.files.folders import data_folder
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.reading import Draft
from coxtui.files.settings import Settings
from coxtui.files.sidecar import About
from coxtui.files.stamp import Stamp
from coxtui.files.table import Column, Style, Table

FORMAT = 1


def _folder() -> Path:
    return data_folder() / "unsaved"


def _key(origin: Origin) -> str:
    """A bundled ledger is known by its name, as it moves with each install."""
    name = origin.name if origin.bundled or origin.path is None else os.path.realpath(origin.path)
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:32]


def new_path(origin: Origin) -> Path:
    """Each run has its own, so that none writes over another's edits."""
    return _folder() / f"{_key(origin)}-{os.urandom(6).hex()}.arrow"


def keep(ledger: Ledger, path: Path) -> None:
    """The whole table, so that it can be had back even if the ledger's file changes."""
    table = ledger.table
    details = {
        "format": FORMAT,
        "names": table.names,
        "labels": [column.labels for column in table.columns],
        "style": asdict(table.style),
        "settings": ledger.settings.written(),
        "about": asdict(ledger.about),
        "stamp": ledger.origin.stamp,
    }
    arrays = [Array(table.lines.astype("int64")), *(column.joined() for column in table.columns)]
    stream = io.BytesIO()
    names = [str(place) for place in range(len(arrays))]
    write_ipc_stream(
        ArrowTable.from_arrays(arrays, names=names, metadata={"coxtui": json.dumps(details)}), stream, compression=None
    )
    path.parent.parent.mkdir(parents=True, exist_ok=True)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    write_files({path: stream.getvalue()})


def forget(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@dataclass(frozen=True)
class Kept:
    path: Path
    when: datetime

    def restored(self, opened: Ledger) -> Ledger:
        """It keeps the stamp that the file had then, so that a save can tell if it has changed since."""
        try:
            stored = read_ipc_stream(self.path.read_bytes()).read_all()
            details = json.loads(stored.schema.metadata_str["coxtui"])
            if details["format"] != FORMAT:
                raise ValueError("it is from a newer coxtui")
            lines, *texts = (column.combine_chunks() for column in stored.columns)
            columns = tuple(map(Column, details["names"], texts, details["labels"], strict=True))
            style = Style(**{each.name: details["style"][each.name] for each in fields(Style)})
            table = Table(
                opened.table.file, columns, lines.to_numpy(), style, (), opened.table.sheet, opened.table.is_text
            )
            settings, stamp = Settings.of(details["settings"]), details["stamp"] and Stamp(*details["stamp"])
            origin = replace(opened.origin, stamp=stamp, given=settings.overruling(opened.origin.stored))
            draft = Draft(origin, table, settings, About(**details["about"]))
        except Exception as error:  # arro3 raises nothing narrower
            raise LedgerError(str(self.path), f"the kept edits cannot be read ({error})") from None
        return draft.build(edited=True)


def kept_for(origin: Origin) -> Kept | None:
    """The latest, if there are several."""
    try:
        found = [
            Kept(path, datetime.fromtimestamp(path.stat().st_mtime))
            for path in _folder().glob(f"{_key(origin)}-*.arrow")
        ]
    except OSError:
        return None
    return max(found, key=lambda kept: kept.when, default=None)
