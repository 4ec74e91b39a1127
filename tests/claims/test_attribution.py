"""Verdicts that could blame the wrong term, or rest on too little."""

import re

import numpy as np
import pytest

from coxtui import api
from coxtui.model.distributions import Unreliable
from coxtui.model.fit import Estimate, fit
from coxtui.model.robust import wald_test
from coxtui.topics.shared.ratio import Evidence
from coxtui.topics.stability.findings import matters
from tests.claims import ledgers
from tests.support import page_words, write


def table(**columns):
    rows = zip(*(np.asarray(column).tolist() for column in columns.values()), strict=True)
    return ledgers.table(",".join(columns), *rows)


def times(random, early, late):
    """With one log rate up to time 0.5, and another after it."""
    wait, first = random.exponential(size=len(early)), np.exp(early)
    return np.where(wait < first / 2, wait / first, 0.5 + (wait - first / 2) / np.exp(late)).round(5) + 0.001


def three_levels(b_drifts, cases=600):
    random, level = np.random.default_rng(2), np.arange(cases) % 3
    time = times(random, np.array([0, 0.7, 1.0])[level], np.array([0, -1.0 if b_drifts else 0.7, -1.0])[level])
    return table(time=time, event=np.ones(cases, int), g=np.array(list("ABC"))[level], z=random.integers(2, size=cases))


@pytest.mark.parametrize("b_drifts", [True, False])
def test_one_levels_drift_is_not_laid_on_another(b_drifts):
    report, page = (page_words(three_levels(b_drifts), name, covariates=["g"]) for name in ("report", "proportional"))
    assert ("The ratio changes over time" in report) == ("and so does that for g=C" in report) == b_drifts
    assert ("Another ratio, for g=C, changes over time" in report) != b_drifts
    assert ("no clear evidence of a change over time in the ratio for g=B" in page) != b_drifts
    assert "with the other levels free to change" in page


def test_levels_that_drift_together_are_each_found_to(cli):
    random, level = np.random.default_rng(4), np.arange(1200) % 8
    time = times(random, np.where(level == 0, 0.8, 0.0), np.where(level == 0, -0.8, 0.0))
    path = write(table(time=time, event=np.ones(1200, int), g=np.array(list("ABCDEFGH"))[level]))
    cleared = max(cli("check", path, "--json").json["proportional_hazards"]["terms"], key=lambda each: each["p"])
    assert cleared["p"] > 0.05
    said = cli("check", path, "--term", cleared["name"]).words
    assert f"finds evidence of a change over time in the ratio for {cleared['name']}" in said


def linked(likeness, own_drift=0.0):
    """b drifts, a is that much like it, and z is unrelated and drifts a little."""
    random = np.random.default_rng(5)
    b, noise, z = random.normal(size=(3, 1000))
    a = likeness * b + np.sqrt(1 - likeness**2) * noise
    drift = 0.4 * b + 0.1 * z + own_drift * a
    return table(time=times(random, drift, -drift), event=np.ones(1000, int), a=a.round(3), b=b.round(3), z=z.round(3))


@pytest.mark.parametrize(
    ("likeness", "own_drift", "on_the_page", "in_the_report"),
    [
        (0.6, 0, "a change in the ratio for b can account for that", "another of the model's ratios seems to change"),
        (0.999, 0, "in the ratio for a or b. They go together so closely", "The ratio for a or b changes over time"),
        (0.6, 0.4, "evidence of a change over time in the ratio for a (", "the ratio seems to change over time"),
    ],
)
def test_a_drift_is_laid_only_on_a_term_that_accounts_for_it(likeness, own_drift, on_the_page, in_the_report):
    text, model = linked(likeness, own_drift), {"covariates": ["a", "b", "z"]}
    assert on_the_page in page_words(text, "proportional", **model)
    assert in_the_report in page_words(text, "report", **model)


def test_terms_that_cannot_be_told_apart_are_not_both_said_to_drift():
    assert re.search(
        "so does that for (a or b|b or a)", page_words(linked(0.999), "checks", covariates=["z", "a", "b"])
    )


@pytest.mark.parametrize(("clusters", "tested"), [(3, False), (12, True)])
def test_a_robust_test_that_could_find_nothing_is_not_said_to_have_found_nothing(clusters, tested):
    random, x = np.random.default_rng(1), np.arange(600) % 2
    text = table(
        time=times(random, 1.0 * x, -1.0 * x), event=np.ones(600, int), x=x, site=np.arange(600) // 2 % clusters
    )
    said = page_words(text, "proportional", covariates=["x"], cluster="site")
    assert ("too little data to test" in said) != tested == ("finds evidence of a change" in said)


@pytest.mark.parametrize(("likeness", "said"), [(0.98, True), (0.8, False)])
def test_a_covariate_that_another_all_but_fixes_gets_a_caution(cli, likeness, said):
    path, terms = write(linked(likeness)), ["-x", "a", "-x", "z", "-x", "b"]
    for command in ("fit", "report"):
        assert (
            "a can nearly be told from the other covariates, above all b" in cli(command, path, *terms).words
        ) == said
    assert "nearly be told" not in cli("report", path, *terms, "--term", "z").words


def test_one_level_that_a_number_gives_away_puts_the_other_levels_in_doubt_too(cli):
    random, plan = np.random.default_rng(1), np.arange(300) % 3
    fee = (np.array([8, 12, 90])[plan] + random.normal(0, 4, 300)).round(2)
    text = table(time=random.integers(1, 99, 300), event=np.ones(300, int), plan=np.array(list("ABC"))[plan], fee=fee)
    said = cli("report", write(text), "-x", "plan", "-x", "fee").words
    assert "plan overlaps with another covariate" in said and "plan can nearly be told from fee." in said


def test_a_columns_own_terms_do_not_overlap_with_it(cli):
    assert "nearly be told" not in cli("fit", "veterans", "-x", "age", "-x", "age^2", "-x", "karnofsky").words


@pytest.mark.parametrize(("shift", "said"), [(0.1, False), (0.7, True)])
def test_crossing_1_matters_only_with_a_sizeable_move(shift, said):
    assert matters(Estimate(-0.02, 0.5), Estimate(-0.02 + shift / 2, np.nan), 3) == said


@pytest.mark.parametrize(("covariates", "said"), [(["g"], True), (["g", "z"], False)])
def test_observed_figures_are_preferred_only_if_the_model_adjusts_for_nothing(covariates, said):
    report = page_words(three_levels(True), "report", covariates=covariates)
    assert "One ratio is then only an average" in report
    assert ("observed shares and times say more" in report) == said


def test_a_term_is_never_its_own_other_ratio():
    random = np.random.default_rng(34)  # one with which only the two together drift clearly
    a, b = random.integers(2, size=(2, 150))
    drift = 0.25 * (a + b)
    text = table(time=times(random, drift, -drift), event=np.ones(150, int), a=a, b=b)
    said = page_words(text, "checks", covariates=["a", "b"])
    assert "though no one of them clearly does" in said and "Another ratio, for a" not in said


@pytest.mark.parametrize(("rival", "named", "warned"), [(2.0, True, True), (-2.0, True, False), (0.0, False, False)])
def test_the_report_says_when_the_competing_rate_differs_too(rival, named, warned):
    random, x = np.random.default_rng(1), np.arange(400) % 2
    own, other = (random.exponential(np.exp(-beta * x)) for beta in (0.7, rival))
    text = table(time=np.minimum(own, other).round(5) + 0.001, status=np.where(own < other, "well", "died"), x=x)
    report = page_words(text, "report", event_value="well", competing=["died"])
    assert ("The rate of “died”, which rules the event out, is" in report) == named
    assert ("may still have the smaller share" in report) == warned


def test_a_spline_that_runs_through_three_events_is_not_a_bend():
    age = np.arange(30, 60)
    text = table(time=np.where(np.isin(age, (44, 45, 46)), 47 - age, 9), event=np.isin(age, (44, 45, 46)) * 1, age=age)
    assert "too little data to test it against a spline" in page_words(text, "shape")


@pytest.mark.parametrize("clusters", [3, 5, 8, 12])
def test_with_few_clusters_noise_is_seldom_a_bend(clusters):
    random, tests = np.random.default_rng(clusters), []
    for _ in range(60):
        text = table(
            time=random.exponential(10, 120).round(3) + 0.01,
            event=np.ones(120, int),
            age=random.normal(60, 8, 120).round(),
            ward=np.arange(120) % clusters,
        )
        tests.append(api.shape(api.load(write(text), covariates=["age"], cluster="ward"))[0].test)
    found = np.mean([Evidence.of(test) is Evidence.FOUND for test in tests])
    assert found < 0.1 < np.mean([test.p < 0.05 for test in tests])


@pytest.mark.parametrize(("size", "clusters", "trusted"), [(1.5, 12, False), (9, 12, True), (1.5, 50, True)])
def test_a_joint_wald_test_keeps_its_figures_and_is_trusted_if_strong_or_on_many_clusters(size, clusters, trusted):
    angles = np.linspace(0, 2 * np.pi, clusters, endpoint=False)
    pulls = np.array([np.sin(angles), np.cos(angles)]) * np.sqrt(2 / clusters)
    test = wald_test(np.array([size, 2.3]), pulls, np.eye(2))
    assert test.statistic == pytest.approx(size**2 + 2.3**2)
    assert isinstance(test, Unreliable) != trusted


@pytest.mark.parametrize(("empty", "together"), [("A", True), ("B", False)])
def test_a_reference_without_events_sends_the_other_levels_off_together(cli, empty, together):
    level = np.array(list("ABC") * 10)
    path = write(table(time=np.arange(1, 31), event=(level != empty) * 1, g=level))
    assert len(fit(api.load(path).cohort).unbounded) == 1 + together
    said = " ".join(cli("scan", path).out.split())
    assert "No point of this grid is the answer" in said
    assert ("for all the levels with events together" in said) == together


def test_the_report_names_the_group_whose_follow_up_ends_and_each_groups_first_entry(cli):
    x, time = np.arange(60) % 2, 10.0 + np.arange(60) // 2
    short = table(time=np.where(x, time / 10, time), event=(np.arange(60) < 50) * 1, x=x)
    said = cli("report", write(short), "--horizon", 10).words
    assert "Observed figures for x = 1 are not given: follow-up ends at time 3.9" in said
    late = table(entry=np.where(x, 5, 2), time=time, event=np.ones(60, int), x=x)
    assert "first entry: time 5 (x = 1) and time 2 (x = 0)" in page_words(late, "report")


def test_the_default_horizon_leaves_the_means_room_to_differ(cli):
    path = write(table(time=[1] * 12 + [2, 2, 3, 3], event=[1] * 16, x=[1] * 8 + [0] * 8))
    assert cli("curves", path, "--json").json["horizon"] == 2
    assert "their mean times are the same" in " ".join(cli("report", path, "--horizon", 1).out.split())


@pytest.mark.parametrize(("ledger", "drawn"), [("leukemia", True), ("heart-waiting", False)])
def test_the_area_between_the_curves_is_named_only_where_they_are_subtracted(ledger, drawn):
    assert ("dotted area" in page_words(ledger, "horizon")) == drawn


@pytest.mark.parametrize(("ledger", "recurs"), [("bladder", True), ("leukemia", False)])
def test_cases_that_had_the_event_are_not_called_censored(ledger, recurs):
    said = page_words(ledger, "assumption")
    assert ("left at risk" in said) == recurs != ("end censored" in said)


@pytest.mark.parametrize(("strata", "pools"), [("earlier", False), ("site", True)])
def test_first_events_in_one_stratum_pool_nothing(strata, pools):
    case, second = np.arange(40) // 2, np.arange(40) % 2
    text = table(
        id=case, entry=second * (case + 1), time=(case + 1) * (1 + second), event=np.ones(40, int), x=case % 2,
        earlier=second, site=case % 3,
    )  # fmt: skip
    assert ("observed curves pool" in page_words(text, "report", covariates=["x"], strata=[strata])) == pools


def test_a_default_horizon_that_is_moved_on_counts_the_events_at_it(cli):
    path = write(table(time=[0.7] * 12 + [0.8, 0.8, 1.4, 1.4], event=[1] * 16, x=[0, 1] * 8))
    found = cli("curves", path, "--json").json
    assert found["horizon"] == 0.8
    assert found["groups"][0]["probability"] == pytest.approx(7 / 8)


@pytest.mark.parametrize("own_bend", [0, 0.4])
def test_one_numbers_bend_is_not_laid_on_another(own_bend):
    random = np.random.default_rng(0)
    a, noise = random.normal(size=(2, 600))
    b = 0.8 * a + 0.6 * noise
    time = random.exponential(np.exp(-0.6 * a**2 - own_bend * b**2)).round(7) + 1e-6
    text, model = table(time=time, event=np.ones(600, int), a=a.round(3), b=b.round(3)), {"covariates": ["b", "a"]}
    assert ("the clearer bend in a can account for that" in page_words(text, "shape", **model)) == (not own_bend)
    assert ("and so does that with b" in page_words(text, "checks", **model)) == bool(own_bend)


@pytest.mark.parametrize(("sizes", "tested"), [([400, 140, 30, 30], False), ([100] * 6, True)])
def test_unequal_clusters_count_for_fewer(sizes, tested):
    random, x = np.random.default_rng(1), np.arange(600) % 2
    site = np.arange(len(sizes)).repeat(sizes)
    text = table(time=times(random, 1.5 * x, -1.5 * x), event=np.ones(600, int), x=x, site=site)
    said = page_words(text, "proportional", covariates=["x"], cluster="site")
    assert ("too little data to test" in said) != tested == ("finds evidence of a change" in said)


@pytest.mark.parametrize(("covariates", "said"), [(["g"], True), (["z"], False)])
def test_check_says_that_its_table_tests_a_level_in_another_way(cli, covariates, said):
    assert ("all the others held steady" in cli("check", write(three_levels(True)), "-x", *covariates).words) == said


@pytest.mark.parametrize("beta", [0, 0.5])
def test_two_covariates_that_stand_in_for_each_other_can_help_together(cli, beta):
    random = np.random.default_rng(0)
    age = random.normal(size=300)
    born = -age + random.normal(0, 0.01, 300)
    time = random.exponential(np.exp(-beta * age)).round(5) + 0.001
    text = table(time=time, event=np.ones(300, int), age=age.round(3), born=born.round(3))
    said = page_words(text, "checks", covariates=["age", "born"])
    assert ("Together they clearly help" in said) == bool(beta) != ("No covariate clearly improves" in said)
    assert (
        "age can nearly be told from born"
        in cli("predict", write(text), "-x", "age", "-x", "born", "--at", "age=1").words
    )


@pytest.mark.parametrize(("rates", "said"), [([1, 1, 3], True), ([1, 1, 1], False), ([1, 2, 3], False)])
def test_a_pair_that_is_unsettled_does_not_hide_a_level_that_differs(rates, said):
    random, level = np.random.default_rng(0), np.arange(300) % 3
    time = random.exponential(1 / np.array(rates)[level]).round(4) + 0.001
    report = page_words(table(time=time, event=np.ones(300, int), g=np.array(list("ABC"))[level]), "report")
    assert (
        bool(re.search(r"clearly differs with g\. .* times as high for cases with g = C.* own pair is unclear", report))
        == said
    )


def test_a_ratio_made_only_of_aliased_terms_has_no_test():
    assert Evidence.of(Estimate(0.0, 0.0).wald) is Evidence.UNTESTABLE


def test_a_level_that_the_landmark_empties_still_gets_a_report(cli):
    level = np.array(["B"] * 3 + ["A", "C"] * 15)
    text = table(time=np.arange(1, 34), event=np.ones(33, int), g=level, got=np.where(np.arange(33) % 3, "", "1"))
    assert "Cautions" in cli("report", write(text), "-x", "g", "--assigned", "got", "--landmark", 3, "--term", "g").out
