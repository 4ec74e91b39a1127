"""The profile likelihood: one coefficient is set, and the others are refitted around it."""

from dataclasses import dataclass

import numpy as np

from coxtui.model import progress, robust
from coxtui.model.arrays import Floats
from coxtui.model.distributions import PROFILE_DROP, Z95, ChiSquared, chi_squared
from coxtui.model.fit import Fit, Peak
from coxtui.model.likelihood import Likelihood
from coxtui.model.newton import climb, measure

_SHORT_LEAP = 0.1  # in β·x. A quartic then errs by under 2e-5 of the interval's width, and usually far less


class _Walk:
    """Follows the likelihood's ridge away from the peak, along one term."""

    def __init__(self, peak: Peak, term: int) -> None:
        self._peak = peak
        self.index = peak.terms.index(term)
        self._others = [index for index in range(len(peak.terms)) if index != self.index]
        self.beta = peak.top.beta.copy()
        self._information = peak.top.information

    def _solve(self, values: Floats) -> Floats:
        others = self._information[np.ix_(self._others, self._others)]
        return np.linalg.lstsq(others, values[self._others], rcond=1e-15)[0] if self._others else np.zeros(0)

    def _ridge(self) -> Floats:
        """How far the others fall back as the term rises. Near separation that can be wild, and they stay put."""
        ridge = self._solve(self._information[self.index])
        return ridge if np.abs(ridge).max(initial=0.0) < 1e3 else np.zeros_like(ridge)

    def leap(self, distance: float) -> float:
        """How far apart going that far along the ridge moves any two rows' log weights."""
        direction = np.ones(len(self.beta))
        direction[self._others] = -self._ridge()
        return distance * float(np.ptp(direction @ self._peak.x))

    def go(self, to: float, slack: float) -> tuple[float, float]:
        """The profile's height and slope there. The others are refitted if that would gain more than about `slack`."""
        cohort, x, index, others = self._peak.cohort, self._peak.x, self.index, self._others
        self.beta[others] -= self._ridge() * (to - self.beta[index])
        self.beta[index] = to
        # With many events, steps on the last curvature reach the ridge, and cost far less than measuring it again.
        trusted = 1.0
        while True:
            progress.report()
            likelihood = Likelihood(cohort, self.beta @ x)
            score = likelihood.score(x)
            gain = float(score[others] @ self._solve(score))
            if not slack < gain < trusted:
                break
            self.beta[others] += self._solve(score)
            trusted = gain / 10
        if gain > slack:
            *_, (top, _) = climb(cohort, x[others], measure(likelihood, x[others], self.beta[others]), to * x[index])
            self.beta[others] = top.beta
            likelihood = Likelihood(cohort, self.beta @ x)
            here = measure(likelihood, x, self.beta)
            score, self._information = here.score, here.information
        nudge = self._solve(score)
        self.beta[others] += nudge
        height = likelihood.value + score[others] @ nudge / 2
        return float(height), float(score[index] - self._information[index, others] @ nudge)


def profile_interval(fit: Fit, term: int) -> tuple[float, float]:
    """The β whose profile is within 1.92 of the maximum. NaN where there is no estimate, or there are clusters."""
    if fit.peak is None or not fit.estimate(term).finite or fit.peak.cohort.cluster is not None:
        return np.nan, np.nan
    peak, walk = fit.peak, _Walk(fit.peak, term)
    centre, distance = peak.top.beta[walk.index], Z95 * np.sqrt(peak.covariance[walk.index, walk.index])
    slack = min(1e-4, 1e-8 * len(peak.cohort.risk.event_rows))  # the more events, the truer the estimate of the gain
    if walk.leap(distance) < _SHORT_LEAP:
        height, slope = walk.go(centre + distance, slack)
        ends = distance * _quartic_ends(height - peak.top.log_likelihood, slope * distance)
    else:
        ends = np.array([side * _searched_end(peak, term, side, distance, slack) for side in (-1, 1)])
    low, high = (centre + ends) / peak.spread[walk.index]
    return float(low), float(high)


def _quartic_ends(height: float, slope: float) -> Floats:
    """With many events, one point settles the profile's shape on both sides. That point is at 1: Wald's upper end."""
    excess = height + PROFILE_DROP
    fourth = slope + 2 * PROFILE_DROP - 3 * excess
    curve = [fourth, excess - fourth, -PROFILE_DROP, 0.0, PROFILE_DROP]
    ends = np.array([-1.0, 1.0])
    for _ in range(4):
        ends -= np.polyval(curve, ends) / np.polyval(np.polyder(curve), ends)
    return ends


def _searched_end(peak: Peak, term: int, side: int, distance: float, slack: float) -> float:
    """How far it is from the peak, searching from a first guess."""
    walk = _Walk(peak, term)
    centre, inside, outside = peak.top.beta[walk.index], 0.0, np.inf
    for _ in range(200):
        height, slope = walk.go(centre + side * distance, slack)
        excess = height - peak.top.log_likelihood + PROFILE_DROP
        inside, outside = (distance, outside) if excess > 0 else (inside, distance)
        move = excess / max(-side * slope, 1e-300)
        if abs(move) < 5e-4 * distance and abs(excess) < 2e-3:
            return distance + move
        distance = min(distance + move, 2 * distance)
        if not inside < distance < outside:
            distance = (inside + outside) / 2
    return np.nan


@dataclass(frozen=True, eq=False)
class Profile:
    """The profile of one term at some points."""

    beta: Floats
    height: Floats
    slope: Floats

    def at(self, beta: Floats) -> Floats:
        """Cubic interpolation, for drawing."""
        left = np.clip(np.searchsorted(self.beta, beta) - 1, 0, len(self.beta) - 2)
        width = self.beta[left + 1] - self.beta[left]
        t = (beta - self.beta[left]) / width
        rise = self.height[left + 1] - self.height[left]
        bend = (1 - t) * (self.slope[left] * width - rise) - t * (self.slope[left + 1] * width - rise)
        return self.height[left] + t * rise + t * (1 - t) * bend


def profile(peak: Peak, term: int, low: float, high: float) -> Profile:
    """The profile from `low` to `high`, which lie either side of the estimate and of 0."""
    index = peak.terms.index(term)
    spread, centre = peak.spread[index], peak.top.beta[index]
    points = {float(centre): (peak.top.log_likelihood, 0.0)}
    for end in (low * spread, high * spread):
        walk = _Walk(peak, term)
        stops = set(np.linspace(centre, end, 6)[1:].tolist())
        if centre * (centre - end) >= 0:
            stops.add(0.0)
        for stop in sorted(stops, key=lambda value: abs(value - centre)):
            depth = (stop - centre) ** 2 / peak.covariance[index, index]  # a picture needs only relative precision
            points[stop] = walk.go(stop, 1e-3 * depth)
    beta = np.array(sorted(points))
    height, slope = np.array([points[value] for value in beta]).T
    return Profile(beta / spread, height, slope * spread)


@dataclass(frozen=True)
class TermTests:
    """Of β = 0 for one term, with the others refitted. With clusters they are robust, or else NaN."""

    likelihood_ratio: ChiSquared
    wald: ChiSquared
    score: ChiSquared


def term_tests(fit: Fit, term: int) -> TermTests:
    """The term must have an estimate."""
    peak = fit.peak
    assert peak
    cohort, walk = peak.cohort, _Walk(peak, term)
    for stop in np.linspace(peak.top.beta[walk.index], 0.0, 4)[1:-1] if cohort.terms > 1 else ():
        walk.go(stop, 1.0)  # a long way is safer in stages
    height, _ = walk.go(0.0, 1e-10)
    likelihood = Likelihood(cohort, walk.beta @ peak.x)
    null = measure(likelihood, peak.x, walk.beta)
    wald = fit.estimate(term).wald
    if cohort.cluster is None:
        score = null.score @ np.linalg.lstsq(null.information, null.score, rcond=1e-15)[0]
        return TermTests(chi_squared(2 * (peak.top.log_likelihood - height), 1), wald, chi_squared(score, 1))
    # This line of the inverse takes out of the term's score what the refitted others account for.
    own = np.linalg.pinv(null.information, rcond=1e-15)[[walk.index]]
    sums = own @ robust.cluster_sums(cohort, likelihood.score_residuals(peak.x))
    return TermTests(chi_squared(np.nan, 1), wald, robust.score_test(cohort, sums, own[:, [walk.index]]))
