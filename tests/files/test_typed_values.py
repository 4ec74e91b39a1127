"""Numbers that are typed for a column, in conditions and in supposed cases."""

import pytest

from coxtui import api
from coxtui.topics.compare.settings import both, text_of
from tests.support import save, write

PAY = [f"{20 + 3 * n}.500,25 €" for n in range(20)]  # ten are above 50000
DOLLARS = [f'"${20 + 3 * n},500.25"' for n in range(20)]
WHOLE = [f"{20 + 3 * n}500" for n in range(20)]
SMALL = [f"{n},5" for n in range(20)]


def ledger_of(cells, delimiter=";"):
    rows = [
        ("day", "event", "pay"),
        *((str(7 * n % 20 + 1), str(int(n % 3 > 0)), cell) for n, cell in enumerate(cells)),
    ]
    return write("".join(delimiter.join(row) + "\n" for row in rows))


@pytest.mark.parametrize(
    ("cells", "delimiter", "text", "value"),
    [
        (PAY, ";", "50000", 50000),
        (PAY, ";", "50000.5", 50000.5),
        (PAY, ";", "50000,5", 50000.5),
        (PAY, ";", "50.000,00 €", 50000),
        (PAY, ";", "50.000 €", 50000),
        (PAY, ";", "5e4", 50000),
        (DOLLARS, ",", "$50,000", 50000),
        (DOLLARS, ",", "50,000", 50000),
        (WHOLE, ";", "50000", 50000),
        (SMALL, ";", "9.750", 9.75),
        (SMALL, ";", "9,750", 9.75),
    ],
)
def test_a_value_is_read_alike_wherever_it_is_typed(cli, cells, delimiter, text, value):
    path = ledger_of(cells, delimiter)
    assert cli("predict", path, "--at", f"pay={text}", "--json").json["at"]["values"] == {"pay": value}
    assert api.load(path, covariates=f"pay>{text}").covariates[0].factors[0].against == (value,)
    assert api.load(path, covariates="pay", where=f"pay>{text}").cohort.cases.count == 10


@pytest.mark.parametrize("cells", [PAY, WHOLE])
@pytest.mark.parametrize(
    "flags",
    ["--at pay=50.000", "--versus pay=50.000", "-x pay>50.000", "-x pay=50.000", "-x pay --where pay>50.000",
     "-x pay --where pay!=50.000"],
)  # fmt: skip
def test_one_with_two_readings_is_refused_with_both(cli, cells, flags):
    assert "write 50 or 50000" in cli("predict", ledger_of(cells), *flags.split()).refusal


@pytest.mark.parametrize("text", ["50k", "$50000", "50.00.0"])
def test_another_unit_is_not_dropped(cli, text):
    assert "is not one" in cli("predict", ledger_of(PAY), "--at", f"pay={text}").refusal
    assert "is not a number" in cli("fit", ledger_of(PAY), "-x", f"pay>{text}").refusal


def test_a_comma_that_may_be_decimal_is_not_taken_for_thousands(cli):
    assert "without a comma" in cli("predict", "veterans", "--at", "age=60,500").refusal


@pytest.mark.parametrize("text", ["23.500,25 €", "23500.25", "23.500,25"])
def test_an_amount_is_found_however_it_is_spelled(text):
    assert api.load(ledger_of(PAY), covariates="pay", where=f"pay!={text}").cohort.cases.count == 19


def test_text_is_still_not_compared_as_numbers(cli):
    assert "does not hold numbers" in cli("fit", "veterans", "--where", "cell>3").refusal


@pytest.mark.parametrize("value", [1.234, -52.345, 50.0, 50500.25, 0.125])
def test_the_pages_own_values_read_back(value):
    ledger = api.load(ledger_of(PAY))
    (pay,) = ledger.formula.variables
    assert both(ledger, [f"pay={text_of(pay, value)}"], [])[0].settings == {pay: value}


def test_a_stored_condition_opens_as_it_did_and_says_so(tmp_path):
    path = ledger_of(["1,5", "60,5", *(cell[:-2] for cell in PAY)])
    write('[model]\ncovariates = ["pay>50.000"]\nwhere = ["pay>1.234"]\n', "cases.toml")
    ledger = api.load(path)
    assert (ledger.cohort.cases.count, ledger.cohort.x.sum()) == (22, 21)
    assert "in the TOML file's pay>50.000, the point in 50.000 is read as decimal" in ledger.notes
    save(ledger, tmp_path / "copy.csv")
    assert api.load(tmp_path / "copy.csv").term_names == ["pay>50"]


def test_a_python_float_is_never_in_doubt():
    rows = "".join(f"{n + 1};1;{40 + n * 7 % 20}.500,5\n" for n in range(20))
    ledger = api.load(write(f"time;event;pay\n{rows}"))
    gap = api.predict(ledger, {"pay": 52.345}, {"pay": 51.345}, 5).log_ratio.beta
    assert gap == pytest.approx(api.fit(ledger).beta[0])
