"""Each shape of ledger, either side of the rule that decides what it supports."""

import pytest
from pytest import approx

from tests.claims.ledgers import CHANGES, REPEATS, RISING, THREE_ENDINGS, clusters, late_start, lines, table
from tests.support import DATA, write

WON = "--event state --event-value won"
SITE = "-x x --strata site"
TWO_SITES = "time,event,x,site"
B_SITE = "1,1,0,b 3,1,1,b 5,1,0,b 6,1,1,b 9,0,0,b 9,0,1,b"
CHAINED = REPEATS.replace("id,", "who,")
OVERLAPPING = CHAINED.replace("A,2,5", "A,1,5")
ONE_EVENT_THEN_MORE = lines("id,start,stop,event,x", "A,0,2,1,1 A,2,5,0,1 B,0,3,1,0 C,0,7,0,1 D,0,4,1,1 E,0,9,0,0")
SPLIT = ONE_EVENT_THEN_MORE.replace("A,0,2,1,1\nA,2,5,0", "A,0,2,0,1\nA,2,5,1")
ALL_LATE = table("entry,time,event,x", *((2, 3 + n, int(n % 3 > 0), n % 2) for n in range(12)))
RIVALS_IN_ONE_GROUP = THREE_ENDINGS.replace("E,5,lost", "E,5,open")


def with_gap(length):
    """Follow-up runs from 0 to 100, with nobody at risk for a while after time 20."""
    early = [(0, 3 + n, 1, n % 2) for n in range(4)] + [(0, 20, 0, n % 2) for n in range(12)]
    late = [(20 + length, time, int(time < 100), x) for time in (40, 50, 100) for x in (0, 1)]
    return table("entry,time,event,x", *early, *late)


def run(cli, command, ledger, flags=""):
    path = write(ledger) if "\n" in str(ledger) else ledger
    return cli(command, path, *(word.strip("'") for word in flags.split()), "--json")


@pytest.mark.parametrize(
    ("ledger", "flags", "variance", "conditions"),
    [
        ("leukemia", "", "model", []),
        ("heart-intervals", "", "model", []),
        (ONE_EVENT_THEN_MORE, "", "model", []),
        (REPEATS, "", "robust", ["robust", "few_clusters"]),
        ("bladder", "", "robust", ["robust"]),
        (clusters(19), "--cluster team", "robust", ["robust", "few_clusters"]),
        (clusters(20), "--cluster team", "robust", ["robust"]),
        (THREE_ENDINGS, WON, "model", []),
        (THREE_ENDINGS, f"{WON} --competing lost", "model", ["cause_specific"]),
        (DATA / "strata.csv", SITE, "model", ["within_strata"]),
    ],
)
def test_the_variance_and_the_ratios_conditions(ledger, flags, variance, conditions, cli):
    fit = run(cli, "fit", ledger, flags).json
    assert (fit["variance"], fit["conditions"]) == (variance, conditions)
    for figure in (fit["tests"]["likelihood_ratio"], fit["terms"][0]["intervals"]["profile"]):
        assert (figure is None) == (variance == "robust") == bool(fit["withheld"])


def test_clusters_are_counted(cli):
    counts = [
        run(cli, "fit", *each).json["clusters"] for each in [("bladder",), (clusters(7), "--cluster team"), ("lung",)]
    ]
    assert counts == [85, 7, None]


MODEL, FIRST, SECOND = "groups[].model_probability", "groups[0].probability", "groups[1].probability"


@pytest.mark.parametrize(
    ("ledger", "flags", "conditions", "withheld"),
    [
        ("support-queue", "", [], {}),
        ("support-queue", "--horizon 9", [], {}),
        ("lung", "", ["averaged"], {}),
        ("lung", "--horizon 1000", ["averaged"], {SECOND: "follow_up_ended"}),
        ("lung", "--horizon 965", ["averaged"], {}),
        (RISING, "--horizon 1", [], {MODEL: "no_fit"}),
        (lines(TWO_SITES, "1,1,0,a 2,1,0,a 3,0,0,a 1,1,1,b 3,0,1,b"), SITE, ["pooled"], {MODEL: "no_fit"}),
        # Several rows for a case
        (SPLIT, "--horizon 4", [], {}),
        (ONE_EVENT_THEN_MORE, "--horizon 4", ["first_event"], {MODEL: "repeated_events"}),
        (REPEATS, "--horizon 4", ["first_event"], {MODEL: "repeated_events"}),
        (REPEATS, "--horizon 4 --id id --cluster id", ["first_event"], {MODEL: "repeated_events"}),
        (CHANGES, "-x x -x z --horizon 4", ["moving_groups"], {MODEL: "changing_covariate"}),
        (CHANGES, "-x z -x x --horizon 4", [], {MODEL: "changing_covariate"}),
        (CHANGES, "-x z --horizon 4", [], {}),
        ("heart-waiting", "", ["moving_groups"], {MODEL: "changing_covariate"}),
        ("heart-waiting", "--landmark 30", ["landmark"], {}),
        # Clusters
        (clusters(7), "--cluster team", [], {"log_rank": "clusters"}),
        (CHAINED, "--cluster who --id '' --horizon 4", ["late_entry"], {"log_rank": "clusters"}),
        (OVERLAPPING, "--cluster who --horizon 4", ["late_entry"], {"log_rank": "clusters"}),
        (CHAINED.replace("A,5,8", "A,4,8"), "--cluster who --horizon 4", ["late_entry"], {"log_rank": "clusters"}),
        (CHAINED.replace("B,3,6", "B,2,6"), "--cluster who --horizon 4", ["late_entry"], {"log_rank": "clusters"}),
        # Competing events
        (THREE_ENDINGS, f"{WON} --competing lost", ["competing"], {}),
        (THREE_ENDINGS, f"{WON} --competing ''", [], {}),
        (THREE_ENDINGS.replace("lost", "open"), WON, [], {}),
        (THREE_ENDINGS.replace("lost", "no").replace("open", ""), f"{WON} --empty-censored", [], {}),
        (RIVALS_IN_ONE_GROUP, f"{WON} --competing lost", ["competing"], {MODEL: "no_competing_fit"}),
        # Strata: a stops at time 4, with someone left or with nobody
        (lines(TWO_SITES, f"2,1,1,a 4,0,0,a {B_SITE}"), f"{SITE} --horizon 4", ["pooled", "averaged"], {}),
        (
            lines(TWO_SITES, f"2,1,1,a 4,0,0,a {B_SITE}"),
            f"{SITE} --horizon 5",
            ["pooled", "averaged"],
            {MODEL: "stratum_ended"},
        ),
        (lines(TWO_SITES, f"2,1,1,a 4,1,0,a {B_SITE}"), f"{SITE} --horizon 9", ["pooled", "averaged"], {}),
        # Late entry
        (late_start(4, 5), "--horizon 8", ["late_entry"], {SECOND: "thin_start"}),
        (late_start(4, 4), "--horizon 8", ["late_entry"], {}),
        (late_start(5, 9), "--horizon 8", ["late_entry"], {}),
        (late_start(1, 2), "--horizon 8", ["late_entry"], {SECOND: "thin_start"}),
        (DATA / "late-zero.csv", "--horizon 8", ["late_entry"], {SECOND: "thin_start", MODEL: "thin_start"}),
        (late_start(0, 6) + "0,2,1,1\n" * 5, "--horizon 8", ["late_entry"], {SECOND: "thin_start"}),
        (with_gap(10), "--horizon 30", ["late_entry"], {}),
        (with_gap(10.5), "--horizon 20", ["late_entry"], {}),
        (with_gap(10.5), "--horizon 30", ["late_entry"], dict.fromkeys([MODEL, FIRST, SECOND], "nobody_followed")),
        (ALL_LATE, "--horizon 2.5", ["late_entry"], {}),
        (ALL_LATE, "--horizon 2", ["late_entry"], dict.fromkeys([MODEL, FIRST, SECOND], "before_entry")),
        (ALL_LATE.replace("\n2,", "\n0.5,"), "--horizon 4", ["late_entry"], {}),
        (ALL_LATE.replace("\n2,", "\n0,"), "--horizon 0", [], {}),
    ],
)
def test_what_curves_gives_and_withholds(ledger, flags, conditions, withheld, cli):
    found = run(cli, "curves", ledger, flags).json
    reasons = {each["figure"]: each["reason"] for each in found["withheld"]}
    incomparable = FIRST in withheld or SECOND in withheld or "moving_groups" in conditions
    assert (reasons.pop("difference", None) is not None) == incomparable
    assert (found["conditions"], reasons) == (conditions, withheld)
    assert (found["log_rank"] is None) == ("log_rank" in withheld)
    for index, group in enumerate(found["groups"]):
        own = withheld.get(f"groups[{index}].probability")
        assert [group[key] is None for key in ("probability", "restricted_mean")] == [bool(own)] * 2
        assert [group[key] is None for key in ("model_probability", "model_restricted_mean")] == [MODEL in withheld] * 2
        assert (group["steps"] is None) == (own == "thin_start")


@pytest.mark.parametrize(
    ("ledger", "flags", "message"),
    [
        (THREE_ENDINGS, WON, "holds “lost” and “open”"),
        (THREE_ENDINGS.replace("open", ""), f"{WON} --empty-censored", "holds empty cells and “lost”"),
        (THREE_ENDINGS, f"{WON} --competing won", "cannot also be --competing"),
        (THREE_ENDINGS, f"{WON} --competing lots", 'no row has the --competing value "lots"'),
        (CHAINED, "--cluster who", "add --id who; if not, add --id ''"),
        (clusters(1), "--cluster team", 'the one cluster "g0"'),
        (REPEATS.replace("A,2,5,1", "A,2,5,2"), "--event-value 1 --competing 2", '"A" has a later row'),
    ],
)
def test_curves_refuses(ledger, flags, message, cli):
    assert message in run(cli, "curves", ledger, flags).refusal


def test_a_cluster_column_is_not_taken_for_the_id(cli):
    fit = run(cli, "fit", clusters(6).replace("team", "patient"), "--cluster patient").json
    assert "id" not in fit["roles"] and fit["rows"] == 12


def test_competing_figures_by_hand(cli):
    group = run(cli, "curves", THREE_ENDINGS, f"{WON} --competing lost --horizon 7").json["groups"][1]
    # Of five, one wins at time 1. One is censored, one of three is lost, and one of the last two wins.
    assert group["probability"] == approx(1 / 5 + 4 / 5 * 2 / 3 * 1 / 2)
    assert group["restricted_mean"] == approx(1 + 4 * 4 / 5 + 8 / 15 + 4 / 15)
    assert [(step["events"], step["competing"]) for step in group["steps"]] == [(1, 0), (0, 1), (1, 0)]
    assert group["median"] is None


def test_the_log_rank_test_of_repeated_events_is_of_first_events(cli):
    firsts = lines("id,stop,event,x", "A,2,1,1 B,3,1,0 C,7,0,1 D,4,1,0 E,9,0,0")
    assert run(cli, "curves", REPEATS).json["log_rank"] == approx(run(cli, "curves", firsts).json["log_rank"])


def calibrated(cli, ledger, later, flags):
    return run(cli, "check", ledger, f"{flags} --later {write(later, 'later.csv')}")


SHORT_A = lines(TWO_SITES, f"2,1,1,a 4,0,0,a {B_SITE}")


@pytest.mark.parametrize(
    ("ledger", "later", "flags", "withheld"),
    [
        (SHORT_A, SHORT_A, f"{SITE} --horizon 5", {"calibration.predicted": "stratum_ended"}),
        (SHORT_A, lines(TWO_SITES, B_SITE), f"{SITE} --horizon 5", {}),
        (SPLIT, REPEATS, "--horizon 4", {"calibration.predicted": "repeated_events"}),
        (REPEATS, SPLIT, "--horizon 4", {"calibration.predicted": "repeated_events"}),
        (SPLIT, SPLIT.replace("E,0,9", "E,0,8"), "--horizon 9", {"calibration.observed": "follow_up_ended"}),
        (ALL_LATE, ALL_LATE.replace("\n2,", "\n1,"), "--horizon 6", {}),
        (ALL_LATE, ALL_LATE + "0,2,1,0\n0,9,0,1\n" * 5, "--horizon 6", {"calibration.predicted": "other_start"}),
        (ALL_LATE, ALL_LATE + "0,2.5,1,0\n0,9,0,1\n" * 5, "--horizon 6", {}),
        (THREE_ENDINGS, THREE_ENDINGS, f"{WON} --competing lost", {}),
        (THREE_ENDINGS, THREE_ENDINGS.replace("open", "0"), f"{WON} --competing lost", {}),
        (THREE_ENDINGS, THREE_ENDINGS.replace("lost", "gone"), f"{WON} --competing ''", {}),
        (
            THREE_ENDINGS,
            THREE_ENDINGS.replace("lost", "gone"),
            f"{WON} --competing lost",
            {"calibration.predicted": "new_ending"},
        ),
    ],
)
def test_what_calibration_gives_and_withholds(ledger, later, flags, withheld, cli):
    found = calibrated(cli, ledger, later, flags).json
    assert {each["figure"]: each["reason"] for each in found["withheld"]} == withheld
    assert (found["calibration"]["predicted"] is None) == ("calibration.predicted" in withheld)
    assert (found["calibration"]["observed"] is None) == bool(withheld)


def test_calibration_waits_to_be_told_what_competes(cli):
    assert "--competing" in calibrated(cli, THREE_ENDINGS, THREE_ENDINGS, WON).refusal
    assert "--competing" in calibrated(cli, THREE_ENDINGS.replace("lost", "open"), THREE_ENDINGS, WON).refusal
    assert run(cli, "check", THREE_ENDINGS, WON).code == 0


def test_a_competing_model_is_calibrated_on_its_own_cases(cli):
    found = cli("check", "mgus", "--later", "mgus", "--horizon", 240, "--json").json["calibration"]
    assert found["observed"] == approx(0.0998, abs=5e-5)  # R's survfit
    assert found["predicted"] == approx(found["observed"], abs=0.01)
    assert sum(group["cases"] for group in found["groups"]) == found["cases"] == 1384
