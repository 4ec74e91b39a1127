"""The ratio with censored cases kept, dropped, and counted as events."""

from enum import StrEnum, auto

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.jobs import result
from coxtui.model import censoring
from coxtui.model.fit import Estimate


class Treatment(StrEnum):
    KEEP = auto()
    DROP = auto()
    AS_EVENTS = auto()


@result("Refitting", fit_passes(3), refits=True)
def treatments(analysis: Analysis, term: int) -> dict[Treatment, Estimate]:
    return {
        Treatment.KEEP: analysis.fit().estimate(term),
        Treatment.DROP: analysis.refitted(censoring.without_censored(analysis.cohort), term),
        Treatment.AS_EVENTS: analysis.refitted(censoring.censored_as_events(analysis.cohort), term),
    }
