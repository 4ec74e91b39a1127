"""Reads delimited text."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, takewhile

import chardet
import numpy as np

from coxtui.files.faults import Fault, LedgerError, quoted
from coxtui.files.formats.layout import HEAD, Record, figure_places, filled, find_header, header_index, names_figures
from coxtui.files.formats.quotes import check_stray_quotes
from coxtui.files.formats.records import BATCH, MAX_ROWS, Batch, check_row_count, make_table, squared
from coxtui.files.formats.regular import Body, read_regular, row_lines
from coxtui.files.settings import Setting
from coxtui.files.table import Style, Table
from coxtui.model import progress

UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
CODE_PAGES = [*(f"cp{number}" for number in range(1250, 1257)), "cp874", "cp932", "gb18030", "cp949", "big5"]
_LINE_END = re.compile(r"\r\n|\r|\n")
_COMMENT = re.compile(r"#(?![,;|\t])")

csv.field_size_limit(1 << 24)


def read_delimited(file: str, data: bytes, stated_encoding: str | None) -> Table:
    if Body(data).count(ord("\n")) > MAX_ROWS:
        check_row_count(file, _records_in(data) - 1000)
    # chardet names no encoding for a small file with a few control characters in its cells.
    encoding = (
        stated_encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=UNICODE + CODE_PAGES)["encoding"]
        or "utf-8"
    )
    text = _as_utf8(file, data, encoding)
    table = _table(file, text, codecs.lookup(encoding).name)
    check_stray_quotes(table)
    if stated_encoding or encoding.lower() in UNICODE:
        return table
    word = re.search(r"\w*[^\0-\x7f]\w*", text.decode())
    note = (
        f"it was read as {encoding}, so that it has {quoted(word[0] if word else '')}; if that is garbled, "
        "give --encoding NAME"
    )
    return replace(table, notes=(note, *table.notes))


def _records_in(data: bytes) -> int:
    """Counts line ends outside quotes, so that a file far past the limit is refused before it is decoded."""
    records = quotes = 0
    for start in range(0, len(data), 1 << 24):
        block = Body(data[start : start + (1 << 24)])
        marks = block.places_of(ord('"'))
        records += int(np.count_nonzero((np.searchsorted(marks, block.places_of(ord("\n"))) + quotes) % 2 == 0))
        quotes += len(marks)
        if records > 2 * MAX_ROWS:
            break
    return records


def _as_utf8(file: str, data: bytes, encoding: str) -> bytes:
    try:
        text = data if encoding == "ascii" and data.isascii() else data.decode(encoding).encode()
    except LookupError:
        problem, advice = f"there is no encoding {quoted(encoding)}", "give --encoding a name such as cp1252 or utf-8"
    except UnicodeError:
        problem, advice = (
            f"it is not a text file in {encoding}, nor a workbook",
            "save it as CSV, or give --encoding NAME",
        )
    else:
        if b"\0" in text:
            raise LedgerError(
                file,
                Fault(
                    "it holds a NUL byte, so it is damaged or not a text file",
                    line=text.count(b"\n", 0, text.index(0)) + 1,
                ),
            )
        return text.removeprefix(codecs.BOM_UTF8)
    raise LedgerError(file, Fault(problem, advice, settled_by=(Setting.ENCODING,)))


def _lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")


def _table(file: str, text: bytes, encoding: str) -> Table:
    comments = _comments(text)
    head = list(islice(_lines(text), len(comments), len(comments) + HEAD))
    line_end = _LINE_END.search("".join(head[:1]))
    style = Style(
        _delimiter(head),
        encoding,
        line_end[0] if line_end else "\n",
        comments=tuple(line.rstrip("\r\n") for line in comments),
        rows_open_quoted=sum(line.startswith('"') for line in head) * 2 > len(head),
    )
    records = _records(head, style.delimiter)
    at, names = find_header(file, records if len(head) < HEAD else records[:-1] or records, style)
    above = [*comments, *head[: sum(map(_lines_in, records[: at + 1]))]]
    body = Body(text, len("".join(above).encode()))
    style = replace(style, above_header=tuple(map(tuple, records[:at])))
    if (lines := row_lines(body, style.delimiter)) is not None:
        check_row_count(file, len(lines))
        if found := read_regular(body, style.delimiter, len(names), lines + len(above) + 1):
            return make_table(file, names, *found, style)
    return squared(file, names, _batches(file, text[body.start :], style.delimiter, len(above)), style)


def _comments(text: bytes) -> list[str]:
    """The first lines that start with #, unless the header is one of them."""
    comments = list(islice(takewhile(_COMMENT.match, _lines(text)), 100 * HEAD))
    if not comments:
        return []
    rest = list(islice(_lines(text), len(comments), len(comments) + HEAD))
    records = _records(rest, _delimiter(rest))
    at = header_index(records)
    if at is not None and (not figure_places(records[at]) or names_figures(records, at)):
        return comments
    delimiter = _delimiter(comments[-HEAD:] + rest)
    headers = [index for index, line in enumerate(comments) if not figure_places(line.lstrip("#").split(delimiter))]
    return comments[: headers[-1]] if headers else []


def _records(head: list[str], delimiter: str) -> list[Record]:
    records: list[Record] = []
    with suppress(csv.Error):
        records.extend(
            csv.reader(_without_padding_after_quotes(head, delimiter), delimiter=delimiter, skipinitialspace=True)
        )
    return records


def _delimiter(head: list[str]) -> str:
    """The one that gives a header, and the largest share of records of about its width."""

    def agreement(delimiter: str) -> tuple[float, int]:
        records = [record for record in _records(head, delimiter) if record]
        at = header_index(records)
        if at is None or at == len(records) - 1:
            return 0.0, 0 if at is None else filled(records[at])
        alike = sum(abs(len(record) - len(records[at])) <= 1 < len(record) for record in records[at:])
        return (alike > 1) * alike / len(records), filled(records[at])

    best = max("\t;,|", key=agreement)
    return best if agreement(best)[0] else max(best, " ", key=lambda delimiter: agreement(delimiter)[0])


def _without_padding_after_quotes(lines: Iterable[str], delimiter: str) -> Iterator[str]:
    """The csv module allows padding before a quoted cell, but not after it."""
    padding = re.compile(rf'(?<=[^"{re.escape(delimiter)}])" +(?=[{re.escape(delimiter)}\r\n]|$)')
    return (padding.sub('"', line) if '" ' in line else line for line in lines)


def _batches(file: str, body: bytes, delimiter: str, lines_above: int) -> Iterator[Batch]:
    lines = _without_padding_after_quotes(_lines(body), delimiter)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line_count = body.count(b"\n") + 1
    while True:
        read = reader.line_num
        first = lines_above + read + 1
        records: list[Record] = []
        try:
            records.extend(islice(reader, BATCH))
        except csv.Error:
            problem = 'a quote (") in this row is not closed where its cell ends'
            advice = 'close it, or write "" inside quotes'
            raise LedgerError(file, Fault(problem, advice, first + sum(map(_lines_in, records)))) from None
        if not records:
            return
        if reader.line_num - read == len(records):
            yield records, np.arange(first, first + len(records))
        else:
            yield records, np.cumsum([first, *map(_lines_in, records[:-1])])
        progress.report(min(1.0, reader.line_num / line_count))


def _lines_in(record: Record) -> int:
    return 1 + len(_LINE_END.findall(",".join(record)))
