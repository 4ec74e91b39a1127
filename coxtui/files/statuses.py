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
_CODED_STATUS = r"(status|outcome|resolution)_?(code|id)|is_?won"
_WHY_IT_ENDED = r"(termination|exit|leaving|cancell?ation)_reason"
_TELLS_WHO_ENDED = rf"(is_)?(active|open|closed)|(\w+_)?stage|{_WHY_IT_ENDED}"
_PERHAPS_AN_ATTRIBUTE = r"state|\w+_(status|state|result|outcome)"  # such as a US state, or a marital status
_RULES_OUT = r"cancell?ed|rejected|declined|withdrawn|withdrew|abandoned|duplicate|void|written off|died|deceased"
_SURELY_OVER = rf"(closed\W+)?({_RULES_OUT}|lost|charged off|resigned|terminated)"
_ENDING = rf"(closed\W+)?({_RULES_OUT}|won|lost|resolved|solved|completed|done|hired|accepted|paid)"
_NOBODY_YET = r"unassigned|not assigned|nobody|none|tbd|unpaid"
_FEWEST, _SAMPLE = 5, 500  # of the open cases, and of the closed
_MOST_STATUSES = 12


def status_fault(reader: CellReader, name: str, closed: Bools, by_values: bool) -> Fault | None:
    """A status is known by its name, and with `by_values` by what it holds too."""
    plain = plain_name(name)
    is_named = bool(re.fullmatch(_STATUS, plain) or (by_values and re.fullmatch(_CODED_STATUS, plain)))
    is_status = is_named or (by_values and _holds_statuses(reader, name, closed))
    if not is_status and not (by_values and re.fullmatch(_TELLS_WHO_ENDED, plain)):
        return None
    levels = reader.levels(name)
    of_closed, of_open = (
        np.bincount(levels.codes[rows] + 1, minlength=len(levels.labels) + 1) for rows in (closed, ~closed)
    )
    held = [levels.labels[code] for code in np.flatnonzero(of_closed[1:])]
    is_attribute = re.fullmatch(_PERHAPS_AN_ATTRIBUTE, plain) and _spread_alike(of_closed[1:], of_open[1:])
    if is_attribute or _are_places(plain, held):
        return None
    if len(held) > 1 and is_status:
        return _several_endings(name, listed(list(map(quoted, held)), 6))
    if len(held) > 1 and not re.fullmatch(_WHY_IT_ENDED, plain):  # such as a tumour's stage
        return None
    if not by_values:
        return None
    if held and re.fullmatch(_RULES_OUT, fold(held[0])) and 2 * of_closed[0] > of_closed.sum():  # 0 is for empty
        return _several_endings(name, f"{quoted(held[0])} or nothing")
    return _undated_ending(reader, name, levels, closed, held)


def has_surely_ended(status: str) -> bool:
    return bool(re.fullmatch(_SURELY_OVER, fold(status)))


def _spread_alike(of_closed: Ints, of_open: Ints) -> bool:
    """Whether open cases have several of the closed ones' values, and those are most of them."""
    shared = (of_closed > 0) & (of_open > 0)
    return bool(np.count_nonzero(shared) > 1 and of_closed[shared].sum() >= 0.8 * of_closed.sum())


def _are_places(plain: str, held: list[str]) -> bool:
    return plain == "state" and len(held) > 2 and all(re.fullmatch("[A-Z]{2,3}", label) for label in held)


def _several_endings(name: str, values: str) -> Fault:
    problem = (
        f"it holds {values} for cases with a closed date; "
        "if that is how they ended, some did not end in the way that you are timing"
    )
    advice = (
        f"if so, give --event {as_argument(name)} and --event-value V for the ending that you are timing; "
        "if every closed case counts, give --event ''"
    )
    return Fault(problem, advice, None, name, (Setting.EVENT,))


def _undated_ending(reader: CellReader, name: str, levels: Levels, closed: Bools, held: list[str]) -> Fault | None:
    """A value that every open case has too tells nothing."""
    endings = [code for code, label in enumerate(levels.labels) if label in held or has_surely_ended(label)]
    undated = np.flatnonzero(~closed & np.isin(levels.codes, endings))
    if not len(undated):
        return None
    label = levels.labels[levels.codes[undated[0]]]
    if label in held and (levels.codes[~closed] == levels.codes[undated[0]]).all():
        return None
    holds = f"it holds {quoted(label)}, as every closed case does" if held == [label] else f"it holds {quoted(label)}"
    problem = f"{holds}, but this row has no closed date ({len(undated):,} in all), so it would count as still open"
    advice = "fill the date in, or give --event '' if it is still open"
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
