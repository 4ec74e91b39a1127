"""coxtui from a notebook: load a ledger, fit it, and ask it questions."""

from os import PathLike, fspath
from typing import Any

from coxtui.analysis.at_betas import steps
from coxtui.files.faults import LedgerError
from coxtui.files.formats.typed import read_frame
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.reading import Draft, open_ledger
from coxtui.files.settings import Settings
from coxtui.files.sidecar import About
from coxtui.model import fit as fitting
from coxtui.model.fit import Fit
from coxtui.model.profile import profile_interval
from coxtui.model.refusal import Refusal
from coxtui.model.steps import Steps
from coxtui.questions import baselines, by_group, difference, leave_out, log_minus_log, predict, report, shape

__all__ = [
    "Fit",
    "Ledger",
    "LedgerError",
    "Steps",
    "baselines",
    "by_group",
    "difference",
    "fit",
    "leave_out",
    "load",
    "log_minus_log",
    "predict",
    "profile_interval",
    "report",
    "shape",
    "steps",
]


def load(ledger: str | PathLike[str] | Any, **settings: Any) -> Ledger:
    """Open a file, a bundled ledger, or a pandas or Polars data frame. The keywords are those of the [model] table."""
    given = Settings.of(settings)
    if isinstance(ledger, str | PathLike):
        return open_ledger(fspath(ledger), given)
    if not hasattr(type(ledger), "shape"):
        raise Refusal(f"give a path, a bundled ledger's name or a data frame, not a {type(ledger).__name__}")
    return Draft(Origin("data-frame", None, False, given), read_frame(ledger), given, About()).build()


def fit(ledger: Ledger) -> Fit:
    return fitting.fit(ledger.cohort)
