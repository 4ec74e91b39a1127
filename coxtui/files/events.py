"""Reads the column that says whether the event happened."""

import re
from dataclasses import dataclass

import numpy as np

from coxtui.files.cells.levels import Levels
from coxtui.files.cells.markers import fold
from coxtui.files.cells.reader import CellReader
from coxtui.files.faults import Fault, Faults, listed, quoted
from coxtui.files.names import plain_name
from coxtui.files.settings import Setting
from coxtui.files.table import Table
from coxtui.model.arrays import Bools, Ints

OPPOSITES = {"1": "0", "yes": "no", "true": "false", "y": "n", "t": "f"}  # event → censored

# Names under which a 1 is as likely to mean that the event did not happen.
_REVERSED = re.compile(r"(^|_)(r?cens\w*|cnsr|alive|surviv(ed|or)|open|active|ongoing|pending|lost|not?|un\w+ed)($|_)")


@dataclass(frozen=True, eq=False)
class Events:
    levels: Levels
    happened: Bools
    competing: Bools
    notes: list[str]

    @property
    def missing(self) -> Bools:
        return self.levels.codes < 0

    def other_values(self, rows: Ints) -> tuple[str, ...]:
        """The values of these rows that are not the event. An empty cell and the ways to say no count as one."""
        counts = np.bincount(self.levels.codes[rows[~self.happened[rows]]] + 1)
        labels = [("", *self.levels.labels)[code] for code in np.flatnonzero(counts)]
        noes = [label for label in labels if says_no(label)]
        return (*noes[-1:], *(label for label in labels if label not in noes))


def says_no(value: str) -> bool:
    """Whether a value of the event column can only mean that nothing has happened."""
    return not value or fold(value) in (*OPPOSITES.values(), "censored")


def usual_event_levels(name: str, levels: Levels) -> list[int] | None:
    """The levels that mean the event, if the column's name and values leave no doubt."""
    keys = [fold(label) for label in levels.labels]
    if _REVERSED.search(plain_name(name)) or not set(keys) <= {*OPPOSITES, *OPPOSITES.values()}:
        return None
    one, zero = (plain_name(levels.aliases.get(code, "")) for code in "10")
    if _REVERSED.search(one) or one == "living" or re.fullmatch("event|yes|dead|died|death|deceased|failed", zero):
        return None
    return [index for index, key in enumerate(keys) if key in OPPOSITES]


def event_levels(name: str, levels: Levels, values: tuple[str, ...] | None) -> list[int] | None:
    """The levels that mean the event; None if that is unclear, or if none has a stated value."""
    if not values:
        return usual_event_levels(name, levels)
    return codes_of(levels, values) or None


def codes_of(levels: Levels, values: tuple[str, ...] | None) -> list[int]:
    return list(dict.fromkeys(code for code in map(levels.find, values or ()) if code is not None))


def read_events(reader: CellReader, name: str, faults: Faults) -> Events:
    levels, settings = reader.levels(name), reader.settings
    tally = [f"{quoted(label)} ({count:,})" for label, count in zip(levels.labels, levels.counts, strict=True)]
    meaning, competing = event_levels(name, levels, settings.event_value), codes_of(levels, settings.competing)
    notes = []
    if meaning is None:
        faults.add(_unclear(reader.table, name, levels, tally, settings.event_value))
    elif both := set(meaning) & set(competing):
        problem = f"{quoted(levels.labels[both.pop()])} is the event, so it cannot also be --competing"
        faults.add(
            Fault(problem, "name only the values that rule the event out", column=name, settled_by=(Setting.COMPETING,))
        )
    elif settings.event_value:
        notes.append(_note(name, tally, meaning, competing))
    return Events(levels, _having(levels, meaning or []), _having(levels, competing), notes)


def _having(levels: Levels, codes: list[int]) -> Bools:
    is_wanted = np.zeros(len(levels.labels) + 1, dtype=bool)
    is_wanted[codes] = True
    return is_wanted[levels.codes]


def _note(name: str, tally: list[str], meaning: list[int], competing: list[int]) -> str:
    note = f"in column {name}, {' or '.join(tally[code] for code in meaning)} is the event"
    if competing:
        note += f"; ruling it out: {listed([tally[code] for code in competing])}"
    if censored := [entry for code, entry in enumerate(tally) if code not in (*meaning, *competing)]:
        note += f"; censored: {listed(censored, 40)}"
    return note


def _unclear(table: Table, name: str, levels: Levels, tally: list[str], values: tuple[str, ...] | None) -> Fault:
    if values:
        problem = f"there are no events: no row has the --event-value {quoted(values[0])}, only {listed(tally)}"
        return Fault(problem, column=name, settled_by=(Setting.EVENT_VALUE,))
    advice = f"it holds {listed(tally)}, so say which value means the event with --event-value V"
    odd = [index for index, label in enumerate(levels.labels) if fold(label) not in {*OPPOSITES, *OPPOSITES.values()}]
    if not odd:
        cause = f"the label {quoted(levels.aliases['1'])} on 1" if "1" in levels.aliases else "its name"
        problem = f"{cause} leaves it unclear which value means the event"
        return Fault(problem, advice, column=name, settled_by=(Setting.EVENT_VALUE,))
    row = int(np.isin(levels.codes, odd).argmax())
    problem = f"{quoted(table[name][row])} is not 0 or 1, yes or no, true or false"
    return Fault(problem, advice, int(table.lines[row]), name, (Setting.EVENT_VALUE,))
