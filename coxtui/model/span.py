"""How far in time a curve holds."""

from dataclasses import dataclass

import numpy as np

from coxtui.model.risk import SAME_TIME


@dataclass(frozen=True)
class Span:
    """The times that a curve can speak for: after the first entry, and while anyone is followed."""

    since: float = -np.inf
    until: float = np.inf
    earliest: float = 0.0  # none of its cases ends sooner

    @property
    def is_staggered(self) -> bool:
        """Whether it averages over strata, of which some count from before `since`."""
        return self.earliest < self.since

    def starts_after(self, time: float) -> bool:
        return time <= self.since

    def ends_before(self, time: float) -> bool:
        return time > self.until * (1 + SAME_TIME)
