"""Reads a spreadsheet workbook."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, takewhile
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from coxtui.files.faults import Fault, LedgerError, listed, quoted
from coxtui.files.formats.layout import find_header, header_index
from coxtui.files.formats.records import BATCH, Batch, squared
from coxtui.files.formats.sheet_parts import SheetParts
from coxtui.files.formats.typed import cell_text
from coxtui.files.settings import Setting
from coxtui.files.table import Style, Table
from coxtui.model import progress

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
    KeyError,
    StopIteration,
)


def read_workbook(file: str, data: bytes, sheet_name: str | None) -> Table:
    try:
        parts = SheetParts(file, data)
        sheet = _sheet(file, CalamineWorkbook.from_filelike(io.BytesIO(data)), parts, sheet_name)
        if cell := parts.unsaved_formulas.get(sheet.name):
            advice = "open the workbook in a spreadsheet, and save it"
            raise LedgerError(file, Fault(f"cell {cell} is a formula with no saved value", advice))
        return _table(file, sheet)
    except _DAMAGE as error:
        raise LedgerError(file, Fault(f"the workbook cannot be read ({error})", "save it again, or as CSV")) from None


def _sheet(file: str, book: CalamineWorkbook, parts: SheetParts, wanted: str | None) -> CalamineSheet:
    def load(name: str) -> CalamineSheet:
        parts.look_at(name)
        return book.get_sheet_by_name(name, load_merged_cells=False)

    names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    if wanted is None:
        sheets = [sheet for sheet in map(load, names) if sheet.height > 1 and sheet.width > 1]
        if len(sheets) == 1:
            return sheets[0]
        if not sheets:
            raise LedgerError(file, "the workbook holds no table")
        names = [sheet.name for sheet in sheets]
        problem = f"it has several sheets ({listed(names)})"
    elif name := next((name for name in book.sheet_names if name.casefold() == wanted.casefold()), None):
        return load(name)
    else:
        problem = f"it has no sheet {quoted(wanted)}, only {listed(book.sheet_names)}"
    raise LedgerError(
        file, Fault(problem, "choose one with --sheet NAME", settled_by=(Setting.SHEET,), choices=tuple(names))
    )


def _table(file: str, sheet: CalamineSheet) -> Table:
    batches = _batches(sheet)
    head, lines = next(batches, ([], np.zeros(0, dtype=np.intp)))
    comments = len(list(takewhile(lambda record: record[0].startswith("#") and record[0] != "#", head)))
    if header_index(head[comments:]) is None:
        comments = 0
    at, names = find_header(file, head[comments:], Style())
    at += comments
    style = Style(above_header=tuple(map(tuple, head[:at])))
    table = squared(file, names, chain([(head[at + 1 :], lines[at + 1 :])], batches), style)
    return replace(table, sheet=sheet.name, is_text=False)


def _batches(sheet: CalamineSheet) -> Iterator[Batch]:
    rows: Iterator[Sequence[object]] = iter(sheet.to_python(skip_empty_area=False, preserve_errors=True))
    line = 1
    while records := [[_text(cell) for cell in row] for row in islice(rows, BATCH)]:
        yield records, np.arange(line, line + len(records))
        line += len(records)
        progress.report(min(1.0, line / sheet.height))


def _text(cell: object) -> str:
    return cell.value if isinstance(cell, CellError) else cell_text(cell)
