"""The likelihood at a β that is given for every term."""

from collections.abc import Sequence

import numpy as np

from coxtui.files.ledger import Ledger
from coxtui.model.grid import check_beta
from coxtui.model.refusal import Refusal
from coxtui.model.steps import Slice, Steps


def steps(ledger: Ledger, beta: float | Sequence[float] | None = None) -> Steps:
    """Each event time's part in the likelihood, at one β for each term; by default, all 0."""
    cohort, names = ledger.cohort, ledger.term_names
    values = np.zeros(cohort.terms) if beta is None else np.atleast_1d(np.asarray(beta, dtype=float))
    if len(values) != cohort.terms:
        raise Refusal(f"β needs one value for each term ({', '.join(names)}): {len(names)}, not {len(values)}")
    for term, value in enumerate(values):
        check_beta(cohort, term, value)
    return Slice(cohort, values, 0).steps(values[0])
