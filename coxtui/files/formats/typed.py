"""Columns whose cells have types, as text: from Parquet files, data frames and statistics packages."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

import numpy as np
from arro3.core import Array, DataType
from arro3.io import read_parquet

from coxtui.files.faults import Fault, LedgerError
from coxtui.files.formats.records import check_row_count
from coxtui.files.table import Column, Table, joined_arrays, text_array
from coxtui.model import progress


def cell_text(cell: object) -> str:
    """As the other readers would find it in a text file."""
    if cell is None or str(cell) in ("nan", "NaT", "<NA>"):
        return ""
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 6), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".rstrip("0").removesuffix(".")
        return f"-{clock}" if cell < timedelta() else clock
    if isinstance(cell, float):
        return repr(float(cell)).removesuffix(".0")
    return str(cell).replace("\0", "").encode(errors="replace").decode()


def typed_table(file: str, columns: Iterable[Column]) -> Table:
    """Messages count its rows as lines."""
    columns = tuple(columns)
    if not columns or not len(columns[0]):
        raise LedgerError(file, "there are no rows")
    return Table(file, columns, np.arange(1, len(columns[0]) + 1), is_text=False)


def _as_text(array: Array) -> Array:
    """Arrow's own text serves for most types. It writes a duration in its own way, and a whole float with a point."""
    kind = array.type
    if DataType.is_floating(kind) and not array.null_count:
        return numbers_as_text(array.to_numpy())
    if DataType.is_duration(kind) or DataType.is_nested(kind):
        return text_array(map(cell_text, array.to_pylist()))
    return array.cast(DataType.string())


def numbers_as_text(values: Any) -> Array:
    if values.dtype.kind == "f" and (np.abs(values) < 1e15).all() and (values == np.floor(values)).all():
        values = values.astype(np.int64)
    return Array(np.ascontiguousarray(values)).cast(DataType.string())


def read_parquet_table(file: str, data: bytes) -> Table:
    try:
        reader = read_parquet(data, batch_size=1 << 16)
        names = reader.schema.names
        parts: list[list[Array]] = [[] for _ in names]
        rows = 0
        for batch in reader:
            check_row_count(file, rows := rows + batch.num_rows)
            for part, array in zip(parts, batch.columns, strict=True):
                part.append(_as_text(array))
            progress.report()
    except LedgerError, progress.Cancelled:
        raise
    except Exception as error:  # arro3 raises nothing narrower
        raise LedgerError(file, Fault(f"the Parquet file cannot be read ({error})", "write it again")) from None
    return typed_table(file, (Column(name, joined_arrays(part)) for name, part in zip(names, parts, strict=True)))


def read_frame(frame: Any) -> Table:
    """A pandas or Polars data frame. Neither library is imported."""
    check_row_count("the data frame", len(frame))
    if hasattr(frame, "get_columns"):
        return typed_table("the data frame", (_series(series.name, series) for series in frame.get_columns()))
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    return typed_table("the data frame", (_series(str(name), series) for name, series in frame.items()))


def _series(name: str, series: Any) -> Column:
    values = series.to_numpy()
    texts = numbers_as_text(values) if values.dtype.kind in "iuf" else text_array(map(cell_text, series.to_list()))
    levels = map(cell_text, getattr(series.dtype, "categories", ()))
    return Column(name, texts, {level: level for level in levels})
