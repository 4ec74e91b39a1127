"""The arithmetic of concordance, and of what was predicted and observed for the later cases."""

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.analysis import Analysis
from coxtui.analysis.support import Support
from coxtui.analysis.supposing import Supposed
from coxtui.document.working import Op, Working
from coxtui.model.cohort import Cohort
from coxtui.model.concordance import comparable_pairs
from coxtui.model.refusal import Refusal
from coxtui.session.state import State
from coxtui.topics.later import findings
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.arithmetic import worked
from coxtui.topics.workings.modelled import Population, Prediction
from coxtui.topics.workings.observed import Seen, as_share, supported
from coxtui.topics.workings.source import Source


def _concordance(label: str, value: float, cohort: Cohort) -> Working:
    pairs = comparable_pairs(cohort.risk)
    if not pairs:
        raise Refusal("no two cases can be put in order")
    meaning = "Each event makes a pair with every case that was at risk then and outlasted it."
    right = Working(
        "pairs in the right order",
        round(2 * value * pairs) / 2,
        meaning="The one with the higher weight had the event. Equal weights count half.",
    )
    return as_share(worked(label, Op.DIVIDE, right, Working("comparable pairs", pairs, meaning=meaning), value=value))


def _needs_fit(state: State) -> None:
    if not state.analysis.fit().converged:
        raise Refusal("this needs a fitted model")


def own_concordance(state: State) -> Working:
    _needs_fit(state)
    return _concordance("concordance, fitted cases", findings.own_concordance(state.analysis), state.analysis.cohort)


def _later(state: State) -> Source:
    _needs_fit(state)
    if state.analysis.later is None:
        raise Refusal("there are no later cases")
    return Source(Voice(Analysis(state.analysis.later), state.term), foreign=True)


def later_concordance(state: State) -> Working:
    cohort = _later(state).cohort
    return _concordance("concordance, later cases", findings.later_concordance(state.analysis), cohort)


def _calibrated(state: State) -> Source:
    source = _later(state)
    if isinstance(findings.calibration(state.analysis, state.horizon), findings.NoCalibration):
        raise Refusal("the probabilities are withheld")
    return source


def predicted(state: State) -> Working:
    source = _calibrated(state)
    cases = Population.as_they_are(
        Prediction(state.at_fit(), state.horizon, Supposed()), source, np.flatnonzero(source.cohort.last_rows)
    )
    return cases.probability(f"predicted by {source.voice.time(state.horizon)}, later cases", state.horizon)


def observed(state: State) -> Working:
    source = _calibrated(state)
    everyone = np.ones(source.cohort.size, dtype=bool)
    curve = curves.observed_curve(source.cohort, Support(source.voice.ledger), everyone)
    incidence = supported(source.voice, curve, state.horizon)
    return Seen(source, incidence, lambda: everyone, "later cases").probability(state.horizon)
