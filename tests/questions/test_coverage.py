"""Intervals that R does not give, against the truth in seeded studies."""

import numpy as np
import pytest

from coxtui import api
from tests.support import write

HORIZON, CASES, STUDIES = 1.0, 200, 500


def rates(x, z, competes):
    return 0.6 * np.exp(0.5 * x + 0.7 * z), 0.4 * competes * np.exp(-0.3 * x)


def truth(x, competes):
    """The probability and the mean time by the horizon, averaged over a standard normal z."""
    z, weights = np.polynomial.hermite_e.hermegauss(40)
    event, other = rates(x, z, competes)
    mean = -np.expm1(-(event + other) * HORIZON) / (event + other)
    return np.array([event * mean, mean]) @ weights / weights.sum()


def study(random, competes, copies):
    x, z = np.arange(CASES) % 2, random.normal(size=CASES)
    event, other = rates(x, z, competes)
    end, leaves = random.exponential(1 / (event + other)), random.exponential(3, CASES)
    status = np.where(random.random(CASES) < event / (event + other), 1, 2) * (end < leaves)
    rows = [f"{min(end[n], leaves[n]):.6f},{status[n]},{x[n]},{z[n]:.4f},T{n}\n" for n in range(CASES)]
    settings = {"event_value": "1", "competing": ["2"]} if competes else {}
    if copies > 1:
        settings["cluster"] = "team"
    path = write("time,status,x,z,team\n" + "".join(rows * copies))
    return api.load(path, time="time", event="status", covariates=["x", "z"], **settings)


@pytest.mark.parametrize(
    ("competes", "copies"), [(False, 1), (True, 1), (False, 2)], ids=["plain", "competing", "clustered"]
)
def test_intervals_cover_the_truth_95_times_in_100(competes, copies):
    random = np.random.default_rng(0)
    own, base = truth(1, competes), truth(0, competes)
    covered = np.zeros((2, 2, 2))
    for _ in range(STUDIES):
        ledger = study(random, competes, copies)
        both = api.predict(ledger, {"x": 1}, {"x": 0}, HORIZON).figures, api.difference(ledger, HORIZON)
        for source, found in enumerate(both):
            for side, (figures, true) in enumerate([(found.own, own), (found.difference, own - base)]):
                for figure, measured in enumerate((figures.probability, figures.restricted_mean)):
                    covered[source, side, figure] += measured.interval[0] <= true[figure] <= measured.interval[1]
    shares = covered.ravel() / STUDIES
    assert shares.min() >= 0.93 and shares.max() <= 0.97, shares
