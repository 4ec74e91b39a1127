"""What the model predicts: S(t) = exp(−H₀(t)·exp(β·x))."""

from dataclasses import dataclass

import numpy as np

from coxtui.model import progress
from coxtui.model.arrays import Floats, Ints
from coxtui.model.cohort import Cohort
from coxtui.model.curve import Curve
from coxtui.model.incidence import Incidence
from coxtui.model.lattice import lattice
from coxtui.model.likelihood import Likelihood
from coxtui.model.ranges import Ranges
from coxtui.model.risk import SAME_TIME
from coxtui.model.weights import SAFE_RANGE

_EXACT_PAIRS = 1_000_000  # above this many case-and-step pairs, a stratum's average is interpolated
_NODE_GAP = 1 / 32


@dataclass(frozen=True, eq=False)
class Baseline:
    """ln H₀ at each step, and the log of its rise there, for a case at its stratum's centre."""

    cohort: Cohort
    beta: Floats
    log_hazard: Floats
    log_rises: Floats

    @classmethod
    def of(cls, cohort: Cohort, beta: Floats) -> Baseline:
        risk = cohort.risk
        likelihood = Likelihood(cohort, cohort.log_weights(beta))
        rises = np.log(likelihood.draws) - likelihood.weights.log_total
        origin = risk.stratum_steps[risk.step_stratum]
        so_far = Ranges(origin, np.arange(1, len(risk) + 1), origin, len(risk))
        if np.ptp(rises) > SAFE_RANGE:
            return cls(cohort, beta, so_far.by_row(rises, np.logaddexp), rises)
        return cls(cohort, beta, np.log(so_far.by_row(np.exp(rises - rises.max()))) + rises.max(), rises)

    def log_weights(self, x: Floats, stratum: Ints) -> Floats:
        return self.cohort.log_weights_of(x, stratum, self.beta)

    def probabilities(self, x: Floats, stratum: Ints, horizon: float) -> Floats:
        """Each row's probability of the event by the horizon."""
        risk = self.cohort.risk
        passed = np.bincount(risk.step_stratum[risk.step_time <= horizon * (1 + SAME_TIME)], minlength=risk.strata)
        log_hazard = np.where(passed > 0, self.log_hazard[risk.stratum_steps[:-1] + passed - 1], -np.inf)
        return 1 - _survival(log_hazard[stratum] + self.log_weights(x, stratum))

    def scaled(self, factor: float) -> Baseline:
        if factor == 1:
            return self
        return Baseline(self.cohort, self.beta, self.log_hazard + np.log(factor), self.log_rises + np.log(factor))

    def _steps_in(self, stratum: int) -> slice:
        return slice(*self.cohort.risk.stratum_steps[stratum : stratum + 2])

    def rises_in(self, stratum: int) -> tuple[Floats, Floats]:
        """A stratum's event times, and the log of H₀'s rise at each."""
        steps = self._steps_in(stratum)
        return self.cohort.risk.step_time[steps], self.log_rises[steps]

    def mean_rates(self, x: Floats, stratum: int, edges: Floats) -> Floats:
        """One case's mean hazard between each pair of times."""
        steps = self._steps_in(stratum)
        passed = np.searchsorted(self.cohort.risk.step_time[steps], edges[1:], side="right")
        log_hazard = np.where(passed > 0, self.log_hazard[steps][passed - 1], -np.inf)
        hazard = np.exp(np.minimum(log_hazard + self.log_weights(x[:, None], np.array([stratum])), 300))
        return np.diff(hazard, prepend=0.0) / np.diff(edges)

    def average_incidence(self, x: Floats, strata: Ints) -> Incidence:
        """The mean over some cases, which are in the order of their strata."""
        curve = self._average_curve(x, strata)
        return Incidence(curve, curve)

    def _average_curve(self, x: Floats, strata: Ints) -> Curve:
        risk = self.cohort.risk
        eta = self.log_weights(x, strata)
        edges = np.searchsorted(strata, np.arange(risk.strata + 1))
        if risk.strata == 1:
            return Curve(risk.step_time, _total_survival(self.log_hazard, eta) / len(eta))
        drops = np.zeros(len(risk))
        for stratum in np.flatnonzero(np.diff(risk.stratum_steps) * np.diff(edges)).tolist():
            steps = self._steps_in(stratum)
            own = eta[edges[stratum] : edges[stratum + 1]]
            drops[steps] = np.diff(_total_survival(self.log_hazard[steps], own), prepend=len(own))
            progress.report()
        order = risk.in_time_order
        return Curve(risk.step_time[order], np.maximum(1 + np.cumsum(drops[order]) / len(eta), 0.0))


def _survival(log_hazard: Floats) -> Floats:
    return np.exp(-np.exp(np.minimum(log_hazard, 10.0)))


def _total_survival(log_hazard: Floats, eta: Floats) -> Floats:
    """Σ over cases of their survival at each step, without visiting every pair when there are many.

    Survival is a smooth function of ln H₀ + β·x, so both are carried to a fine lattice by
    fifth-degree interpolation. The error is below 1e-9.
    """
    if eta.min() == eta.max():
        return len(eta) * _survival(log_hazard + eta[0])
    if len(eta) * len(log_hazard) <= _EXACT_PAIRS:
        return _survival(log_hazard[:, None] + eta).sum(axis=1)
    case_nodes, case_slots, case_weights = lattice(eta, _NODE_GAP)
    step_nodes, step_slots, step_weights = lattice(log_hazard, _NODE_GAP)
    mass = np.bincount(case_slots.ravel(), case_weights.ravel(), len(case_nodes))
    massed = np.append(0.0, np.cumsum(mass))
    # Outside this window of log cumulative hazards, survival is 1 or 0 to within rounding.
    starts, stops = np.searchsorted(case_nodes, -step_nodes - 40), np.searchsorted(case_nodes, -step_nodes + 5)
    at_nodes = np.array(
        [
            massed[start] + _survival(node + case_nodes[start:stop]) @ mass[start:stop]
            for node, start, stop in zip(step_nodes, starts, stops, strict=True)
        ]
    )
    return np.clip((at_nodes[step_slots] * step_weights).sum(axis=0), 0, len(eta))
