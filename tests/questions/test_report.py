"""The page to hand over."""

import re
import shlex
from html import unescape
from pathlib import Path

import pytest

from tests.questions.test_pages import LINE, OPPOSITE
from tests.support import QUEUE, opened, write

MARKUP = "<script>alert(1)</script>"


def report(cli, *arguments, name="report.html"):
    result = cli("report", *arguments, "-o", name)
    assert result.code == 0, result.err
    return Path(name).read_text(encoding="utf-8")


def test_the_cost_is_that_of_the_time_gained_for_100_cases(cli):
    gained = cli("curves", "leukemia", "--horizon", 20, "--json").json["difference"]["restricted_mean"]["estimate"]
    assert f"{abs(gained) * 100 * 7:,.0f}" in report(cli, "leukemia", "--horizon", 20, "--cost", 7)


def test_it_stands_alone_and_keeps_text_as_text(cli):
    page = report(cli, write(QUEUE.replace("priority", MARKUP)))
    assert "<svg" in page and "&lt;script&gt;" in page
    assert not re.search(r"<script|<link|<img|src=|href=|url\(|@import", page)


def test_markdown_keeps_text_as_text(cli):
    prose = re.sub(
        r"(?ms)^```.*?^```|^    .*?$", "", report(cli, write(QUEUE.replace("priority", MARKUP)), name="r.md")
    )
    assert "script" in prose and not re.search(r"(?<!\\)<script", prose)


@pytest.mark.parametrize(("ledger", "drifts"), [("veterans", True), ("leukemia", False)])
def test_only_the_cautions_that_the_checks_raise(ledger, drifts, cli):
    assert ("The ratio changes over time" in report(cli, ledger)) == drifts


def test_its_own_command_makes_it_again(cli):
    page = report(cli, "veterans", "-x", "age>65", "--horizon", 30, "--horizon", 90)
    command = shlex.split(unescape(re.search(r"coxtui report [^<]*", page)[0]))
    Path("report.html").unlink()
    assert cli(*command[1:]).code == 0
    assert Path("report.html").read_text(encoding="utf-8") == page


def test_it_is_never_written_over_a_ledger(cli):
    path = write(QUEUE)
    assert "html" in cli("report", path, "-o", path).refusal
    assert Path(path).read_text() == QUEUE


async def test_a_name_that_the_system_rejects_is_refused(cli):
    name = f"{'a' * 260}.md"
    assert "the report was not saved" in cli("report", "leukemia", "-o", name).refusal
    async with opened("leukemia") as app:
        await app.press("R enter")
        await app.answer(name)
        app.shows("The report was not saved")


async def test_the_app_shows_it_and_saves_it():
    async with opened("leukemia") as app:
        await app.press("R")
        app.shows("hazard ratio is 4.82")
        await app.press("enter")
        await app.answer("mine.html")
    assert "hazard ratio is 4.82" in Path("mine.html").read_text(encoding="utf-8")


def test_a_columns_other_levels_are_not_left_out(cli):
    words = cli("report", "veterans", "-x", "cell", "--term", "cell").words
    assert "4 values of cell" in words and "their rates clearly differ" in words and "for smallcell" in words
    assert "values of" not in cli("report", "leukemia").words


@pytest.mark.parametrize(
    ("ledger", "said"), [(OPPOSITE, "clearly does depend"), (LINE, "does not show clearly")], ids=["does", "does not"]
)
def test_a_product_is_tested_and_its_ratios_are_given(ledger, said, cli):
    words = cli("report", write(ledger), "-x", "x*team", "-x", "size").words
    assert said in words and "where team is north" in words and "where team is south" in words


def test_a_splines_drift_is_not_judged_by_its_first_term(cli):
    assert "most clearly for karnofsky" in cli("report", "veterans", "-x", "spline(age,3)", "-x", "karnofsky").words


@pytest.mark.parametrize(("ledger", "competes"), [("mgus", True), ("lung", False)])
def test_time_saved_by_another_ending_is_pointed_out_and_no_label_is_clipped(ledger, competes, cli):
    words = cli("report", ledger, "--cost", 100).words
    assert ("That time also ends with" in words) == competes and "…" not in words


@pytest.mark.parametrize(("as_of", "said"), [("2026-02-10", True), ("2026-03-31", False)])
def test_it_says_how_many_ended_after_the_as_of_date(cli, as_of, said):
    rows = (f"2026-01-{n:02},2026-02-{n:02},{n % 2}\n" for n in range(1, 13))
    text = " ".join(cli("report", write("opened,closed,x\n" + "".join(rows)), "--as-of", as_of).out.split())
    assert ("as it stood on 2026-02-10. 2 cases ended after that" in text) == said
    assert ("ended after that" in text) == said


@pytest.mark.parametrize(
    ("flags", "late"),
    [
        (["-x", "x"], 3),
        (["-x", "z", "--drop-incomplete"], 2),
        (["-x", "x", "--where", "n!=12"], 2),
        (["-x", "x", "--assigned", "got", "--landmark", 29.5], 1),
    ],
)
def test_a_case_that_is_left_out_is_not_among_those_that_ended_after_it(cli, flags, late):
    rows = (
        f"{n},2026-01-{n:02},2026-02-{n:02},{n % 2},{n % 3 if n < 12 else ''},{'2026-01-20' if n % 3 else ''}\n"
        for n in range(1, 13)
    )
    shown = cli("report", write("n,opened,closed,x,z,got\n" + "".join(rows)), "--as-of", "2026-02-09T00:00", *flags)
    assert re.search(rf"\. {late} cases? ended after that", " ".join(shown.out.split()))


@pytest.mark.parametrize(
    ("ledger", "label"),
    [("bladder", "Mean months before the first"), ("leukemia", "Mean weeks in remission by then")],
)
def test_the_row_of_means_says_what_it_counts(cli, ledger, label):
    assert label in cli("report", ledger).out


def test_it_says_why_rows_are_left_out(cli):
    rows = "".join(f"c{n},{n},{int(n % 3 > 0)},{n % 2 if n > 1 else ''}\n" for n in range(1, 21))
    path = write(f"id,time,event,x\n{rows}Total,210,14,\n")
    assert (
        "2 of the file's 20 rows are left out: 1 by keeping only id!=c7; 1 as incomplete, with 1 event in all."
        in cli("report", path, "--where", "id!=c7", "--drop-incomplete").words
    )
    assert "left out" not in cli("report", "leukemia").words


@pytest.mark.parametrize(("flags", "named"), [(["--id", ""], "case 3 (line 4)"), ([], "C")])
def test_a_case_without_an_id_is_named_by_its_line(cli, flags, named):
    path = write("id,time,event,x\nA,1,1,1\nB,2,1,1\nC,3,1,0\nD,4,1,1\nE,5,1,0\nF,6,0,0\n")
    assert f"Without {named}, there is no finite estimate" in cli("report", path, "-x", "x", *flags).words


@pytest.mark.parametrize(
    ("ending", "asked"), [("Canceled", "cancel at a higher"), ("Hired", "get hired at"), ("Moved", "have the event at")]
)
def test_a_usual_ending_is_called_by_its_name(cli, ending, asked):
    rows = "".join(f"{n},{ending if n % 3 else 'Open'},{n % 2}\n" for n in range(1, 21))
    assert asked in cli("report", write("time,status,x\n" + rows), "--event-value", ending).words
