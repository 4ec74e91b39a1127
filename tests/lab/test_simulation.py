"""The Lab's studies against their truth, and against the ordinary fitter."""

import math

import numpy as np
import pytest
from pytest import approx

from coxtui import api
from coxtui.model.likelihood import Likelihood
from coxtui.model.simulation import Flaw, Truth
from coxtui.model.studies import events_needed, formula_power, simulate
from coxtui.topics.lab.findings import Design, drops, study
from coxtui.topics.lab.ledger import as_ledger
from tests.support import write

FLAWS = ["case-mix", "late-assignment", "dropout"]


@pytest.mark.parametrize(("hr", "cases", "censored"), [(1, 200, 0.3), (1.5, 200, 0.3), (0.6, 120, 0.5), (2, 80, 0)])
def test_without_a_flaw_coverage_is_95_and_power_is_the_formulas(hr, cases, censored, cli):
    found = cli("simulate", "--hr", hr, "--cases", cases, "--censored", censored, "--studies", 10_000, "--json").json
    assert 0.94 <= found["coverage"] <= 0.96
    assert found["power"] == approx(formula_power(math.log(hr), found["mean_events"]), abs=0.04)
    assert found["mean_events"] == approx(cases * (1 - censored), rel=0.005)
    assert found["mean_beta"] == approx(math.log(hr), abs=0.02)


def test_schoenfelds_formula():
    # 4 × (1.960 + 0.842)² = 31.396, over log(hr)².
    assert [events_needed(math.log(hr)) for hr in (2, 0.5, 1.5, 1)] == [66, 66, 191, None]
    assert formula_power(math.log(2), 31.396 / math.log(2) ** 2) == approx(0.8, abs=1e-4)
    assert formula_power(0.0, 100) == approx(0.05)


@pytest.mark.parametrize("flaw", FLAWS)
@pytest.mark.parametrize("hr", [0.5, 1, 2])
def test_a_flaw_makes_intervals_miss_and_miss_more_as_the_study_grows(flaw, hr):
    small, large = (simulate(Truth(hr, cases, 0.3, Flaw(flaw)), 3, 500) for cases in (50, 200))
    assert large.coverage < min(0.8, small.coverage)
    assert large.mean_events == approx(140, rel=0.02)


@pytest.mark.parametrize("flaw", FLAWS[:2])
def test_the_remedy_restores_coverage(flaw, cli):
    assert 0.935 < cli("simulate", "--flaw", flaw, "--remedy", "--studies", 3000, "--json").json["coverage"] < 0.965


@pytest.mark.parametrize("flaw", Flaw)
@pytest.mark.parametrize("cases", [6, 60])
def test_each_study_of_a_batch_has_the_ordinary_fit(flaw, cases):
    design = Design(Truth(3.0, cases, 0.2, flaw), 5, flaw.has_remedy)
    studies = simulate(design.truth, design.seed, 25, design.remedy, with_drop=True)
    assert studies.estimated.any() and (cases > 6 or not studies.estimated.all())
    for index in np.flatnonzero(studies.events):
        ledger = as_ledger(design, index)
        fit = api.fit(ledger)
        assert (studies.beta[index], studies.se[index]) == approx((fit.beta[0], fit.se[0]), abs=1e-6, nan_ok=True)
        if np.isfinite(fit.beta[0]):
            at_truth = Likelihood(ledger.cohort, design.truth.beta * ledger.cohort.x[0]).value
            assert studies.drop[index] == approx(fit.log_likelihood - at_truth, abs=1e-8)


@pytest.mark.parametrize("flaw", ["none", *FLAWS])
def test_the_first_study_opens_without_flags_and_is_the_same_however_many_there_are(flaw, cli):
    flags = ["simulate", "--flaw", flaw, "--seed", 7, "--cases", 90]
    printed = cli(*flags, "--csv").out
    assert printed == cli(*flags, "--csv", "--studies", 3).out != cli(*flags[:3], "--csv", "--cases", 90).out
    term = cli("fit", write(printed), "--json").json["terms"][0]
    for count in (1, 2000):
        assert cli(*flags, "--studies", count, "--json").json["first"] == approx(
            {"beta": term["beta"], "se": term["se"]}, abs=1e-6
        )


def test_the_groups_are_equal_and_a_study_is_its_own_in_any_batch():
    truth = Truth(cases=20_000)
    assert study(Design(truth, 1, False), 3).drawn.priority.sum() == 10_000
    assert simulate(truth, 1, 5).beta[3] == approx(api.fit(as_ledger(Design(truth, 1, False), 3)).beta[0], abs=1e-8)


def test_the_truth_is_within_1_92_of_the_peak_in_95_studies_of_100():
    assert np.mean(drops(Design(Truth(), 1, False)) < 1.92) == approx(0.95, abs=0.015)


def test_studies_without_an_estimate_are_counted_and_not_guessed(cli):
    found = cli("simulate", "--cases", 4, "--censored", 0.99, "--studies", 5, "--json").json
    assert (found["without_estimate"], found["coverage"], found["power"], found["first"]["beta"]) == (5, None, 0, None)
    assert "No study has an interval" in cli("simulate", "--cases", 4, "--censored", 0.99, "--studies", 5).words


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--hr 0", "true hazard ratio must be from"),
        ("--hr nan", "not a finite number"),
        ("--cases 2", "from 4 to 100,000 cases"),
        ("--censored 30", "share censored must be from 0"),
        ("--studies 0", "from 1 to 1,000,000 studies"),
        ("--studies 900000 --cases 900", "the limit is"),
        ("--flaw dropout --remedy", "dropout has none"),
        ("--csv --json", "either"),
    ],
)
def test_a_faulty_setting_names_the_cause(flags, cause, cli):
    assert cause in cli("simulate", *flags.split()).refusal
