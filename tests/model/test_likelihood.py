import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from coxtui.model import grid as grid_module
from coxtui.model.cohort import Cohort
from coxtui.model.distributions import chi_squared
from coxtui.model.grid import Grid, scan, scan_running
from coxtui.model.likelihood import Likelihood
from coxtui.model.ranges import Ranges
from coxtui.model.risk import rank_times
from coxtui.model.steps import Slice
from coxtui.model.sums import Lines
from tests.model.plain import Rows, generate, ledgers


@given(ledgers(), st.sampled_from([0.0, 0.4, -1.5, 40.0, -900.0]))
def test_steps_match_the_definition(rows, size):
    beta = size * np.array([1, -0.5, 0.25])[: len(rows.x)]
    steps = Slice(rows.cohort(), beta, 0).steps(beta[0])
    assert steps.log_contribution == approx(list(rows.contributions(beta)), rel=1e-10, abs=1e-9)
    sets = list(rows.risk_sets())
    assert steps.at_risk.tolist() == [len(members) for members, _ in sets]
    sums = [np.logaddexp.reduce((beta @ rows.x)[members]) for members, _ in sets]
    assert steps.log_weight_sum() == approx(sums, rel=1e-10, abs=1e-9)


@given(ledgers(), st.sampled_from([0.3, 300.0]))
def test_derivatives_match_finite_differences(rows, size):
    cohort = rows.cohort()
    x, beta = cohort.x, size * np.array([1, -0.5, 0.25])[: cohort.terms]
    here = Likelihood(cohort, beta @ x)
    for term, nudge in enumerate(np.eye(cohort.terms) * 1e-4):
        above, below = Likelihood(cohort, (beta + nudge) @ x), Likelihood(cohort, (beta - nudge) @ x)
        assert here.score(x)[term] == approx((above.value - below.value) / 2e-4, abs=1e-5)
        assert here.information(x, here.moments(x))[term] == approx((below.score(x) - above.score(x)) / 2e-4, abs=1e-5)


@given(ledgers())
def test_a_scan_is_the_likelihood_at_each_point(rows):
    grid, held = Grid(-1, 1, 0.5), np.full(len(rows.x), 0.2)
    along = Slice(rows.cohort(), held, 0)
    running = np.array([np.cumsum(list(rows.contributions([beta, *held[1:]]))) for beta in grid.points]).T
    assert scan(along, grid).log_likelihood == approx(running[-1], abs=1e-9)
    assert scan_running(along, grid, range(len(running))) == approx(running, abs=1e-9)


@pytest.mark.parametrize("steps", [1, 7, 300, 2500, 8192, 9001])
@pytest.mark.parametrize("add", [np.add, np.logaddexp, np.maximum])
def test_range_sums_at_sizes_with_and_without_blocks(steps, add):
    random = np.random.default_rng(steps)
    first = random.integers(0, steps + 1, 600) * (random.random(600) < 0.8)
    stop = np.minimum(first + random.integers(0, steps + 1, 600) // random.choice([1, 50, 1000], 600), steps)
    covers = (first[:, None] <= np.arange(steps)) & (np.arange(steps) < stop[:, None])
    ranges, nothing = Ranges(first, stop, 0, steps), 0.0 if add is np.add else -np.inf
    by_row, by_step = random.random(600), random.random(steps)
    assert ranges.by_step(by_row, add) == approx(add.reduce(np.where(covers, by_row[:, None], nothing), axis=0))
    assert ranges.by_row(by_step, add) == approx(add.reduce(np.where(covers, by_step, nothing), axis=1))


def test_closed_forms_on_six_tied_cases():
    rows = Rows(np.array([1.0, 1, 6, 6, 8, 9]), np.array([1, 0, 1, 1, 0, 1]) > 0, np.array([[1.0, 1, 1, 0, 0, 0]]))
    r = math.exp(0.7)
    breslow, efron = (Slice(rows.cohort(ties=ties), np.zeros(1), 0).steps(0.7) for ties in ("breslow", "efron"))
    assert breslow.log_likelihood == approx(math.log(r * r / (3 * r + 3) / (r + 3) ** 2))
    assert efron.log_likelihood == approx(math.log(r * r / (3 * r + 3) / (r + 3) / (r / 2 + 5 / 2)))
    assert np.exp(efron.log_denominators(1)) == approx([r + 3, r / 2 + 5 / 2])


def test_a_curve_that_levels_off_has_its_best_at_the_edge():
    rows = Rows(np.arange(1.0, 5), np.ones(4, bool), np.array([[1.0, 1, 0, 0]]))
    found = scan(Slice(rows.cohort(), np.zeros(1), 0), Grid(0, 200, 1))
    assert (found.best, found.at_edge) == (200, True)


def test_the_default_grid_follows_the_unit():
    rows = generate(2, 200, terms=1)
    assert Grid.default(rows.cohort(x=(rows.x > 0) * 1.0), 0) == Grid(-2, 2, 0.01)
    assert Grid.default(rows.cohort(x=rows.x * 1000), 0) == Grid(-0.002, 0.002, 0.00001)


@pytest.mark.parametrize("beta", [2.01, -7.3, 1e6])
def test_a_widened_grid_holds_beta_and_stays_small(beta):
    grid = Grid(-2, 2, 0.01).including(beta)
    assert grid.low <= min(beta, -2) and max(beta, 2) <= grid.high and len(grid) < 5000


@pytest.mark.parametrize(("statistic", "df"), [(3.841458820694124, 1), (5.991464547107979, 2), (11.070497693516351, 5)])
def test_chi_squared_at_its_five_percent_points(statistic, df):
    assert chi_squared(statistic, df).p == approx(0.05, rel=1e-12)


@pytest.mark.parametrize(
    ("spread", "high", "separated"), [(0.3, 2, False), (1, 0.1, False), (30, 2, False), (1, 60, True)]
)
def test_an_interpolated_scan_is_the_summed_one(spread, high, separated, monkeypatch):
    random = np.random.default_rng(4)
    time = random.exponential(1, 3000).round(3) + 0.01
    x = (time < 1) * 1.0 if separated else spread * random.standard_t(5, 3000)
    along = Slice(
        Cohort.form(time, random.random(3000) < 0.7, [x], entry=time * random.random(3000) / 2), np.zeros(1), 0
    )
    grid = grid_module.Grid(-high, high, high / 200)
    quick = grid_module.scan(along, grid)
    monkeypatch.setattr(grid_module, "_MOST_EVENTS_SUMMED_SLOWLY", 3000)
    summed = grid_module.scan(along, grid)
    assert np.allclose(quick.log_likelihood, summed.log_likelihood, rtol=2e-13, atol=0)
    assert quick.best == summed.best
    assert np.array_equal(quick.log_likelihood, summed.log_likelihood) == (spread * high > 10)


@pytest.mark.parametrize("shape", [(3, 5), (9000, 2), (2500, 11), (700, 37), (1, 40_001)])
@pytest.mark.parametrize("add", [np.add, np.logaddexp, np.maximum])
@pytest.mark.parametrize("direction", [1, -1])
def test_running_sums_are_the_same_however_the_cells_are_stored(shape, add, direction):
    lines = Lines(*shape)
    values = np.random.default_rng(shape).random((shape[0], lines.width))
    cells, places = np.zeros(lines.size), lines.places()[: values.size].reshape(values.shape)
    cells[places] = values
    lines.accumulate(cells, add, direction)
    expected = add.accumulate(values[:, ::direction], axis=1)[:, ::direction]
    np.testing.assert_allclose(cells[places], expected, rtol=1e-12)


def test_times_that_share_their_leading_digits_are_ranked_exactly():
    random = np.random.default_rng(0)
    times = random.choice([-3.0, 0.0, 1000.0], 50_000) + random.integers(0, 9000, 50_000) * 1e-8
    times[:5] = -np.inf
    values, (ranks,) = rank_times(times)
    assert (np.diff(values) > 0).all()
    assert (values[ranks] == times).all()
