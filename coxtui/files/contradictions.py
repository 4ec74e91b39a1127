"""An unused column that contradicts the reading stops it. It never decides how a used one is read."""

import re
from collections.abc import Iterator

import numpy as np

from coxtui.files.cells.reader import CellReader
from coxtui.files.faults import Fault, quoted
from coxtui.files.follow_up import FollowUp
from coxtui.files.ids import first_rows_of_ids
from coxtui.files.names import plain_name
from coxtui.files.roles import unused_columns
from coxtui.files.settings import Setting, Settings
lazy from coxtui.files.copies import copied_rows
lazy from coxtui.files.quoting import as_argument
lazy from coxtui.files.statuses import status_fault

_NUMBERED = r"_?(id|identifier|no|nr|num|number|key|ref|reference|code|barcode)"
_PERSON = (
    rf"usubjid|subjid|mrn|pid|ptid|(bcr_)?(patient|subject|participant|person)({_NUMBERED})?"
    r"|(cases_)?(case_)?submitter_id"
)
_RECORD = rf"id|(case|ticket|issue|incident|request|record)({_NUMBERED})?"
_PERHAPS_A_COUNT = r"number|no|nr|key|ref|reference"
_LAST_SEEN = r"(date_)?(of_)?last_?(seen|contact(ed)?|follow_?up|fu|visit|known\w*|alive|observed)(_?(at|on|date|dt))?"


def contradictions(reader: CellReader, said: Settings, follow_up: FollowUp, by_values: bool) -> Iterator[Fault]:
    """`said` are the settings before any role was guessed. With `by_values`, a column counts whatever it is called."""
    settings = reader.settings
    unused = unused_columns(reader.table, settings)
    repeats = [fault for name in unused if said.id is None and (fault := _repeated_id(reader, name, plain_name(name)))]
    yield from repeats
    if by_values and settings.id is None and not repeats and (fault := copied_rows(reader, unused, follow_up.closed)):
        yield fault
    if follow_up.closed is None:
        return
    for name in unused:
        if settings.event is None and (fault := status_fault(reader, name, follow_up.closed, by_values)):
            yield fault
        if settings.last_seen is None and re.fullmatch(_LAST_SEEN, plain_name(name)):
            yield from _unused_last_seen(reader, name, follow_up)


def _repeated_id(reader: CellReader, name: str, plain: str) -> Fault | None:
    """A person's id counts even beside another id, which may number their samples or visits."""
    settings, table = reader.settings, reader.table
    patterns = [_PERSON] if settings.id else [_PERSON, _RECORD, _PERHAPS_A_COUNT]
    if settings.cluster or not any(re.fullmatch(pattern, plain) for pattern in patterns):
        return None
    ids = first_rows_of_ids(table, name, settings)
    if ids.first is None:
        return None
    rows = np.arange(len(table))
    repeats, firsts = ids.repeats, rows[(ids.first == rows) & ~ids.missing]
    if not len(repeats) or not _look_like_ids(table[name].take(firsts[:200]).cells(), plain, len(firsts), len(table)):
        return None
    row, typed = int(repeats[0]), as_argument(name)
    problem = (
        f"{quoted(table[name][row])} is also on line {table.lines[ids.first[row]]}, so {len(table):,} rows "
        f"seem to be only {len(firsts):,} cases"
    )
    advice = (
        f"keep one row each with --where, or with --id {typed} and --per-case first or last; for start–stop rows "
        f"give --id {typed}, for related ones --cluster {typed}; --id '' takes each row as a case"
    )
    return Fault(problem, advice, int(table.lines[row]), name, (Setting.ID, Setting.WHERE, Setting.CLUSTER))


def _look_like_ids(sample: list[str], plain: str, count: int, rows: int) -> bool:
    """A Subject may be a title, and a number may count tumours."""
    coded = all(re.fullmatch(r"\S*\d\S*", cell) for cell in sample)
    if re.fullmatch(_PERHAPS_A_COUNT, plain):
        return coded and (not all(map(str.isdigit, sample)) or count >= max(20, rows / 50))
    return coded or plain not in ("subject", "issue", "incident", "request")


def _unused_last_seen(reader: CellReader, name: str, follow_up: FollowUp) -> Iterator[Fault]:
    assert follow_up.closed is not None
    if (reader.levels(name).codes[~follow_up.closed] >= 0).any():
        problem = "it says when open cases were last seen, but they are taken to be followed until --as-of"
        advice = f"give --last-seen {as_argument(name)}, or --last-seen '' to leave it aside"
        yield Fault(problem, advice, column=name, settled_by=(Setting.LAST_SEEN,))
