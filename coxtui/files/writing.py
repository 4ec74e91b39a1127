"""A ledger's table as CSV, and its settings and words as TOML."""

import csv
import io
import re
import tomllib
from contextlib import suppress
from typing import Any

import tomlkit

from coxtui.files.faults import Fault, LedgerError, quoted
from coxtui.files.settings import Settings
from coxtui.files.sidecar import FORMAT, About
from coxtui.files.table import Table, as_spreadsheet_text


def csv_bytes(table: Table, encoding: str, guarded: bool) -> bytes:
    """`guarded` text cannot run as a formula in a spreadsheet."""
    style, text = table.style, io.StringIO()
    guard = as_spreadsheet_text if guarded else str
    quoting: Any = csv.QUOTE_ALL if style.delimiter == " " else csv.QUOTE_MINIMAL
    row = io.StringIO()
    # The writer quotes only the line-end characters that it is told to use, so it is told both.
    writer = csv.writer(row, delimiter=style.delimiter, lineterminator="\r\n", quoting=quoting)
    for comment in style.comments:
        text.write(style.delimiter.join(map(guard, comment.split(style.delimiter))) + style.line_end)
    for records in (style.above_header, [table.names], zip(*(column.raw() for column in table.columns), strict=True)):
        for record in records:
            row.seek(0)
            row.truncate()
            writer.writerow(map(guard, record))
            text.write(row.getvalue()[:-2] + style.line_end)
    try:
        return text.getvalue().encode(encoding)
    except UnicodeEncodeError as error:
        problem = f"the file's encoding, {encoding}, has no {quoted(error.object[error.start])}"
        raise LedgerError(table.file, Fault(problem, "save it under a new name, which will be in UTF-8")) from None


def toml_bytes(settings: Settings, about: About, existing: str) -> bytes:
    """An existing file keeps its comments, and its layout where that can be."""
    values = {"format": FORMAT} | {key: value for key, value in vars(about).items() if value or value == 0}
    values["model"] = settings.written()
    with suppress(ValueError, TypeError, KeyError, tomlkit.exceptions.TOMLKitError):
        document = tomlkit.parse(existing)
        _update(document, values)
        # tomlkit can garble a table that is written with dotted keys.
        if tomllib.loads(text := tomlkit.dumps(document)) == values:
            return text.encode(errors="replace")
    comments = re.findall(r"""^(?:[^"'#\n]|"[^"\n]*"|'[^'\n]*')*(#.*)""", existing, re.MULTILINE)
    return "\n".join([*comments, tomlkit.dumps(values)]).encode(errors="replace")


def _update(table: dict[str, Any], values: dict[str, Any]) -> None:
    for key in [key for key in table if key not in values]:
        del table[key]
    for key, value in values.items():
        if isinstance(value, dict) and isinstance(table.get(key), dict):
            _update(table[key], value)
        elif table.get(key) != value:
            table[key] = value
