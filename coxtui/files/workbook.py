"""Reads a spreadsheet workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import islice

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from coxtui.files.faults import Fault, LedgerError, Question, listed, quoted
from coxtui.files.layout import Batch, gather
from coxtui.files.table import Style, Table
from coxtui.model import progress

MAX_UNPACKED = 1_000_000_000
MAX_CELLS = 30_000_000  # a sheet is held whole, at 32 bytes a cell, empty ones included

_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d+)"')
_FORMULA_WITHOUT_VALUE = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read_workbook(file: str, data: bytes, sheet_name: str | None) -> Table:
    try:
        if data.startswith(b"PK"):
            _check_parts(file, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _sheet(file, book, sheet_name)
        return replace(gather(file, _batches(sheet), Style()), sheet=sheet.name)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError) as error:
        raise LedgerError(file, f"the workbook cannot be read ({error}); save it again, or as CSV") from None


def _check_parts(file: str, data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise LedgerError(file, "the workbook unpacks to more than 1 GB, which is the limit")
        for name in archive.namelist():
            with archive.open(name) as part:
                start = part.read(1 << 22)
            if b"</f>" in start and (unsaved := _FORMULA_WITHOUT_VALUE.search(start)):
                problem = "is a formula with no saved value; open the workbook in a spreadsheet, and save it"
                raise LedgerError(file, f"cell {unsaved[1].decode()} {problem}")
            if extent := _EXTENT.search(start):
                width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(extent[1])))
                if width * int(extent[2]) > MAX_CELLS:
                    corner = (extent[1] + extent[2]).decode()
                    raise LedgerError(file, f"a sheet reaches {corner}, past the limit of {MAX_CELLS:,} cells; use CSV")


def _sheet(file: str, book: CalamineWorkbook, wanted: str | None) -> CalamineSheet:
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if wanted is None:
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [sheet for sheet in map(load, shown) if sheet.height > 1 and sheet.width > 1]
        if len(sheets) == 1:
            return sheets[0]
        if not sheets:
            raise LedgerError(file, "the workbook holds no table")
        problem = f"it has several sheets ({listed([sheet.name for sheet in sheets])})"
    elif name := next((name for name in book.sheet_names if name.casefold() == wanted.casefold()), None):
        return load(name)
    else:
        problem = f"it has no sheet {quoted(wanted)}, only {listed(book.sheet_names)}"
    raise LedgerError(file, Fault(problem, "choose one with --sheet NAME", settled_by=Question.SHEET))


def _batches(sheet: CalamineSheet) -> Iterator[Batch]:
    rows: Iterator[Sequence[object]] = iter(sheet.to_python(skip_empty_area=False, preserve_errors=True))
    line = 1
    while records := [[_text(cell) for cell in row] for row in islice(rows, 300)]:
        yield records, np.arange(line, line + len(records))
        line += len(records)
        progress.report(min(1.0, line / sheet.height))


def _text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, timedelta):
        cell = cell / timedelta(days=1)
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
