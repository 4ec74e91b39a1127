"""Columns of finite numbers or of text, in batches. Arrow writes numbers several times as fast as Python."""

import csv
import io
import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from arro3.core import Array, RecordBatch
from arro3.io import write_csv, write_json

from coxtui.files.table import as_spreadsheet_text, text_array

_BATCH = 20_000
_ROWS_IN_BATCH = 5000  # where each is a dict


def batches(columns: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for start in range(0, len(next(iter(columns.values()))), _BATCH):
        yield {name: column[start : start + _BATCH] for name, column in columns.items()}


def records(columns: dict[str, Any]) -> Iterator[list[dict[str, Any]]]:
    for batch in batches(columns):
        rows = zip(*(column.tolist() for column in batch.values()), strict=True)
        yield [dict(zip(batch, row, strict=True)) for row in rows]


def _as_arrow(batch: dict[str, Any], text: Callable[[str], str]) -> RecordBatch:
    arrays: dict[str, Any] = {
        name: text_array(map(text, column)) if column.dtype == object else Array.from_numpy(column.copy())
        for name, column in batch.items()
    }
    return RecordBatch.from_pydict(arrays)


def json_records(columns: dict[str, Any]) -> Iterator[str]:
    for batch in batches(columns):
        write_json(_as_arrow(batch, str), written := io.BytesIO())
        text = written.getvalue().decode()
        yield text if text.isascii() else json.dumps(json.loads(text))  # escaped, so that it suits any locale


def csv_lines(columns: dict[str, Any]) -> Iterator[str]:
    for place, batch in enumerate(batches(columns)):
        write_csv(_as_arrow(batch, as_spreadsheet_text), written := io.BytesIO(), header=place == 0)
        yield written.getvalue().decode()


def csv_of_rows(rows: Iterator[dict[str, Any]]) -> Iterator[str]:
    """For a table too long to be held as columns."""
    needs_header = True
    while batch := list(islice(rows, _ROWS_IN_BATCH)):
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        if needs_header:
            writer.writerow(batch[0])
            needs_header = False
        writer.writerows(map(_cell, row.values()) for row in batch)
        yield text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return as_spreadsheet_text(value)
    return int(value) if isinstance(value, bool) else value
