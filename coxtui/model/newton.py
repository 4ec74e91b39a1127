"""Newton–Raphson with step halving, one visible iteration at a time.

It works on terms divided by their standard deviations, so that no tolerance depends on a unit.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coxtui.model import progress
from coxtui.model.arrays import Floats
from coxtui.model.cohort import Cohort
from coxtui.model.likelihood import Likelihood

MAX_ITERATIONS = 100
TOLERANCE = 1e-9
# A step that changes weights by more than exp(this) can land where no curvature is left to measure.
LONGEST_LEAP = 20.0


@dataclass(frozen=True, eq=False)
class Iterate:
    beta: Floats
    log_likelihood: float
    score: Floats
    information: Floats
    magnitude: Floats  # see Likelihood.magnitude
    halvings: int = 0  # of the step that led here

    def only(self, terms: list[int]) -> Iterate:
        information = self.information[np.ix_(terms, terms)]
        return Iterate(self.beta[terms], self.log_likelihood, self.score[terms], information, self.magnitude[terms])

    def informative(self, tolerance: float) -> list[int]:
        """The terms that vary within risk sets in a way that the earlier ones do not."""
        return independent(self.information, self.magnitude * tolerance)

    def absorbing(self, kept: list[int]) -> dict[int, list[int]]:
        """For each term that is not kept, the kept ones that it follows from."""
        found = {}
        for line in sorted(set(range(len(self.beta))) - set(kept)):
            parts = np.linalg.solve(self.information[np.ix_(kept, kept)], self.information[kept, line])
            found[line] = [term for term, part in zip(kept, parts, strict=True) if abs(part) > 1e-6]
        return found

    @cached_property
    def flat(self) -> bool:
        """Whether, in some direction, the curvature is lost in rounding error."""
        return len(independent(self.information, self.magnitude * 1e-14 + 1e-100)) < len(self.beta)

    @cached_property
    def step(self) -> Floats:
        """To the top of the parabola. Where there is none, a little added curvature gives a long step uphill."""
        added = np.diag(self.magnitude * 1e-10 + 1e-10) if self.flat else 0.0
        return np.linalg.solve(self.information + added, self.score)


def independent(matrix: Floats, noise: Floats) -> list[int]:
    """The lines of a variance matrix that keep more than `noise` once the earlier ones are swept out."""
    rest = matrix.copy()
    kept = []
    for line in range(len(rest)):
        if rest[line, line] > noise[line]:
            kept.append(line)
            rest -= np.outer(rest[line], rest[line] / rest[line, line])
    return kept


def measure(likelihood: Likelihood, x: Floats, beta: Floats, halvings: int = 0) -> Iterate:
    information = likelihood.information(x, likelihood.moments(x))
    return Iterate(beta, likelihood.value, likelihood.score(x), information, likelihood.magnitude(x), halvings)


def climb(cohort: Cohort, x: Floats, start: Iterate, offset: Floats | float = 0.0) -> Iterator[tuple[Iterate, bool]]:
    """Yield each iterate from `start` on, and whether it is the maximum. Stops early on a plateau."""
    here, eta = start, start.beta @ x + offset
    for _ in range(MAX_ITERATIONS):
        if here.flat and np.abs(here.score).max() < 1e-7:
            yield here, False
            return
        step = here.step
        change = step @ x
        leap = float(np.ptp(change))
        # The second test is for a huge outlier, whose spread puts the first beneath rounding error.
        done = np.abs(step).max(initial=0.0) < TOLERANCE or (step @ here.score < 1e-20 and leap < 1e-3)
        yield here, bool(done) and not here.flat
        if done:
            return
        longest = max(LONGEST_LEAP, float(np.ptp(eta)))
        floor = here.log_likelihood - 1e-12 * (abs(here.log_likelihood) + longest)
        halvings = 0
        while leap > longest or (likelihood := Likelihood(cohort, eta + change)).value < floor:
            step, change, leap, halvings = step / 2, change / 2, leap / 2, halvings + 1
            progress.report()
        eta += change
        del change
        progress.report()
        here = measure(likelihood, x, here.beta + step, halvings)
        del likelihood  # or it would be held while the next one is made
