"""Ledgers whose plain answer would mislead, each beside a twin whose answer would not."""

import re
from functools import partial

import numpy as np
import pytest

from coxtui import api
from coxtui.analysis.analysis import Analysis
from coxtui.topics.navigation import show_page
from coxtui.topics.shape.findings import residuals, shape
from coxtui.topics.shared.ratio import Evidence
from tests.claims.test_attribution import table, times
from tests.claims.test_starts_and_horizons import BY_COHORT, cohorts
from tests.support import opened, page_words, write

BOTH = ["-x", "treated", "-x", "age"]


def ending_at(log_rate, seed=1, **columns):
    time = np.random.default_rng(seed).exponential(10 / np.exp(log_rate)).round(4) + 0.001
    return write(table(time=time, event=np.ones(len(time), int), **columns))


@pytest.mark.parametrize("are_unequal", [True, False])
def test_many_clusters_are_few_if_two_hold_most_events(cli, are_unequal):
    row = np.arange(600)
    site = np.where((row >= 60) & are_unequal, row % 2, row % 30)
    asked = [ending_at(site % 2 * 1.0, x=site % 2, site=site), "-x", "x", "--cluster", "site"]
    report = cli("report", *asked).words
    assert ("count for only about 2 of equal size" in report) == are_unequal == ("rests on few clusters" in report)
    assert ("few_clusters" in cli("fit", *asked, "--json").json["conditions"]) == are_unequal


@pytest.mark.parametrize("follows_age", [True, False])
def test_a_ratio_that_is_due_to_another_covariates_bend_is_given_again_with_a_curve(cli, follows_age):
    random = np.random.default_rng(5)
    age = random.normal(size=800).round(2)
    treated = random.random(800) < (np.where(np.abs(age) > 1, 0.9, 0.2) if follows_age else 0.5)
    path = ending_at(0.5 * age**2, treated=treated * 1, age=age)
    said = re.search(r"With a curve for age, that becomes ([\d.]+)% (higher|lower)", cli("report", path, *BOTH).words)
    assert bool(said) == follows_age
    if said:
        curved = cli("fit", path, "-x", "treated", "-x", "spline(age,3)", "--json").json["terms"][0]["hr"]
        assert 1 + float(said[1]) / (100 if said[2] == "higher" else -100) == pytest.approx(curved, abs=0.005)


@pytest.mark.parametrize("grades", [3, 4, 5])
@pytest.mark.parametrize("bends", [True, False])
def test_a_number_with_few_values_is_tested_for_a_bend(cli, grades, bends):
    grade = np.arange(600) % grades
    path = ending_at(np.abs(grade - grade.mean()) if bends else 0.3 * grade, grade=grade)
    assert ("The link with grade bends" in cli("report", path).words) == bends
    found = cli("check", path, "--json").json
    (tested,) = found["shape_of_few_values"]
    assert found["shape"] == [] and tested["test"]["df"] == min(grades - 2, 2)
    if grades < 5:  # the spline can then pass through every grade, as a category does
        line, free = (cli("fit", path, *flags, "--json").json for flags in ([], ["--reference", "grade=0"]))
        gain = free["log_likelihood"]["fitted"] - line["log_likelihood"]["fitted"]
        assert tested["test"]["statistic"] == pytest.approx(2 * gain)


def test_a_number_that_is_nearly_always_the_same_has_its_page():
    count = np.append(np.zeros(397, int), [1, 1, 2])
    assert "spline" in page_words(table(time=np.arange(1, 401) * 7 % 401, event=[1] * 400, count=count), "shape")


def crossing(crosses):
    random, x = np.random.default_rng(1), np.arange(1500) % 2
    time = times(random, 0.7 * x, (-1.5 if crosses else 0.7) * x)
    return write(table(time=time, event=np.ones(1500, int), x=x, z=random.integers(2, size=1500)))


@pytest.mark.parametrize("crosses", [True, False])
def test_the_later_shares_say_when_the_order_is_reversed(cli, crosses):
    assert (
        "so the order is reversed" in cli("report", crossing(crosses), "-x", "x", "--horizon", 0.4).words
    ) == crosses


@pytest.mark.parametrize("crosses", [True, False])
def test_under_a_drift_the_adjusted_early_and_late_ratios_replace_the_models_later_shares(cli, crosses):
    asked = [crossing(crosses), "-x", "x", "-x", "z"]
    words, found = (
        cli("report", *asked, "--horizon", 0.4).words,
        cli("check", *asked, "--json").json["proportional_hazards"],
    )
    said = re.search(
        rf"change: it is {found['early']['hr']:.2f} up to time [\d.]+, and {found['late']['hr']:.2f} after", words
    )
    assert bool(said) == crosses != ("the model's shares are" in words)
    assert "the observed shares are" not in words


@pytest.mark.parametrize(("rare", "said"), [(3, True), (40, False)])
def test_a_level_with_a_handful_of_cases_is_not_ranked_in_silence(cli, rare, said):
    team = np.array(["A", "B"] * 100 + ["C"] * rare)
    words = cli("report", ending_at(np.zeros(len(team)), team=team), "--horizon", 2).words
    assert ("followed that long to rank C." in words) == said == ("Too few were" in words)


def test_a_small_reference_level_does_not_hide_the_clear_contrast(cli):
    team = np.array(["A"] * 6 + ["B", "C"] * 200)
    path = ending_at(np.select([team == "B", team == "C"], [0.3, -0.3]), seed=3, team=team)
    b, c = (each["beta"] for each in cli("fit", path, "--json").json["terms"])
    assert (
        f"{-np.expm1(c - b):.0%} lower for cases with team = C than for cases with team = B"
        in cli("report", path).words
    )


@pytest.mark.parametrize("command", ["fit", "report"])
@pytest.mark.parametrize("late", [0, 7])
def test_a_landmark_says_who_is_in_its_groups(cli, command, late):
    got = np.array(["2"] * 20 + ["15"] * late + [""] * (40 - late))
    path = write(table(time=20 + np.arange(60) * 7 % 61, event=[1] * 60, got=got))
    words = cli(command, path, "--assigned", "got", "--landmark", 10).words
    assert "A case counts as assigned only if it was so by time 10." in words
    assert ("Of the others, 7 became so later" in words) == bool(late) == ("Of the others" in words)
    assert ("means still count from time zero" in words) == (command == "report")


@pytest.mark.parametrize(("young_from", "where"), [(40, "follow-up in cohort 1 starts"), (70, "follow-up starts")])
def test_the_stratum_that_starts_late_is_named(cli, young_from, where):
    assert (
        f"{where} only at time 70"
        in cli("predict", cohorts(young_from), *BY_COHORT, "--at", "x=1", "--horizon", 60).words
    )


@pytest.mark.parametrize(("as_of", "said"), [("2026-04-15", False), ("2026-04-25", False), ("2026-10-01", True)])
def test_an_as_of_date_long_after_the_last_is_questioned(cli, as_of, said):
    opened = np.datetime64("2026-01-01") + np.arange(100).astype("m8[D]")
    closed = np.where(np.arange(100) % 5, (opened + (1 + np.arange(100) % 3).astype("m8[D]")).astype(str), "")
    result = cli(
        "report", write(table(opened=opened.astype(str), closed=closed, x=np.arange(100) % 2)), "--as-of", as_of
    )
    assert ("Nothing opened or closed in the last 172 days, after 2026-04-12" in result.words) == said
    assert ("nothing opened or closed" in result.err) == said


@pytest.mark.parametrize(("week", "said"), [(1, True), (10, False)])
def test_an_interval_that_is_cut_off_at_0_is_given_again_on_the_log_log_scale(cli, week, said):
    """From survfit(conf.type = "log-log"): 0.0198 to 0.2769."""
    words = cli("predict", "leukemia", "--at", "arm=placebo", "--horizon", week).words
    assert ("(log-log) gives 2% to 28% for A." in words) == said == ("(0 to " in words) == ("log-log" in words)


def test_every_bending_covariate_gets_its_curve(cli):
    random = np.random.default_rng(5)
    age, size = random.normal(size=(2, 1500)).round(2)
    treated = random.random(1500) < np.where(age**2 + size**2 > 2, 0.9, 0.2)
    path = ending_at(0.4 * (age**2 + size**2), treated=treated * 1, age=age, size=size)
    said = re.search(r"curve for age and size, that becomes ([\d.]+)%", cli("report", path, *BOTH, "-x", "size").words)
    curved = cli("fit", path, "-x", "treated", "-x", "spline(age,3)", "-x", "spline(size,3)", "--json").json["terms"][0]
    assert float(said[1]) / 100 == pytest.approx(abs(curved["hr"] - 1), abs=0.005)


def test_with_clusters_a_rare_value_seldom_raises_a_false_bend():
    grade, site = np.append(np.arange(298) % 2, [2, 2]), np.arange(300) // 3
    tests = [
        shape(
            Analysis(
                api.load(ending_at(0.3 * grade, seed, grade=grade, site=site), covariates=["grade"], cluster="site")
            ),
            0,
        ).test
        for seed in range(60)
    ]
    assert sum(test.p < 0.05 for test in tests) > 12  # R's p, which JSON keeps
    assert sum(Evidence.of(test) is Evidence.FOUND for test in tests) <= 6


@pytest.mark.parametrize(("rare", "said"), [(1, True), (60, False)])
def test_one_case_at_the_top_of_a_scale_does_not_lead_the_report(cli, rare, said):
    grade = np.append(np.arange(200) % 3, [3] * rare)
    words = cli("report", ending_at(0.3 * grade, grade=grade), "--horizon", 2).words
    assert ("In the model, the share" in words) == said == ("to rank grade = 3" in words) and "for grade = 2" in words


def test_a_level_that_was_followed_only_briefly_is_not_ranked_in_silence(cli):
    time = np.concatenate([np.arange(1, 201), np.arange(29) % 8 + 1, [20]])
    event = np.concatenate([np.ones(200, int), np.arange(29) % 6 == 0, [1]])
    path = write(table(time=time, event=event, clinic=["A", "B"] * 100 + ["New"] * 30))
    assert "100% for New" in (words := cli("report", path, "--horizon", 30).words) and "that long to rank New." in words


def test_beside_other_covariates_the_levels_are_ranked_by_the_model(cli):
    unit = np.array(list("ABC"))[np.arange(900) % 3]
    severe = np.random.default_rng(1).random(900) < np.where(unit == "C", 0.9, 0.1)
    path = ending_at(2 * severe - 0.6 * (unit == "C"), unit=unit, severe=severe * 1)
    assert re.search(
        r"the model's share by [^.]* for C\.", cli("report", path, "-x", "unit", "-x", "severe", "--horizon", 4).words
    )
    assert re.search(
        r"the observed share by time 4 is \d+% for C,", cli("report", path, "-x", "unit", "--horizon", 4).words
    )


def test_each_of_a_few_values_has_its_own_mean_residual():
    grade = np.arange(300) % 3
    analysis = Analysis(api.load(ending_at(1.0 * (grade == 1), grade=grade)))
    found = residuals(analysis, 0)
    assert found.mean == pytest.approx([found.residuals[found.values == value].mean() for value in (0, 1, 2)])
    assert np.sign(found.mean).tolist() == [-1, 1, -1]


async def test_the_spline_on_offer_is_for_the_plotted_number_and_can_be_fitted():
    grade = np.arange(300) % 3
    path = ending_at(1.0 * (grade == 1), treated=np.arange(300) % 2, grade=grade)
    async with opened(path, covariates=["treated", "grade"]) as app:
        app.app.controller.apply(partial(show_page, name="shape"))
        await app.press("A")
        await app.pick("spline(grade,2)")
        app.shows("in place of grade", "clearly better")


@pytest.mark.parametrize(("rare", "said"), [(3, True), (40, False)])
def test_another_level_in_few_clusters_is_listed_with_its_caution(cli, rare, said):
    ward = np.array(["A", "B"] * 100 + ["C"] * rare)
    path = ending_at(np.zeros(len(ward)), ward=ward, site=np.arange(len(ward)) % 50)
    assert ("ward=C is in only 3 clusters" in cli("report", path, "-x", "ward", "--cluster", "site").words) == said
