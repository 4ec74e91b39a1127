"""Columns of finite numbers or of text, in batches. Arrow writes numbers several times as fast as Python."""

import io
import json
from collections.abc import Callable, Iterator
from typing import Any

from arro3.core import Array, RecordBatch
from arro3.io import write_csv, write_json

from coxtui.files.table import as_spreadsheet_text, text_array

_BATCH = 20_000


def _slices(columns: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for start in range(0, len(next(iter(columns.values()))), _BATCH):
        yield {name: column[start : start + _BATCH] for name, column in columns.items()}


def records(columns: dict[str, Any]) -> Iterator[list[dict[str, Any]]]:
    for batch in _slices(columns):
        rows = zip(*(column.tolist() for column in batch.values()), strict=True)
        yield [dict(zip(batch, row, strict=True)) for row in rows]


def _as_arrow(batch: dict[str, Any], text: Callable[[str], str]) -> RecordBatch:
    arrays: dict[str, Any] = {
        name: text_array(map(text, column)) if column.dtype == object else Array.from_numpy(column.copy())
        for name, column in batch.items()
    }
    return RecordBatch.from_pydict(arrays)


def json_records(columns: dict[str, Any]) -> Iterator[str]:
    for batch in _slices(columns):
        write_json(_as_arrow(batch, str), written := io.BytesIO())
        text = written.getvalue().decode()
        yield text if text.isascii() else json.dumps(json.loads(text))  # escaped, so that it suits any locale


def csv_lines(columns: dict[str, Any]) -> Iterator[str]:
    for place, batch in enumerate(_slices(columns)):
        write_csv(_as_arrow(batch, as_spreadsheet_text), written := io.BytesIO(), header=place == 0)
        yield written.getvalue().decode()
