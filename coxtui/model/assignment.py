"""Three ways to model an attribute that a case gets after time zero. Each adds it as the first term."""

from dataclasses import replace

import numpy as np

from coxtui.model.arrays import Bools, Floats, taken
from coxtui.model.cohort import Cohort
from coxtui.model.risk import SAME_TIME, rank_times


def time_varying(cohort: Cohort, assigned: Floats) -> Cohort:
    """The term is 1 strictly after a row's `assigned` time, which is inf for never. Rows split there."""
    risk = cohort.risk
    entry = np.full(cohort.size, -np.inf) if risk.entry is None else risk.entry
    times, ranks = rank_times(risk.time, entry, np.minimum(assigned, risk.time))
    time, entry, assigned = (times[rank] for rank in ranks)
    from_start = (assigned <= entry) | ((assigned <= 0) & (assigned < time.min()))
    split = np.flatnonzero(~from_start & (assigned < time))
    rows = np.append(np.arange(cohort.size), split)
    time, event = time[rows], risk.event[rows]
    time[split], event[split] = assigned[split], False
    competing = taken(cohort.competing, rows)
    if competing is not None:
        competing[split] = False
    return Cohort.form(
        time,
        event,
        np.vstack([np.append(from_start, np.ones(len(split))), cohort.x[:, rows]]),
        entry=np.append(entry, assigned[split]),
        stratum=risk.stratum[rows],
        owner=cohort.cases.of_row[rows],
        source=cohort.source[rows],
        ties=cohort.ties,
        cluster=taken(cohort.cluster, rows),
        competing=competing,
    )


def copied_back(cohort: Cohort, assigned: Floats) -> Cohort:
    """The mistake: whoever got the attribute while followed is treated as having had it from time zero."""
    return _with_first_term(cohort, cohort.in_cases_with(assigned <= cohort.risk.time))


def at_landmark(cohort: Cohort, assigned: Floats, landmark: float) -> Cohort:
    """Only those still at risk after the landmark, compared by whether they had the attribute by then."""
    landmark *= 1 + SAME_TIME
    return _with_first_term(cohort, assigned <= landmark).altered(keep=cohort.risk.time > landmark)


def assigned_after(cohort: Cohort, assigned: Floats, landmark: float) -> int:
    """How many cases got the attribute while followed, but after the landmark."""
    got_it = (assigned > landmark * (1 + SAME_TIME)) & (assigned <= cohort.risk.time)
    return int(np.count_nonzero(cohort.in_cases_with(got_it) & cohort.last_rows))


def _with_first_term(cohort: Cohort, values: Bools) -> Cohort:
    return replace(cohort, x=np.vstack([values, cohort.x]))
