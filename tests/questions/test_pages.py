"""Each question's verdict both ways, and its keys."""

import numpy as np
import pytest

from coxtui import api
from coxtui.analysis.analysis import Analysis
from coxtui.model import uncertainty
from coxtui.topics.shared.typical import typical_row
from tests.support import opened, page_words, write


def simulated(log_rate):
    random = np.random.default_rng(2)
    x, team, size = np.arange(400) % 2, np.arange(400) // 2 % 2, random.uniform(-2, 2, 400).round(2)
    time = random.exponential(np.exp(-log_rate(x, team, size)))
    rows = zip(time, x, np.array(["north", "south"])[team], size, strict=True)
    return "time,event,x,team,size\n" + "".join(f"{t:.6f},1,{a},{b},{c}\n" for t, a, b, c in rows)


LINE = simulated(lambda x, team, size: 0.7 * x + 0.5 * size)
BENT = simulated(lambda x, team, size: 0.7 * x + 0.6 * size**2)
OPPOSITE = simulated(lambda x, team, size: x * (1 - 2 * team))


@pytest.mark.parametrize(
    ("ledger", "page", "covariates", "said"),
    [
        (OPPOSITE, "groups", ["x", "team"], "differ by more than chance"),
        (LINE, "groups", ["x", "team", "size"], "differ by no more than chance"),
        ("bladder", "groups", ["thiotepa", "tumours"], "as there is too little data"),
        (LINE, "leave-out", ["size", "x"], "Without size the fit is clearly worse"),
        (LINE, "leave-out", ["team", "size", "x"], "not clearly worse"),
        (BENT, "shape", ["size", "x"], "fits clearly better"),
        (LINE, "shape", ["size", "x"], "does not fit clearly better"),
    ],
    ids=["differs", "alike", "thin", "helps", "idle", "bent", "straight"],
)
def test_the_verdict_follows_the_truth(ledger, page, covariates, said):
    assert said in page_words(ledger, page, covariates=covariates)


def test_groups_have_the_ratios_of_separate_fits():
    path = write(OPPOSITE)
    found = api.by_group(api.load(path, covariates=["x"]), "team")
    apart = [api.fit(api.load(path, covariates=["x"], where=[f"team={each.label}"])).beta[0] for each in found.groups]
    assert [each.estimate.beta for each in found.groups] == pytest.approx(apart)


@pytest.mark.parametrize(("age", "outside"), [(60, []), (120, ["age"])])
def test_a_value_outside_the_data_is_marked(age, outside, cli):
    assert cli("predict", "veterans", "--at", f"age={age}", "--json").json["at"]["outside"] == outside


@pytest.mark.parametrize(("at", "cause"), [("height=2", "height"), ("cell=tiny", "tiny"), ("age=old", "old")])
def test_a_faulty_value_names_the_cause(at, cause, cli):
    assert cause in cli("predict", "veterans", "--at", at).refusal


async def test_two_cases_follow_the_keys():
    async with opened("veterans") as app:
        await app.press("4 tab tab")
        app.shows("[75]", "0.32×")
        await app.press("right")
        assert "0.32×" not in app.words()


def test_log_minus_log_is_that_of_kaplan_meier():
    placebo = next(each for each in api.log_minus_log(api.load("leukemia")) if "placebo" in each.label)
    assert placebo.time[:2].tolist() == [1, 2]
    assert placebo.value[:2] == pytest.approx(np.log(-np.log([19 / 21, 17 / 21])))


def test_where_beta_is_0_a_stratums_baseline_is_nelson_aalens():
    rows = [
        f"{time},1,{x},{site}\n" for site, last in (("a", 2), ("b", 3)) for time in range(1, last + 1) for x in (0, 1)
    ]
    ledger = api.load(write("time,event,x,site\n" + "".join(rows)), covariates=["x"], strata="site", ties="breslow")
    first, second = api.baselines(ledger)
    assert first.cumulative_hazard == pytest.approx(np.cumsum([2 / 4, 2 / 2]))
    assert second.cumulative_hazard == pytest.approx(np.cumsum([2 / 6, 2 / 4, 2 / 2]))


def test_with_one_covariate_the_typical_case_has_its_median():
    analysis = Analysis(api.load("veterans", covariates=["karnofsky"], strata="cell"))
    assert analysis.cohort.x[0, typical_row(analysis)] == np.median(analysis.cohort.x[0])


async def test_each_stratum_has_its_curve():
    async with opened("veterans", covariates=["karnofsky"], strata="cell") as app:
        await app.press("4 tab tab tab")
        app.shows("Baseline hazard, added up, in each cell", "with the covariates of", "squamous", "adeno")


@pytest.mark.parametrize(
    ("name", "column", "values", "horizon"), [("mgus", "age", (80, 60), 360), ("lung", "age", (70, 50), 700)]
)
def test_merging_event_times_and_like_cases_barely_moves_a_standard_error(name, column, values, horizon, monkeypatch):
    def errors():
        ledger = api.load(name, covariates=["age", "sex"])
        return np.array(api.predict(ledger, {column: values[0]}, {column: values[1]}, horizon).figures.errors)

    monkeypatch.setattr(uncertainty, "_MOST_CELLS", 0)
    merged = errors()
    monkeypatch.setattr(uncertainty, "_MOST_CELLS", 10**9)
    monkeypatch.setattr(uncertainty, "_ALIKE_WITHIN", 1e-6)
    assert merged == pytest.approx(errors(), rel=0.03)
