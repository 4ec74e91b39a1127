"""Reads the column that says whether the event happened."""

import re
from dataclasses import dataclass

import numpy as np

from coxtui.files.cells import Levels, fold, read_levels
from coxtui.files.faults import Fault, Faults, listed, quoted
from coxtui.files.roles import plain_name
from coxtui.files.table import Table
from coxtui.model.arrays import Bools

OPPOSITES = {"1": "0", "yes": "no", "true": "false", "y": "n", "t": "f"}  # event → censored

# Names under which a 1 is as likely to mean that the event did not happen.
_REVERSED = re.compile(r"(^|_)(r?cens\w*|cnsr|alive|surviv(ed|or)|open|active|ongoing|pending|lost|not?|un\w+ed)($|_)")


@dataclass(frozen=True, eq=False)
class Events:
    happened: Bools
    missing: Bools
    notes: list[str]


def usual_event_levels(name: str, levels: Levels) -> list[int] | None:
    """The levels that mean the event, if the column's name and values leave no doubt."""
    keys = [fold(label) for label in levels.labels]
    if _REVERSED.search(plain_name(name)) or not set(keys) <= {*OPPOSITES, *OPPOSITES.values()}:
        return None
    return [index for index, key in enumerate(keys) if key in OPPOSITES]


def read_events(table: Table, name: str, event_value: str | None, faults: Faults) -> Events:
    levels = read_levels(table[name])
    counts = levels.counts.tolist()
    tally = [f"{quoted(label)} ({count:,})" for label, count in zip(levels.labels, counts, strict=True)]
    notes = []
    if event_value is None:
        meaning = usual_event_levels(name, levels)
        if meaning is None:
            faults.add(_unclear(table, name, levels, tally))
    elif (found := levels.find(event_value)) is None:
        meaning = None
        problem = f"there are no events: no row has the --event-value {quoted(event_value)}, only {listed(tally)}"
        faults.add(Fault(problem, None, name, "event_value"))
    else:
        meaning = [found]
        others = listed(tally[:found] + tally[found + 1 :], 40)
        notes.append(f"in column {name}, {tally[found]} is the event" + (f"; censored: {others}" if others else ""))
    return Events(np.isin(np.arange(len(levels.labels) + 1), meaning or [])[levels.codes], levels.codes < 0, notes)


def _unclear(table: Table, name: str, levels: Levels, tally: list[str]) -> Fault:
    advice = f"It holds {listed(tally)}; say which value means the event with --event-value V"
    odd = [index for index, label in enumerate(levels.labels) if fold(label) not in {*OPPOSITES, *OPPOSITES.values()}]
    if not odd:
        return Fault(f"its name leaves it unclear which value means the event. {advice}", None, name, "event_value")
    row = int(np.isin(levels.codes, odd).argmax())
    problem = f"{quoted(table[name][row])} is not 0 or 1, yes or no, true or false. {advice}"
    return Fault(problem, int(table.lines[row]), name, "event_value")
