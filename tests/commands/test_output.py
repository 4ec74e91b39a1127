import csv
import io
import itertools
import subprocess
import sys

import pytest
from pytest import approx

from coxtui.cli import output
from coxtui.files.bundled import bundled_ledgers
from tests.support import DATA, QUEUE, write


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ("steps support-queue --beta 0.53", ["5 5 1 7.097 0.239 −1.430 −5.487", "Log likelihood −7.257617"]),
        ("steps support-queue --beta 0.53 --cases", ["▶ P64 1.699 0.239"]),
        ("scan support-queue", ["The best of 401 grid points is β = 0.53: HR 1.70"]),
        ("scan support-queue --grid=-1:0:0.1", ["still rising at the grid's edge"]),
        ("fit support-queue", ["priority 0.5328 1.7037 0.9273", "0.28 to 10.5 0.28 to 13.2"]),
        ("fit veterans -x karnofsky", ["unused: test_drug, cell, age", "each rise of 1 in karnofsky"]),
        ("curves support-queue", ["priority 6.5 50% 44% 4.75 4.83", "HR 0.76"]),
        ("curves heart-waiting", ["a covariate changes during follow-up"]),
        ("check heart-waiting", ["HR 0.27", "HR 1.14", "Case mix: not checked"]),
        ("check queue-march", ["Concordance is 0.700", "predicts 75%, and 53% was observed"]),
        ("ledgers", ["Freireich", "Simulated. The true hazard ratio"]),
        ("--version", ["coxtui 0."]),
        ("--help", ["coxtui learn", "worksheet"]),
    ],
)
def test_readable_output(arguments, shown, cli):
    words = cli(*arguments.split()).words
    assert [text for text in shown if text not in words] == []


@pytest.mark.parametrize("name", bundled_ledgers())
@pytest.mark.parametrize("command", ["steps", "scan", "fit", "curves", "check"])
def test_every_command_runs_on_every_bundled_ledger(command, name, cli):
    assert cli(command, name, "--json").json["ledger"] == name
    text = cli(command, name, "--ascii").out
    assert text.isascii() and text.startswith(name)


@pytest.mark.parametrize("command", ["steps", "scan", "fit", "curves", "check", "worksheet"])
@pytest.mark.parametrize("text", ["1,1,1\n2,1,1\n3,1,0\n4,0,0", "1,1,5\n2,1,5\n3,0,5", "0,1,1", "1,1,a\n1,1,b"])
def test_degenerate_ledgers_get_an_answer(command, text, cli):
    path = write("time,event,x\n" + text)
    assert "cases" in cli(command, path).out
    assert command == "worksheet" or cli(command, path, "--json").json["ledger"] == "cases"


def test_hard_fits_are_explained(cli):
    assert "the likelihood rises for ever as β grows" in cli("fit", DATA / "separation.csv").words
    assert "z is aliased" in cli("fit", DATA / "constant-column.csv", "-x", "x", "-x", "z").words


def test_a_weight_that_overflows_is_null(cli):
    step = cli("steps", "veterans", "-x", "karnofsky", "--beta=15", "--cases", "--json").json["steps"][0]
    assert None in [case["weight"] for case in step["risk_set"]]
    assert sum(case["share"] for case in step["risk_set"]) == approx(1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("steps veterans --beta 1", "one value for each term"),
        ("steps leukemia --beta nan", "finite"),
        ("steps leukemia --beta 1e300", "within"),
        ("scan leukemia --grid 2:1:1", "LOW below HIGH"),
        ("curves leukemia --horizon -1", "from 0"),
        ("fit leukemia --reference arm=pill", "none of its values"),
        ("fit heart-waiting --landmark 5000", "no events after the landmark"),
        ("leukemia --step 18", "1 to 17"),
        ("leukemia", "coxtui steps leukemia"),
        ("-", "keyboard"),
    ],
)
def test_flags_that_cannot_be_met(arguments, message, cli):
    assert message in cli(*arguments.split()).refusal


def test_csv_keeps_text_as_text(cli):
    path = write(QUEUE.replace("P61", "=1+1").replace("P62", "-2"))
    rows = list(csv.DictReader(io.StringIO(cli("steps", path, "--csv", "--cases", "--beta=0.53").out)))
    assert [row["id"] for row in rows[:2]] == ["'=1+1", "-2"]
    assert (len(rows), float(rows[-1]["running"])) == (8 + 7 + 5 + 3 + 2, approx(-7.257617))


def test_control_characters_do_not_reach_the_terminal(cli):
    text = QUEUE.replace("P61", "\x1b[2J")
    assert "␛[2J" in cli("steps", write(text), "--cases").out
    assert "␛[2J" in cli("steps", write(text + "\x1b[2J,1,1,1")).refusal


def test_a_worksheet_and_its_key(cli):
    path = write(QUEUE.replace("P64", "<b>|*x*"))
    sheet, key = (cli("worksheet", path, "--beta", "0.53", *flag).out for flag in ([], ["--answers"]))
    for answer in ("1.699 / 7.097 = 0.239", "−5.487", "−7.258"):
        assert answer in key and answer not in sheet
    assert r"\<b\>\|\*x\*" in sheet
    assert "4.807 / 121.940 × 4.807 / 117.133" in cli("worksheet", "leukemia", "--answers").out


def test_a_worksheets_blanks_do_not_give_away_the_risk_sets_sizes(cli):
    sheet = cli("worksheet", "support-queue").out
    assert len({part.partition("\n")[2] for part in sheet.split("## Day ")[1:-1]}) == 1
    assert len(cli("worksheet", "lung").out.splitlines()) < 1500
    assert "P66 (1.000), P67 (2.000), P68 (1.000). How many: 3" in (
        cli("worksheet", "support-queue", "--beta", "0.693", "--answers").out
    )


@pytest.mark.parametrize("name", ["lung", "veterans", "leukemia", "mgus", "queue-export", "support-queue"])
def test_a_worksheet_of_a_few_events_follows_its_seed(name, cli):
    one, same, other = (cli("worksheet", name, "--events", 3, "--seed", seed).out for seed in (1, 1, 2))
    assert one == same != other
    assert one.count("At risk, with") == 3 and len(one.splitlines()) < 60
    key = cli("worksheet", name, "--events", 3, "--seed", 1, "--answers").out
    assert [line for line in key.splitlines() if line[:2] in ("| ", "##")] == [
        line for line in one.splitlines() if line[:2] in ("| ", "##")
    ]


@pytest.mark.parametrize("name", bundled_ledgers())
def test_a_seed_alone_gives_another_short_worksheet(name, cli):
    sheets = {cli("worksheet", name, "--seed", seed, "--answers").out for seed in range(3)}
    assert len(sheets) == 3 and all(10 < len(sheet.splitlines()) < 120 for sheet in sheets)


def test_a_key_gives_the_log_of_a_certain_draw_as_zero(cli):
    key = cli("worksheet", "support-queue", "--events", 3, "--seed", 1, "--answers").out
    assert "= 1.000. Its log: 0.000." in key


def test_a_worksheet_says_what_x_is_and_names_its_cases(cli):
    assert "x is 1 where arm=placebo" in (sheet := cli("worksheet", "leukemia", "--events", 4).out)
    assert ": patient " in sheet
    assert "is 0 up to the time in that column" in cli("worksheet", "heart-waiting", "--events", 4).out
    assert cli("worksheet", "bladder", "--events", 3, "--seed", 1).out.count("patient ") >= 3


def test_a_worksheet_cannot_have_more_events_than_the_ledger(cli):
    assert "it has 5 events, not 6" in cli("worksheet", "support-queue", "--events", 6).refusal


def test_a_closed_pipe_ends_a_command_quietly():
    command = [sys.executable, "-m", "coxtui", "steps", "queue-severity", "--cases", "--csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"time,")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("arguments", ["fit leukemia", "check leukemia", "learn --list", "--help"])
def test_commands_do_not_import_textual(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "coxtui", *arguments.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imports and "textual" not in imports


def test_figures_after_a_landmark_say_whom_they_are_for(cli):
    assert "for patients still alive after day 30" in cli("curves", "heart-waiting", "--landmark", 30).words
    assert "after the landmark" in cli("curves", "heart-waiting", "--landmark", 30, "--horizon", 20).refusal


def test_check_does_not_claim_to_adjust_for_an_aliased_column(cli):
    words = cli("check", DATA / "constant-column.csv", "-x", "x", "-x", "z").words
    assert "z is aliased" in words and "alike in z" not in words and "Press Enter" not in words


def test_long_work_shows_progress_on_a_terminal_only(cli, monkeypatch):
    monkeypatch.setattr(output.time, "monotonic", itertools.count().__next__)
    assert cli("scan", "leukemia").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "Working... 100%" in cli("scan", "leukemia").err
