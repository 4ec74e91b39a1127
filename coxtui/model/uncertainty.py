"""Standard errors of probabilities and mean times, by the delta method.

A figure is a function of each ending's β and of its baseline's rise at each step. Its `Gradient` says how it moves
with them. Gradients subtract, so a difference allows for what its two sides share.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coxtui.model import progress, robust
from coxtui.model.arrays import Floats, Ints, run_starts
from coxtui.model.cohort import linear_predictor
from coxtui.model.distributions import Z95
from coxtui.model.fit import Fit
from coxtui.model.likelihood import Likelihood
from coxtui.model.prediction import Baseline
from coxtui.model.risk import SAME_TIME

# Neighbouring steps are merged, as a standard error needs far less precision than the figure.
_FEWEST_BLOCKS, _MOST_CELLS = 16, 30_000
_BATCH = 20_000  # cases at a time


@dataclass(frozen=True)
class Measured:
    """An estimate with its 95% interval. What is not known is NaN."""

    estimate: float = math.nan
    se: float = math.nan
    interval: tuple[float, float] = (math.nan, math.nan)

    @classmethod
    def within(cls, estimate: float, se: float, low: float, high: float) -> Measured:
        """1.96 standard errors each way, as far as the figure can go."""
        if not se > 0:  # nothing has varied yet, which is not certainty
            return cls(estimate)
        return cls(estimate, se, (max(low, estimate - Z95 * se), min(high, estimate + Z95 * se)))

    @classmethod
    def probability(cls, estimate: float, se: float) -> Measured:
        """On the log scale of one less it, as R's survfit has it."""
        if not (se > 0 and estimate < 1):
            return cls(estimate)
        factor = math.exp(min(Z95 * se / (1 - estimate), 700))
        return cls(estimate, se, (max(0.0, 1 - (1 - estimate) * factor), 1 - (1 - estimate) / factor))


@dataclass(frozen=True, eq=False)
class Ending:
    """The fit for the event, or for all that competes with it."""

    baseline: Baseline
    fit: Fit

    @cached_property
    def likelihood(self) -> Likelihood:
        cohort = self.baseline.cohort
        return Likelihood(cohort, linear_predictor(cohort.centred, self.baseline.beta))


class Gradient(NamedTuple):
    by_log_rise: list[Floats]  # for each ending, at each step
    by_beta: list[Floats]  # for each ending and term, with the rises held
    each_case: Floats  # the figure, for each of the cases that it averages

    def less(self, other: Gradient) -> Gradient:
        return Gradient(
            [mine - theirs for mine, theirs in zip(self.by_log_rise, other.by_log_rise, strict=True)],
            [mine - theirs for mine, theirs in zip(self.by_beta, other.by_beta, strict=True)],
            self.each_case - other.each_case,
        )


def gradients(endings: Sequence[Ending], x: Floats, strata: Ints, horizon: float) -> tuple[Gradient, Gradient]:
    """Of the probability and of the mean time, averaged over some cases, which are in the order of their strata."""
    baselines, count = [ending.baseline for ending in endings], len(strata)
    eta = np.array([baseline.log_weights(x, strata) for baseline in baselines])
    by_rise = [np.zeros((2, len(baseline.log_rises))) for baseline in baselines]
    by_weight, each_case = np.zeros((len(baselines), 2, count)), np.array([np.zeros(count), np.full(count, horizon)])
    starts = np.flatnonzero(run_starts(strata)).tolist()
    for start, stop in zip(starts, [*starts[1:], count], strict=True):
        blocks = _Blocks(baselines, int(strata[start]), horizon, max(_FEWEST_BLOCKS, _MOST_CELLS // count))
        for first in range(start, stop if blocks.count else start, _BATCH):
            cases = slice(first, min(first + _BATCH, stop))
            each_case[:, cases], moves = blocks.figures(eta[:, cases])
            by_weight[:, :, cases] = moves.sum(axis=2)
            blocks.share_out(moves.sum(axis=3), by_rise)
            progress.report()
    probability, mean = (
        Gradient(
            [each[figure] / count for each in by_rise],
            [
                (x - baseline.cohort.centre[:, strata]) @ each[figure] / count
                for baseline, each in zip(baselines, by_weight, strict=True)
            ],
            each_case[figure],
        )
        for figure in range(2)
    )
    return probability, mean


class _Blocks:
    """One stratum's steps up to the horizon, merged into runs."""

    def __init__(self, baselines: Sequence[Baseline], stratum: int, horizon: float, most: int) -> None:
        self._horizon = horizon
        self._firsts = [int(baseline.cohort.risk.stratum_steps[stratum]) for baseline in baselines]
        own = [baseline.rises_in(stratum) for baseline in baselines]
        own = [(at[at <= horizon * (1 + SAME_TIME)], logs[at <= horizon * (1 + SAME_TIME)]) for at, logs in own]
        times = np.sort(np.concatenate([at for at, _ in own]))
        edges = times[:: -(-len(times) // most) or 1]
        edges = edges[run_starts(edges)]
        self.count = len(edges)
        self._of_step = [np.searchsorted(edges, at, side="right") - 1 for at, _ in own]
        self._log_rises = np.full((len(own), self.count), -np.inf)
        self._shares = []
        for merged, block, (_, logs) in zip(self._log_rises, self._of_step, own, strict=True):
            np.logaddexp.at(merged, block, logs)
            self._shares.append(np.exp(logs - merged[block]))
        every = np.searchsorted(edges, times, side="right") - 1
        self._times = np.bincount(every, times, self.count) / np.maximum(np.bincount(every, minlength=self.count), 1)

    def figures(self, eta: Floats) -> tuple[Floats, Floats]:
        """Each case's two figures; and by ending, figure, block and case, how they move with the log of its hazard."""
        hazards = np.exp(np.clip(self._log_rises[:, :, None] + eta[:, None, :], -700, 10))
        both = hazards.sum(axis=0)
        waiting = np.exp(-np.cumsum(both, axis=0))
        falls = -np.diff(waiting, axis=0, prepend=1.0)
        rises = falls * hazards[0] / both
        to_come = np.cumsum(rises[::-1], axis=0)[::-1] - rises / 2
        areas = np.cumsum((waiting * np.diff(self._times, append=self._horizon)[:, None])[::-1], axis=0)[::-1]
        moves = np.array([[-to_come, -areas]] * len(hazards))
        moves[0, 0] += waiting + falls / 2
        return np.array([rises.sum(axis=0), self._times[0] + areas[0]]), moves * hazards[:, None]

    def share_out(self, by_block: Floats, by_step: Sequence[Floats]) -> None:
        for total, own, first, block, shares in zip(
            by_step, by_block, self._firsts, self._of_step, self._shares, strict=True
        ):
            total[:, first : first + len(block)] += own[:, block] * shares


def standard_error(endings: Sequence[Ending], gradient: Gradient, case_clusters: Ints | None) -> float:
    """An average also varies with which cases were drawn. `case_clusters` is theirs, if the variance is robust."""
    sampling = (gradient.each_case - gradient.each_case.mean()) / len(gradient.each_case)
    variance, by_cluster = 0.0, np.zeros(1)
    for ending, by_rise, by_beta in zip(endings, gradient.by_log_rise, gradient.by_beta, strict=True):
        cohort, peak, likelihood = ending.baseline.cohort, ending.fit.peak, ending.likelihood
        assert peak
        slopes = (by_beta + likelihood.rises_by_beta(by_rise, cohort.centred))[peak.terms] / peak.spread
        if np.isnan(peak.standard_errors[slopes != 0]).any():
            return math.nan
        if case_clusters is None:
            variance += likelihood.rise_variance(by_rise) + float(slopes @ peak.covariance @ slopes)
        else:
            rises = robust.cluster_sums(cohort, likelihood.rise_influence(by_rise)[None])[0]
            by_cluster = by_cluster + rises + slopes @ peak.cluster_pulls
    if case_clusters is None:
        return math.sqrt(variance + sampling @ sampling)
    if len(sampling) > 1:
        by_cluster += np.bincount(case_clusters, sampling, len(by_cluster))
    return math.sqrt(by_cluster @ by_cluster)
