import csv
import io
import random
import resource
import subprocess
import sys

import openpyxl
import pytest

from coxtui import api
from coxtui.session.opening import open_state
from tests.files.test_forms import workbook
from tests.support import QUEUE, write


@pytest.mark.parametrize(
    ("row", "mentions"),
    [
        ("P69,-3,1,0", ["line 10", "column day", '"-3"']),
        ("P69,soon,1,0", ["line 10", '"soon"']),
        ("P69,1_0,1,0", ['"1_0"']),
        ("P69,3,1,inf", ["column priority", "infinite"]),
        ("P69,3,1,high", ["line 10", '"high"']),
        ("P69,3,NA,0", ["column resolved", "--drop-incomplete"]),
        ("P69,3,2,0", ['"2"', "--event-value"]),
        ("P62,3,1,0", ["line 10", "line 3", '"P62"']),
        ("P69,3,5,1,0", ["line 10", "5 cells"]),
        ('P69,"3,1,0\nP70,4,1,0', ["line 10", "quote"]),
        ("Exported on Monday", ["line 10", "alone on its line"]),
        ("P69,-1,1,0\nP70,x,1,0\nP61,1,1,", ["line 10", "line 11", "line 12"]),
    ],
)
def test_a_fault_is_named_with_its_place(row, mentions, cli):
    message = cli("steps", write(QUEUE + row)).refusal
    assert [text for text in ["cases.csv", *mentions] if text not in message] == []


def test_lines_are_counted_as_an_editor_counts(cli):
    text = 'Title\n\ntime,event,priority,note\n1,1,0,"two\nlines"\n\n' + "2,1,1,\n" * 700 + "-1,1,0,\n"
    assert "line 707," in cli("fit", write(text)).refusal


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("time,event,x\n", "no rows"),
        ("1,1,0\n2,1,1\n", "no header"),
        (bytes(range(256)) * 9, "not a text file"),
    ],
)
def test_a_file_that_is_no_ledger(content, message, cli):
    assert message in cli("fit", write(content)).refusal


def test_a_missing_file_or_a_folder(cli):
    assert "bundled ledgers are support-queue" in cli("fit", "nowhere.csv").refusal
    assert "directory" in cli("fit", ".").refusal


def test_amounts_in_two_currencies_are_not_taken_for_levels(cli):
    text = "time,event,cost\n" + "".join(f"{n},1,{'$€'[n % 2]}{n * 7 % 5}.50\n" for n in range(1, 9))
    assert "not a plain number" in cli("fit", write(text)).refusal


@pytest.mark.parametrize(
    ("row", "rule"),
    [("P69,0,0,0", "above 0"), ("P69,1,0,2", "0 or 1"), ("P69,1,no,0", "0 or 1"), ("P69,5,1,0", "tied")],
)
def test_strict(row, rule, cli):
    assert cli("steps", write(QUEUE), "--strict").code == cli("steps", write(QUEUE + row)).code == 0
    assert rule in cli("steps", "cases.csv", "--strict").refusal


def test_notes_count_what_was_dropped_and_censored(cli):
    path = write("time,state,priority\n0,won,1\n2,lost,0\n3,Open,1\n4,open,0\n5,won,\n")
    notes = cli("fit", path, "--event", "state", "--event-value", "WON", "--drop-incomplete").err
    assert all(text in notes for text in ['"won" (2)', '"lost" (1)', '"Open" (2)', "dropped 1 of 5", "time is 0 in 1"])


def damaged(chance, data):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        junk = chance.choice([b'"', b",", b"\n", b"\r", b";", b"\0", b"\xff", b"-", b"9", b"e999", b" ", b".", b""])
        data = data[:at] + junk + data[at + chance.choice([0, 0, 1, 5, 500]) :]
    return data


def test_damaged_files_are_refused_or_read_as_they_stand():
    chance, accepted = random.Random(1), 0
    for _ in range(1500):
        data = damaged(chance, QUEUE.encode())
        try:
            ledger = open_state(api.load(write(data), time="day", event="resolved", covariates="priority")).ledger
        except api.LedgerError:
            continue
        accepted += 1
        header, *rows = (
            row
            for row in csv.reader(io.StringIO(data.decode("cp1252"), newline=""), skipinitialspace=True)
            if "".join(row).strip()
        )
        if header[1:] == ["day", "resolved", "priority"]:
            cohort = ledger.cohort
            read = sorted(zip(cohort.risk.time.tolist(), cohort.risk.event.tolist(), strict=True))
            assert read == sorted((float(row[1]), float(row[2]) == 1) for row in rows), data
    assert accepted > 100


def too_large(path):
    with path.open("wb") as file:
        file.truncate(1_000_000_001)


def too_many_cells(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "time"
    book.save(path)


@pytest.mark.parametrize(
    ("make", "flags", "limit"),
    [
        (too_large, [], "1 GB"),
        (lambda path: path.write_bytes(b"time,event,x\n" + b"1,1,0\n" * 5_000_001), [], "5,000,000 rows"),
        (lambda path: path.write_bytes(b"time,event,x\n" + b'1,1,"0"\n' * 12_000_000), [], "5,000,000 rows"),
        (
            lambda path: path.write_text("time,event,x\n" + "".join(f"1,1,v{n}\n" for n in range(200_000))),
            [],
            "100 terms",
        ),
        (lambda path: path.write_text(QUEUE), ["--grid=0:1:1e-9"], "100,001 points"),
        (too_many_cells, [], "30,000,000 cells"),
    ],
)
def test_input_past_a_limit_is_refused_within_2_gb(make, flags, limit, tmp_path):
    make(path := tmp_path / "large")
    run = subprocess.run(
        [sys.executable, "-m", "coxtui", "scan", path, *flags],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9)),
    )
    path.unlink()
    assert (run.returncode, run.stdout) == (2, "")
    assert limit in run.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            '"age"\t"time"\t"event"\t"note"\n"1"\t60\t5\t1\t\n"2"\t70\t8\t0\t\n',
            "row names first, or an empty cell last",
        ),
        ("id,time,event,x\n1,2,5,1,0\n2,3,5,1,1\n", "5 cells"),
        ("time;event;x\n950;1;1\n1,200;1;0\n", "--decimal"),
        ("time\tevent\tx\n950\t1\t1\n1.200\t1\t0\n", "--decimal"),
        ("opened,closed,x\n2026-01-01,2026-01-03,1\n2026-01-02,9999-12-31,0", "still open"),
        ("time,event,x\n1,1,0\n2,,1\n", "--empty-censored"),
    ],
)
def test_what_could_be_misread_is_refused(text, message, cli):
    assert message in cli("fit", write(text)).refusal


@pytest.mark.parametrize(("cell", "message"), [("#REF!", '"#REF!" is not a date'), ("=A2+1", "B3 is a formula")])
def test_a_workbook_cell_without_a_value_is_not_an_open_case(cell, message, cli):
    path = workbook([["opened", "closed", "x"], ["2026-01-01", "2026-01-03", 1], ["2026-01-02", cell, 0]])
    assert message in cli("fit", path, "--as-of", "2026-02-01").refusal


def many_ids(last):
    return write(
        "id,time,event,x\n" + "".join(f"C{n},{n % 50 + 1},1,{n % 3}\n" for n in range(25_000)) + f"{last},3,1,0\n"
    )


@pytest.mark.parametrize(
    ("last", "problem"),
    [("C7", "duplicate"), ("C7 ", "duplicate"), ("C7\xa0", "duplicate"), ("nUll", "missing"), ("#REF!", "missing")],
)
def test_an_id_at_the_end_of_a_long_file_is_checked_like_any_other(last, problem):
    with pytest.raises(api.LedgerError, match=f"line 25002, column id: .*{problem}"):
        api.load(many_ids(last))


def test_advice_is_given_once_for_faults_of_a_kind():
    with pytest.raises(api.LedgerError) as refused:
        api.load(write("time,event,x\n1,1,0\n2,1,\n3,0,\n4,1,1\n5,1,\n"))
    assert [line.count("--drop-incomplete") for line in str(refused.value).splitlines()] == [1, 0, 0]
    assert str(refused.value).count("the value is missing") == 3
