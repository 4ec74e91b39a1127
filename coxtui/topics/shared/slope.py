"""The log likelihood's slope, event by event."""

from dataclasses import dataclass

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import result
from coxtui.model.arrays import Floats


@dataclass(frozen=True, eq=False)
class Slope:
    """For each event time in order: the total x of those that ended, the model's expectation, and the gap."""

    observed: Floats
    expected: Floats
    gap: Floats

    @property
    def value(self) -> float:
        return float(self.gap.sum())


@result("Finding the slope", 3, bulky=True)
def slope(analysis: Analysis, term: int, beta: float) -> Slope:
    return Slope(*analysis.along(term).observed_and_expected(beta))
