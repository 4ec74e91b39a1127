"""Notices an as-of date that is long after a busy ledger's last date, as when today's is given for an old export."""

from typing import NamedTuple

import numpy as np

from coxtui.files.cells.lengths import DAY_IN_MICROSECONDS
from coxtui.model.arrays import Floats

_LAST = 10  # closings. At a steady rate, a gap of three times their span has a chance of one in a million


class Silence(NamedTuple):
    since: str  # a date
    days: int


def silence_before(as_of: float, opened: Floats, closed: Floats) -> Silence | None:
    closings = closed[~np.isnan(closed)]
    if len(closings) <= _LAST or not np.isfinite(as_of):
        return None
    latest = max(closings.max(), np.nanmax(opened, initial=-np.inf))
    gap, span = as_of - latest, latest - np.nanmin(opened, initial=latest)
    recent = latest - np.partition(closings, -_LAST - 1)[-_LAST - 1]
    if gap < max(3 * recent, span / 20, 14 * DAY_IN_MICROSECONDS):  # a desk may close for a holiday
        return None
    return Silence(str(np.datetime64(int(latest // DAY_IN_MICROSECONDS), "D")), int(gap // DAY_IN_MICROSECONDS))
