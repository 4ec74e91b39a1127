"""Standard errors of probabilities and mean times, by the delta method.

A figure is a function of each ending's β and of its baseline's rise at each step. Its `Gradient` says how it moves
with them. Gradients subtract, so a difference allows for what its two sides share.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coxtui.model import progress, robust
from coxtui.model.arrays import Floats, Ints, run_starts
from coxtui.model.distributions import Z95, log_log_limits
from coxtui.model.fit import Fit
from coxtui.model.likelihood import Likelihood
from coxtui.model.prediction import Baseline
from coxtui.model.risk import SAME_TIME

# Neighbouring steps and like cases are merged, as a standard error needs far less precision than the figure.
_FEWEST_BLOCKS, _MOST_CELLS = 12, 12_000
_FEWEST_BLOCKS_OF_RIVALS = 100  # a block loses the order in which two endings came
_ALIKE_WITHIN, _FARTHEST = 1 / 64, 1000  # in the log weight
_BATCH = 20_000  # cells at a time, which stay in the processor's cache


@dataclass(frozen=True)
class Measured:
    """An estimate with its 95% interval. What is not known is NaN."""

    estimate: float = math.nan
    se: float = math.nan
    interval: tuple[float, float] = (math.nan, math.nan)

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.interval[0])

    def times(self, factor: float) -> Measured:
        return Measured(
            self.estimate * factor, self.se * factor, (self.interval[0] * factor, self.interval[1] * factor)
        )

    @classmethod
    def between(cls, least: float, most: float, estimate: float, se: float) -> Measured:
        """What is left of a whole, such as a time. Its interval is on the scale that a difference's is."""
        if not (se > 0 and least < estimate < most):  # nothing has varied yet, which is not certainty
            return cls(estimate)
        whole = most - least
        low, high = log_log_limits((estimate - least) / whole, se / whole)
        return cls(estimate, se, (float(least + low * whole), float(least + high * whole)))

    @classmethod
    def log_log_share(cls, estimate: float, se: float) -> Measured:
        """On the log scale, that of a share from a few events would reach 0."""
        low, high = (rest := cls.between(0.0, 1.0, 1 - estimate, se)).interval
        return cls(estimate, rest.se, (1 - high, 1 - low))

    @classmethod
    def modelled_share(cls, estimate: float, se: float) -> Measured:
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
        return Likelihood(cohort, cohort.log_weights(self.baseline.beta))

    @cached_property
    def rises_by_beta(self) -> Floats:
        cohort = self.baseline.cohort
        return np.array([self.likelihood.rises_by_beta(cohort.centred(term)) for term in range(cohort.terms)])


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
    opens = run_starts(strata)
    alike = _Alike(np.array([baseline.log_weights(x, strata) for baseline in baselines]), opens.cumsum() - 1)
    fewest = _FEWEST_BLOCKS if len(endings) == 1 else _FEWEST_BLOCKS_OF_RIVALS
    blocks = _Blocks(baselines, strata[opens], horizon, max(fewest, _MOST_CELLS // len(alike)))
    by_weight, figures = np.empty((len(baselines), 2, len(alike))), np.empty((2, len(alike)))
    by_block = np.zeros((len(baselines), 2, *blocks.times.shape))
    size = max(1, _BATCH // len(blocks.times))
    for first in range(0, len(alike), size):
        some = slice(first, first + size)
        figures[:, some], moves = blocks.figures(alike.eta[:, some], alike.places[some])
        by_weight[:, :, some] = moves.sum(axis=2)
        moves *= alike.counts[some]
        starts = np.flatnonzero(run_starts(alike.places[some]))
        by_block[..., alike.places[some][starts]] += np.add.reduceat(moves, starts, axis=3)
        progress.report()
    by_rise = blocks.share_out(by_block / count)
    del blocks  # it is several times as long as the ledger
    each_case = figures.take(alike.of_case, axis=1)
    by_beta = np.empty((len(baselines), 2, len(x)))
    for ending, term in np.ndindex(len(baselines), len(x)):
        centred = baselines[ending].cohort.centred_of(x, strata, term)
        by_beta[ending, :, term] = by_weight[ending] @ np.bincount(alike.of_case, centred)
    probability, mean = (
        Gradient([each[figure] for each in by_rise], [each[figure] / count for each in by_beta], each_case[figure])
        for figure in range(2)
    )
    return probability, mean


class _Alike:
    """Cases of one stratum whose log weights are close, which go as one at their mean. Strata stay in order."""

    def __init__(self, eta: Floats, places: Ints) -> None:
        key = places
        for line in eta:
            bins = np.floor(line.clip(-_FARTHEST, _FARTHEST) / _ALIKE_WITHIN).astype(np.int64)
            key = key * (np.ptp(bins) + 1) + (bins - bins.min())
        _, self.of_case, self.counts = np.unique(key, return_inverse=True, return_counts=True)
        self.eta = np.array([np.bincount(self.of_case, line) / self.counts for line in eta])
        self.places = np.empty(len(self.counts), dtype=np.intp)
        self.places[self.of_case] = places

    def __len__(self) -> int:
        return len(self.counts)


class _Blocks:
    """Some strata's steps up to the horizon, merged into runs. Arrays have a line for each run, and strata across."""

    def __init__(self, baselines: Sequence[Baseline], strata: Ints, horizon: float, most: int) -> None:
        self._lengths = [len(baseline.log_rises) for baseline in baselines]
        ending = np.arange(len(baselines), dtype=np.int8).repeat(self._lengths)
        stratum = np.concatenate([baseline.cohort.risk.step_stratum for baseline in baselines])
        time = np.concatenate([baseline.cohort.risk.step_time for baseline in baselines])
        place = np.minimum(np.searchsorted(strata, stratum), len(strata) - 1)
        steps = np.flatnonzero((strata[place] == stratum) & (time <= horizon * (1 + SAME_TIME)))
        if len(baselines) > 1:
            steps = steps[np.lexsort((time[steps], place[steps]))]
        del stratum
        ending, time, place = ending[steps], time[steps], place[steps]
        logs = np.concatenate([baseline.log_rises for baseline in baselines])[steps]
        block = _runs(place, time, logs, most)
        shape = (int(block.max(initial=0)) + 1, len(strata))
        cell, cells = block * len(strata) + place, math.prod(shape)
        means = np.bincount(cell, time, cells) / np.maximum(np.bincount(cell, minlength=cells), 1)
        self.times = np.maximum.accumulate(means.reshape(shape), axis=0)  # an empty run takes no time
        self._widths = np.diff(self.times, axis=0, append=horizon)
        self._log_rises = np.full((len(baselines), *shape), -np.inf)
        cell += ending * np.intp(cells)
        np.logaddexp.at(self._log_rises.reshape(-1), cell, logs)
        logs -= self._log_rises.take(cell)
        self._shares = np.exp(logs, out=logs)
        self._steps, self._cells = steps, cell

    def figures(self, eta: Floats, places: Ints) -> tuple[Floats, Floats]:
        """Each case's two figures; and by ending, figure, block and case, how they move with the log of its hazard."""
        hazards = np.exp(np.clip(self._log_rises.take(places, axis=2) + eta[:, None, :], -700, 10))
        both = hazards.sum(axis=0)
        waiting = np.exp(-np.cumsum(both, axis=0))
        falls = -np.diff(waiting, axis=0, prepend=1.0)
        rises = falls * hazards[0] / both
        to_come = np.cumsum(rises[::-1], axis=0)[::-1] - rises / 2
        areas = np.cumsum((waiting * self._widths.take(places, axis=1))[::-1], axis=0)[::-1]
        moves = np.array([[-to_come, -areas]] * len(hazards))
        moves[0, 0] += waiting + falls / 2
        return np.array([rises.sum(axis=0), self.times[0, places] + areas[0]]), moves * hazards[:, None]

    def share_out(self, by_block: Floats) -> list[Floats]:
        """For each ending, by figure and step."""
        by_step = np.zeros((2, sum(self._lengths)))
        for line, figure in zip(by_step, by_block.swapaxes(0, 1), strict=True):
            line[self._steps] = figure.take(self._cells) * self._shares
        return np.split(by_step, np.cumsum(self._lengths[:-1], dtype=np.intp), axis=1)


def _runs(stratum: Ints, time: Floats, log_rises: Floats, most: int) -> Ints:
    """Numbers up to `most` runs of steps in each stratum, shorter where the hazard rises in larger jumps."""
    sizes = np.bincount(stratum)
    starts = (np.cumsum(sizes) - sizes)[stratum]
    first_tied = np.maximum.accumulate(np.where(run_starts(stratum) | run_starts(time), np.arange(len(time)), 0))
    if sizes.max(initial=0) <= most:
        return first_tied - starts
    highest = np.full(len(sizes), -np.inf)
    np.maximum.at(highest, stratum, log_rises)
    weights = np.exp((log_rises - highest[stratum]) / 2)
    before = np.cumsum(weights) - weights
    along = (before[first_tied] - before[starts]) / np.bincount(stratum, weights)[stratum]
    return np.minimum((most * along).astype(np.intp), most - 1)


def standard_error(endings: Sequence[Ending], gradient: Gradient, case_clusters: Ints | None) -> float:
    """An average also varies with which cases were drawn. `case_clusters` is theirs, if the variance is robust."""
    sampling = (gradient.each_case - gradient.each_case.mean()) / len(gradient.each_case)
    variance, by_cluster = 0.0, np.zeros(1)
    for ending, by_rise, by_beta in zip(endings, gradient.by_log_rise, gradient.by_beta, strict=True):
        cohort, peak, likelihood = ending.baseline.cohort, ending.fit.peak, ending.likelihood
        assert peak
        slopes = (by_beta + ending.rises_by_beta @ by_rise)[peak.terms] / peak.spread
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
