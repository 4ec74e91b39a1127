"""Each topic's findings, against the same thing worked out the long way."""

import re

import numpy as np
import pytest
from pytest import approx

from coxtui import api
from coxtui.analysis import curves
from coxtui.analysis.analysis import Analysis
from coxtui.analysis.intervals import Compared
from coxtui.analysis.support import Reason, Unsupported
from coxtui.topics.assignment import findings as assignment
from coxtui.topics.assumption.findings import Story, stories
from coxtui.topics.competing.findings import Whereabouts, comparison, whereabouts
from coxtui.topics.fit import findings as fit
from coxtui.topics.later import findings as later
from coxtui.topics.mistakes.findings import Treatment, treatments
from coxtui.topics.mix import findings as mix
from coxtui.topics.proportional import findings as proportional
from coxtui.topics.shared import ratio
from coxtui.topics.stability import findings as stability
from coxtui.topics.step.findings import grouped_risk_set
from tests.claims.ledgers import CHANGES, CONSTANT, LOST, REPEATS, RISING, SITES, THREE_ENDINGS, lines, table
from tests.support import DATA, page_words, write


def analysed(ledger, later_cases=None, **settings):
    loaded = api.load(write(ledger) if "\n" in str(ledger) else ledger, **settings)
    return Analysis(loaded, later_cases and api.load(later_cases))


def beta(ledger, **settings):
    return analysed(ledger, **settings).fit().beta[0]


def test_each_story_is_the_fit_of_the_ledger_so_rewritten():
    rows = "1,1,1 2,1,0 {} {} 5,1,1 6,1,0 7,1,1 9,1,0"
    found = stories(analysed(lines("time,event,x", rows.format("3,0,1", "4,0,0"))), 0, 1.0)
    rewritten = {
        Story(True, False): ("3,1,1", "9,0,0"),
        Story(True, True): ("3,1,1", "4,1,0"),
        Story(False, False): ("9,0,1", "9,0,0"),
        Story(False, True): ("9,0,1", "4,1,0"),
    }
    expected = {story: approx(beta(lines("time,event,x", rows.format(*cells)))) for story, cells in rewritten.items()}
    assert {story: estimate.beta for story, estimate in found.told.items()} == expected


@pytest.mark.parametrize(
    ("values", "cut"),
    [("1 2 3 4", 2), ("1 2 3 3 3 3", 2), ("1 1 1 2 3", 1), ("5 5 5", 5), ("1 2 3 4 5 6 7 8 9 10", 5.5)],
)
def test_the_stories_split_a_number_with_someone_on_each_side(values, cut):
    rows = [(n + 1, int(n != 1), value) for n, value in enumerate(values.split())]
    assert stories(analysed(table("time,event,x", *rows)), 0, 1.0).cut == cut


def test_the_stories_alter_every_follow_up_that_just_stops():
    assert stories(analysed(REPEATS), 0, 1.0).altered == 4
    assert stories(analysed(THREE_ENDINGS, **LOST), 0, 1.0).altered == 2


@pytest.mark.parametrize(
    ("rows", "waited", "total", "median"),
    [
        ("A,9,1,5 B,8,1,0.5 C,7,1, D,10,0,6 E,3,1,4", 3, 11.5, 5),
        ("A,9,1,-2 B,8,1,0 C,7,1, D,10,0,10", 1, 10, 0),
        ("A,9,1,-2 B,8,1,-1 C,7,1,", 0, 0, 0),
        ("A,9,1, B,8,1,9", 0, 0, 0),
    ],
)
def test_the_waits(rows, waited, total, median):
    found = assignment.waits(analysed(lines("id,time,event,when", rows), assigned="when"))
    assert (found.waited, found.total_wait, found.median_time) == (waited, total, median)


def test_the_three_fits_of_a_late_attribute_are_of_that_term():
    analysis = analysed("veterans", assigned="age", covariates="karnofsky")
    found, at_landmark = assignment.waits(analysis), assignment.at_landmark(analysis, 60)
    assert found.time_varying.beta == approx(analysis.fit().beta[0])
    assert at_landmark.estimate.beta == approx(beta("veterans", assigned="age", covariates="karnofsky", landmark=60))
    rows = np.genfromtxt(DATA / "veterans.csv", delimiter=",", names=True)
    copied = zip(rows["days"], rows["died"], (rows["age"] <= rows["days"]) * 1, rows["karnofsky"], strict=True)
    assert found.copied_back.beta == approx(beta(table("time,event,x,z", *copied), covariates=["x", "z"]))


@pytest.mark.parametrize(
    ("horizon", "counts"),
    [(0.9, (0, 0, 0, 9)), (1, (1, 0, 0, 8)), (2, (1, 1, 0, 7)), (3.5, (2, 1, 0, 6)), (9, (4, 3, 2, 0))],
)
def test_where_the_cases_went(horizon, counts):
    assert whereabouts(analysed(THREE_ENDINGS, **LOST), horizon) == Whereabouts(*counts)


def test_an_ending_within_rounding_of_the_horizon_is_counted():
    assert whereabouts(analysed(THREE_ENDINGS, **LOST), 1 - 1e-14).event == 1


def test_kaplan_meier_overstates_from_the_first_event_after_a_competing_one():
    found = comparison(analysed(THREE_ENDINGS, **LOST))
    assert [found.overstates(horizon) for horizon in (2.9, 3)] == [False, True]
    assert (found.right.by(3).probability, found.naive.probability(3)) == approx((2 / 9, 1 - 8 / 9 * 6 / 7))
    assert analysed(THREE_ENDINGS, **LOST).late_time == 8


def test_a_contrast():
    outcomes = [curves.Outcome(0.5, 4.0), curves.Outcome(0.2, 7.0)]

    def gaps(found):
        gap = found.difference
        return gap.probability.estimate, np.exp(found.log_ratio), gap.restricted_mean.estimate

    assert gaps(Compared.of(outcomes, 9)) == approx((0.3, 2.5, -3))
    for own, base in ((0.0, 0.2), (0.2, 0.0)):
        assert np.isnan(Compared.of([curves.Outcome(own), curves.Outcome(base)], 9).log_ratio)
    assert np.isnan(gaps(Compared.of(outcomes, 9, incomparable=Unsupported(Reason.OTHER_START)))).all()


def test_curves_that_start_apart_are_not_subtracted():
    early = [(0, 1 + n, 1, 0) for n in range(12)]
    late = [(3, 4 + n, 1, 1) for n in range(9)]
    words = page_words(table("entry,time,event,x", *early, *late), "horizon")
    assert "Observed differences are not given" in words and re.search(r"Observed .* \d+% \([^)]*\) – mean", words)
    assert "are not given" not in page_words(table("entry,time,event,x", *early[3:], *late), "horizon")
    assert re.search(r"Observed .* \d+% \([^)]*\) – mean", page_words("heart-waiting", "horizon"))


def test_the_censored_of_each_group_and_a_median_past_a_gap():
    seen = curves.observed(analysed("support-queue"), 0)
    assert [times.tolist() for times in seen.censored] == [[4, 9], [6]]
    rows = [(0, 1, 1, 0), *((0, 2, 0, 0) for _ in range(6)), *((9, 10, 1, 0) for _ in range(3))]
    assert np.isnan(curves.observed(analysed(table("entry,time,event,x", *rows)), 0).median(0))


ONE_REFERENCE = lines("time,event,g", "2.5,1,a 1,1,b 2,1,c 3,1,b 4,1,c 5,0,b 6,1,c 7,1,b 8,0,c")


def test_a_refit_that_loses_the_reference_level_gives_no_estimate():
    analysis = analysed(ONE_REFERENCE)
    early, late = proportional.early_and_late(analysis, 0, 3)
    assert early.finite and not late.finite
    assert not stability.without(analysis, 0, 2).finite
    assert stability.without(analysis, 0, 0).finite
    assert not treatments(analysed(ONE_REFERENCE.replace("2.5,1", "2.5,0")), 0)[Treatment.DROP].finite


def test_a_refit_keeps_its_estimate_beside_a_term_that_was_always_aliased():
    rows = [(n + 1, int(n % 4 > 0), n % 3, 2 * (n % 3)) for n in range(12)]
    analysis = analysed(table("time,event,x,z", *rows), covariates=["x", "z"])
    assert treatments(analysis, 0)[Treatment.DROP].finite
    assert ratio.stand_in_reference(analysis, 0) is None


def test_a_level_that_cannot_meet_its_reference_says_whom_it_is_against():
    unmet = ONE_REFERENCE.replace("2.5,1", "0.5,0")
    assert "so its figures are against cases with g = c" in page_words(unmet, "terms")
    assert "against" not in page_words(ONE_REFERENCE, "terms")
    analysis = analysed(unmet)
    assert ratio.aliased_names(analysis.ledger, analysis.fit()) == ["g=c"]
    analysis = analysed(lines("time,event,x,g", "0.5,0,1,a 1,1,0,b 2,1,1,b 3,1,0,b"), covariates=["x", "g"])
    assert ratio.aliased_names(analysis.ledger, analysis.fit()) == ["g"]


def exposed_in(count):
    return table("site,time,event,x", *((n % 30, n + 1, 1, int(n % 30 < count)) for n in range(90)))


@pytest.mark.parametrize(
    ("count", "words"), [(1, "single cluster"), (2, "only 2 clusters"), (9, "only 9 clusters"), (10, "")]
)
def test_a_term_that_rests_on_few_clusters(count, words):
    said = page_words(exposed_in(count), "terms", cluster="site")
    assert words in said and ("cluster" in said) == bool(words)


def test_group_means_and_ranges():
    analysis = analysed(CHANGES, covariates=["z", "x"])
    means = mix.group_means(analysis, 0)
    assert means[:, 0].tolist() == [1, 0] and np.isnan(means[:, 1]).all()
    assert analysed("lung").term_range(1) == (39, 82)
    assert mix.group_means(analysed("lung"), 0)[:, 1] == approx([61.07778, 63.34058])
    emptied = analysed(
        lines("time,event,when,g", "1,1,,a 5,1,1,b 6,1,,b 7,1,1,b"), assigned="when", covariates="g", landmark=2
    )
    assert np.isnan(mix.group_means(emptied, 1)[1]).all()


def test_adjusting_within_strata_or_not():
    analysis = analysed(SITES[0], **SITES[1])
    assert mix.adjusted_for(analysis, 0, (), True).estimate.beta == approx(analysis.fit().beta[0])
    assert mix.adjustment(analysis, 0).crude.estimate.beta == approx(beta(SITES[0], covariates="x"))


def test_a_ratio_of_exactly_1_is_on_neither_side():
    def at(value):
        return ratio.Ratio(ratio.Estimate(value, 1.0), (value - 2, value + 2), ratio.Method.WALD)

    shifts = [
        mix.Adjustment(at(crude), at(adjusted)).shift
        for crude, adjusted in ((0.0, 1), (0.1, 0.0), (0.1, -0.1), (0.1, 0.1))
    ]
    assert shifts == [mix.Shift.SAME_SIDE, mix.Shift.SAME_SIDE, mix.Shift.CROSSES_UNSURELY, mix.Shift.SAME_SIDE]
    for pair in ((at(np.nan), at(1)), (at(1), at(np.nan))):
        assert mix.Adjustment(*pair).shift is mix.Shift.NOT_COMPARABLE


def test_a_term_with_no_estimate_has_no_test_of_drift():
    for ledger in (RISING, CONSTANT):
        analysis = analysed(ledger)
        for test in (proportional.drift_test(analysis, 0), proportional.overall_test(analysis)):
            assert np.isnan(test.p) and test.df == 1
    rows = "1,1,1,0 2,1,1,3 3,1,1,1 4,1,0,2 5,1,0,0 6,1,0,3 7,0,0,1"
    partly = analysed(lines("time,event,x,z", rows), covariates=["x", "z"])
    assert np.isnan(proportional.drift_test(partly, 0).p) and proportional.drift_test(partly, 1).p > 0


def test_a_case_outside_the_list_is_refitted_when_asked_for():
    analysis = analysed("lung")
    listed = stability.stability(analysis, 0).cases.tolist()
    case = next(case for case in range(228) if case not in listed)
    rows = (DATA / "lung.csv").read_text().splitlines()
    del rows[1 + analysis.cohort.source[case]]
    assert stability.without(analysis, 0, case).beta == approx(
        beta("\n".join(rows), event_value=2, covariates=["sex", "age"])
    )


@pytest.mark.parametrize(("rows", "heading"), [("1,1,1 2,1,0 3,1,1 4,0,0", 1), ("1,1,0 2,1,1 3,1,0 4,0,1", -1)])
def test_a_refit_that_runs_off_says_which_way(rows, heading):
    assert stability.without(analysed(lines("time,event,x", rows)), 0, 1).heading == heading


def test_a_grouped_risk_set():
    parts = grouped_risk_set(analysed("support-queue"), 0, np.log(2), 2)
    assert [(part.group, part.count, approx(np.exp(part.log_share))) for part in parts] == [(1, 3, 0.75), (0, 2, 0.25)]
    far_apart = grouped_risk_set(analysed("support-queue"), 0, 2000.0, 2)
    assert far_apart[1].log_share == approx(np.log(2 / 3) - 2000)


def test_the_profile_curve_holds_both_intervals_and_0_with_an_eighth_to_spare():
    analysis = analysed("leukemia")
    high, betas = analysis.profile_interval(0)[1], fit.profile_curve(analysis, 0).beta
    assert (betas[0], betas[-1]) == approx((-high / 8, high * 9 / 8))
    low, betas = analysed("lung").profile_interval(0)[0], fit.profile_curve(analysed("lung"), 0).beta
    assert (betas[0], betas[-1]) == approx((low * 9 / 8, -low / 8))


def test_the_pulls_make_the_robust_error():
    analysis = analysed("bladder")
    assert np.sqrt((fit.cluster_pulls(analysis, 1) ** 2).sum()) == approx(analysis.fit().se[1])


def test_calibration_counts_cases_and_names_the_ledger_at_fault():
    split = lines("id,start,stop,event,x", "A,0,2,0,1 A,2,5,1,1 B,0,3,1,0 C,0,7,0,1 D,0,4,1,1 E,0,9,0,0")
    repeats = write(REPEATS, "repeats.csv")
    found = later.calibration(analysed(split, write(split, "later.csv")), 4)
    assert (found.overall.cases, found.overall.observed) == (5, approx(0.4))
    assert later.calibration(analysed(split, repeats), 4).lies_in_later
    assert not later.calibration(analysed(REPEATS, write(split, "later.csv")), 4).lies_in_later


@pytest.mark.parametrize(("value", "named"), [("lost", True), ("censored", False), ("2", False)])
def test_a_lone_other_value_is_named_unless_it_is_a_code_or_says_no(value, named):
    text = THREE_ENDINGS.replace("lost", value).replace("open", value)
    assert ("counts as censored" in page_words(text, "competing", event="state", event_value="won")) == named
    assert "counts as censored" not in page_words(text, "competing", event="state", event_value="won", competing="")


def test_codes_are_named_if_there_are_several():
    text = THREE_ENDINGS.replace("lost", "2").replace("open", "0")
    assert analysed(text, event="state", event_value="won").support.named_endings == ["2"]


def test_a_short_word_is_not_a_code():
    text = THREE_ENDINGS.replace("lost", "k2").replace("open", "k2")
    assert analysed(text, event="state", event_value="won").support.named_endings == ["k2"]


def test_a_story_about_a_level_is_named_for_that_level():
    as_text = analysed(lines("time,event,g", "1,1,b 2,1,a 3,0,b 4,0,a 5,1,b 6,1,a 7,1,b 9,1,a"))
    ended = beta(lines("time,event,g", "1,1,b 2,1,a 3,1,b 9,0,a 5,1,b 6,1,a 7,1,b 9,1,a"))
    assert stories(as_text, 0, 1.0).told[Story(True, False)].beta == approx(ended)


def test_a_group_that_a_landmark_empties_has_no_figures():
    rows = "1,1,,a 5,1,1,b 6,1,,b 7,1,1,b"
    emptied = analysed(lines("time,event,when,g", rows), assigned="when", covariates="g", landmark=2)
    assert curves.observed(emptied, 1).curves[0].by(6).withheld


def test_the_only_stratum_is_not_blamed_for_the_end_of_follow_up():
    assert curves.model_reach(analysed("support-queue"), 0, None).at(10).reason == "follow_up_ended"
