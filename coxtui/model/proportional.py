"""Does one hazard ratio hold at all times?"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coxtui.model import robust
from coxtui.model.arrays import Floats, run_starts
from coxtui.model.cohort import Cohort
from coxtui.model.distributions import Z95, ChiSquared, chi_squared
from coxtui.model.fit import Estimate, Peak, estimate
from coxtui.model.kaplan_meier import kaplan_meier
from coxtui.model.newton import independent


class Trend(NamedTuple):
    at: Floats
    mean: Floats
    share: Floats  # of the information, behind each

    def margin(self, se: float) -> Floats:
        """Of a pointwise 95% band."""
        return Z95 * se / np.sqrt(self.share)


@dataclass(frozen=True, eq=False)
class DriftScores:
    """The likelihood's slope along a drift in each β. Arrays have a line for each of `terms`."""

    terms: list[int]
    score: Floats
    variance: Floats
    noise: Floats  # the rounding error in each variance
    robust_variance: Floats | None = None
    clusters: float = 0.0  # the effective number

    def test(self, tested: Sequence[int], free: Sequence[int] = ()) -> ChiSquared:
        """Score test of a drift in some terms, with others free to drift and the rest steady. Robust with clusters."""
        lines = [self.terms.index(term) for term in dict.fromkeys([*tested, *free])]
        block = np.ix_(lines, lines)
        if len(independent(self.variance[block], self.noise[lines])) < len(lines):
            return chi_squared(np.nan, len(tested))
        # These lines of the inverse take out of the tested scores what the free terms account for.
        mix = np.linalg.inv(self.variance[block])[: len(tested)]
        score, variance = mix @ self.score[lines], mix[:, : len(tested)]
        if self.robust_variance is None:
            return chi_squared(score @ np.linalg.solve(variance, score), len(tested))
        return robust.bounded_test(score, mix @ self.robust_variance[block] @ mix.T, variance, self.clusters)


@dataclass(frozen=True, eq=False)
class Proportionality:
    """The scores for a β that drifts with time, and each event's own estimate of β, in time order."""

    scores: DriftScores
    time: Floats
    scale: Floats  # 1 − S(t−), from one Kaplan–Meier curve
    residuals: dict[int, Floats]  # scaled Schoenfeld residuals, plus β

    def trend(self, peak: Peak, term: int) -> Trend:
        """β from about two fifths of the events at a time, by one Newton step. Tied events are never parted."""
        risk, line, count = peak.cohort.risk, peak.terms.index(term), len(self.time)
        edges = np.append(np.flatnonzero(run_starts(self.time)), count)
        picks = np.unique(np.searchsorted(edges, np.linspace(0, count - 1, 60), side="right") - 1)
        middles, reach = (edges[picks] + edges[picks + 1] - 1) // 2, max(1, count // 5)
        start = edges[np.searchsorted(edges, np.maximum(middles - reach, 0), side="right") - 1]
        stop = edges[np.searchsorted(edges, np.minimum(middles + reach + 1, count))]
        by_event = (peak.likelihood().information_by_step(peak.x[line]) / risk.events)[risk.event_step]
        information = np.append(0.0, np.cumsum(by_event[np.argsort(risk.time[risk.event_rows], kind="stable")]))
        share = np.maximum((information[stop] - information[start]) / information[-1], 1e-12)
        beta = peak.top.beta[line] / peak.spread[line]
        pulls = np.append(0.0, np.cumsum(self.residuals[term] - beta)) / count
        return Trend(self.scale[edges[picks]], beta + (pulls[stop] - pulls[start]) / share, share)


def proportionality(peak: Peak) -> Proportionality:
    risk, x, likelihood = peak.cohort.risk, peak.x, peak.likelihood()
    scale = 1 - kaplan_meier(risk.pooled()).just_before(risk.step_time)
    drift = scale - np.average(scale, weights=risk.events)
    moments = likelihood.moments(x)
    schoenfeld = x[:, risk.event_rows] - (likelihood.expected_x(moments) / risk.events)[:, risk.event_step]
    score = schoenfeld @ drift[risk.event_step]
    cross, own = (likelihood.information(x, moments, weight) for weight in (drift, drift**2))
    variance = own - cross @ peak.covariance @ cross

    noise = 1e-10 * np.diag(own) + 1e-20 * np.diag(peak.top.information)
    scores = DriftScores(peak.terms, score, variance, noise)
    if peak.cohort.cluster is not None:
        sums = robust.cluster_sums(peak.cohort, likelihood.score_residuals(x, drift)) - cross @ peak.cluster_pulls
        clusters = robust.effective_clusters(peak.cohort)
        scores = DriftScores(peak.terms, sums.sum(axis=1), variance, noise, sums @ sums.T, clusters)

    order = np.argsort(risk.time[risk.event_rows], kind="stable")
    scaled = (peak.top.beta[:, None] + len(order) * peak.covariance @ schoenfeld[:, order]) / peak.spread[:, None]
    return Proportionality(
        scores=scores,
        time=risk.time[risk.event_rows][order],
        scale=scale[risk.event_step][order],
        residuals=dict(zip(peak.terms, scaled, strict=True)),
    )


def early_and_late(cohort: Cohort, term: int, split: float, aliased: Collection[int] = ()) -> tuple[Estimate, Estimate]:
    """The model fitted to the events up to a time, and to those after it."""
    early = cohort.risk.time <= split
    before, after = (
        estimate(cohort.altered(event=cohort.risk.event & part), term, aliased) for part in (early, ~early)
    )
    return before, after


def middle_event_time(cohort: Cohort) -> float:
    """The event time that best halves the events, leaving some after it if there are two times."""
    times = np.sort(cohort.risk.time[cohort.risk.event_rows])
    return float(times[max(0, min((len(times) - 1) // 2, int(np.searchsorted(times, times[-1])) - 1))])
