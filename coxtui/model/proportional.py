"""Does one hazard ratio hold at all times?"""

from collections.abc import Collection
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
class Proportionality:
    """Score tests for a β that drifts with time, and each event's own estimate of β, in time order.

    With clusters, the tests are robust.
    """

    terms: dict[int, ChiSquared]
    beyond_others: dict[int, ChiSquared]  # of each term's drift, with the other terms free to drift too
    overall: ChiSquared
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
    by_cluster = None
    if peak.cohort.cluster is not None:
        drifting = robust.cluster_sums(peak.cohort, likelihood.score_residuals(x, drift))
        by_cluster = drifting - cross @ peak.cluster_pulls

    def test(lines: list[int]) -> ChiSquared:
        block = variance[np.ix_(lines, lines)]
        if len(independent(block, noise[lines])) < len(lines):
            return chi_squared(np.nan, len(lines))
        if by_cluster is not None:
            return robust.score_test(by_cluster[lines], block)
        return chi_squared(score[lines] @ np.linalg.solve(block, score[lines]), len(lines))

    overall = test(list(range(len(x))))
    inverse = None if np.isnan(overall.p) else np.linalg.inv(variance)

    def test_beyond_others(line: int) -> ChiSquared:
        """This line of the inverse takes out of the term's score what the others' drift accounts for."""
        if inverse is None:
            return chi_squared(np.nan, 1)
        mix = inverse[[line]]
        if by_cluster is not None:
            return robust.score_test(mix @ by_cluster, mix[:, [line]])
        return chi_squared((mix[0] @ score) ** 2 / mix[0, line], 1)

    order = np.argsort(risk.time[risk.event_rows], kind="stable")
    scaled = (peak.top.beta[:, None] + len(order) * peak.covariance @ schoenfeld[:, order]) / peak.spread[:, None]
    return Proportionality(
        terms={term: test([line]) for line, term in enumerate(peak.terms)},
        beyond_others={term: test_beyond_others(line) for line, term in enumerate(peak.terms)},
        overall=overall,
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
