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
    assert ("the other ratios mean little" in said) == bool(others)


def test_the_report_names_the_column_that_keeps_back_the_models_figures():
    assert "they need, in state, has no estimate" in page_words(ledger(0), "report", covariates=["x", "state"])
