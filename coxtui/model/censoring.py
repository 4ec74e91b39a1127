"""The same cases under other stories about the censored ones."""

import numpy as np

from coxtui.model.arrays import Bools
from coxtui.model.cohort import Cohort


def without_censored(cohort: Cohort) -> Cohort:
    """A usual mistake: keep only the cases whose outcome is known."""
    return cohort.altered(keep=~cohort.in_cases_with(cohort.censored))


def censored_as_events(cohort: Cohort) -> Cohort:
    """The other usual mistake."""
    return cohort.altered(event=cohort.risk.event | cohort.censored)


def supposing(cohort: Cohort, ended_at_once: Bools, lasted: Bools) -> Cohort:
    """As if some censored rows had the event as they left, and others outlasted the ledger."""
    risk = cohort.risk
    return cohort.altered(event=risk.event | ended_at_once, time=np.where(lasted, risk.last_time, risk.time))


def evenly(among: Bools, share: float) -> Bools:
    """A share of the marked rows, spread evenly through time."""
    return among & (np.diff(np.floor(np.cumsum(among) * share + 0.5), prepend=0) > 0)
