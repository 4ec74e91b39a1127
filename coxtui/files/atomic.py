"""Writes files whole or not at all."""

import errno
import os
import stat
from collections.abc import Mapping
from pathlib import Path


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Every file is written in full beside its target before any target is replaced."""
    staged: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            target = Path(os.path.realpath(path))  # through a link, not over it
            existing = target.stat() if target.exists() else None
            if existing and not stat.S_ISREG(existing.st_mode):
                raise OSError(errno.EINVAL, "It is not an ordinary file")
            if existing and not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, "The file is read-only")
            temporary = target.with_name(f".coxtui-{os.urandom(6).hex()}.tmp")
            with temporary.open("xb") as file:
                staged[target] = temporary
                if existing:
                    temporary.chmod(stat.S_IMODE(existing.st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for target, temporary in staged.items():
            temporary.replace(target)
    finally:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)
