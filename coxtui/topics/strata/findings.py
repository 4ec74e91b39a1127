"""Each stratum's baseline, for one and the same case."""

from typing import NamedTuple

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.analysis import Analysis
from coxtui.model.arrays import Floats
from coxtui.topics.shared.typical import typical_row


class StratumBaseline(NamedTuple):
    label: str
    time: Floats
    cumulative_hazard: Floats
    followed_until: float


def stratum_baseline(analysis: Analysis, stratum: int) -> StratumBaseline:
    """At the fit."""
    risk, baseline = analysis.risk, curves.baseline(analysis, 0, None)
    log_weight = baseline.log_weights(analysis.cohort.x[:, [typical_row(analysis)]], np.array([stratum]))[0]
    steps = slice(*risk.stratum_steps[stratum : stratum + 2])
    last = float(risk.time[risk.stratum.searchsorted(stratum, side="right") - 1])
    label = analysis.ledger.strata[stratum] if analysis.ledger.strata else ""
    return StratumBaseline(
        label, risk.step_time[steps], np.exp(np.minimum(baseline.log_hazard[steps] + log_weight, 300)), last
    )
