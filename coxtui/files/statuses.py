"""Finds an unused status column that is at odds with taking every closed date as the event."""

import re
from collections import Counter

import numpy as np

from coxtui.files.cells.levels import Levels
from coxtui.files.cells.markers import fold
from coxtui.files.cells.reader import CellReader
from coxtui.files.faults import Fault, listed, quoted
from coxtui.files.names import plain_name
from coxtui.files.quoting import as_argument
from coxtui.files.settings import Setting
from coxtui.model.arrays import Bools, Ints

_STATUS = (
    r"(\w+_)?(event|status|state|outcome|resolution|result|disposition|died|dead|cens(or|ored)?|cnsr)"
    r"|clos\w+_(code|reason)"
)
_CODED_STATUS = r"(status|outcome|resolution)_?(code|id)"
_PERHAPS_AN_ATTRIBUTE = r"state|\w+_(status|state|result)"  # such as a US state, or a marital status
_RULES_OUT = r"cancell?ed|rejected|declined|withdrawn|withdrew|abandoned|duplicate|void|written off|died|deceased"
_ENDING = rf"(closed\W+)?({_RULES_OUT}|won|lost|resolved|solved|completed|done|hired|accepted|paid)"
_NOBODY_YET = r"unassigned|not assigned|nobody|none|tbd|unpaid"
_FEWEST, _SAMPLE = 5, 500  # of the open cases, and of the closed
_MOST_STATUSES = 12


def status_fault(reader: CellReader, name: str, closed: Bools, by_values: bool) -> Fault | None:
    """A status is known by its name, and with `by_values` by what it holds too."""
    plain = plain_name(name)
    is_named = bool(re.fullmatch(_STATUS, plain) or (by_values and re.fullmatch(_CODED_STATUS, plain)))
    if not is_named and not (by_values and _holds_statuses(reader, name, closed)):
        return None
    levels = reader.levels(name)
    of_closed, of_open = (
        np.bincount(levels.codes[rows] + 1, minlength=len(levels.labels) + 1) for rows in (closed, ~closed)
    )
    held = [levels.labels[code] for code in np.flatnonzero(of_closed[1:])]
    if re.fullmatch(_PERHAPS_AN_ATTRIBUTE, plain) and _spread_alike(of_closed[1:], of_open[1:]):
        return None
    if len(held) > 1:
        return _several_endings(name, listed(list(map(quoted, held)), 6), is_named)
    if not by_values:
        return None
    if held and re.fullmatch(_RULES_OUT, fold(held[0])) and 2 * of_closed[0] > of_closed.sum():  # 0 is for empty
        return _several_endings(name, f"{quoted(held[0])} or nothing", is_named)
    return _undated_ending(reader, name, levels, closed, held)


def _spread_alike(of_closed: Ints, of_open: Ints) -> bool:
    """Whether open cases have several of the closed ones' values, and those are most of them."""
    shared = (of_closed > 0) & (of_open > 0)
    return bool(np.count_nonzero(shared) > 1 and of_closed[shared].sum() >= 0.8 * of_closed.sum())


def _flags(name: str) -> str:
    return f"give --event {as_argument(name)} and --event-value V"


def _several_endings(name: str, values: str, is_named: bool) -> Fault:
    held = f"it holds {values} for cases with a closed date"
    problem = f"{held}, so not all of them may have had the event"
    if not is_named:
        problem = f"{held}; if that is how they ended, not all of them may have had the event"
    return Fault(problem, f"{_flags(name)}, or --event '' if every closed case had it", None, name, (Setting.EVENT,))


def _undated_ending(reader: CellReader, name: str, levels: Levels, closed: Bools, held: list[str]) -> Fault | None:
    """A value that every open case has too tells nothing."""
    endings = [
        code for code, label in enumerate(levels.labels) if label in held or re.fullmatch(_RULES_OUT, fold(label))
    ]
    undated = np.flatnonzero(~closed & np.isin(levels.codes, endings))
    if not len(undated):
        return None
    label = levels.labels[levels.codes[undated[0]]]
    if label in held and (levels.codes[~closed] == levels.codes[undated[0]]).all():
        return None
    holds = f"it holds {quoted(label)}, as every closed case does" if label in held else f"it holds {quoted(label)}"
    problem = f"{holds}, but this row has no closed date ({len(undated):,} in all), so it would count as still open"
    advice = f"fill the date in, {_flags(name)}, or --event '' if it is open"
    return Fault(problem, advice, int(reader.table.lines[undated[0]]), name, (Setting.EVENT,))


def _holds_statuses(reader: CellReader, name: str, closed: Bools) -> bool:
    """Usual words for endings; or a few words for the open cases, and a few others for the closed."""
    of_closed, of_open = (_shares_of_words(reader, name, rows) for rows in (closed, ~closed))
    if len(words := of_closed.keys() | of_open.keys()) > _MOST_STATUSES:
        return False
    endings = [share for word, share in of_closed.items() if re.fullmatch(_ENDING, word)]
    if len(endings) > 1 and sum(endings) >= 0.5:
        return True
    if any(
        share >= 0.1 and word not in of_open and re.fullmatch(_RULES_OUT, word) for word, share in of_closed.items()
    ):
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
        if word[:1].isalpha() and not reader.markers.is_missing(word) and not re.fullmatch(_NOBODY_YET, word)
    }
