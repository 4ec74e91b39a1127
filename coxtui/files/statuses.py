"""Finds an unused status column that is at odds with taking every closed date as the event."""

import re
from collections import Counter

import numpy as np

from coxtui.files.cells.markers import fold
from coxtui.files.cells.reader import CellReader
from coxtui.files.faults import Fault, listed, quoted
from coxtui.files.names import plain_name
from coxtui.files.quoting import as_argument
from coxtui.files.settings import Setting
from coxtui.model.arrays import Bools

_STATUS = (
    r"(\w+_)?(event|status|state|outcome|resolution|result|disposition|died|dead|cens(or|ored)?|cnsr)"
    r"|clos\w+_(code|reason)"
)
_ENDING = re.compile(
    r"(closed\W+)?(won|lost|cancell?ed|rejected|declined|withdrawn|withdrew|abandoned|duplicate|void|written off"
    r"|resolved|solved|completed|done|hired|accepted|paid)"
)
_NOBODY_YET = re.compile(r"unassigned|not assigned|nobody|none|tbd|unpaid")
_FEWEST, _SAMPLE = 5, 500  # of the open cases, and of the closed
_MOST_STATUSES = 12


def status_fault(reader: CellReader, name: str, closed: Bools, by_values: bool) -> Fault | None:
    """A status is known by its name, and with `by_values` by what it holds too."""
    is_named = bool(re.fullmatch(_STATUS, plain_name(name)))
    if not is_named and not (by_values and _holds_statuses(reader, name, closed)):
        return None
    levels = reader.levels(name)
    codes = [code for code in np.flatnonzero(np.bincount(levels.codes[closed] + 1)) - 1 if code >= 0]
    flags = f"give --event {as_argument(name)} and --event-value V"
    if len(codes) > 1:
        held = f"it holds {listed([quoted(levels.labels[code]) for code in codes], 6)} for cases with a closed date"
        problem = f"{held}, so not all of them may have had the event"
        if not is_named:
            problem = f"{held}; if that is how they ended, not all of them may have had the event"
        return Fault(problem, f"{flags}, or --event '' if every closed case had it", None, name, (Setting.EVENT,))
    undated = np.flatnonzero(~closed & np.isin(levels.codes, codes))
    if by_values and 0 < 2 * len(undated) <= np.count_nonzero(~closed):
        problem = (
            f"it holds {quoted(levels.labels[codes[0]])}, as every closed case does, but this row has no closed date "
            f"({len(undated):,} in all), so it would count as still open"
        )
        line = int(reader.table.lines[undated[0]])
        return Fault(problem, f"fill the date in, {flags}, or --event '' if it is open", line, name, (Setting.EVENT,))
    return None


def _holds_statuses(reader: CellReader, name: str, closed: Bools) -> bool:
    """Usual words for endings; or a few words for the open cases, and a few others for the closed."""
    of_closed, of_open = (_shares_of_words(reader, name, rows) for rows in (closed, ~closed))
    if len(words := of_closed.keys() | of_open.keys()) > _MOST_STATUSES:
        return False
    endings = [share for word, share in of_closed.items() if _ENDING.fullmatch(word)]
    if len(endings) > 1 and sum(endings) >= 0.5:
        return True
    return sum(abs(of_closed.get(word, 0.0) - of_open.get(word, 0.0)) for word in words) / 2 >= 0.9


def _shares_of_words(reader: CellReader, name: str, among: Bools) -> dict[str, float]:
    rows = np.flatnonzero(among)
    if len(rows) < _FEWEST:
        return {}
    counts = Counter(map(fold, reader.table[name].take(rows[:: 1 + len(rows) // _SAMPLE]).cells()))
    return {
        word: count / counts.total()
        for word, count in counts.items()
        if word[:1].isalpha() and not reader.markers.is_missing(word) and not _NOBODY_YET.fullmatch(word)
    }
