"""A case to stand for the rest."""

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import result


@result("Finding a typical case", 3)
def typical_row(analysis: Analysis) -> int:
    """The one whose weight is the median. It is a real one, so that its terms agree with one another."""
    eta = analysis.fit().held @ analysis.cohort.x
    return int(np.argpartition(eta, len(eta) // 2)[len(eta) // 2])
