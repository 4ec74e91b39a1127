"""The same cases under other stories about the censored ones."""

import numpy as np

from coxtui.model.arrays import Bools
from coxtui.model.cohort import Cohort


def without_censored(cohort: Cohort) -> Cohort:
    """A usual mistake: keep only the cases that had the event."""
    of_row = cohort.cases.of_row
    return cohort.altered(keep=(np.bincount(of_row, cohort.risk.event) > 0)[of_row])


def censored_as_events(cohort: Cohort) -> Cohort:
    """The other usual mistake."""
    return cohort.altered(event=cohort.risk.event | cohort.censored)


def supposing(cohort: Cohort, ended_at_once: Bools, lasted: Bools, share: float) -> Cohort:
    """As if a share of some censored cases had the event as they left, and of others outlasted the ledger."""
    risk = cohort.risk
    return cohort.altered(
        event=risk.event | _evenly(cohort.censored & ended_at_once, share),
        time=np.where(_evenly(cohort.censored & lasted, share), risk.last_time, risk.time),
    )


def _evenly(among: Bools, share: float) -> Bools:
    """A share of the marked rows, spread evenly through time."""
    return among & (np.diff(np.floor(np.cumsum(among) * share + 0.5), prepend=0) > 0)
