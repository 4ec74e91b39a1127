"""Finds a stray quote that has swallowed rows into one cell."""

import numpy as np

from coxtui.files.faults import Fault, LedgerError
from coxtui.files.formats.layout import HEAD, figure_places
from coxtui.files.table import Table


def check_stray_quotes(table: Table) -> None:
    """Two stray quotes make valid CSV, but the lines between them still look like the file's own rows."""
    spanning = np.append(np.flatnonzero(np.diff(table.lines) > 1), len(table) - 1)
    for place, column in enumerate(table.columns):
        for row, cell in zip(spanning.tolist(), column.take(spanning).raw(), strict=True):
            if cell.count(table.style.delimiter) >= len(table.columns) - 1 and _holds_rows(table, row, place, cell):
                problem = 'a stray quote (") opens here, and takes in the rows below as if they were one cell'
                raise LedgerError(
                    table.file, Fault(problem, 'delete it, or write it as ""', int(table.lines[row]), column.name)
                )


def _holds_rows(table: Table, row: int, place: int, cell: str) -> bool:
    lines = [line.split(table.style.delimiter) for line in cell.splitlines()]
    if len(lines) < 2:
        return False
    cells = [column[row] for column in table.columns]
    lines[0], lines[-1] = cells[:place] + lines[0], lines[-1] + cells[place + 1 :]
    sample = zip(*(column.head(HEAD).raw() for column in table.columns), strict=True)
    counts = np.bincount([each for record in sample for each in figure_places(record)], minlength=1)
    usual = set(np.flatnonzero(counts > 0.9 * min(HEAD, len(table))).tolist())
    alike = [len(line) == len(cells) and usual <= figure_places(line) for line in lines]
    return (alike[0] and alike[-1]) or 2 * sum(alike[1:-1]) > max(len(alike) - 2, 1)
