"""Data frames, statistics packages, workbook cells and other spellings of the same ledger."""

import datetime as dt
import gzip
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
from pytest import approx

from coxtui import api
from tests.files.test_forms import CELLS, workbook
from tests.support import QUEUE, QUEUE_BETA, beta_of, write

BETA = approx([QUEUE_BETA], abs=1e-6)


@pytest.mark.parametrize("library", [pd, pl])
def test_a_data_frame(library):
    assert beta_of(library.read_csv(write(QUEUE + "P69,3,1,\n")), drop_incomplete=True) == BETA


def test_a_data_frame_of_lengths_truth_values_and_ordered_levels():
    frame = pd.read_csv(write(QUEUE))
    frame["day"], frame["resolved"] = pd.to_timedelta(frame["day"], "D"), frame["resolved"] == 1
    frame["priority"] = pd.Categorical.from_codes(frame["priority"], ["low", "high"])
    ledger = api.load(frame)
    assert (ledger.term_names, ledger.cohort.risk.time.min(), api.fit(ledger).beta) == (["priority=high"], 2, BETA)


@pytest.mark.parametrize(("name", "writer"), [("a.dta", pyreadstat.write_dta), ("a.sav", pyreadstat.write_sav)])
def test_value_labels_name_and_order_the_levels(name, writer):
    frame = pd.read_csv(write(QUEUE))
    frame["priority"] += 1
    writer(frame, name, variable_value_labels={"priority": {1: "normal", 2: "high"}})
    assert (api.load(name).term_names, beta_of(name)) == (["priority=high"], BETA)


@pytest.mark.parametrize(
    "labels",
    [
        {"variable_value_labels": {"resolved": {0: "Dead", 1: "Alive"}}},
        {"column_labels": {"resolved": "End (1=censored)"}},
    ],
)
def test_labels_that_reverse_the_event_are_asked_about(labels, cli):
    pyreadstat.write_dta(pd.read_csv(write(QUEUE)), "a.dta", **labels)
    assert "unclear which value means the event" in cli("fit", "a.dta").refusal


@pytest.mark.parametrize("marker", ["999", "Unknown"])
def test_a_labelled_code_is_no_amount(marker, cli):
    frame = pd.read_csv(write(QUEUE + "P69,3,1,999\n"))
    pyreadstat.write_sav(frame, "a.sav", variable_value_labels={"priority": {999: "Unknown"}})
    assert '999 is labelled "Unknown"' in cli("fit", "a.sav").refusal
    assert beta_of("a.sav", missing=marker, drop_incomplete=True) == BETA


def test_a_category_with_one_unlabelled_code_stays_a_category():
    frame = pd.DataFrame({"day": range(1, 13), "event": 1, "x": [1, 2, 3, 9] * 3})
    pyreadstat.write_sav(frame, "a.sav", variable_value_labels={"x": {1: "a", 2: "b", 3: "c"}})
    assert api.load("a.sav").term_names == ["x=b", "x=c", "x=9"]
    assert api.load("a.sav", missing=3, drop_incomplete=True).term_names == ["x=b", "x=9"]
    assert api.load(frame.astype({"x": "category"})).term_names == ["x=2", "x=3", "x=9"]


@pytest.mark.parametrize(
    ("cells", "days"),
    [(["1y 6m", "2y"], [547.875, 730.5]), (["2d 30m", "3d 1h", "45m"], [45 / 1440, 2 + 1 / 48, 3 + 1 / 24])],
)
def test_m_is_months_or_minutes_by_its_neighbours(cells, days):
    ledger = api.load(write("time,event,x\n" + "".join(f"{cell},1,{n}\n" for n, cell in enumerate(cells))))
    assert sorted(ledger.cohort.risk.time) == approx(days)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,event,x\n10m,1,0\n90d,1,1\n", "minutes or months"),
        ("time,event,x\n50:00,1,0\n1:55:00,1,1\n", "or minutes and seconds"),
        ("entry,time,event,x\n2,115:00:00,1,0\n0,99:00:00,1,1\n", '"2" has no unit'),
    ],
)
def test_a_length_in_doubt_is_refused(text, cause, cli):
    assert cause in cli("fit", write(text)).refusal


def test_day_numbers_from_1960_are_not_taken_for_a_spreadsheets(cli):
    path = write("opened,closed,x\n23000,23010,1\n23001,,0\n23002,23005,0\n")
    assert "1960" in cli("fit", path, "--as-of", "2024-01-01").refusal
    assert '"23000" is 1962-12-20' in cli("fit", path, "--as-of", "1963-02-01").err


@pytest.mark.parametrize("year", ["2024", "24"])
def test_timestamps_as_sas_writes_them(year):
    rows = [f"05MAR{year}:20:00:00,07MAR{year}:08:00:00,1", f"05MAR{year}:01:30:00,05MAR{year}:07:30:00.0,0"]
    assert sorted(api.load(write("\n".join(["opened,closed,x", *rows]))).cohort.risk.time) == [0.25, 1.5]


def test_a_sas_transport_file():
    pyreadstat.write_xport(pd.read_csv(write(QUEUE)), "a.xpt")
    assert beta_of("a.xpt") == BETA


def test_a_workbooks_durations_keep_their_unit():
    rows = [[dt.timedelta(hours=int(time), minutes=30), int(event), int(x)] for _, time, event, x in CELLS]
    ledger = api.load(workbook([["hours", "event", "x"], *rows]))
    assert (ledger.words.unit, ledger.cohort.risk.time.min()) == ("hour", 2.5)


def test_a_formula_on_another_sheet_does_not_matter():
    rows = [["day", "event", "x"], *([int(cell) for cell in cells[1:]] for cells in CELLS)]
    assert beta_of(workbook(rows, [["a", "b"], [1, "=A2+1"]]), sheet="Month 1") == BETA


def test_beside_an_id_a_subject_is_a_title():
    text = "Id,Subject,day,event,priority\n" + "".join(f"{i},Help,{t},{e},{x}\n" for i, t, e, x in CELLS)
    assert api.load(write(text)).row_id(0) == "P61"


def test_two_encodings_in_one_file_are_refused(cli):
    rows = [f"{n},1,{'Zürich' if n % 3 else 'Bern'}\n".encode("utf-8" if n < 6 else "cp1252") for n in range(1, 12)]
    assert "another encoding" in cli("fit", write(b"day,event,city\n" + b"".join(rows))).refusal


def test_a_full_stop_makes_no_new_level():
    ledger = api.load(write("day,event,city\n1,1,Bern\n2,1,Basel\n3,1,Bern.\n4,0,Basel\n5,0,Bern\n"))
    assert ledger.term_names == ["city=Bern"] and '"Bern." as "Bern"' in ledger.notes[0]


def test_a_tiny_covariate_is_fitted(cli):
    assert "3.14e19" in cli("fit", write("day,event,x\n1,1,3e-20\n2,1,0\n3,1,3e-20\n4,0,0\n")).out


def test_a_flag_with_one_value_is_refused_two(cli):
    assert "given twice" in cli("fit", "veterans", "--time", "days", "--time", "age").refusal
    assert "given twice" in cli("fit", "veterans", "--reference", "cell=large", "--reference", "cell=adeno").refusal


def packed_gigabyte():
    return write(gzip.compress(b"1,1,0\n" * 1_000_000) * 170, "cases.csv.gz")


def sparse_gigabyte():
    with write(QUEUE).open("ab") as file:
        file.truncate(1_000_000_001)
    return "cases.csv"


def sheet_with_no_stated_size():
    with (
        zipfile.ZipFile(workbook([["day", "event", "x"], [1, 1, 0]])) as source,
        zipfile.ZipFile("far.xlsx", "w") as far,
    ):
        for name in source.namelist():
            part = source.read(name).replace(b'<dimension ref="A1:C2"', b"<unknown")
            far.writestr(
                name, part.replace(b"</sheetData>", b'<row r="90000"><c r="XFD90000"><v>1</v></c></row></sheetData>')
            )
    return "far.xlsx"


def too_many_rows():
    return write(b"day,event,x\n" + b"1,1,0\n" * 5_100_000)


def too_many_levels():
    return write("day,event,x\n" + "".join(f"{n},1,level {n}\n" for n in range(1, 5000)))


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with ulimit -v")
@pytest.mark.parametrize(
    "make", [packed_gigabyte, sparse_gigabyte, sheet_with_no_stated_size, too_many_rows, too_many_levels]
)
def test_a_limit_is_refused_within_two_gigabytes(make):
    command = ["bash", "-c", 'ulimit -v 2000000; exec "$@"', "-", sys.executable, "-m", "coxtui", "fit", str(make())]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, "limit" in run.stderr) == (2, True), run.stderr


def test_a_file_of_many_batches_reads_as_one_despite_empty_rows():
    rows = [f"{1 + n % 97},{n % 3 > 0},{n % 2},{n}" for n in range(40_000)]
    gappy = [",,,"] * 17_000 + rows[:100] + [",,,"] + rows[100:]
    clean, found = (
        api.load(write("time,event,x,note\n" + "\n".join(each)), covariates=["x"]) for each in (rows, gappy)
    )
    assert found.table["note"].cells() == clean.table["note"].cells() == list(map(str, range(40_000)))
    assert found.table.lines[[0, 100, -1]].tolist() == [17_002, 17_103, 57_002]
    some = np.array([39_999, 0, 20_000])
    assert found.table["note"].take(some).cells() == ["39999", "0", "20000"] and found.table["note"][0] == "0"
