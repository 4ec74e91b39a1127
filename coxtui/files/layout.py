"""Finds the header among a file's first records, and gathers the records below it into columns."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from coxtui.files.faults import Fault, LedgerError, quoted
from coxtui.files.table import Column, Style, Table, pack, tidy
from coxtui.model.arrays import Ints

MAX_ROWS = 5_000_000
TOO_MANY_ROWS = f"it has more than {MAX_ROWS:,} rows, which is the limit; take a sample of it"
HEAD = 80  # records in which the header is looked for

Record = list[str]
Batch = tuple[list[Record], Ints]  # records, and the line on which each starts

_FIGURE = re.compile(r"[-+]?\d[-+\d.,:/TZe ]*")
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|average:?|summe|gesamt", re.IGNORECASE)


def filled(record: Sequence[str]) -> int:
    return sum(1 for cell in record if cell.strip())


def _is_filler(record: Record) -> bool:
    """An empty row, or the fence around a table copied from a chat."""
    return not any(map(str.strip, record)) or record == ["```"]


def _figures(record: Record) -> int:
    return sum(1 for cell in record if _FIGURE.fullmatch(cell.strip()))


def header_index(head: list[Record]) -> int | None:
    """The fullest record above the data, which passes over titles and export details."""
    counts = [filled(record) for record in head]
    real = [count for count in counts if count]
    if not real:
        return None
    later = sorted(real[len(real) // 2 :])
    usual = max(2, later[(len(later) - 1) // 2])
    first_data = next((i for i, record in enumerate(head) if counts[i] >= usual and _figures(record)), len(head))
    # A header may have a figure or two among its names.
    above = [i for i in range(min(first_data + 1, len(head))) if counts[i] >= 2 and _figures(head[i]) * 2 < counts[i]]
    clear = [i for i in above if i < first_data and counts[i] * 2 > usual]
    return max(clear or above, key=counts.__getitem__, default=None)


def gather(file: str, batches: Iterable[Batch], style: Style) -> Table:
    """The first batch must hold the header."""
    batches = iter(batches)
    head, head_lines = next(batches, ([], np.zeros(0, dtype=np.intp)))
    at = header_index(head[:HEAD])
    if at is None:
        if not any(map(filled, head)):
            raise LedgerError(file, "the file is empty")
        raise LedgerError(
            file, "no header was found; the first row must name the columns, as in id,time,event,priority"
        )
    names = [tidy(name) for name in head[at]]
    body = [record for record in head[at + 1 :] if filled(record)]
    if body and all(len(record) == len(names) + 1 for record in body) and _has_row_names(file, names, body, style):
        names.insert(0, "")
    columns = _Columns(file, len(names), style.delimiter)
    columns.add(head[at + 1 :], head_lines[at + 1 :])
    for records, lines in batches:
        columns.add(records, lines)
    if not columns.count:
        raise LedgerError(file, "there are no rows below the header")
    table = columns.table(names, replace(style, above_header=tuple(map(tuple, head[:at]))))
    if _TOTAL.fullmatch(label := table.columns[0].packed[-40:-1].rpartition(b"\0")[2].decode(errors="replace").strip()):
        raise LedgerError(file, Fault(f"{quoted(label)} starts a row of totals", "delete it", int(table.lines[-1])))
    return table


def _has_row_names(file: str, names: list[str], body: list[Record], style: Style) -> bool:
    """R's write.table puts no name above its row names, so that every row is a cell longer than the header."""
    first = {record[0].strip() for record in body}
    numbered = all(map(str.isdigit, first))
    # Between commas, an unquoted extra cell is as likely to be half of a decimal.
    if len(first) < len(body) or not (style.rows_open_quoted or (numbered and style.delimiter != ",")):
        return False
    if any(record[-1].strip() for record in body):
        return True
    if numbered and not re.search(r"id$|^(case|patient|subject|ticket)", names[0], re.IGNORECASE):
        problem = "every row has a cell more than the header: either row names first, or an empty cell last"
        raise LedgerError(file, f"{problem}; add a name for it to the header")
    return False


class _Columns:
    def __init__(self, file: str, width: int, delimiter: str) -> None:
        self._file = file
        self._width = width
        self._delimiter = delimiter
        self._parts: list[list[bytes]] = [[] for _ in range(width)]
        self._lines: list[Ints] = []
        self._short: list[int] = []
        self._widest = width
        self.count = 0

    def add(self, records: list[Record], lines: Ints) -> None:
        columns: list[tuple[str, ...]] = []
        with suppress(ValueError):
            columns = list(zip(*records, strict=True))
        if len(columns) != self._width or not any(all(map(str.strip, column)) for column in columns[:3]):
            kept = [index for index, record in enumerate(records) if not _is_filler(record)]
            lines = lines[kept]
            squared = (self._squared(records[index], int(line)) for index, line in zip(kept, lines, strict=True))
            columns = list(zip(*squared, strict=True))
        for parts, column in zip(self._parts, columns, strict=False):
            parts.append(pack(column))
            if parts[-1].count(0) != len(column):
                line = next(line for line, cell in zip(lines, column, strict=True) if "\0" in cell)
                raise LedgerError(self._file, Fault("a cell holds a NUL byte, so the file is damaged", line=int(line)))
        self._lines.append(lines)
        self.count += len(lines)
        if self.count > MAX_ROWS:
            raise LedgerError(self._file, TOO_MANY_ROWS)

    def _squared(self, record: Record, line: int) -> Record:
        if extra := next((cell for cell in record[self._width :] if cell.strip()), None):
            problem = (
                f"this row has {len(record)} cells but the header has {self._width}, so {quoted(extra)} has no column"
            )
            advice = f"put quotes around any cell that holds a {self._delimiter!r}"
            raise LedgerError(self._file, Fault(problem, advice, line))
        if len(record) == 1 and self._width > 2:
            problem = f"{quoted(record[0])} is alone on its line"
            advice = "if it is a note, or a row that was cut off, delete it"
            raise LedgerError(self._file, Fault(problem, advice, line))
        self._widest = max(self._widest, len(record))
        if len(record) < self._width:
            self._short.append(line)
        return record[: self._width] + [""] * (self._width - len(record))

    def table(self, names: list[str], style: Style) -> Table:
        columns = [Column(name, b"".join(parts)) for name, parts in zip(names, self._parts, strict=True)]
        while not columns[-1].name and not columns[-1].packed.strip(b"\0 "):
            columns.pop()
        notes = []
        if self._short and len(columns) == self._width:
            notes.append(
                f"{len(self._short):,} of the rows stop short of the last column, first on line {self._short[0]}; "
                "their last cells were read as empty"
            )
        return Table(
            self._file, tuple(columns), np.concatenate(self._lines), replace(style, widest=self._widest), tuple(notes)
        )
