"""Reads delimited text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import chardet
import numpy as np

from coxtui.files.faults import Fault, LedgerError
from coxtui.files.layout import HEAD, MAX_ROWS, TOO_MANY_ROWS, Batch, Record, filled, gather, header_index
from coxtui.files.table import Style, Table
from coxtui.model import progress

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_BATCH = 300  # records at a time; few enough to stay in the processor's cache
_LINE_END = re.compile(r"\r\n|\r|\n")

csv.field_size_limit(1 << 24)


def read_delimited(file: str, data: bytes) -> Table:
    line_count = data.count(b"\n")
    if line_count > MAX_ROWS and _too_many_records(data):
        raise LedgerError(file, TOO_MANY_ROWS)
    # chardet names no encoding for a small file with a few control characters in its cells.
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"] or "utf-8"
    stream = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    try:
        head = list(islice(stream, HEAD))
        stream.seek(0)
        line_end = _LINE_END.search("".join(head[:1]))
        quoted = sum(line.startswith('"') for line in head) * 2 > len(head)
        style = Style(_delimiter(head), encoding, line_end[0] if line_end else "\n", rows_open_quoted=quoted)
        lines = _without_padding_after_quotes(stream, style.delimiter) if b'"' in data and b'" ' in data else stream
        return gather(file, _batches(file, lines, style.delimiter, max(line_count, 1)), style)
    except UnicodeError:
        raise LedgerError(
            file, "it is not a text file in UTF-8, UTF-16 or Windows-1252, nor a workbook; save it as CSV"
        ) from None


def _too_many_records(data: bytes) -> bool:
    """Counts line ends outside quotes, so that a file far past the limit is refused before it is decoded."""
    limit = MAX_ROWS + 1000
    records = quotes = 0
    for start in range(0, len(data), 1 << 24):
        block = np.frombuffer(data, np.uint8)[start : start + (1 << 24)]
        marks = np.flatnonzero(block == ord('"'))
        quotes_before = np.searchsorted(marks, np.flatnonzero(block == ord("\n"))) + quotes
        records += int(np.count_nonzero(quotes_before % 2 == 0))
        quotes += len(marks)
        if records > limit:
            return True
    return False


def _delimiter(head: list[str]) -> str:
    """The one that gives a header, and the most records of about its width."""

    def agreement(delimiter: str) -> tuple[int, int]:
        records: list[Record] = []
        with suppress(csv.Error):
            records.extend(csv.reader(head, delimiter=delimiter, skipinitialspace=True))
        at = header_index(records)
        if at is None:
            return 0, 0
        return sum(abs(len(record) - len(records[at])) <= 1 < len(record) for record in records[at:]), filled(
            records[at]
        )

    best = max("\t;,|", key=agreement)
    return best if agreement(best)[0] > 1 else max(best, " ", key=lambda delimiter: agreement(delimiter)[0])


def _without_padding_after_quotes(lines: Iterable[str], delimiter: str) -> Iterator[str]:
    """The csv module allows padding before a quoted cell, but not after it."""
    padding = re.compile(rf'(?<=[^"{re.escape(delimiter)}])" +(?=[{re.escape(delimiter)}\r\n]|$)')
    return (padding.sub('"', line) for line in lines)


def _batches(file: str, lines: Iterable[str], delimiter: str, line_count: int) -> Iterator[Batch]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        first = reader.line_num + 1
        records: list[Record] = []
        try:
            records.extend(islice(reader, _BATCH))
        except csv.Error:
            problem = 'a quote (") in this row is not closed where its cell ends'
            advice = 'close it, or write "" inside quotes'
            raise LedgerError(file, Fault(problem, advice, first + sum(map(_lines_in, records)))) from None
        if not records:
            return
        if reader.line_num - first + 1 == len(records):
            yield records, np.arange(first, reader.line_num + 1)
        else:
            yield records, np.cumsum([first, *map(_lines_in, records[:-1])])
        progress.report(min(1.0, reader.line_num / line_count))


def _lines_in(record: Record) -> int:
    return 1 + len(_LINE_END.findall(",".join(record)))
