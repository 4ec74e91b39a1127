"""Cases that the model is asked about: some columns are set, and the rest are each of the ledger's cases' own."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from coxtui.files.ledger import Ledger
from coxtui.model.arrays import Floats, Ints
from coxtui.model.terms import Variable


class Supposed(NamedTuple):
    values: tuple[tuple[Variable, float], ...] = ()
    stratum: int | None = None

    @classmethod
    def of(cls, values: Mapping[Variable, float], stratum: int | None = None) -> Supposed:
        return cls(tuple(sorted(values.items(), key=lambda each: each[0].name)), stratum)

    @property
    def settings(self) -> dict[Variable, float]:
        return dict(self.values)

    def is_whole(self, ledger: Ledger) -> bool:
        """Whether it is one case, with nothing left to average over."""
        return len(self.values) == len(ledger.formula.variables) and (
            self.stratum is not None or len(ledger.strata) < 2
        )


class Cases(NamedTuple):
    x: Floats
    strata: Ints


def rows_behind(ledger: Ledger, supposed: Supposed) -> Ints:
    """Of the cohort, whose other values the supposed cases have."""
    return np.arange(1) if supposed.is_whole(ledger) else np.flatnonzero(ledger.cohort.last_rows)


def cases_if(ledger: Ledger, supposed: Supposed, rows: Ints | None = None) -> Cases:
    """All of them, or those for some of the rows behind them."""
    cohort, chosen = ledger.cohort, rows_behind(ledger, supposed) if rows is None else rows
    x = ledger.formula.set_to(
        cohort.x.take(chosen, axis=1), supposed.settings, lambda each: ledger.values_of(each, chosen)
    )
    return Cases(x, cohort.risk.stratum[chosen] if supposed.stratum is None else np.full(len(chosen), supposed.stratum))


def contrast(ledger: Ledger, one: Supposed, other: Supposed) -> Floats | None:
    """How far apart their terms are; None if no one hazard ratio lies between them."""
    return ledger.formula.contrast(one.settings, other.settings) if one.stratum == other.stratum else None
