"""How much the estimate leans on each case."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from coxtui.model import progress
from coxtui.model.arrays import Bools, Floats, Ints
from coxtui.model.fit import Peak, estimate
from coxtui.model.likelihood import Likelihood
from coxtui.model.newton import climb, measure

EVERY_CASE_UP_TO = 200
_FAR = 10


@dataclass(frozen=True, eq=False)
class Influence:
    """Some cases, the most influential first, with β refitted without each."""

    cases: Ints
    beta: Floats


def refit_count(cases: int) -> int:
    """A small ledger is refitted without every case; a larger one, without those that look most influential."""
    if cases <= EVERY_CASE_UP_TO:
        return cases
    return max(10, min(40, 200_000 // cases))


def influence(peak: Peak, term: int) -> Influence:
    count = peak.cohort.cases.count
    cases: Ints = np.arange(count)
    if refit_count(count) < count:
        cases = _suspects(peak, term, refit_count(count))
    beta = np.empty(len(cases))
    for index, case in enumerate(cases.tolist()):
        beta[index] = beta_without(peak, term, case)
        progress.report(index / len(cases))
    line = peak.terms.index(term)
    change = np.abs(beta - peak.top.beta[line] / peak.spread[line])
    order = np.argsort(-np.nan_to_num(change, nan=np.inf), kind="stable")
    return Influence(cases[order], beta[order])


def _suspects(peak: Peak, term: int, count: int) -> Ints:
    """A case far from the rest can bend the fit until it hardly pulls at all, so the two ends always count."""
    x = peak.x[peak.terms.index(term)]
    ends = peak.cohort.cases.of_row[[x.argmin(), x.argmax()]]
    pulling = np.argsort(-np.abs(pulls(peak, term)), kind="stable")[:count]
    return np.array(list(dict.fromkeys([*ends.tolist(), *pulling.tolist()]))[:count])


def far_values(x: Floats) -> Bools:
    """Those beyond the middle 90% by ten times its width, as a code for a missing value often is."""
    ordered = np.sort(x)
    low, high = ordered[len(x) // 20], ordered[-1 - len(x) // 20]
    reach = _FAR * (high - low) or np.inf
    return (x < low - reach) | (x > high + reach)


def pulls(peak: Peak, term: int) -> Floats:
    """To first order, how much higher each case makes β: R's dfbeta."""
    line = peak.terms.index(term)
    by_row = peak.covariance[line] @ peak.likelihood().score_residuals(peak.x) / peak.spread[line]
    return np.bincount(peak.cohort.cases.of_row, by_row).astype(float)


def beta_without(peak: Peak, term: int, case: int) -> float:
    """±inf where it would run off for ever, and NaN where there would be none."""
    cohort, line = peak.cohort, peak.terms.index(term)
    keep = cohort.cases.of_row != case
    if (nearby := _nearby_peak(peak, keep)) is not None:
        return float(nearby[line] / peak.spread[line])
    afresh = estimate(cohort.altered(keep=keep), term, set(range(cohort.terms)) - set(peak.terms))
    return afresh.heading * np.inf if afresh.heading else afresh.beta


def _nearby_peak(peak: Peak, keep: Bools) -> Floats | None:
    """The old peak is nearly always a step or two from the new one."""
    rest = replace(peak.cohort, x=peak.x).altered(keep=keep)
    if not len(rest.risk):
        return None
    start = measure(Likelihood(rest, peak.top.beta @ rest.x), rest.x, peak.top.beta)
    if len(start.informative(1e-6)) < rest.terms:
        return None
    return next((iterate.beta for iterate, converged in islice(climb(rest, rest.x, start), 6) if converged), None)
