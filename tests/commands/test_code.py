"""Runs the scripts that `coxtui code` writes."""

import runpy
import shutil
import subprocess
import sys
import warnings
from importlib.util import find_spec
from itertools import takewhile
from subprocess import PIPE

import pytest
from pytest import approx

from tests.claims.ledgers import clusters
from tests.files.test_forms import FORMS, dated
from tests.support import DATA, QUEUE, write

ODD_NAMES = QUEUE.replace("case_id,day,resolved,priority", 'id,"a ""b"" `c`",event,é\\\')); stop(1) #')
TIMESTAMPS = "opened,closed,x\n" + "".join(
    f"2024-01-01 00:{n:02}:00.{n * 13:03}000,2024-01-01 00:{n:02}:{1 + n % 4:02}.{n * 13 + 300:03}000,{n % 3 % 2}\n"
    for n in range(30)
)


def saved(name):
    return (DATA / "saved" / f"{name}.csv").read_text()


MODELS = {
    "text and numbers": (None, "veterans"),
    "strata and a reference": (None, "veterans -x cell -x age --strata test_drug --reference cell=large"),
    "intervals": (None, "heart-intervals"),
    "time-varying": (None, "heart-waiting"),
    "landmark": (None, "heart-waiting --landmark 30"),
    "dropped rows": ((DATA / "lung.csv").read_text(), "--event-value 2 -x sex -x ph.ecog -x wt.loss --drop-incomplete"),
    "competing": (None, "mgus"),
    "empty means censored": (QUEUE.replace(",0,0", ",,0"), "--empty-censored"),
    "near ties": ((DATA / "near-ties.csv").read_text(), ""),
    "ties in timestamps": (TIMESTAMPS, ""),
    "a bare quote": (QUEUE.replace("P62", '5" disk').replace("P66", '3" nail'), ""),
    "a header on two lines": (QUEUE.replace("priority", '"priority\n(0/1)"'), ""),
    "two endings": (saved("two-endings"), "--event-value solved --event-value closed"),
    "two strata": (saved("two-strata"), "-x x --strata site --strata shift"),
    "conditions": (saved("two-strata"), "-x x --where site=north --where day>=3"),
    "a missing code": (QUEUE + "P69,3,1,-99\n", "--missing -99 --drop-incomplete"),
    "an order": (None, "veterans -x cell --order cell=squamous|large"),
    "per unit, log and square": (None, "veterans -x karnofsky/10 -x log(age) -x karnofsky^2"),
    "a spline": (None, "veterans -x spline(age,3) -x test_drug"),
    "condition terms": (None, "veterans -x age>65 -x cell=large|squamous"),
    "a product before a column": (None, "veterans -x karnofsky*test_drug -x age"),
    "a product in strata": (None, "veterans -x age -x karnofsky*test_drug --strata cell"),
    "a product with text": (None, "veterans -x age*cell"),
    "odd names": (ODD_NAMES, ["--time", 'a "b" `c`']),
    "dates": ("\n".join(map(",".join, dated(lambda day: day.strftime("%d/%m/%Y %H:%M")))), "--as-of 2026-03-20"),
    **{form: (content, "") for form, content in FORMS.items() if form != "padding around quotes"},
}
TARGETS = {
    "r": (shutil.which("Rscript"), "cat('\\n', sprintf('%.10f', coef(fit)))"),
    "lifelines": (find_spec("lifelines") and sys.executable, "print('\\n', *fit.params_)"),
}


R_SESSION = """
input <- file("stdin"); open(input)
while (length(folder <- readLines(input, 1))) {
  setwd(folder)
  try(source("script", local = new.env(), encoding = "UTF-8"), outFile = stdout())
  cat("\\nfinished\\n"); flush(stdout())
}"""


@pytest.fixture(scope="module")
def r_session():
    """R takes a second to start, so one runs every script, each in an environment of its own."""
    if not TARGETS["r"][0]:
        yield None
        return
    with subprocess.Popen(["Rscript", "-e", R_SESSION], stdin=PIPE, stdout=PIPE, encoding="utf-8") as session:
        yield session


@pytest.fixture
def run_script(r_session, capsys):
    def run(target, script):
        """The numbers on its last line."""
        if not TARGETS[target][0]:
            pytest.skip(f"{target} is not installed")
        path = write(script, "script")
        if target == "r":
            print(path.resolve().parent, file=r_session.stdin, flush=True)
            printed = "".join(takewhile(lambda line: line != "finished\n", r_session.stdout))
        else:
            with warnings.catch_warnings(action="ignore"):
                runpy.run_path(str(path))
            printed = capsys.readouterr().out
        assert "Error" not in printed, printed
        return [float(word) for word in printed.splitlines()[-1].split()]

    return run


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("target", [name for name, (program, _) in TARGETS.items() if program or name == "r"])
def test_the_script_gets_the_same_beta(target, model, cli, run_script):
    content, flags = MODELS[model]
    arguments = [*([write(content)] if content else []), *(flags.split() if isinstance(flags, str) else flags)]
    script = cli("code", *arguments, "--for", target).out + TARGETS[target][1]
    expected = [term["beta"] for term in cli("fit", *arguments, "--json").json["terms"]]
    assert run_script(target, script) == approx(expected, abs=2e-6 if target == "r" else 1e-5)  # it stops sooner


ROBUST = {
    "several events": (None, "bladder"),
    "clusters": (clusters(9), "--cluster team"),
    "clusters spelled two ways, and missing": (
        clusters(9) + "G1,30,1,0\n,31,1,1\n",
        "--cluster team --drop-incomplete",
    ),
}
ERRORS = {"r": "cat('\\n', sprintf('%.10f', sqrt(diag(fit$var))))", "lifelines": "print('\\n', *fit.standard_errors_)"}


@pytest.mark.parametrize("model", ROBUST)
@pytest.mark.parametrize("target", TARGETS)
def test_the_script_gets_the_same_robust_errors(target, model, cli, run_script):
    content, flags = ROBUST[model]
    arguments = [*([write(content)] if content else []), *flags.split()]
    if (target, model) == ("lifelines", "several events"):
        assert "no robust variance for start–stop rows" in cli("code", *arguments, "--for", target).refusal
        return
    expected = [term["se"] for term in cli("fit", *arguments, "--json").json["terms"]]
    assert run_script(target, cli("code", *arguments, "--for", target).out + ERRORS[target]) == approx(
        expected, abs=2e-6
    )


def test_the_lifelines_script_holds_odd_names_only_as_literals(cli):
    script = cli("code", write(ODD_NAMES), "--time", 'a "b" `c`', "--for", "lifelines").out
    assert "é\\')); stop(1) #" in compile(script, "script", "exec").co_consts


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("audit-log.csv -x x --id number --per-case last", "--per-case"),
        ("plus-for-censored.csv", "marked with +"),
        ("total-row.csv", "totals"),
        ("stata.dta -x x", "save the ledger as CSV"),
    ],
)
def test_what_a_script_cannot_follow_is_said(arguments, cause, cli):
    name, *flags = arguments.split()
    assert cause in cli("code", DATA / "saved" / name, *flags, "--for", "r").refusal


def test_a_script_stops_if_a_censored_row_has_gone(cli, run_script):
    script = cli("code", write(QUEUE), "--for", "lifelines").out
    write(QUEUE.replace("P63,4,0,0\n", "").rsplit("P68", 1)[0])
    assert "assert len(d) == 8" in script
    with pytest.raises(AssertionError, match=r"^$"):
        run_script("lifelines", script)


def test_what_lifelines_cannot_fit_is_said(cli):
    assert "only Efron" in cli("code", "leukemia", "--ties", "breslow", "--for", "lifelines").refusal
    assert "no finite estimate" in cli("code", DATA / "separation.csv", "--for", "lifelines").refusal
