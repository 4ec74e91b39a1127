import numpy as np
import pytest
from hypothesis import given
from pytest import approx

from coxtui import api
from coxtui.model import influence, prediction
from coxtui.model.cohort import Cohort
from coxtui.model.concordance import concordance
from coxtui.model.fit import fit
from coxtui.model.incidence import observe
from coxtui.model.kaplan_meier import kaplan_meier
from coxtui.model.prediction import Baseline
from coxtui.model.proportional import early_and_late, proportionality
from tests.model.plain import generate, ledgers, with_first_term_at_one


@given(ledgers())
def test_concordance_counts_each_pair(rows):
    score = rows.x[0].round(1)
    pairs = [
        np.sign(score[i] - score[j]) / 2 + 0.5
        for members, ending in rows.risk_sets()
        for i in ending
        for j in members
        if j not in ending
    ]
    risk = rows.cohort().risk
    assert concordance(risk, score[risk.rows]) == approx(np.mean(pairs) if pairs else np.nan, nan_ok=True)


def test_without_censoring_kaplan_meier_is_the_share_left():
    rows = generate(1, 41, tied=True)
    curve = observe(rows.cohort(event=np.ones(41, bool)), np.ones(41, bool))
    assert curve.spared.survival == approx([(rows.time > time).mean() for time in curve.spared.time])
    assert curve.median == np.median(rows.time)
    assert curve.restricted_mean(6.5) == approx(np.minimum(rows.time, 6.5).mean())


def test_the_band_of_the_6_mp_arm_is_rs_on_the_log_log_scale():
    cohort = api.load("leukemia").cohort
    lower, upper = kaplan_meier(cohort.risk.pooled(cohort.x[0] == 0)).band
    assert (lower.at(23), upper.at(23)) == approx((0.188052, 0.680143), abs=1e-6)


@pytest.mark.parametrize("strata", [1, 3])
def test_averaged_curves_are_the_mean_of_each_cases_with_or_without_interpolation(strata, monkeypatch):
    cohort = generate(5, 300, terms=3, strata=strata).cohort()
    baseline, setting = Baseline.of(cohort, np.array([0.5, 2.0, -1.0])), with_first_term_at_one(cohort)
    exact = baseline.average_incidence(*setting)
    assert exact.probability(6) == approx(baseline.probabilities(*setting, 6).mean())
    monkeypatch.setattr(prediction, "_EXACT_PAIRS", 0)
    assert baseline.average_incidence(*setting).spared.survival == approx(exact.spared.survival, abs=1e-9)


def test_score_residuals_give_rs_dfbeta():
    result = api.fit(api.load("leukemia"))
    by_row = np.empty(42)
    by_row[result.peak.cohort.source] = influence.pulls(result.peak, 0)
    assert by_row[:4] == approx([0.02805998, -0.09379611, -0.07087805, -0.11286477], abs=1e-7)


def test_scaled_schoenfeld_residuals_are_rs():
    residuals = proportionality(api.fit(api.load("support-queue")).peak).residuals[0]
    assert residuals == approx([2.1229852, -1.8790414, 1.7420045, -1.4449091, 2.1229852], abs=1e-6)


def test_a_late_ratio_is_the_fit_of_those_who_outlast_the_split():
    rows = generate(7, 200)
    late = early_and_late(rows.cohort(), 0, 4.0)[1]
    assert late.beta == approx(fit(rows.take(rows.time > 4).cohort()).beta[0])


def test_the_trend_does_not_depend_on_the_order_of_tied_rows_and_its_band_holds_a_steady_ratio():
    random = np.random.default_rng(3)
    time, x = random.integers(1, 4, 300).astype(float), np.sort(random.integers(0, 2, 300)).astype(float)
    trends = []
    for order in (slice(None), slice(None, None, -1)):
        fitted = fit(Cohort.form(time[order], np.ones(300, dtype=bool), [x[order]]))
        trends.append(proportionality(fitted.peak).trend(fitted.peak, 0))
    assert trends[0].mean == approx(trends[1].mean)
    assert (np.abs(trends[0].mean - fitted.beta[0]) < trends[0].margin(fitted.se[0])).all()
