"""The maximum of the likelihood, with its standard errors and tests."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from coxtui.model import robust
from coxtui.model.arrays import Floats
from coxtui.model.cohort import Cohort
from coxtui.model.distributions import Z95, ChiSquared, chi_squared, exp
from coxtui.model.likelihood import Likelihood
from coxtui.model.newton import Iterate, climb, measure
lazy from coxtui.model.separation import endless_direction, limit_strata

type Status = Literal["converged", "no finite estimate", "did not converge"]

ALIASED = 1e-10  # a term with less than this share of its variation to itself is left out


@dataclass(frozen=True)
class Estimate:
    """One coefficient. Without a finite estimate β is NaN, and `heading` is the sign that it runs off with."""

    beta: float
    se: float
    heading: int = 0

    @property
    def finite(self) -> bool:
        return bool(np.isfinite(self.beta))

    @property
    def hr(self) -> float:
        return exp(self.beta)

    @property
    def interval(self) -> tuple[float, float]:
        """Wald's 95% interval for β."""
        return self.beta - Z95 * self.se, self.beta + Z95 * self.se

    @property
    def wald(self) -> ChiSquared:
        return chi_squared((self.beta / self.se) ** 2 if self.se else np.nan, 1)

    def is_far_from(self, other: Estimate) -> bool:
        """By over one of that one's standard errors."""
        return abs(self.beta - other.beta) > other.se


@dataclass(frozen=True, eq=False)
class Peak:
    """The maximum in the units that Newton's method used. With separation, it is that of the limiting model."""

    cohort: Cohort
    terms: list[int]
    x: Floats
    spread: Floats
    top: Iterate

    @cached_property
    def covariance(self) -> Floats:
        return np.linalg.inv(self.top.information)

    def likelihood(self) -> Likelihood:
        return Likelihood(self.cohort, self.top.beta @ self.x)

    @cached_property
    def cluster_pulls(self) -> Floats:
        """To first order, how much higher each cluster makes each β."""
        return self.covariance @ robust.cluster_sums(self.cohort, self.likelihood().score_residuals(self.x))

    @cached_property
    def variance(self) -> Floats:
        """Of the estimates: the robust one, if the rows come in clusters."""
        if self.cohort.cluster is None:
            return self.covariance
        return self.cluster_pulls @ self.cluster_pulls.T

    @cached_property
    def standard_errors(self) -> Floats:
        """NaN where a term cannot be told from a single cluster, whose pull is then 0 whatever the truth."""
        variances = np.diag(self.variance)
        usable = variances > 1e-10 * np.diag(self.covariance)
        if self.cohort.cluster is not None:
            usable &= np.array([robust.fewest_clusters(self.cohort, term) for term in self.terms]) > 1
        return np.sqrt(np.where(usable, variances, np.nan)) / self.spread

    @property
    def wald(self) -> ChiSquared:
        beta = self.top.beta
        if self.cohort.cluster is None:
            return chi_squared(beta @ self.top.information @ beta, len(beta))
        if np.isnan(self.standard_errors).any():
            return chi_squared(np.nan, len(beta))
        return robust.wald_test(beta, self.cluster_pulls, self.covariance)


@dataclass(frozen=True, eq=False)
class Iteration:
    """One stop on Newton's way, in the terms' own units. `aim` is the top of its parabola."""

    beta: Floats
    log_likelihood: float
    slope: Floats
    information: Floats
    aim: Floats
    halvings: int


@dataclass(frozen=True, eq=False)
class Fit:
    """Arrays have a place for every term, with NaN where there is no estimate.

    With clusters, the standard errors and the Wald and score tests are robust, and the likelihood-ratio test is NaN.
    """

    status: Status
    beta: Floats
    se: Floats
    heading: Floats  # ±1 for a term along which the likelihood rises for ever
    aliased: list[int]
    absorbed: dict[int, list[int]]  # for each aliased term, the others whose β takes in its part
    null_log_likelihood: float
    log_likelihood: float
    wald: ChiSquared
    score: ChiSquared
    likelihood_ratio: ChiSquared
    iterations: list[Iteration] = field(repr=False)
    peak: Peak | None = field(repr=False)

    @property
    def converged(self) -> bool:
        return self.status == "converged"

    @property
    def unbounded(self) -> list[int]:
        return np.flatnonzero(self.heading).tolist()

    @property
    def held(self) -> Floats:
        """A usable value for every term: its estimate, or else where Newton's method stopped."""
        return np.where(np.isfinite(self.beta), self.beta, self.iterations[-1].beta)

    def estimate(self, term: int) -> Estimate:
        return Estimate(float(self.beta[term]), float(self.se[term]), int(self.heading[term]))

    def combined(self, weights: Floats) -> Estimate:
        """The sum of each β times a weight. An aliased term counts for nothing."""
        used = [term for term in np.flatnonzero(weights).tolist() if term not in self.aliased]
        if self.peak is None or np.isnan(self.beta[used]).any():
            return NO_ESTIMATE
        scaled = weights[self.peak.terms] / self.peak.spread
        se = np.nan if np.isnan(self.se[used]).any() else np.sqrt(np.abs(scaled @ self.peak.variance @ scaled))
        return Estimate(float(weights[used] @ self.beta[used]), float(se))


NO_ESTIMATE = Estimate(np.nan, np.nan)


def estimate(cohort: Cohort, term: int, always_aliased: Collection[int] = ()) -> Estimate:
    """One coefficient of a refit, which may have lost its events, or the cases that the term is compared with."""
    if not len(cohort.risk):
        return NO_ESTIMATE
    refit = fit(cohort)
    if any(term in others for lost, others in refit.absorbed.items() if lost not in always_aliased):
        return NO_ESTIMATE
    return refit.estimate(term)


def fit(cohort: Cohort) -> Fit:
    search = _search(cohort, list(range(cohort.terms)))
    null, df = search.path[0], len(search.terms)
    heading = np.zeros(cohort.terms)
    last = search
    while last.direction is not None:
        fresh = heading[last.terms] == 0
        heading[last.terms] += np.sign(last.direction) * fresh
        limit = last.cohort.altered(stratum=limit_strata(last.cohort.risk, last.x, last.direction))
        last = _search(limit, last.terms)
    beta, se = np.full((2, cohort.terms), np.nan)
    peak = None
    if last.converged:
        peak = Peak(last.cohort, last.terms, last.x, last.cohort.spread[last.terms], last.path[-1])
        beta[peak.terms] = peak.top.beta / peak.spread
        se[peak.terms] = peak.standard_errors
    beta[heading != 0] = se[heading != 0] = np.nan
    status = _status(heading, peak)
    fitted = peak.top.log_likelihood if peak else np.nan
    gain = fitted - null.log_likelihood if cohort.cluster is None else np.nan
    return Fit(
        status=status,
        beta=beta,
        se=se,
        heading=heading,
        aliased=[term for term in range(cohort.terms) if term not in search.terms],
        absorbed=search.absorbed,
        null_log_likelihood=null.log_likelihood,
        log_likelihood=fitted,
        wald=peak.wald if peak and status == "converged" else chi_squared(np.nan, df),
        score=_score_test(search),
        likelihood_ratio=chi_squared(2 * gain, df),
        iterations=[search.iteration(iterate) for iterate in search.path],
        peak=peak,
    )


@dataclass(frozen=True, eq=False)
class _Search:
    cohort: Cohort
    terms: list[int]
    x: Floats
    path: list[Iterate]
    absorbed: dict[int, list[int]]
    converged: bool = False
    direction: Floats | None = None

    def iteration(self, iterate: Iterate) -> Iteration:
        beta, slope, aim = np.zeros((3, self.cohort.terms))
        spread = self.cohort.spread[self.terms]
        beta[self.terms], slope[self.terms] = iterate.beta / spread, iterate.score * spread
        aim[self.terms] = (iterate.beta + iterate.step) / spread
        information = np.zeros((len(beta), len(beta)))
        information[np.ix_(self.terms, self.terms)] = iterate.information * np.outer(spread, spread)
        return Iteration(beta, iterate.log_likelihood, slope, information, aim, iterate.halvings)


def _status(heading: Floats, peak: Peak | None) -> Status:
    if heading.any():
        return "no finite estimate"
    return "converged" if peak else "did not converge"


def _score_test(search: _Search) -> ChiSquared:
    cohort, null = search.cohort, search.path[0]
    if cohort.cluster is None:
        return chi_squared(null.score @ null.step, len(search.terms))
    residuals = Likelihood(cohort, np.zeros(cohort.size)).score_residuals(search.x)
    return robust.score_test(cohort, robust.cluster_sums(cohort, residuals), null.information)


def _search(cohort: Cohort, candidates: list[int]) -> _Search:
    """Climb from β = 0 to the maximum, or until the way up is seen to have no end."""
    at_zero = Likelihood(cohort, np.zeros(cohort.size))
    x = cohort.scaled(candidates, cohort.spread)
    start = measure(at_zero, x, np.zeros(len(x)))
    del at_zero  # or it would be held all the way up
    kept = start.informative(ALIASED)
    absorbed = {
        candidates[line]: [candidates[each] for each in others] for line, others in start.absorbing(kept).items()
    }
    if len(kept) < len(x):
        x, start = x[kept], start.only(kept)
    search = _Search(cohort, [candidates[index] for index in kept], x, [], absorbed)
    for iterate, converged in climb(cohort, x, start):
        search.path.append(iterate)
        if converged:
            return replace(search, converged=True)
        # An ordinary fit has all but arrived after a few steps; a separated one is still striding.
        if iterate.flat or (len(search.path) > 5 and np.ptp(iterate.step @ x) > 0.5):
            step = iterate.beta - search.path[-2].beta if iterate.flat else iterate.step
            if (direction := endless_direction(cohort.risk, x, step)) is not None:
                return replace(search, direction=direction)
    return search
