"""What each format stored or documented still works, unchanged."""

import runpy
import shutil
import subprocess
import sys

from pytest import approx

from coxtui.lessons.lesson import read_lesson
from coxtui.lessons.progress import progress_path
from tests.support import ROOT, write

FORMAT_1 = ROOT / "tests" / "released" / "format-1"


def test_a_ledger_with_its_toml_file(cli):
    fit = cli("fit", FORMAT_1 / "trial.csv", "--json").json
    assert (fit["ties"], fit["roles"]["strata"], fit["roles"]["reference"]) == (
        "breslow",
        "test_drug",
        {"cell": "squamous"},
    )
    assert [term["beta"] for term in fit["terms"]] == approx([-0.0227187, 0.5384874], abs=1e-6)


def test_a_toml_file_of_format_2(cli):
    fit = cli("fit", FORMAT_1.with_name("format-2") / "trial.csv", "--json").json
    assert [term["beta"] for term in fit["terms"]] == approx([-0.0227187, 0.5384874], abs=1e-6)


def test_no_unused_column_stops_a_ledger_of_format_1(cli):
    write("opened,closed,status,x\n2026-01-01,2026-01-03,fixed,1\n2026-01-02,2026-01-09,duplicate,0\n")
    model = '[model]\nopened = "opened"\nclosed = "closed"\ncovariates = ["x"]\n'
    write(f"format = 1\n{model}", "cases.toml")
    assert cli("fit", "cases.csv", "--json").json["events"] == 2
    write(f"format = 2\n{model}", "cases.toml")
    assert "--event status" in cli("fit", "cases.csv").refusal


def test_a_lesson():
    number, choice, task = read_lesson("mine", FORMAT_1 / "lesson.toml").questions
    assert number.answer == 40
    assert [option.right for option in choice.options] == [True, False]
    assert task.explain == "By week 20 the model gives 89% on placebo."


def test_course_progress(cli):
    progress_path().parent.mkdir(parents=True)
    shutil.copy(FORMAT_1 / "progress.json", progress_path())
    assert [entry["status"] for entry in cli("learn", "--list", "--json").json[:3]] == ["done", "1 of 5", "not started"]


def test_the_notebook_program(capsys):
    runpy.run_path(str(FORMAT_1 / "api_example.py"))
    assert "['arm=placebo'] converged [1.509" in capsys.readouterr().out


def test_the_pilot_program():
    shutil.copy(FORMAT_1 / "pilot_example.py", "test_class.py")
    run = subprocess.run([sys.executable, "-m", "pytest", "-q", "test_class.py"], capture_output=True, text=True)
    assert "1 passed" in run.stdout, run.stdout
