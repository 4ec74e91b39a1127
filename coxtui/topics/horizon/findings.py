"""Two groups by one horizon."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from coxtui.analysis.curves import Outcome, SupportedCurve
from coxtui.model.incidence import Incidence


@dataclass(frozen=True)
class Contrast:
    """The group that a ratio is about, against the one that it is compared with. What is withheld is NaN."""

    own: Outcome
    base: Outcome
    comparable: bool = True

    @classmethod
    def of(cls, pair: Sequence[SupportedCurve[Incidence]], horizon: float, comparable: bool = True) -> "Contrast":
        return cls(pair[0].by(horizon), pair[1].by(horizon), comparable)

    @property
    def difference(self) -> float:
        return self.own.probability - self.base.probability if self.comparable else math.nan

    @property
    def log_ratio(self) -> float:
        """NaN unless both probabilities are above 0."""
        if self.comparable and self.own.probability > 0 and self.base.probability > 0:
            return math.log(self.own.probability) - math.log(self.base.probability)
        return math.nan

    @property
    def mean_difference(self) -> float:
        return self.own.restricted_mean - self.base.restricted_mean if self.comparable else math.nan
