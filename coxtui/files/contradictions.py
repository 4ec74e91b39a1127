"""An unused column that contradicts the reading stops it. It never decides how a used one is read."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from coxtui.files.cells.markers import fold
from coxtui.files.cells.reader import CellReader
from coxtui.files.faults import Fault, listed, quoted
from coxtui.files.follow_up import FollowUp
from coxtui.files.ids import first_rows_of_ids
from coxtui.files.names import plain_name
from coxtui.files.roles import unused_columns
from coxtui.files.settings import Setting, Settings
from coxtui.model.arrays import Bools

_NUMBERED = r"_?(id|identifier|no|nr|num|number|key|ref|reference|code|barcode)"
_PERSON = (
    rf"usubjid|subjid|mrn|pid|ptid|(bcr_)?(patient|subject|participant|person)({_NUMBERED})?"
    r"|(cases_)?(case_)?submitter_id"
)
_RECORD = rf"id|(case|ticket|issue|incident|request|record)({_NUMBERED})?"
_PERHAPS_A_COUNT = r"number|no|nr|key|ref|reference"
_OUTCOME = (
    r"(\w+_)?(event|status|state|outcome|resolution|result|disposition|died|dead|cens(or|ored)?|cnsr)"
    r"|clos\w+_(code|reason)"
)
_LAST_SEEN = r"(date_)?(of_)?last_?(seen|contact(ed)?|follow_?up|fu|visit|known\w*|alive|observed)(_?(at|on|date|dt))?"
_FEWEST_TO_TELL, _SAMPLE = 5, 500  # of the open cases, and of the closed
_MOST_STATUSES = 12


def contradictions(reader: CellReader, said: Settings, follow_up: FollowUp, by_values: bool) -> Iterator[Fault]:
    """`said` are the settings before any role was guessed. With `by_values`, a status of any name counts."""
    settings = reader.settings
    for name in unused_columns(reader.table, settings):
        plain = plain_name(name)
        if said.id is None and (fault := _repeated_id(reader, name, plain)):
            yield fault
        if follow_up.closed is None:
            continue
        if settings.event is None and (
            re.fullmatch(_OUTCOME, plain) or (by_values and _tells_open_from_closed(reader, name, follow_up.closed))
        ):
            yield from _varying_outcome(reader, name, follow_up)
        if settings.last_seen is None and re.fullmatch(_LAST_SEEN, plain):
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
    repeats, firsts = rows[(ids.first != rows) & ~ids.missing], rows[(ids.first == rows) & ~ids.missing]
    if not len(repeats) or not _look_like_ids(table[name].take(firsts[:200]).cells(), plain, len(firsts), len(table)):
        return None
    row = int(repeats[0])
    problem = (
        f"{quoted(table[name][row])} is also on line {table.lines[ids.first[row]]}, so {len(table):,} rows "
        f"seem to be only {len(firsts):,} cases"
    )
    advice = (
        f"keep one row each with --where, or with --id {name} and --per-case first or last; for start–stop rows "
        f"give --id {name}, for related ones --cluster {name}; --id '' takes each row as a case"
    )
    return Fault(problem, advice, int(table.lines[row]), name, (Setting.ID, Setting.WHERE, Setting.CLUSTER))


def _look_like_ids(sample: list[str], plain: str, count: int, rows: int) -> bool:
    """A Subject may be a title, and a number may count tumours."""
    coded = all(re.fullmatch(r"\S*\d\S*", cell) for cell in sample)
    if re.fullmatch(_PERHAPS_A_COUNT, plain):
        return coded and (not all(map(str.isdigit, sample)) or count >= max(20, rows / 50))
    return coded or plain not in ("subject", "issue", "incident", "request")


def _tells_open_from_closed(reader: CellReader, name: str, closed: Bools) -> bool:
    """Whether the open cases have a few words in it, and the closed ones a few others."""
    sides = [np.flatnonzero(side) for side in (closed, ~closed)]
    if min(map(len, sides)) < _FEWEST_TO_TELL:
        return False
    of_closed, of_open = (
        Counter(map(fold, reader.table[name].take(rows[:: 1 + len(rows) // _SAMPLE]).cells())) for rows in sides
    )
    words = [word for word in of_closed + of_open if word[:1].isalpha() and not reader.markers.is_missing(word)]
    if len(words) > _MOST_STATUSES:
        return False
    apart = sum(abs(of_closed[word] / of_closed.total() - of_open[word] / of_open.total()) for word in words) / 2
    return apart >= 0.9


def _varying_outcome(reader: CellReader, name: str, follow_up: FollowUp) -> Iterator[Fault]:
    levels = reader.levels(name)
    codes = np.unique(levels.codes[follow_up.closed])
    if len(values := [quoted(levels.labels[code]) for code in codes if code >= 0]) > 1:
        problem = (
            f"it holds {listed(values, 6)} for cases with a closed date, so not all of them may have had the event"
        )
        advice = f"give --event {name} and --event-value V, or --event '' if every closed case had it"
        yield Fault(problem, advice, column=name, settled_by=(Setting.EVENT,))


def _unused_last_seen(reader: CellReader, name: str, follow_up: FollowUp) -> Iterator[Fault]:
    assert follow_up.closed is not None
    if (reader.levels(name).codes[~follow_up.closed] >= 0).any():
        problem = "it says when open cases were last seen, but they are taken to be followed until --as-of"
        advice = f"give --last-seen {name}, or --last-seen '' to leave it aside"
        yield Fault(problem, advice, column=name, settled_by=(Setting.LAST_SEEN,))
