"""Tells whether two readings of the same rows agree."""

from dataclasses import replace

import numpy as np

from coxtui.files.cells.markers import fold
from coxtui.files.ledger import Ledger
from coxtui.files.settings import Settings
from coxtui.model.arrays import Floats, Ints


def pinned(ledger: Ledger) -> Settings:
    """Its settings, stating what was worked out from the cells, which other cells might settle otherwise."""
    settings, reading = ledger.settings, ledger.reading
    kinds = set(reading.decimals.values())
    decimal = "comma" if "comma" in kinds else "point"
    order = {
        each.name: each.levels for each in ledger.formula.variables if each.levels and each.name not in settings.order
    }
    return replace(
        settings,
        decimal=settings.decimal or decimal,
        dates=reading.date_order or settings.dates,
        order=order | settings.order,
    )


def _places(ledger: Ledger, rows: Ints) -> Ints:
    """Of some table rows among the recorded ones; −1 for a row that is not in the model."""
    places = np.full(len(ledger.table), -1)
    places[ledger.recorded.source] = np.arange(ledger.recorded.size)
    return places[rows]


def _meanings(ledger: Ledger, places: Ints, known: dict[str, int]) -> list[Floats]:
    """Each line holds one thing about these rows. A level is its number in `known`."""
    recorded, risk = ledger.recorded, ledger.recorded.risk
    lines = [
        each[places]
        for each in (risk.time, risk.event, recorded.ended, risk.entry, ledger.assigned)
        if each is not None
    ]
    shift = 0 if ledger.assigned is None else 1
    for variable in ledger.formula.variables[shift:]:
        term = ledger.formula.plain_term(variable)
        values = ledger.values[variable][recorded.source[places]] if term is None else recorded.x[term - shift, places]
        numbered = np.array([known.setdefault(fold(level), len(known)) + 0.5 for level in variable.levels])
        lines.append(numbered[values.astype(int)] if variable.levels else values)
    return [line.astype(float) for line in lines]


def reads_alike(one: Ledger, rows: Ints, other: Ledger, other_rows: Ints) -> bool:
    """For those of some rows that both have in the model."""
    places, other_places = _places(one, rows), _places(other, other_rows)
    both = (places >= 0) & (other_places >= 0)
    known: dict[str, int] = {}
    first, second = _meanings(one, places[both], known), _meanings(other, other_places[both], known)
    return len(first) == len(second) and all(
        np.allclose(*pair, rtol=1e-9, atol=0) for pair in zip(first, second, strict=True)
    )


def same_ledger(one: Ledger, other: Ledger) -> bool:
    """The same cells, the same cases and the same model."""

    def outline(ledger: Ledger) -> object:
        recorded = ledger.recorded
        model = ledger.covariates, ledger.strata, recorded.ties, ledger.settings.landmark, recorded.cluster is None
        return ledger.table.names, len(ledger.table), model, ledger.words, recorded.cases.count

    if outline(one) != outline(other) or not np.array_equal(one.recorded.source, other.recorded.source):
        return False
    pairs = zip(one.table.columns, other.table.columns, strict=True)
    if not all(mine.joined() == theirs.joined() or mine.cells() == theirs.cells() for mine, theirs in pairs):
        return False
    rows = np.arange(len(one.table))
    return reads_alike(one, rows, other, rows)
