"""Ledgers like a given one, with other or fewer numbers, for exercises."""

from dataclasses import replace

import numpy as np

from coxtui.files.ledger import Ledger, Origin
from coxtui.files.reading import Draft
from coxtui.files.table import Column, Table
from coxtui.model.arrays import Ints
from coxtui.model.refusal import Refusal

BY_HAND = 12  # rows


def can_be_redrawn(ledger: Ledger) -> bool:
    is_plain = ledger.cohort.risk.entry is None and ledger.cohort.owner is None
    return len(ledger.table) <= BY_HAND and bool(ledger.settings.time) and is_plain


def redrawn(ledger: Ledger, random: np.random.Generator) -> Ledger:
    """With whole times that all differ, and each other column shuffled."""
    table, settings = ledger.table, ledger.settings
    count = max(min(len(table), 4), len(table) - int(random.integers(3)))
    times = np.sort(random.choice(count + 4, count, replace=False)) + 1

    def shuffled(column: Column) -> Column:
        if column.name == settings.time:
            return Column.of(column.name, map(str, times.tolist()))
        return column.take(np.arange(count) if column.name == settings.id else random.permutation(len(table))[:count])

    table = replace(table, columns=tuple(map(shuffled, table.columns)), lines=table.lines[:count])
    return _with_table(ledger, table, "with made-up numbers")


def with_events(ledger: Ledger, events: int, random: np.random.Generator) -> Ledger:
    """Cases at random: enough for that many events, at different times if possible, and a few that have none."""
    cohort = ledger.recorded
    case_of_row, risk = cohort.cases.of_row, cohort.risk
    if events > len(risk.event_rows):
        raise Refusal(f"it has {len(risk.event_rows):,} events, not {events:,}")
    rows = random.permutation(risk.event_rows)
    is_first = np.zeros(len(rows), dtype=bool)
    is_first[np.unique(risk.time[rows], return_index=True)[1]] = True
    order = np.array(list(dict.fromkeys(case_of_row[np.append(rows[is_first], rows[~is_first])].tolist())))
    events_of_case = np.bincount(case_of_row, risk.event)
    ending = order[: int(np.searchsorted(np.cumsum(events_of_case[order]), events)) + 1]
    others = random.permutation(np.flatnonzero(events_of_case == 0))
    wanted = min(max(round(events * len(others) / len(risk.event_rows)), 1), events)
    return _with_cases(ledger, np.append(ending, others[:wanted]))


def part(ledger: Ledger, share: float, random: np.random.Generator) -> Ledger:
    count = ledger.recorded.cases.count
    return _with_cases(ledger, random.choice(count, max(1, round(count * share)), replace=False))


def _with_cases(ledger: Ledger, cases: Ints) -> Ledger:
    cohort = ledger.recorded
    rows = np.unique(cohort.source[np.isin(cohort.cases.of_row, cases)])
    return _with_table(ledger, ledger.table.take(rows), f"with {len(cases):,} of its {ledger.words.cases} at random")


def _with_table(ledger: Ledger, table: Table, how: str) -> Ledger:
    about = replace(ledger.about, title=f"{ledger.title}, {how}", description="")
    origin = Origin("sample", None, False, ledger.settings, is_simulated=ledger.origin.bundled)
    return Draft(origin, table, ledger.settings, about).build(like=ledger)
