"""Tells which format some bytes are in, and hands them to its reader."""

import io
import zlib
from pathlib import PurePath
from typing import IO
lazy import gzip

from coxtui.files.faults import Fault, LedgerError
from coxtui.files.settings import Settings
from coxtui.files.table import Table
lazy from coxtui.files.formats.delimited import read_delimited
lazy from coxtui.files.formats.packages import read_package
lazy from coxtui.files.formats.typed import read_parquet_table
lazy from coxtui.files.formats.workbook import read_workbook

MAX_BYTES = 1_000_000_000

GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1"
_PACKAGES = {
    b"<stata_dta>": ".dta",
    b"$FL2": ".sav",
    b"$FL3": ".sav",
    b"HEADER RECORD*******LIB": ".xpt",
    bytes(12) + b"\xc2\xea\x81\x60": ".sas7bdat",
}


def read_limited(file: str, stream: IO[bytes] | gzip.GzipFile, expected: int = 0) -> bytes:
    """A pipe's size is not known until it ends, so it is counted as it comes."""
    blocks: list[bytes] = []
    size = 0
    while max(size, expected) <= MAX_BYTES:
        if not (block := stream.read(max(expected - size, 1 << 22))):
            return b"".join(blocks)
        blocks.append(block)
        size += len(block)
    raise LedgerError(file, Fault("it is larger than 1 GB, which is the limit", "take a sample, or fewer columns"))


def read_table(file: str, data: bytes, settings: Settings) -> Table:
    if data.startswith(GZIP):
        data = _unpacked(file, data)
    if data.startswith(_WORKBOOKS):
        return read_workbook(file, data, settings.sheet or None)
    if data.startswith(_PARQUET) and data.endswith(_PARQUET):
        return read_parquet_table(file, data)
    if kind := _package_kind(file, data):
        return read_package(file, data, kind, settings.encoding)
    return read_delimited(file, data, settings.encoding)


def _unpacked(file: str, data: bytes) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            return read_limited(file, stream)
    except (OSError, EOFError, zlib.error) as error:
        raise LedgerError(file, Fault(f"it cannot be unpacked ({error})", "download or compress it again")) from None


def _package_kind(file: str, data: bytes) -> str | None:
    """Stata files before version 13 start with no mark but a version number."""
    if ".dta" in PurePath(file.lower()).suffixes and data[1:2] in (b"\x01", b"\x02"):
        return ".dta"
    return next((kind for mark, kind in _PACKAGES.items() if data.startswith(mark)), None)
