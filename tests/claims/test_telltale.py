"""A covariate that is the outcome over again."""

import numpy as np
import pytest

from tests.support import page_words, write

SAID = "state gives away which cases had the event"


def ledger(wrong_share, cases=200):
    random = np.random.default_rng(3)
    event = np.arange(cases) % 2
    told = np.where(np.arange(cases) < wrong_share * cases, 1 - event, event)
    states = np.where(told, "gone", random.choice(["active", "paused"], cases))
    rows = (f"{random.integers(1, 90)},{event[n]},{random.integers(2)},{states[n]}\n" for n in range(cases))
    return "time,event,x,state\n" + "".join(rows)


@pytest.mark.parametrize("page", ["report", "terms", "leave-out", "checks"])
@pytest.mark.parametrize(("wrong_share", "said"), [(0, True), (0.03, True), (0.12, False), (0.5, False)])
def test_it_is_named_only_if_it_tells_nearly_every_outcome(page, wrong_share, said):
    assert (SAID in page_words(ledger(wrong_share), page, covariates=["x", "state"])) == said


def test_a_few_cases_can_be_told_by_chance():
    assert SAID not in page_words(ledger(0, cases=16), "report", covariates=["x", "state"])


@pytest.mark.parametrize("others", [[], ["-x", "x"]])
def test_fit_names_it_and_speaks_of_other_ratios_only_if_there_are_any(cli, others):
    said = " ".join(cli("fit", write(ledger(0)), *others, "-x", "state").out.split())
    assert SAID in said
    assert ("spoils the other ratios" in said) == bool(others)


def test_the_report_names_the_column_that_keeps_back_the_models_figures():
    assert "they need, in state, has no estimate" in page_words(ledger(0), "report", covariates=["x", "state"])


def with_column(told, event):
    rows = (f"{1 + n % 37},{event[n]},{told[n]}\n" for n in range(len(event)))
    return "time,event,state\n" + "".join(rows)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("most", [5, 500])
@pytest.mark.parametrize(("wrong_share", "said"), [(0, True), (0.2, False)])
def test_a_number_that_is_0_just_where_there_was_no_event(cli, sign, most, wrong_share, said):
    random, event = np.random.default_rng(1), (np.arange(400) % 4 > 0) * 1
    told = sign * random.integers(1, most, 400) * (event | (random.random(400) < wrong_share))
    assert (SAID in cli("fit", write(with_column(told, event))).words) == said


def test_a_rare_event_is_told_by_a_value_that_most_often_marks_something_else(cli):
    event = (np.arange(2000) < 40) * 1
    assert SAID in cli("fit", write(with_column((np.arange(2000) < 100) * 1, event))).words
