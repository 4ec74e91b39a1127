import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from pytest import approx

from coxtui import api
from coxtui.model import newton
from coxtui.model.distributions import PROFILE_DROP
from coxtui.model.fit import fit
from coxtui.model.profile import profile_interval
from tests.model.plain import Rows, generate, ledgers


def converged(rows):
    result = fit(rows.cohort())
    assume(result.converged and not result.aliased)
    return result


def assert_same(one, other, factor=1.0):
    assert other.converged
    assert other.beta * factor == approx(one.beta, rel=1e-6, abs=1e-7)
    assert other.se * factor == approx(one.se, rel=1e-6)
    assert other.log_likelihood == approx(one.log_likelihood, rel=1e-7)


@given(ledgers(25))
def test_order_offset_unit_and_time_scale_change_nothing(rows):
    result = converged(rows)
    assert_same(result, fit(rows.take(np.random.default_rng(0).permutation(len(rows.time))).cohort()))
    assert_same(result, fit(rows.cohort(x=rows.x + 1e7)))
    for factor in (1e-40, 1e40):
        assert_same(result, fit(rows.cohort(x=rows.x * factor)), factor)
    assert_same(result, fit(rows.cohort(time=rows.time**1.5, entry=None if rows.entry is None else rows.entry**1.5)))


@given(ledgers(25))
def test_splitting_rows_into_intervals_changes_nothing(rows):
    size, entry = len(rows.time), np.zeros(len(rows.time)) if rows.entry is None else rows.entry
    middle = (entry + rows.time) / 2
    halves = replace(
        rows.take(np.tile(np.arange(size), 2)),
        entry=np.append(entry, middle),
        time=np.append(middle, rows.time),
        event=np.append(np.zeros(size, bool), rows.event),
    )
    assert_same(converged(rows), fit(halves.cohort()))


def test_the_closed_form_maximum_of_six_tied_cases():
    rows = Rows(np.array([1.0, 1, 6, 6, 8, 9]), np.array([1, 0, 1, 1, 0, 1]) > 0, np.array([[1.0, 1, 1, 0, 0, 0]]))
    assert fit(rows.cohort(ties="breslow")).beta[0] == approx(math.log((3 + math.sqrt(33)) / 2))


def test_newtons_path_and_the_profile_interval_on_the_support_queue():
    result = api.fit(api.load("support-queue"))
    assert [round(step.beta[0], 3) for step in result.iterations[:3]] == [0, 0.529, 0.533]
    assert profile_interval(result, 0) == approx((-1.29, 2.58), abs=0.005)


@pytest.mark.parametrize("seed", range(4))
def test_the_profile_falls_by_1_92_at_the_intervals_ends(seed):
    rows = generate(seed, 40, tied=True, entry=seed > 1)
    result = fit(rows.cohort())
    for end in profile_interval(result, 0):
        low, high = -5.0, 5.0
        for _ in range(40):  # the other term's best value, by thirds
            thirds = [low + (high - low) / 3, high - (high - low) / 3]
            heights = [sum(rows.contributions([end, other])) for other in thirds]
            low, high = (thirds[0], high) if heights[0] < heights[1] else (low, thirds[1])
        assert result.log_likelihood - heights[0] == approx(PROFILE_DROP, abs=1e-5)


@pytest.mark.parametrize(
    ("second", "unbounded"),
    [
        (lambda rows: ~rows.event, [1]),
        (lambda rows: -rows.time, [1]),
        (lambda rows: rows.time == rows.time[rows.event].min(), [1]),
        (lambda rows: rows.x[0] + ~rows.event, [0, 1]),
        (lambda rows: rows.x[0] - rows.time, [0, 1]),
    ],
)
def test_separation_names_only_the_columns_that_cause_it(second, unbounded):
    rows = generate(2, 60)
    result = fit(rows.cohort(x=np.array([rows.x[0], second(rows)], dtype=float)))
    assert (result.status, result.unbounded) == ("no finite estimate", unbounded)
    assert np.isnan(result.beta[unbounded]).all()


def test_beside_a_separated_column_the_rest_are_fitted_in_the_limit():
    rows = generate(2, 60)
    result = fit(rows.cohort(x=np.array([rows.x[0], ~rows.event], dtype=float)))
    events_only = rows.take(rows.event)
    assert result.beta[0] == approx(fit(events_only.cohort(x=events_only.x[:1])).beta[0])


@pytest.mark.parametrize("outlier", [1e3, 1e6])
def test_an_outlier_that_ends_first_leaves_the_estimate_alone(outlier):
    rows = generate(4, 60, terms=1)
    extended = Rows(np.append(rows.time, 0.001), np.append(rows.event, True), np.append(rows.x, [[outlier]], axis=1))
    assert_same(fit(rows.cohort()), fit(extended.cohort()))


def test_aliased_terms_are_left_out():
    rows = generate(3, 50, strata=3)
    result = fit(rows.cohort(x=np.array([rows.stratum * 0.1, *rows.x, 2 * rows.x[0] - rows.x[1] + 3])))
    assert result.aliased == [0, 3]
    assert result.beta[1:3] == approx(fit(rows.cohort()).beta)


def test_running_out_of_iterations_is_not_convergence(monkeypatch, cli):
    monkeypatch.setattr(newton, "MAX_ITERATIONS", 2)
    result = cli("fit", "leukemia", "--json").json
    assert (result["status"], result["terms"][0]["beta"]) == ("did not converge", None)
    assert "did not converge" in cli("fit", "leukemia").words


@pytest.mark.parametrize("rare", [False, True])
@pytest.mark.parametrize("shape", [{}, {"tied": True}, {"entry": True, "strata": 3}])
def test_with_many_events_one_point_gives_both_ends_of_the_profile_interval(shape, rare, monkeypatch):
    rows = generate(5, 60_000, terms=3, **shape)
    rows.x[1] = rows.x[1] > (1.7 if rare else 0)
    result = fit(rows.cohort())
    quick = [profile_interval(result, term) for term in range(3)]
    monkeypatch.setattr("coxtui.model.profile._SHORT_LEAP", 0.0)
    for term, ends in enumerate(quick):
        searched = profile_interval(result, term)
        assert ends != searched
        assert ends == approx(searched, abs=1e-6 * (searched[1] - searched[0]))


def test_an_outlier_that_only_one_end_feels_still_moves_that_end():
    rows = generate(2, 40_000, terms=1)
    rows.x[0] = np.random.default_rng(1).permutation(rows.x[0])
    plain = fit(rows.cohort())
    last = rows.time.argmax()
    rows.event[last], rows.x[0, last] = False, -np.sign(plain.beta[0]) * 1e5
    low, high = profile_interval(fit(rows.cohort()), 0)
    assert plain.estimate(0).interval[0] < 0 < plain.estimate(0).interval[1]
    assert min(abs(low), abs(high)) < 1e-3
