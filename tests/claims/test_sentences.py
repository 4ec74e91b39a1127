"""What pages and commands say on ledgers where the obvious thing to say is false. Figures are R's."""

import pytest

from coxtui import api
from coxtui.analysis.analysis import Analysis
from coxtui.lessons.formulas import Scope
from coxtui.model.refusal import Refusal
from coxtui.session.opening import open_bundled
from tests.claims.ledgers import LOST, REPEATS, SHORT_STRATUM, SITES, THREE_ENDINGS, late_start, lines, table
from tests.support import DATA, page_words, write

SIX_DOSES = table("time,event,dose", *((n + 1, int(n % 4 > 0), n % 6) for n in range(24)))
MIX_OF_ROWS = lines(
    "id,start,stop,event,x,z", "A,0,1,1,1,10 A,1,2,1,1,10 A,2,6,0,1,10 B,0,3,1,1,2 C,0,4,1,0,3 D,0,7,1,0,8 E,0,5,0,0,1"
)
LATE_WAITS = lines("id,entry,time,event,when", "A,2,9,1,5 B,4,8,1,1 C,0,7,1, D,0,10,0,6 E,0,3,1,4")
NO_EVENTS_IN_ONE = table("time,event,x", *((n + 1, int(n % 4 > 0), int(n % 4 == 0)) for n in range(24)))
FIVE_COLUMNS = table(
    "time,event,a,b,c,d,e", *((n + 1, 1, *(n * n % m for m in (7, 11, 13, 17, 19))) for n in range(60))
)
PRODUCTS = ["a*b", "a*c", "a*d", "a*e"]
CODED_ENDING = THREE_ENDINGS.replace("lost", "2")


@pytest.mark.parametrize(
    ("ledger", "page", "keys", "true", "false"),
    [
        ("bladder", "terms", "", ["0.37 to 1.06, includes 1"], ["0.42 to 0.93"]),
        (
            "bladder",
            "horizon",
            "",
            ["thiotepa placebo", "51% (35 to 69) 66% (51 to 80)", "only to a first recurrence"],
            ["86%"],
        ),
        ("bladder", "ledger", "", ["85 patients: 112 events in 47 of them, 38 censored with none"], []),
        ("bladder", "mistakes", "", ["the 38 patients censored with no recurrence"], []),
        ((MIX_OF_ROWS, {"covariates": ["x", "z"]}), "mix", "", [" 6 ▶z ", " 4 "], []),
        ("mgus", "horizon", "", ["male female", "10% (8 to 14) 16% (11 to 23)", "its own hazard ratio, 1.48"], ["48%"]),
        ("mgus", "ledger", "", ["115 events, 860 competing, 409 censored"], []),
        ("mgus", "competing", "", ["is 13%, but 1 − Kaplan–Meier (KM) says 42%"], []),
        ((THREE_ENDINGS, LOST), "competing", "", ["█ 2 had the event ▒ 2 “lost” ░ 1 censored ┄ 4 followed"], []),
        ((THREE_ENDINGS, LOST), "curves", "n n", ["1 of 2 had the event", "0.533 × 1/2 = 0.27"], []),
        ((THREE_ENDINGS, LOST), "mistakes", "", ["the 2 censored cases"], []),
        (DATA / "wald-profile.csv", "curves", "", ["share without the event"], ["still at risk"]),
        (DATA / "wald-profile.csv", "intervals", "", ["profile interval, 1.17 to 143, excludes 1"], ["both a lower"]),
        (
            "veterans",
            "assumption",
            "x x",
            ["9 of the 9 censored", "large end, the rest last", "HR 0.59", "HR 0.41"],
            [],
        ),
        (SIX_DOSES, "assumption", "", ["6 of the 6 censored", "above 2 end, the rest last"], []),
        (SIX_DOSES, "curves", "", ["across all 6 groups"], []),
        (SHORT_STRATUM, "horizon", "+ " * 20, ["site a was followed only to time 5"], ["Its probabilities"]),
        (SITES, "curves", "", ["within each site: p = 0.56", "pool every site"], []),
        (SITES, "mix", "", ["Alone, x has HR 2.81"], []),
        (DATA / "late-zero.csv", "horizon", "", ["figures for x = 1 are not given", "follow-up after time 2"], []),
        (late_start(0, 6), "curves", "", ["its curve's first entry: time 3 (x = 1) and time 0 (x = 0)"], []),
        ((DATA / "frailty.csv", {"covariates": "x"}), "proportional", "", ["no longer alike"], ["fall evenly"]),
        ("heart-waiting", "assignment", "", ["That mistake is called immortal time bias. Two fits avoid it"], []),
        ((LATE_WAITS, {"assigned": "when"}), "assignment", "", ["those 9.00 time units, in 2 cases"], []),
        ("veterans", "assignment", "x x", ["if cell was not known"], ["karnofsky"]),
        ((DATA / "rare.csv", {"covariates": "rare"}), "terms", "", ["rare = 1 had only 2"], ["proves nothing"]),
        ("support-queue", "horizon", "", ["+15 pts", "a ratio of 1.52", "−0.43"], [" 0 pts"]),
        (NO_EVENTS_IN_ONE, "report", "", ["x = 1 had none"], ["only 0"]),
        (
            (FIVE_COLUMNS, {"event": "event", "covariates": PRODUCTS[:3]}),
            "leave-out",
            "",
            ["Without a, a:b, a:c and a:d the"],
            [],
        ),
        (
            (FIVE_COLUMNS, {"event": "event", "covariates": PRODUCTS}),
            "leave-out",
            "",
            ["Without a, a:b, a:c and 2 more the"],
            [],
        ),
        ((CODED_ENDING, {"event": "state", "event_value": ["won", "2"]}), "report", "", ["is “won” or “2”."], []),
        ((THREE_ENDINGS, LOST), "report", "", ["means that state is “won”."], []),
    ],
)
def test_a_page(ledger, page, keys, true, false):
    ledger, settings = ledger if isinstance(ledger, tuple) else (ledger, {})
    words = page_words(ledger, page, keys, **settings)
    assert [text for text in true if text not in words] == []
    assert [text for text in false if text in words] == []


@pytest.mark.parametrize(
    ("arguments", "true"),
    [
        ("curves heart-waiting", ["describe no fixed group", "with --landmark T"]),
        ("curves heart-intervals", ["use only what was known at time zero"]),
        ("curves bladder", ["probability of a first recurrence by month 30", "mean months before a first recurrence"]),
        ("curves mgus", ["mean months until progression or “died”", "not the probabilities"]),
        ("curves queue-march", ["averages over this ledger", "If every case had"]),
        ("fit bladder", ["robust se", "Robust score test χ² = 11.06", "likelihood-ratio tests are not given"]),
    ],
)
def test_a_command(arguments, true, cli):
    words = cli(*arguments.split()).words
    assert [text for text in true if text not in words] == []


def test_a_command_does_not_tell_of_keys(cli):
    assert "ress " not in cli("check", write(REPEATS + "F,0,1,1,0\n")).words


def quantity(ledger, name):
    state = open_bundled(ledger)
    return Scope(state, state).value(name)


def test_a_lessons_p_is_for_the_term():
    assert quantity("veterans", "p") == pytest.approx(2.03429e-9, rel=1e-5)
    assert quantity("bladder", "p") == pytest.approx(0.0836, abs=1e-4)


@pytest.mark.parametrize("name", ["model_probability", "profile_high"])
def test_a_lesson_cannot_state_what_is_withheld(name):
    with pytest.raises(Refusal, match="are not given"):
        quantity("bladder", name)


def test_a_cached_result_is_found_by_its_keyword_arguments_too():
    analysis = Analysis(api.load("support-queue"))
    at_zero, at_one = analysis.steps(term=0, beta=0.0), analysis.steps(term=0, beta=1.0)
    assert (at_zero.beta[0], at_one.beta[0]) == (0, 1)
    assert analysis.steps(0, 1.0) is at_one
