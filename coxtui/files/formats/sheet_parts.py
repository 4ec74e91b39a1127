"""Looks inside an .xlsx file before a sheet is loaded, as loading holds every cell of its extent at once."""

import io
import re
import zipfile
from pathlib import PurePosixPath
from xml.etree import ElementTree

from coxtui.files.faults import Fault, LedgerError

MAX_UNPACKED = 1_000_000_000
MAX_CELLS = 30_000_000  # at 32 bytes a cell, empty ones included

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c (?:[^>]*? )?r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>(?!</)')
_FORMULA_WITHOUT_VALUE = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


class SheetParts:
    """Other kinds of workbook have no parts that it knows, and pass."""

    def __init__(self, file: str, data: bytes) -> None:
        self._file = file
        self._parts: dict[str, str] = {}
        self.unsaved_formulas: dict[str, str] = {}  # for each sheet looked at that has one, the first
        if not data.startswith(b"PK"):
            return
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in self._archive.infolist()) > MAX_UNPACKED:
            raise LedgerError(file, "the workbook unpacks to more than 1 GB, which is the limit")
        if "xl/workbook.xml" in self._archive.namelist():
            links = ElementTree.fromstring(self._archive.read("xl/_rels/workbook.xml.rels"))
            targets = {link.get("Id"): str(PurePosixPath("/xl", link.get("Target", ""))).lstrip("/") for link in links}
            for sheet in ElementTree.fromstring(self._archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
                link = next(value for key, value in sheet.items() if key.endswith("}id"))
                self._parts[sheet.get("name", "")] = targets[link]

    def look_at(self, sheet: str) -> None:
        """The extent that a sheet states may be missing, or count cells that are only formatted."""
        if sheet not in self._parts:
            return
        last_column, last_row, rest = b"A", 1, b""
        with self._archive.open(self._parts[sheet]) as part:
            while block := part.read(1 << 22):
                text, rest = rest + block, block[-2000:]
                if cells := _FILLED_CELL.findall(text):
                    last_column = max(last_column, *{letters for letters, _ in cells}, key=_column_number)
                    last_row = max(last_row, int(cells[-1][1]))
                if b"</f>" in text and (formula := _FORMULA_WITHOUT_VALUE.search(text)):
                    self.unsaved_formulas.setdefault(sheet, formula[1].decode())
                if _column_number(last_column) * last_row > MAX_CELLS:
                    problem = (
                        f"sheet {sheet} reaches {last_column.decode()}{last_row}, past the limit of {MAX_CELLS:,} cells"
                    )
                    raise LedgerError(self._file, Fault(problem, "delete any stray cell, or save it as CSV"))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
