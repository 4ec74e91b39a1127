"""Reads the column that says whether the event happened."""

import re
from dataclasses import dataclass

import numpy as np

from coxtui.files.cells import Levels, fold, read_levels
from coxtui.files.faults import Fault, Faults, Question, listed, quoted
from coxtui.files.roles import plain_name
from coxtui.files.settings import Settings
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
    return [index for index, key in enumerate(keys) if key in OPPOSITES]


def event_levels(name: str, levels: Levels, event_value: str | None) -> list[int] | None:
    """The levels that mean the event; None if that is unclear, or if none has the stated value."""
    if event_value is None:
        return usual_event_levels(name, levels)
    found = levels.find(event_value)
    return None if found is None else [found]


def read_events(table: Table, name: str, settings: Settings, faults: Faults) -> Events:
    levels = read_levels(table[name])
    tally = [f"{quoted(label)} ({count:,})" for label, count in zip(levels.labels, levels.counts, strict=True)]
    meaning = event_levels(name, levels, settings.event_value)
    competing = [code for code in map(levels.find, settings.competing or ()) if code is not None]
    notes = []
    if meaning is None:
        faults.add(_unclear(table, name, levels, tally, settings.event_value))
    elif both := set(meaning) & set(competing):
        problem = f"{quoted(levels.labels[both.pop()])} is the event, so it cannot also be --competing"
        faults.add(Fault(problem, "name only the values that rule the event out", column=name))
    elif settings.event_value is not None:
        notes.append(_note(name, tally, meaning, competing))
    return Events(levels, _having(levels, meaning or []), _having(levels, competing), notes)


def _having(levels: Levels, codes: list[int]) -> Bools:
    return np.isin(np.arange(len(levels.labels) + 1), codes)[levels.codes]


def _note(name: str, tally: list[str], meaning: list[int], competing: list[int]) -> str:
    note = f"in column {name}, {tally[meaning[0]]} is the event"
    if competing:
        note += f"; ruling it out: {listed([tally[code] for code in competing])}"
    if censored := [entry for code, entry in enumerate(tally) if code not in (*meaning, *competing)]:
        note += f"; censored: {listed(censored, 40)}"
    return note


def _unclear(table: Table, name: str, levels: Levels, tally: list[str], event_value: str | None) -> Fault:
    if event_value is not None:
        problem = f"there are no events: no row has the --event-value {quoted(event_value)}, only {listed(tally)}"
        return Fault(problem, column=name, settled_by=Question.EVENT_VALUE)
    advice = f"it holds {listed(tally)}, so say which value means the event with --event-value V"
    odd = [index for index, label in enumerate(levels.labels) if fold(label) not in {*OPPOSITES, *OPPOSITES.values()}]
    if not odd:
        problem = "its name leaves it unclear which value means the event"
        return Fault(problem, advice, column=name, settled_by=Question.EVENT_VALUE)
    row = int(np.isin(levels.codes, odd).argmax())
    problem = f"{quoted(table[name][row])} is not 0 or 1, yes or no, true or false"
    return Fault(problem, advice, int(table.lines[row]), name, Question.EVENT_VALUE)
