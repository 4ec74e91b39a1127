"""coxtui from a notebook: load a ledger, get its steps, and fit it."""

from collections.abc import Sequence
from os import PathLike, fspath
from typing import Any

import numpy as np

from coxtui.files.faults import LedgerError
from coxtui.files.formats.typed import read_frame
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.reading import Draft, open_ledger
from coxtui.files.settings import Settings
from coxtui.files.sidecar import About
from coxtui.model import fit as fitting
from coxtui.model.fit import Fit
from coxtui.model.grid import check_beta
from coxtui.model.profile import profile_interval
from coxtui.model.refusal import Refusal
from coxtui.model.steps import Slice, Steps

__all__ = ["Fit", "Ledger", "LedgerError", "Steps", "fit", "load", "profile_interval", "steps"]


def load(ledger: str | PathLike[str] | Any, **settings: Any) -> Ledger:
    """Open a file, a bundled ledger, or a pandas or Polars data frame. The keywords are those of the [model] table."""
    given = Settings.of(settings)
    if isinstance(ledger, str | PathLike):
        return open_ledger(fspath(ledger), given)
    if not hasattr(type(ledger), "shape"):
        raise Refusal(f"give a path, a bundled ledger's name or a data frame, not a {type(ledger).__name__}")
    return Draft(Origin("data-frame", None, False, given), read_frame(ledger), given, About()).build()


def steps(ledger: Ledger, beta: float | Sequence[float] | None = None) -> Steps:
    """Each event time's part in the likelihood, at one β for each term; by default, all 0."""
    cohort, names = ledger.cohort, ledger.term_names
    values = np.zeros(cohort.terms) if beta is None else np.atleast_1d(np.asarray(beta, dtype=float))
    if len(values) != cohort.terms:
        raise Refusal(f"β needs one value for each term ({', '.join(names)}): {len(names)}, not {len(values)}")
    for term, value in enumerate(values):
        check_beta(cohort, term, value)
    return Slice(cohort, values, 0).steps(values[0])


def fit(ledger: Ledger) -> Fit:
    return fitting.fit(ledger.cohort)
