"""Where figures count from, and the time by which they are counted."""

import re

import numpy as np
import pytest

from coxtui import api
from tests.claims.test_attribution import table
from tests.support import opened, write

BY_COHORT = ["-x", "x", "--strata", "cohort", "--horizon", 75]


def cohorts(young_from):
    """The old enter at 70."""
    random, is_old = np.random.default_rng(1), np.arange(200) % 2
    entry = np.where(is_old, 70, young_from)
    time = (entry + 0.1 + random.exponential(15, 200)).round(3)
    return write(table(entry=entry, time=time, event=np.ones(200, int), x=random.integers(2, size=200), cohort=is_old))


@pytest.mark.parametrize(("young_from", "alike"), [(40, False), (70, True), (69.95, True)])
def test_strata_are_compared_only_if_they_count_from_the_same_start(cli, young_from, alike):
    asked = ["predict", cohorts(young_from), *BY_COHORT, "--at", "cohort=1", "--versus", "cohort=0"]
    found = cli(*asked, "--json").json
    assert found["at"]["probability"] > 0 < found["versus"]["probability"]
    assert (found["difference"]["probability"]["estimate"] is not None) == alike
    assert ("other_start" in [each["reason"] for each in found["withheld"]]) != alike
    assert ("time 70 (A) and time 40 (B)" in cli(*asked).words) != alike


@pytest.mark.parametrize("command", ["curves", "report", "predict"])
@pytest.mark.parametrize(("young_from", "alike"), [(40, False), (70, True)])
def test_an_average_over_strata_is_not_said_to_start_where_only_one_does(cli, command, young_from, alike):
    said = cli(command, cohorts(young_from), *BY_COHORT, *(["--at", "x=1"] if command == "predict" else [])).words
    assert ("only for cases that reach time 70" in said) == alike
    assert ("averages mix starts from time 40 to time 70" in said) != alike


@pytest.mark.parametrize(("young_from", "late"), [(70, True), (None, False)])
def test_with_late_entry_cases_are_not_said_to_have_been_followed_equally_long(cli, young_from, late):
    said = cli("report", *([cohorts(young_from), "-x", "x"] if late else ["leukemia"])).words
    assert ("same time since time zero" in said) == late != ("same length of follow-up" in said)


def test_a_later_start_moves_a_means_interval_and_does_not_widen_it(cli):
    def found(start):
        time, x = start + np.array([1, 2, 3, 7, 12, 4, 8, 9, 12, 12]), np.arange(10) // 5
        path = write(table(entry=[start] * 10, time=time, event=(time < start + 12) * 1, x=x))
        return cli("predict", path, "--at", "x=0", "--versus", "x=1", "--horizon", start + 10, "--json").json

    early, late = found(0), found(60)
    assert late["at"]["restricted_mean_interval"] == pytest.approx(
        60 + np.array(early["at"]["restricted_mean_interval"])
    )
    assert late["difference"]["restricted_mean"]["interval"] == pytest.approx(
        early["difference"]["restricted_mean"]["interval"]
    )


@pytest.mark.parametrize("roles", [["-x", "new"], ["-x", "x", "--strata", "new"]])
@pytest.mark.parametrize(("followed", "drawn_back"), [(20, True), (2, False), (200, False)])
def test_the_default_horizon_is_one_that_both_sides_reach_if_that_is_near(cli, roles, followed, drawn_back):
    random, new = np.random.default_rng(2), np.arange(300) % 3 == 0
    wait = np.ceil(random.exponential(60, 300))
    time = np.where(new, np.minimum(wait, followed), wait)
    path = write(table(time=time, event=(time == wait) * 1, new=new * 1, x=np.arange(300) % 2))
    found = cli("curves", path, *roles, "--json").json
    assert (found["horizon"] <= 20) == drawn_back
    if drawn_back:
        assert not found["withheld"]


def rivals(rates):
    """The event's rate rises from level to level. `rates` are those of the competing ending."""
    random, level = np.random.default_rng(3), np.arange(900) % len(rates)
    own, other = random.exponential(10 / (1 + level / 2)), random.exponential(10 / np.array(rates)[level])
    status = np.where(own < other, "well", "died")
    text = table(time=np.minimum(own, other).round(4) + 0.001, status=status, g=np.array(list("ABC"))[level])
    return [write(text), "--event-value", "well", "--competing", "died"]


@pytest.mark.parametrize(("rates", "said"), [([1, 1, 6], True), ([1, 1, 1], False)])
def test_the_competing_rate_is_looked_at_for_every_level(cli, rates, said):
    words = cli("report", *rivals(rates)).words
    assert (
        ("times as high for cases with g = C as for" in words) == said == ("may still have the smaller share" in words)
    )


@pytest.mark.parametrize(("rates", "said"), [([1e-9, 3], True), ([1, 1], False)])
def test_a_group_with_no_competing_ending_is_named(cli, rates, said):
    assert ("None of the cases with g = A ended in “died”" in cli("report", *rivals(rates)).words) == said


@pytest.mark.parametrize(("horizon", "said"), [(1, True), (15, False)])
def test_after_an_early_horizon_the_report_gives_the_later_shares(cli, horizon, said):
    ledger = rivals([1, 6])
    words = cli("report", *ledger, "--horizon", horizon).words
    assert ("Later, by time" in words) == said
    if said:
        time = words.split("Later, by time ")[1].split(",")[0]
        base, own = (each["probability"] for each in cli("curves", *ledger, "--horizon", time, "--json").json["groups"])
        assert re.search(rf"observed shares are {own:.0%} \(\d+ to \d+\) for g = B and {base:.0%} \(", words)


@pytest.mark.parametrize(("rates", "said"), [([1, 6, 1], True), ([1, 6], False)])
def test_with_several_levels_the_report_ranks_them_all(cli, rates, said):
    ledger = [*rivals(rates), "--horizon", 10]
    groups = sorted(cli("curves", *ledger, "--json").json["groups"], key=lambda each: -each["probability"])
    first, second, *_ = (f"{each['probability']:.0%} for {each['label']}" for each in groups)
    assert (f"observed share by time 10 is {first}, {second}" in cli("report", *ledger).words) == said


async def test_cases_that_have_yet_to_enter_do_not_crowd_out_the_risk_set():
    number = np.arange(60)
    entry = np.where(number % 10 == 0, 0, 5)
    write(
        table(
            id=np.char.add("c", number.astype(str)),
            entry=entry,
            time=number + 6 - 5 * (number == 0),
            event=[1] * 60,
            x=number % 4 // 2,
        )
    )
    async with opened("cases.csv") as app:
        app.shows("Risk set: the 6 still", "c1 ", "c10 ", "c20 ", "c30 ")
        await app.press("n")
        app.shows("c4 ")
        assert "c10 " not in app.words()


@pytest.mark.parametrize(("rates", "said"), [([1e-9, 3], True), ([3, 1e-9], False)])
def test_a_group_that_is_quicker_and_has_no_competing_ending_cannot_end_up_behind(cli, rates, said):
    words = cli("report", *rivals(rates)).words
    assert "None of the cases" in words
    assert ("may still have the smaller share" in words) == said


@pytest.mark.parametrize("others", [[], ["-x", "x"]])
@pytest.mark.parametrize(("stay", "said"), [(0, False), (3, False), (100, True)])
def test_later_shares_need_some_still_at_risk_in_both_groups(cli, others, stay, said):
    random, new = np.random.default_rng(2), np.arange(300) < 100
    wait = np.ceil(random.exponential(60, 300))
    wait[:3] = 400
    time = np.where(new & (np.arange(300) >= stay), np.minimum(wait, 30), wait)
    path = write(table(time=time, event=(time == wait) * 1, new=new * 1, x=np.arange(300) % 2))
    assert ("Later, by" in cli("report", path, "-x", "new", *others, "--horizon", 25).words) == said


@pytest.mark.parametrize(("young_from", "alike"), [(40, False), (70, True)])
def test_later_cases_are_not_checked_against_a_curve_that_counts_from_elsewhere(cli, young_from, alike):
    path = cohorts(young_from)
    words = cli("check", path, *BY_COHORT, "--later", path).words
    assert ("no one observed curve matches that" in words) != alike


def test_rows_that_end_by_the_landmark_are_among_those_left_out(cli):
    ledger = api.load("heart-waiting")
    time, event = ledger.recorded.risk.time, ledger.recorded.risk.event
    said = f"{(time <= 30).sum()} as ended by the landmark, with {event[time <= 30].sum()} events in all"
    assert said in cli("report", "heart-waiting", "--landmark", 30).words
    assert "left out:" not in cli("report", "heart-waiting").words


@pytest.mark.parametrize("emptied", ["A", "C"])
def test_a_stratum_that_the_landmark_empties_has_no_prediction(cli, emptied):
    site = np.array([emptied] * 3 + ["B"] * 30)
    text = table(time=np.arange(1, 34), event=[1] * 33, site=site, got=np.where(np.arange(33) % 3, "", "1"))
    asked = ["predict", write(text), "--strata", "site", "--assigned", "got", "--landmark", 3, "--horizon", 20]
    asked += ["--at", "site=B", "--versus", f"site={emptied}"]
    found = cli(*asked, "--json").json
    assert found["at"]["probability"] > 0 and found["versus"]["probability"] is None
    assert f"site {emptied} has nobody left after the landmark" in cli(*asked).words


@pytest.mark.parametrize(("stay", "said"), [(3, False), (30, True)])
def test_later_shares_count_the_cases_at_risk_and_not_their_rows(cli, stay, said):
    random, new = np.random.default_rng(2), np.arange(300) < 100
    wait = np.ceil(random.exponential(60, 300))
    wait[:3] = 400
    time = np.where(new & (np.arange(300) >= stay), np.minimum(wait, 30), wait)
    case = np.arange(300).repeat(np.ceil(time / 20).astype(int))
    entry = 20 * (np.arange(len(case)) - np.searchsorted(case, case))
    stop = np.minimum(entry + 20, time[case])
    path = write(table(id=case, entry=entry, time=stop, event=(stop == wait[case]) * 1, new=new[case] * 1))
    assert ("Later, by" in cli("report", path, "-x", "new", "--horizon", 25).words) == said
