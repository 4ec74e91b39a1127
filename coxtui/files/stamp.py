"""Tells whether a file has changed."""

from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    modified: int
    size: int
    inode: int


def stamp_of(path: Path) -> Stamp | None:
    """None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_mtime_ns, status.st_size, status.st_ino)
