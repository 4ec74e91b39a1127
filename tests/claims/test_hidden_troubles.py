"""Ledgers whose plain answer would mislead, each beside a twin whose answer would not."""

import re

import numpy as np
import pytest

from tests.claims.test_attribution import table, times
from tests.claims.test_starts_and_horizons import BY_COHORT, cohorts
from tests.support import page_words, write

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
    assert ("so they are worth only about 2" in report) == are_unequal == ("rests on few clusters" in report)
    assert ("few_clusters" in cli("fit", *asked, "--json").json["conditions"]) == are_unequal


@pytest.mark.parametrize("follows_age", [True, False])
def test_a_ratio_that_is_due_to_another_covariates_bend_is_given_again_with_a_curve(cli, follows_age):
    random = np.random.default_rng(5)
    age = random.normal(size=800).round(2)
    treated = random.random(800) < (np.where(np.abs(age) > 1, 0.9, 0.2) if follows_age else 0.5)
    path = ending_at(0.5 * age**2, treated=treated * 1, age=age)
    said = re.search(r"With a curve for it, the rate is ([\d.]+)% (higher|lower)", cli("report", path, *BOTH).words)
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


@pytest.mark.parametrize("crosses", [True, False])
def test_a_drift_brings_in_the_observed_shares_beside_the_models(cli, crosses):
    random, x = np.random.default_rng(1), np.arange(1500) % 2
    time = times(random, 0.7 * x, (-1.5 if crosses else 0.7) * x)
    path = write(table(time=time, event=np.ones(1500, int), x=x, z=random.integers(2, size=1500)))
    words = cli("report", path, "-x", "x", "-x", "z", "--horizon", 0.4).words
    assert ("But the model keeps one ratio" in words) == crosses == ("so the order is reversed" in words)
    assert ("the observed shares are" in words) == crosses != ("the model's shares are" in words)


@pytest.mark.parametrize(("rare", "said"), [(3, True), (40, False)])
def test_a_level_with_a_handful_of_cases_is_not_ranked_in_silence(cli, rare, said):
    team = np.array(["A", "B"] * 100 + ["C"] * rare)
    words = cli("report", ending_at(np.zeros(len(team)), team=team), "--horizon", 2).words
    assert ("too few to rank C (3 cases)" in words) == said == ("too few to rank" in words)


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
    assert "The groups are as they stood at time 10." in words
    assert ("not assigned cases include 7 that were assigned later" in words) == bool(late) == ("include 7" in words)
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
