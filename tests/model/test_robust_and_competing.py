from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

from coxtui.model import competing, influence
from coxtui.model.cohort import Cohort
from coxtui.model.competing import TwoHazards
from coxtui.model.fit import fit
from coxtui.model.incidence import observe
from coxtui.model.likelihood import Likelihood
from coxtui.model.prediction import Baseline
from coxtui.model.profile import term_tests
from coxtui.model.proportional import proportionality
from tests.model.plain import generate, ledgers, with_first_term_at_one


def clustered(rows, cluster):
    cohort = rows.cohort()
    return replace(cohort, cluster=cluster[cohort.source])


@pytest.mark.parametrize("entry", [False, True])
def test_copies_of_each_row_add_nothing_to_a_robust_result(entry):
    rows = replace(generate(3, 60, entry=entry, strata=2), ties="breslow")
    thrice = np.tile(np.arange(60), 3)
    once, copied = fit(clustered(rows, np.arange(60))), fit(clustered(rows.take(thrice), thrice))
    assert copied.se == approx(once.se)
    assert fit(rows.take(thrice).cohort()).se == approx(fit(rows.cohort()).se / np.sqrt(3))
    for test in (
        lambda each: each.wald,
        lambda each: each.score,
        lambda each: term_tests(each, 0).score,
        lambda each: proportionality(each.peak).scores.test(each.peak.terms),
    ):
        assert test(copied).statistic == approx(test(once).statistic)


def test_robust_score_tests_come_near_the_usual_ones_when_the_model_is_right():
    rows = generate(4, 6000)
    rows.x[1] += rows.x[0]  # so that the other term must be allowed for
    usual, robust = fit(rows.cohort()), fit(clustered(rows, np.arange(6000)))
    assert term_tests(robust, 1).score.statistic == approx(term_tests(usual, 1).score.statistic, rel=0.1)
    drifts = [proportionality(each.peak).scores.test([0]).statistic for each in (robust, usual)]
    assert drifts[0] == approx(drifts[1], rel=0.1)


def test_two_clusters_cannot_test_two_terms():
    result = fit(clustered(generate(3, 40), np.arange(40) % 2))
    assert result.converged and np.isnan([result.wald.p, result.likelihood_ratio.p]).all()


@given(ledgers(least=2))
def test_score_residuals_weighted_by_step_add_up_to_the_weighted_score(rows):
    cohort = rows.cohort()
    likelihood, x, risk = Likelihood(cohort, 0.3 * cohort.x[0]), cohort.x, cohort.risk
    weight = np.linspace(-1, 2, len(risk))
    observed = np.array([risk.sum_events(line[risk.event_rows]) for line in x])
    gaps = observed - likelihood.expected_x(likelihood.moments(x))
    assert likelihood.score_residuals(x, weight).sum(axis=1) == approx(gaps @ weight, abs=1e-9)
    assert likelihood.score_residuals(x, np.ones(len(risk))) == approx(likelihood.score_residuals(x), abs=1e-9)


def with_rivals(rows):
    rival = rows.event & (np.arange(len(rows.time)) % 3 == 1)
    return Cohort.form(rows.time, rows.event & ~rival, rows.x, stratum=rows.stratum, competing=rival)


def test_without_censoring_aalen_johansen_is_the_share_that_had_the_event():
    cohort = with_rivals(replace(generate(2, 50, tied=True), event=np.ones(50, bool)))
    seen, risk = observe(cohort, np.ones(50, bool)), cohort.risk
    for horizon in (1, 4, 9, 100):
        assert seen.probability(horizon) == approx((risk.event & (risk.time <= horizon)).mean())
        assert seen.restricted_mean(horizon) == approx(np.minimum(risk.time, horizon).mean())
    assert seen.median == np.sort(risk.time[risk.event])[24]


def two_hazards(cohort):
    rival = cohort.altered(event=cohort.competing)
    return TwoHazards(Baseline.of(cohort, np.array([0.5, 0.8, -0.2])), Baseline.of(rival, np.array([-0.4, 0.1, 0.6])))


def by_definition(model, x, stratum, horizon):
    rises = []
    for hazard in (model.event, model.rival):
        weight = np.exp(hazard.log_weights(x[:, None], np.array([stratum]))[0])
        rises.append({time: np.exp(log) * weight for time, log in zip(*hazard.rises_in(stratum), strict=True)})
    survival, probability = 1.0, 0.0
    for time in sorted(time for time in {*rises[0], *rises[1]} if time <= horizon):
        own, other = (each.get(time, 0.0) for each in rises)
        fall = survival * (1 - np.exp(-own - other))
        survival, probability = survival - fall, probability + fall * own / (own + other)
    return probability, survival


@pytest.mark.parametrize("strata", [1, 3])
@pytest.mark.parametrize("tied", [False, True])
def test_the_models_incidence_follows_its_definition(strata, tied):
    cohort = with_rivals(generate(6, 80, terms=3, tied=tied, strata=strata))
    model, setting = two_hazards(cohort), with_first_term_at_one(cohort)
    x, stratum = setting
    each = np.array([by_definition(model, x[:, case], stratum[case], 6) for case in range(80)])
    curve = model.average_incidence(*setting)
    assert model.probabilities(x, stratum, 6) == approx(each[:, 0])
    assert (curve.probability(6), curve.waiting.at(6)) == approx(tuple(each.mean(axis=0)))


def test_interpolated_incidence_is_close_to_the_exact(monkeypatch):
    cohort = with_rivals(generate(8, 2200, terms=3))
    model, setting = two_hazards(cohort), with_first_term_at_one(cohort)
    exact, each = model.average_incidence(*setting), model.probabilities(cohort.x, cohort.risk.stratum, 6)
    monkeypatch.setattr(competing, "_EXACT_PAIRS", 0)
    close = model.average_incidence(*setting)
    assert close.spared.survival == approx(exact.spared.survival, abs=1e-5)
    assert close.waiting.survival == approx(exact.waiting.survival, abs=1e-5)
    assert model.probabilities(cohort.x, cohort.risk.stratum, 6) == approx(each, abs=1e-4)


def test_the_influential_cases_of_a_large_ledger_are_truly_refitted():
    rows = generate(2, 300)
    rows.x[0, rows.time.argmax()] = 12
    peak = fit(rows.cohort()).peak
    found = influence.influence(peak, 0)
    assert peak.cohort.source[found.cases[0]] == rows.time.argmax()
    for case, beta in zip(found.cases[:3], found.beta, strict=False):
        assert beta == approx(fit(rows.take(np.arange(300) != peak.cohort.source[case]).cohort()).beta[0])
