"""Writes files whole or not at all."""

import errno
import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from coxtui.files.stamp import Stamp, stamp_of


class ChangedMeanwhile(Exception):
    """A file is no longer as it was when the user agreed to replace it."""


def write_files(contents: Mapping[Path, bytes], expected: Mapping[Path, Stamp | None] | None = None) -> None:
    """Every file is written in full beside its target before any target is replaced."""
    staged: list[tuple[Path, Path, bytes | None]] = []
    try:
        for path, data in contents.items():
            target = Path(os.path.realpath(path))  # through a link, not over it
            existing = _writable(target)
            temporary = target.with_name(f".coxtui-{os.urandom(6).hex()}.tmp")
            with temporary.open("xb") as file:
                staged.append((temporary, target, None))
                if existing and not _takes_identity(temporary, existing):
                    staged[-1] = temporary, target, data
                _write(file, data)
        if any(stamp_of(path) != stamp for path, stamp in (expected or {}).items()):
            raise ChangedMeanwhile
        while staged:
            temporary, target, in_place = staged.pop()
            _put(temporary, target, in_place)
    finally:
        for temporary, _, _ in staged:
            temporary.unlink(missing_ok=True)


def _writable(target: Path) -> os.stat_result | None:
    existing = target.stat() if target.exists() else None
    if existing and not stat.S_ISREG(existing.st_mode):
        raise OSError(errno.EINVAL, "It is not an ordinary file")
    if existing and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only")
    return existing


def _takes_identity(temporary: Path, existing: os.stat_result) -> bool:
    """Whether the new file can stand in for the old: with its permissions and owner, and with no other link to it."""
    temporary.chmod(stat.S_IMODE(existing.st_mode))
    own = temporary.stat()
    if (own.st_uid, own.st_gid) != (existing.st_uid, existing.st_gid):
        try:
            os.chown(temporary, existing.st_uid, existing.st_gid)
        except PermissionError:
            return False
    return existing.st_nlink == 1


def _write(file: BinaryIO, data: bytes) -> None:
    file.write(data)
    file.truncate()
    file.flush()
    os.fsync(file.fileno())


def _put(temporary: Path, target: Path, in_place: bytes | None) -> None:
    """If a file that must be written in place fails, its whole copy is left beside it."""
    if in_place is None:
        try:
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
        return
    try:
        with target.open("r+b") as file:
            _write(file, in_place)
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}; a whole copy is in {temporary.name}") from None
    temporary.unlink()
