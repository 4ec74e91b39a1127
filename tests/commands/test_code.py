"""Runs the scripts that `coxtui code` writes. Set LIFELINES_PYTHON to a Python with lifelines to run those too."""

import os
import shutil
import subprocess

import pytest
from pytest import approx

from tests.files.test_forms import FORMS, dated
from tests.support import DATA, QUEUE, write

ODD_NAMES = QUEUE.replace("case_id,day,resolved,priority", 'id,"a ""b"" `c`",event,é\\\')); stop(1) #')
MODELS = {
    "text and numbers": (None, "veterans"),
    "strata and a reference": (None, "veterans -x cell -x age --strata test_drug --reference cell=large"),
    "intervals": (None, "heart-intervals"),
    "time-varying": (None, "heart-waiting"),
    "landmark": (None, "heart-waiting --landmark 30"),
    "dropped rows": ((DATA / "lung.csv").read_text(), "--event-value 2 -x sex -x ph.ecog -x wt.loss --drop-incomplete"),
    "near ties": ((DATA / "near-ties.csv").read_text(), ""),
    "odd names": (ODD_NAMES, ["--time", 'a "b" `c`']),
    "dates": ("\n".join(map(",".join, dated(lambda day: day.strftime("%d/%m/%Y %H:%M")))), "--as-of 2026-03-20"),
    **{form: (content, "") for form, content in FORMS.items() if form != "padding around quotes"},
}
TARGETS = {
    "r": (shutil.which("Rscript"), "cat('\\n', sprintf('%.10f', coef(fit)))"),
    "lifelines": (os.environ.get("LIFELINES_PYTHON"), "print('\\n', *fit.params_)"),
}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("target", [name for name, (program, _) in TARGETS.items() if program or name == "r"])
def test_the_script_gets_the_same_beta(target, model, cli):
    program, printing = TARGETS[target]
    if not program:
        pytest.skip("R is not installed")
    content, flags = MODELS[model]
    arguments = [*([write(content)] if content else []), *(flags.split() if isinstance(flags, str) else flags)]
    script = write(cli("code", *arguments, "--for", target).out + printing, "script")
    run = subprocess.run([program, script], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    expected = [term["beta"] for term in cli("fit", *arguments, "--json").json["terms"]]
    assert [float(word) for word in run.stdout.splitlines()[-1].split()] == approx(expected, abs=2e-6)


def test_the_lifelines_script_holds_odd_names_only_as_literals(cli):
    script = cli("code", write(ODD_NAMES), "--time", 'a "b" `c`', "--for", "lifelines").out
    assert "é\\')); stop(1) #" in compile(script, "script", "exec").co_consts


def test_what_lifelines_cannot_fit_is_said(cli):
    assert "only Efron" in cli("code", "leukemia", "--ties", "breslow", "--for", "lifelines").refusal
    assert "no finite estimate" in cli("code", DATA / "separation.csv", "--for", "lifelines").refusal
