"""What the checks have found that makes the report's one ratio a poor summary."""

from enum import Enum, auto

from coxtui.analysis.analysis import Analysis
from coxtui.topics.proportional.findings import drift_sources, drift_test, drift_twins
from coxtui.topics.shape.findings import bend_source, bends_itself, straight_lines, swaying_bends
from coxtui.topics.shared.overlap import look_alike
from coxtui.topics.shared.ratio import Evidence
from coxtui.topics.stability.findings import swaying_values


class Doubt(Enum):
    OVERLAPS = auto()
    EXTREME_VALUES = auto()
    BENDS = auto()
    SWAYED_BY_A_BEND = auto()
    ANOTHER_BENDS = auto()
    DRIFTS = auto()
    ANOTHER_DRIFTS = auto()
    IT_OR_ANOTHER_DRIFTS = auto()


def doubt_about(analysis: Analysis, term: int) -> Doubt | None:
    """Each of these can bring on the next, so the first is the one to name. The term must have an estimate."""
    if look_alike(analysis, term):
        return Doubt.OVERLAPS
    if swaying_values(analysis, term):
        return Doubt.EXTREME_VALUES
    is_a_line = analysis.ledger.covariate_of(term) in straight_lines(analysis)
    if is_a_line and bends_itself(analysis, term):
        return Doubt.BENDS
    if swaying_bends(analysis, term):
        return Doubt.SWAYED_BY_A_BEND
    if is_a_line and bend_source(analysis, term):
        return Doubt.ANOTHER_BENDS
    if drift_sources(analysis, term):
        return Doubt.ANOTHER_DRIFTS
    if drift_twins(analysis, term):
        return Doubt.IT_OR_ANOTHER_DRIFTS
    return Doubt.DRIFTS if Evidence.of(drift_test(analysis, term)) is Evidence.FOUND else None
