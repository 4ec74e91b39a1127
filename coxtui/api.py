"""coxtui from a notebook: load a ledger, get its steps, and fit it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from coxtui.files.faults import LedgerError
from coxtui.files.ledger import Ledger
from coxtui.files.reading import open_ledger
from coxtui.files.settings import CHOICES, Settings
from coxtui.model import fit as fitting
from coxtui.model.fit import Fit
from coxtui.model.grid import check_beta
from coxtui.model.profile import profile_interval
from coxtui.model.refusal import Refusal
from coxtui.model.steps import Slice, Steps

__all__ = ["Fit", "Ledger", "LedgerError", "Steps", "fit", "load", "profile_interval", "steps"]


def load(ledger: str | Path, **settings: Any) -> Ledger:
    """Open a file or a bundled ledger. The keywords are those of the TOML file's [model] table."""
    if covariates := settings.get("covariates"):
        settings["covariates"] = (covariates,) if isinstance(covariates, str) else tuple(covariates)
    if (competing := settings.get("competing")) is not None:
        values = competing if isinstance(competing, list | tuple) else [competing]
        settings["competing"] = tuple(str(value) for value in values if value != "")
    if settings.get("event_value") is not None:
        settings["event_value"] = str(settings["event_value"])
    settings["reference"] = {column: str(level) for column, level in settings.get("reference", {}).items()}
    for name, choices in CHOICES.items():
        if settings.get(name) not in (None, *choices):
            raise Refusal(f"{name} must be one of {', '.join(choices)}")
    return open_ledger(ledger, Settings(**settings))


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
