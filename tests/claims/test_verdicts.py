"""Each verdict, both ways: a page must say the one and not the other."""

import math
from typing import NamedTuple

import pytest

from coxtui.model.distributions import ChiSquared
from coxtui.model.fit import Estimate
from coxtui.topics.assumption.findings import STORIES, Reach, Stories
from coxtui.topics.shared.ratio import Direction, Evidence, Method, Ratio, is_at_estimate
from coxtui.topics.stability.findings import changes_side
from tests.claims.ledgers import (
    CONSTANT,
    FALLING,
    LOST,
    NO_CENSORING,
    RATS,
    REPEATS,
    RISING,
    SITES,
    THREE_ENDINGS,
    WON,
    clusters,
    lines,
    table,
)
from tests.support import DATA, page_words


class Way(NamedTuple):
    ledger: object  # or a pair of it and its settings
    keys: str
    words: str


QUEUE = "support-queue"
LEVELS = "time,event,arm"
NO_EVENTS_IN_A = lines(LEVELS, "1,1,B 2,1,B 3,0,A 4,0,A")
NO_EVENTS_IN_B = lines(LEVELS, "1,1,A 2,1,A 3,0,B 4,0,B")
B_GOES_FIRST = lines(LEVELS, "1,1,B 2,1,B 3,1,A 4,1,A")
A_GOES_FIRST = lines(LEVELS, "1,1,A 2,1,A 3,1,B 4,1,B")
XZ = {"covariates": ["x", "z"]}
SEPARATES_TOGETHER = (lines("time,event,x,z", "1,1,3,2 2,1,0,4 3,1,3,0 4,1,0,2 5,1,1,0 6,0,0,0"), XZ)
SETTLED = (lines("time,event,x,z", "1,1,1,4 2,1,0,3 3,1,1,2 4,0,0,1"), XZ)
ALIASED = (DATA / "constant-column.csv", XZ)


def events(own, other):
    rows = [(2 * n + 1, 1, 1) for n in range(own)] + [(2 * n + 2, 1, 0) for n in range(other)]
    return table("time,event,x", *rows, (99, 0, 0), (99, 0, 1))


VERDICTS = [
    ("terms", Way(QUEUE, "", "includes 1"), Way("leukemia", "", "excludes 1")),
    ("terms", Way("veterans", "↓", "includes 1"), Way("veterans", "", "excludes 1")),
    ("terms", Way("bladder", "", "robust interval, 0.37 to 1.06, includes"), Way("leukemia", "", "profile interval")),
    ("terms", Way(events(5, 4), "", "has only 9 events"), Way(events(5, 5), "", "Of the 10 events")),
    ("terms", Way(events(12, 9), "", "with x = 0 had only 9"), Way(events(9, 12), "", "with x = 1 had only 9")),
    ("terms", Way(events(10, 9), "", "had only"), Way(events(10, 10), "", "")),
    (
        "terms",
        Way((clusters(19), {"cluster": "team"}), "", "Caution"),
        Way((clusters(20), {"cluster": "team"}), "", ""),
    ),
    ("terms", Way("bladder", "", "one patient's events being"), Way(RATS, "", "rows with the same litter being")),
    ("terms", Way("mgus", "", "cause-specific"), Way("lung", "", "")),
    ("terms", Way(SITES, "", "within each site"), Way(QUEUE, "", "")),
    ("terms", Way("lung", "", "other covariates held fixed"), Way(QUEUE, "", "")),
    ("terms", Way(ALIASED, "", "leaving out the aliased z"), Way(RISING, "", "No finite estimate for x")),
    ("slope", Way(RISING, "", "highest x"), Way(FALLING, "", "lowest x")),
    ("slope", Way(RISING, "", "as β grows"), Way(FALLING, "", "as β falls")),
    (
        "slope",
        Way(NO_EVENTS_IN_A, "", "no events among cases with arm = A"),
        Way(NO_EVENTS_IN_B, "", "with arm = B, so"),
    ),
    ("slope", Way(B_GOES_FIRST, "", "every event fell to them"), Way(A_GOES_FIRST, "", "No event fell to")),
    ("slope", Way(SEPARATES_TOGETHER, "", "extreme mix of x and z"), Way(RISING, "", "the highest x")),
    ("slope", Way(SETTLED, "", "separating columns settle"), Way(ALIASED, "x", "z is aliased")),
    ("slope", Way(QUEUE, "[", "climbs to the right"), Way(QUEUE, "b ]", "climbs to the left")),
    ("slope", Way("leukemia", "b ←", "climbs to the right"), Way("leukemia", "b →", "climbs to the left")),
    ("slope", Way(QUEUE, "b", "all but balance"), Way(QUEUE, "b →", "climbs to the")),
    ("slope", Way(RISING, "] " * 100, "too gently"), Way(RISING, "] " * 70, "climbs to the right")),
    ("slope", Way(CONSTANT, "", "no peak of its own"), Way(RISING, "", "climbs to the right")),
    ("slope", Way(QUEUE, "", "where the search begins"), Way(QUEUE, "0", "At β = 0.00, the slope")),
    (
        "slope",
        Way("leukemia", "", "1.572 by Efron's method, in use"),
        Way("leukemia", "t", "1.509 by Breslow's method, in"),
    ),
    ("intervals", Way("leukemia", "b", "is inside the"), Way("leukemia", "[", "is outside the")),
    ("intervals", Way("leukemia", "b" + " ]" * 8, "is inside the"), Way("leukemia", "b" + " ]" * 9, "is outside the")),
    ("intervals", Way("bladder", "", "Profile intervals are not given"), Way(QUEUE, "", "1.92")),
    ("tests", Way(QUEUE, "", "A large p"), Way("leukemia", "", "A small p")),
    ("tests", Way(QUEUE, "", "about 56% of"), Way("leukemia", "", "under 0.1% of")),
    ("tests", Way("bladder", "", "about 8% of"), Way("bladder", "x", "about 0.3% of")),
    ("tests", Way("bladder", "", "Likelihood-ratio tests are not given"), Way(QUEUE, "", "Likelihood ratio")),
    ("step", Way(QUEUE, "n", "The search begins at β = 0"), Way(QUEUE, "n 0", "If β = 0, the hazard ratio is 1")),
    ("step", Way(QUEUE, "b", "the best of 401 grid points "), Way(RISING, "b", "still rising")),
    ("step", Way(CONSTANT, "b", "every β is as good"), Way(QUEUE, "→", "the best of 401 grid points is")),
    ("step", Way(QUEUE, "b", "HR 1.70, 95%"), Way(QUEUE, "b →", "; fitted 1.70")),
    ("step", Way("queue-march", "b", "averaged over all the cases"), Way(QUEUE, "b", "By day 6 the model")),
    ("step", Way("bladder", "b", ""), Way(QUEUE, "b", "probability of")),
    ("step", Way(NO_CENSORING, "n", "No case is censored"), Way(QUEUE, "n", "Nobody has been censored yet")),
    (
        "case",
        Way((THREE_ENDINGS, LOST), "↑ ↑", "rules the event out"),
        Way((THREE_ENDINGS, WON), "", "counts as censored"),
    ),
    (
        "case",
        Way((THREE_ENDINGS, LOST), "", "next is unknown"),
        Way((THREE_ENDINGS, LOST), "↑", "is the numerator there"),
    ),
    ("case", Way(REPEATS, "↓", "at times 2 and 5, a numerator each"), Way(REPEATS, "", "next is unknown")),
    ("case", Way(QUEUE, "", "at the fitted β = 0.533"), Way(QUEUE, "0", "if β = 0.00")),
    ("curves", Way(QUEUE, "", "Share still open"), Way(NO_CENSORING, "", "Share without the event")),
    ("curves", Way("mgus", "", "Aalen–Johansen"), Way("lung", "", "Kaplan–Meier")),
    ("curves", Way("bladder", "End", "nobody's first"), Way("bladder", "", " × ")),
    ("curves", Way("mgus", "", "there is no median"), Way("lung", "", "reaches half: 426 (female) and 270 (male)")),
    ("curves", Way("heart-intervals", "", "no fixed group"), Way("heart-intervals", "x x", "")),
    ("curves", Way(RATS, "", "log-rank test are not given"), Way(QUEUE, "+", "95% band")),
    ("assumption", Way(QUEUE, "", "direction itself rests"), Way("queue-march", "", "on the same side of 1")),
    ("assumption", Way(QUEUE, "", "3 of the 3 censored"), Way(QUEUE, "- -", "2 of the 3 censored")),
    (
        "competing",
        Way((THREE_ENDINGS, LOST), "", "but 1 − Kaplan–Meier (KM) says"),
        Way((THREE_ENDINGS, LOST), "- - -", "agrees"),
    ),
    (
        "competing",
        Way(QUEUE, "", "None is declared here"),
        Way((THREE_ENDINGS, WON), "", "Press Enter to say which"),
    ),
    ("horizon", Way(QUEUE, "", "At the fitted β = 0.533"), Way(QUEUE, "→", "If β = 0.54")),
    ("horizon", Way(RISING, "", "has no estimate"), Way(RISING, "→", "If β = 0.01")),
    ("horizon", Way(SEPARATES_TOGETHER, "→", "has no estimate"), Way("lung", "→", "If β =")),
    ("horizon", Way("mgus", "", "until progression or “died”"), Way(QUEUE, "", "days still open")),
    ("horizon", Way(QUEUE, "- - - - -", "too near 0 to compare"), Way(QUEUE, "- - - -", "a ratio of")),
    ("proportional", Way("queue-crossing", "", "finds evidence"), Way("veterans", "x", "finds no clear evidence")),
    (
        "proportional",
        Way(lines("time,event,x", "1,1,1 2,0,0 2,0,2"), "", "too little data"),
        Way(QUEUE, "", "p = 0.87"),
    ),
    ("mix", Way("queue-severity", "", "The direction reverses"), Way("veterans", "x x x x x", "shows no reversal")),
    ("mix", Way("queue-severity", "", "reverses"), Way("veterans", "", "")),
    ("mix", Way("veterans", "x x x x x", "either side of 1"), Way("veterans", "x", "")),
    ("mix", Way(SEPARATES_TOGETHER, "", "cannot be compared"), Way("lung", "", "Alone, sex has HR 0.59")),
    ("mix", Way(QUEUE, "", "needs a second covariate"), Way(SITES, "", "alike in site")),
    ("stability", Way(QUEUE, "", "other side of 1"), Way("leukemia", "", "")),
    ("stability", Way("lung", "", "a quick estimate"), Way(QUEUE, "", "")),
    (
        "stability",
        Way(lines("time,event,x", "1,1,1 2,1,0 3,1,1 4,0,0"), "", "no finite estimate"),
        Way(QUEUE, "", "the HR is"),
    ),
    (
        "assignment",
        Way("heart-intervals", "", "already let transplanted"),
        Way("heart-intervals", "x", "matters if age"),
    ),
    ("later", Way("bladder", "", "recurrence next"), Way(QUEUE, "", "resolved first")),
]


def said(page, way):
    ledger, settings = way.ledger if isinstance(way.ledger, tuple) else (way.ledger, {})
    return page_words(ledger, page, way.keys, **settings)


@pytest.mark.parametrize(("page", "one", "other"), VERDICTS, ids=[f"{page}: {one.words}" for page, one, _ in VERDICTS])
def test_a_verdict_goes_both_ways(page, one, other):
    """A way with no words of its own must only lack the other's."""
    for way, opposite in ((one, other), (other, one)):
        words = said(page, way)
        assert way.words in words
        assert not opposite.words or opposite.words not in words


@pytest.mark.parametrize(
    ("interval", "direction"),
    [
        ((0.001, 2), Direction.HIGHER),
        ((0, 2), Direction.UNSETTLED),
        ((-0.001, 0.001), Direction.UNSETTLED),
        ((-2, 0), Direction.UNSETTLED),
        ((-2, -0.001), Direction.LOWER),
        ((math.nan, math.nan), Direction.UNKNOWN),
    ],
)
def test_an_interval_that_touches_1_settles_nothing(interval, direction):
    ratio = Ratio(Estimate(0.0, 1.0), interval, Method.PROFILE)
    assert ratio.direction is direction
    assert [ratio.holds(end) for end in interval] == [direction is not Direction.UNKNOWN] * 2


@pytest.mark.parametrize(
    ("p", "evidence"), [(0.0499, Evidence.FOUND), (0.05, Evidence.NOT_FOUND), (math.nan, Evidence.UNTESTABLE)]
)
def test_evidence_is_p_below_5_percent(p, evidence):
    assert Evidence.of(ChiSquared(1.0, 1, p)) is evidence


@pytest.mark.parametrize(
    ("beta", "se", "near"),
    [(1.25, 10, True), (1.26, 10, False), (0.75, 10, True), (1.125, 1.25, True), (1.13, 1.25, False)],
)
def test_the_slider_is_at_the_estimate_within_half_a_step_and_a_tenth_of_an_error(beta, se, near):
    assert is_at_estimate(Estimate(1.0, se), beta, 0.5) is near


@pytest.mark.parametrize(
    ("low", "high", "reach"),
    [
        (Estimate(-0.1, 1), Estimate(0.1, 1), Reach.BOTH_SIDES),
        (Estimate(0.1, 1), Estimate(math.nan, math.nan, 1), Reach.ONE_SIDE),
        (Estimate(math.nan, math.nan, -1), Estimate(-0.1, 1), Reach.ONE_SIDE),
        (Estimate(math.nan, math.nan, -1), Estimate(0.1, 1), Reach.BOTH_SIDES),
        (Estimate(0.0, 1), Estimate(0.1, 1), Reach.TOUCHES_ONE),
        (Estimate(-0.1, 1), Estimate(0.0, 1), Reach.TOUCHES_ONE),
        (Estimate(math.nan, math.nan), Estimate(math.nan, math.nan), Reach.NO_RATIO),
    ],
)
def test_how_far_the_stories_reach(low, high, reach):
    assert Stories(low, {STORIES[0]: high}, 1, None).reach is reach


@pytest.mark.parametrize(
    ("one", "other", "crosses"), [(0.99, 1.01, True), (1.01, 0.99, True), (0.999, 1.2, False), (0.8, 1.001, False)]
)
def test_a_case_changes_the_side_only_if_the_figures_show_it(one, other, crosses):
    assert changes_side(Estimate(math.log(one), 1), Estimate(math.log(other), 1), 2) is crosses
