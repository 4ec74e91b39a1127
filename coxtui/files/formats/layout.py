"""Finds the header among a file's first records."""

import re
from collections.abc import Sequence

from coxtui.files.faults import Fault, LedgerError
from coxtui.files.table import Style, tidy

HEAD = 80  # records in which the header is looked for

type Record = list[str]

_FIGURE = re.compile(r"[-+−]?[.,]?\d[-+\d.,:/TZe ]*")
_NO_NAME = re.compile(r"[\W_]*|n/?a|nan|null|none|unknown|missing|[#\[<].*", re.IGNORECASE)


def filled(record: Sequence[str]) -> int:
    return sum(1 for cell in record if cell.strip())


def figure_places(record: Sequence[str]) -> set[int]:
    return {place for place, cell in enumerate(record) if _FIGURE.fullmatch(cell.strip())}


def names_figures(head: list[Record], index: int) -> bool:
    """Whether a record has names above figures, as a header does even if some of its own names are years."""
    below = [figure_places(record) for record in head[index + 1 :] if filled(record)][:3]
    record = head[index]
    worded = set.intersection(*below) - figure_places(record) if below else set()
    return any(place < len(record) and not _NO_NAME.fullmatch(record[place].strip()) for place in worded)


def header_index(head: list[Record]) -> int | None:
    """The fullest record above the data, which passes over titles and export details."""
    counts = [filled(record) for record in head]
    real = [count for count in counts if count]
    if not real:
        return None
    later = sorted(real[len(real) // 2 :])
    usual = max(2, later[(len(later) - 1) // 2])
    first_data = next((i for i, record in enumerate(head) if counts[i] >= usual and figure_places(record)), len(head))
    above = [i for i in range(first_data) if counts[i] >= 2 and len(figure_places(head[i])) * 2 < counts[i]]
    if clear := [i for i in above if counts[i] * 2 > usual]:
        return max(clear, key=counts.__getitem__)
    if first_data < len(head) and names_figures(head, first_data):
        return first_data
    return max(above, key=counts.__getitem__, default=None)


def find_header(file: str, head: list[Record], style: Style) -> tuple[int, list[str]]:
    """Its place, and the columns' names."""
    at = header_index(head[:HEAD])
    if at is None:
        if not any(map(filled, head)):
            raise LedgerError(file, "the file is empty")
        raise LedgerError(
            file, Fault("no header was found", "the first row must name the columns, as in id,time,event,priority")
        )
    names = [tidy(name) for name in head[at]]
    body = [record for record in head[at + 1 :] if filled(record)]
    if body and all(len(record) == len(names) + 1 for record in body) and _has_row_names(file, names, body, style):
        names.insert(0, "")
    return at, names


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
        raise LedgerError(file, Fault(problem, "add a name for it to the header"))
    return False
