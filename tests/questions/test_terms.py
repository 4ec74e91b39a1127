"""Terms built from columns, against the same columns made by hand."""

import csv

import numpy as np
import pytest
from pytest import approx

from coxtui import api
from tests.support import DATA, opened, page_words, write

LUNG = list(csv.DictReader((DATA / "lung.csv").read_text().splitlines()))
AGE, SEX = (np.array([float(row[name]) for row in LUNG]) for name in ("age", "sex"))


def lung_with(made):
    rows = [f"{row['time']},{int(row['status']) - 1},{row['sex']},{row['age']}" for row in LUNG]
    return write("time,died,sex,age,made\n" + "".join(f"{row},{x:.10g}\n" for row, x in zip(rows, made, strict=True)))


MADE = {"age/10": AGE / 10, "log(age)": np.log(AGE), "age^2": AGE**2, "age>65": AGE > 65, "sex:age": SEX * AGE}


@pytest.mark.parametrize("term", MADE)
def test_a_term_fits_as_its_column_would(term):
    path = lung_with(MADE[term].astype(float))
    built, by_hand = (api.fit(api.load(path, covariates=["sex", each])) for each in (term, "made"))
    assert (built.beta, built.se) == (approx(by_hand.beta, rel=1e-6), approx(by_hand.se, rel=1e-6))


@pytest.mark.parametrize(("term", "columns"), [("age^2", ["age"]), ("log(age)", ["age"]), ("sex:age", ["sex", "age"])])
def test_a_column_made_by_hand_withholds_the_curves_and_names_the_term(term, columns):
    words = page_words(lung_with(MADE[term]), "horizon", covariates=[*columns, "made"])
    assert term in words
    assert "If every" not in words


def test_an_unrelated_column_is_not_taken_for_one_made_by_hand():
    path = lung_with(np.random.default_rng(1).normal(size=len(AGE)))
    assert "If every" in page_words(path, "horizon", covariates=["sex", "age", "made"])


def test_a_product_moves_with_its_columns():
    ledger = api.load(lung_with(AGE), covariates=["sex*age"])
    sex, _, product = api.fit(ledger).beta
    found = api.predict(ledger, {"sex": 2, "age": 70}, {"sex": 1}, horizon=365)
    assert found.log_ratio.beta == approx(sex + 70 * product)
    assert found.figures.own.probability.estimate < found.figures.base.probability.estimate


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        ("age/0", "above 0"),
        ("age^9", "from 2 to 4"),
        ("spline(age,1)", "from 2 to 10"),
        ("log(test_drug)", "above 0"),
        ("log(cell)", "needs numbers"),
        ("age:height", "height"),
        ("age*", "part missing"),
        ("age:age", "age^2"),
        ("age>", "nothing after"),
        ("sqrt(age)", "nor a term"),
        ("spline(test_drug,3)", "values"),
    ],
)
def test_a_faulty_term_names_the_cause(term, cause, cli):
    assert cause in cli("fit", "veterans", "-x", term).refusal


def test_a_column_with_a_term_for_a_name_is_that_column():
    path = write(lung_with(SEX).read_text().replace("made", "age/10"))
    assert api.fit(api.load(path, covariates=["age/10"])).beta == approx(
        api.fit(api.load(path, covariates=["sex"])).beta
    )


async def test_a_term_is_added_in_the_app_and_undone():
    async with opened("veterans") as app:
        await app.press("A")
        await app.pick("karnofsky^2")
        app.shows("Added karnofsky^2", "not clearly better")
        await app.press("2 tab tab tab tab")
        app.shows("karnofsky^2")
        await app.press("u")
        assert "karnofsky^2 " not in app.words()


async def test_dropping_and_adding_a_term_keep_the_question():
    async with opened("veterans") as app:
        await app.press("R D")
        await app.pick("cell")
        app.shows("Removed cell", "is clearly worse", "higher karnofsky")
        await app.press("A")
        await app.pick("cell")
        app.shows("Added cell", "is clearly better", "higher karnofsky")
