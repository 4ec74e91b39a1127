"""Reads Stata, SPSS and SAS files, with their value labels."""

import io
import re
from typing import Any

import pyreadstat

from coxtui.files.faults import Fault, LedgerError
from coxtui.files.formats.records import MAX_ROWS, check_row_count
from coxtui.files.formats.typed import cell_text, typed_table
from coxtui.files.settings import Setting
from coxtui.files.table import Column, Table, text_array

_CODE_IN_TITLE = re.compile(r"\b([01]) *= *([^\W\d]+(?: [^\W\d]+)*)")  # as in "Status (1=censored)"
_READERS: dict[str, Any] = {
    ".dta": pyreadstat.read_dta,
    ".sav": pyreadstat.read_sav,
    ".xpt": pyreadstat.read_xport,
    ".sas7bdat": pyreadstat.read_sas7bdat,
}


def read_package(file: str, data: bytes, kind: str, encoding: str | None) -> Table:
    read = _READERS[kind]
    options = {"output_format": "dict", "encoding": encoding or None}
    try:
        check_row_count(file, read(io.BytesIO(data), metadataonly=True, **options)[1].number_rows or 0)
        columns, about = read(io.BytesIO(data), row_limit=MAX_ROWS + 1, **options)
    except UnicodeError:
        advice = "name it with --encoding NAME, such as latin1"
        raise LedgerError(
            file, Fault("its text is not in the encoding that it states", advice, settled_by=(Setting.ENCODING,))
        ) from None
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise LedgerError(
            file, Fault(f"it cannot be read as a {kind} file ({error})", "save it again, or as CSV")
        ) from None
    labels, titles = about.variable_value_labels, about.column_names_to_labels
    table = typed_table(
        file, (_column(name, cells, labels.get(name, {}), titles.get(name)) for name, cells in columns.items())
    )
    check_row_count(file, len(table))
    return table


def _column(name: str, values: Any, value_labels: dict[Any, str], title: str | None) -> Column:
    """It is a category if most of its codes have labels. A 0/1 one keeps its codes, which say which is which."""
    cells = list(map(cell_text, values))
    codes = sorted(value_labels, key=lambda code: (isinstance(code, str), code))
    labels = {cell_text(code): cell_text(value_labels[code]) for code in codes}
    used = set(cells) - {""}
    if used <= {"0", "1"}:
        labels = labels or dict(_CODE_IN_TITLE.findall(title or ""))
    elif 2 * len(used & labels.keys()) > len(used) and len(set(labels.values())) == len(labels):
        cells = [labels.get(cell, cell) for cell in cells]
    return Column(name, text_array(cells), labels)
