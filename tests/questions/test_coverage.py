"""Intervals that R does not give, against the truth in seeded studies."""

import numpy as np
import pytest

from coxtui import api
from coxtui.model.difference import difference_interval
from tests.support import write

HORIZON, CASES, STUDIES = 1.0, 200, 800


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


def with_few_exposed(random, exposed):
    x = np.arange(400) < exposed
    end = random.exponential(1 / np.where(x, 0.225, 0.45))
    rows = (f"{min(time, HORIZON):.6f},{int(time < HORIZON)},{int(each)}\n" for time, each in zip(end, x, strict=True))
    return api.load(write("time,event,x\n" + "".join(rows)))


def test_with_few_exposed_a_difference_covers_the_truth_and_agrees_with_the_ratio():
    random, true, covered = np.random.default_rng(0), np.exp(-0.45) - np.exp(-0.225), []
    for _ in range(400):
        ledger = with_few_exposed(random, 15)
        observed = api.difference(ledger, HORIZON)
        if observed.own.probability.estimate == 0:
            assert not observed.difference.probability.has_interval
            assert not observed.difference.restricted_mean.has_interval
            continue
        model = api.predict(ledger, {"x": 1}, {"x": 0}, HORIZON)
        low, high = model.figures.difference.probability.interval
        assert (low > 0, high < 0) == (model.log_ratio.interval[0] > 0, model.log_ratio.interval[1] < 0)
        covered.append([ends[0] <= true <= ends[1] for ends in ((low, high), observed.difference.probability.interval)])
    assert len(covered) < 400
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize("gap_se", [1e-9, 2e-5, 5e-5])
def test_with_many_cases_a_differences_interval_is_1_96_standard_errors_each_way(gap_se):
    own = 0.3 + 10 * gap_se
    ends = difference_interval(own, 0.3, [3e-5, 3e-5, gap_se])
    assert (np.array(ends) - (own - 0.3)) / gap_se == pytest.approx([-1.96, 1.96], abs=0.002)


def test_an_observed_share_has_rs_log_log_interval():
    """From survfit(conf.type = "log-log"), for 6-MP at week 23."""
    found = api.difference(api.load("leukemia"), 23)
    assert found.base.probability.interval == pytest.approx((1 - 0.680143, 1 - 0.188052), abs=1e-6)


def test_with_few_cases_each_sides_interval_is_inside_its_limits_and_bounds_the_differences():
    ledger = api.load(write("time,event,x\n7,1,1\n9,1,1\n18,1,1\n21,1,1\n27,0,1\n17,1,0\n" + "40,0,0\n" * 6))
    found = api.difference(ledger, 20)
    for figure, most in (("probability", 1), ("restricted_mean", 20)):
        own, base, gap = (getattr(side, figure).interval for side in (found.own, found.base, found.difference))
        assert 0 < own[0] < own[1] < most and 0 < base[0] < base[1] < most
        assert own[0] - base[1] < gap[0] < gap[1] < own[1] - base[0]
