"""One Newton step as a picture: the likelihood along its line, and the parabola that stood in for it."""

from dataclasses import dataclass

import numpy as np

from coxtui.model import progress
from coxtui.model.arrays import Floats
from coxtui.model.cohort import Cohort
from coxtui.model.fit import Iteration
from coxtui.model.likelihood import Likelihood


@dataclass(frozen=True, eq=False)
class Parabola:
    """Positions along the line are given as the β of one term."""

    start: float
    height: float
    slope: float
    curvature: float
    beta: Floats
    log_likelihood: Floats

    def at(self, beta: Floats | float) -> Floats:
        gap = np.asarray(beta) - self.start
        return self.height + self.slope * gap - self.curvature * gap**2 / 2


def parabola(cohort: Cohort, iteration: Iteration, term: int, widest: float) -> Parabola:
    """Seen through `term`, with at most `widest` to spare on each side of the step."""
    step = iteration.aim - iteration.beta
    moves = abs(step[term]) * cohort.spread[term] > 1e-6
    direction = step / step[term] if moves else np.eye(cohort.terms)[term]
    curvature = float(direction @ iteration.information @ direction)
    margin = min(widest, 2 / np.sqrt(curvature)) if curvature > 0 else widest
    start, aim = float(iteration.beta[term]), float(iteration.aim[term])
    beta = np.linspace(min(start, aim) - margin, max(start, aim) + margin, 31)
    here, along = cohort.log_weights(iteration.beta), cohort.log_weights(direction)
    heights = []
    for index, value in enumerate(beta):
        heights.append(Likelihood(cohort, here + (value - start) * along).value)
        progress.report(index / len(beta))
    slope = float(iteration.slope @ direction)
    return Parabola(start, iteration.log_likelihood, slope, curvature, beta, np.array(heights))
