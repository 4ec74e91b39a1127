"""An unused column that contradicts the reading by what it holds, under a name that does not say so."""

import shlex
from pathlib import Path

import pytest

from coxtui import api
from tests.support import write

FLAGS = ["-x", "x", "--as-of", "2026-03-31"]


def export(of_closed, of_open):
    rows = [f"2026-01-{n:02},2026-02-{29 - n:02},{n % 2},{of_closed[n % len(of_closed)]}" for n in range(1, 25)]
    rows += [f"2026-01-{n:02},,{n % 2},{of_open[n % len(of_open)]}" for n in range(1, 13)]
    return write("opened,closed,x,Etappe\n" + "\n".join(rows))


@pytest.mark.parametrize("of_open", [["Offen"], ["Gespräch", "Wartet"]])
def test_it_stops_the_reading_until_it_is_used_or_overruled(cli, of_open):
    path = export(["Zusage", "Absage"], of_open)
    assert 'column Etappe: it holds "Absage", "Zusage" for cases with a closed date' in cli("fit", path, *FLAGS).refusal
    assert cli("fit", path, *FLAGS, "--event", "", "--json").json["events"] == 24
    assert cli("fit", path, *FLAGS, "--event", "Etappe", "--event-value", "Zusage", "--json").json["events"] == 12


@pytest.mark.parametrize(
    ("of_closed", "of_open"),
    [
        (["Price", "Moved"], [""]),
        (["Price", "Moved"], ["N/A"]),
        (["North", "South"], ["South", "North"]),
        (["North", "South", "East"], ["South", "West"]),
        (["Done"], ["Open", "Held"]),
        (["4", "5"], ["0"]),
        (["Ann", "Bo"], ["Unassigned"]),
        (["Lost", "Price", "Moved"], [""]),
    ],
)
def test_other_columns_do_not(cli, of_closed, of_open):
    assert cli("fit", export(of_closed, of_open), *FLAGS, "--json").json["events"] == 24


def test_a_ledger_whose_dates_are_stored_opens_as_it_did():
    path = export(["Zusage", "Absage"], ["Offen"])
    model = 'opened = "opened"\nclosed = "closed"\ncovariates = ["x"]\nas_of = "2026-03-31"'
    write(f"format = 2\n[model]\n{model}\n", "cases.toml")
    assert len(api.load(path).cohort.risk.event_rows) == 24


def dated(count, **columns):
    """Every fourth row is open, unless `closed` says otherwise."""
    columns = {"closed": lambda n: f"2026-02-{1 + n % 28:02}" if n % 4 else ""} | columns
    rows = (
        ",".join([f"2026-01-{1 + n % 23:02}", str(n % 3), *(str(cell(n)) for cell in columns.values())])
        for n in range(count)
    )
    return write("\n".join([",".join(["opened", "x", *columns]), *rows]))


@pytest.mark.parametrize(
    ("held", "stops"), [(["Open", "Won", "Lost", "Won"], True), (["Ann", "Ann", "Bo", "Ann"], False)]
)
def test_a_long_file_is_judged_by_a_sample(cli, held, stops):
    assert bool(cli("fit", dated(4001, step=lambda n: held[n % 4]), *FLAGS).code) == stops


@pytest.mark.parametrize(
    ("held", "stops"), [(["Closed Won", "Closed Lost", "Proposal"], True), (["I", "II", "III"], False)]
)
def test_usual_endings_are_known_where_every_row_has_a_date(cli, held, stops):
    path = dated(30, closed=lambda n: f"2026-02-{1 + n % 7:02}", **{"Deal Stage": lambda n: held[n // 10]})
    assert ("give --event 'Deal Stage' and" in cli("fit", path, *FLAGS).err) == stops


@pytest.mark.parametrize(("undated", "stops"), [(0, False), (3, True), (9, True), (10, False)])
def test_a_case_that_is_said_to_have_ended_is_not_taken_as_open(cli, undated, stops):
    path = dated(40, status=lambda n: "Left" if n % 4 or n < 4 * undated else "Active")
    said = (
        'line 2, column status: it holds "Left", as every closed case does, but this row has no closed date '
        f"({undated} in all)"
    )

    assert (said in cli("fit", path, *FLAGS).err) == stops == bool(cli("fit", path, *FLAGS).code)
    if stops:
        refusal = cli("fit", path, *FLAGS, "--event", "status", "--event-value", "Left").refusal
        assert 'though status says that it ended as "Left"' in refusal


@pytest.mark.parametrize(
    "name",
    [
        "Employee ID",
        "Invoice No",
        "Auftragsnr.",
        "OrderID",
        "InvoiceNo",
        "Invoice #",
        "Order",
        "E-mail",
        "Name",
        "Work Order",
    ],
)
def test_rows_that_were_pasted_twice_stop_the_reading(cli, name):
    lines = Path(dated(30, **{name: lambda n: f"E{n}"})).read_text().splitlines()
    path = write("\n".join([*lines, *lines[3:8]]))
    assert "this row is a copy of line 4; copies in all: 5" in cli("fit", path, *FLAGS).refusal
    assert cli("fit", path, *FLAGS, "--id", name, "--per-case", "first", "--json").json["rows"] == 30
    assert cli("fit", path, *FLAGS, "--id", "", "--json").json["rows"] == 35


@pytest.mark.parametrize("teams", [3, 25])
def test_a_teams_id_may_repeat(cli, teams):
    assert cli("fit", dated(30, team_id=lambda n: n % teams), *FLAGS, "--json").json["rows"] == 30


@pytest.mark.parametrize(("changed", "stops"), [(1, True), (6, False)])
def test_copies_are_found_though_a_later_export_changed_some(cli, changed, stops):
    lines = Path(dated(30, order_id=lambda n: f"E{n}")).read_text().splitlines()
    again = [line.replace("2026-01", "2025-12") for line in lines[1 : changed + 1]] + lines[changed + 1 : 11]
    assert ("repeats in all: 10" in cli("fit", write("\n".join([*lines, *again])), *FLAGS).err) == stops


@pytest.mark.parametrize(
    ("word", "stops"),
    [("Cancelled", True), ("Lost", True), ("Charged Off", True), ("Written off", True), ("On hold", False)],
)
def test_an_undated_ending_of_another_kind_is_not_taken_as_open(cli, word, stops):
    path = dated(40, status=lambda n: ["Open", "Solved", "Solved", "Solved", word, *["Solved"] * 3][n % 8])
    result = cli("fit", path, *FLAGS)
    assert (
        (f'it holds "{word}", but this row has no closed date (5 in all)' in result.err) == stops == bool(result.code)
    )


@pytest.mark.parametrize(
    ("name", "held", "stops"),
    [
        ("Exit Reason", ["", "Discharged", "Died", "Discharged"], True),
        ("Exit Reason", ["", "Price", "Moved", "Price"], False),
        ("Exit Reason", ["", "Cancelled", "Cancelled", "Cancelled"], False),
        ("Resolution", ["", "", "Duplicate", ""], True),
        ("Resolution", ["", "", "Fixed", ""], False),
        ("status_code", [1, 3, 4, 3], True),
        ("status_code", [1, 3, 3, 3], False),
        ("State", ["Open", "Fixed", "Dropped", "Fixed"], True),
        ("State", ["CA", "NY", "TX"], False),
        ("Stage", ["II", "I", "II", "III"], False),
        ("State", ["", "CA", "NY", "TX"], False),
        ("Previous Outcome", ["Failed", "Settled", "None held"], False),
        ("Is Won", ["FALSE", "TRUE", "FALSE", "TRUE"], True),
        ("marital_status", ["single", "married", "married"], False),
        ("status", ["single", "married", "married"], True),
    ],
)
def test_an_ending_is_told_from_an_attribute(cli, name, held, stops):
    result = cli("fit", dated(48, **{name: lambda n: held[n % len(held)]}), *FLAGS)
    assert ("if that is how they ended" in result.err) == stops == bool(result.code)


def exported(count, closed_up_to, header="Loan ID", source=""):
    rows = (
        f"L{n},2026-01-{1 + n % 23:02},{'2026-02-20' if n < closed_up_to else ''},{n % 3}{source}" for n in range(count)
    )
    return [f"{header},opened,closed,x{',Source.Name' if source else ''}", *rows]


@pytest.mark.parametrize("header", ["Loan ID", "RMA"])
@pytest.mark.parametrize("kept", ["first", "last"])
def test_of_two_overlapping_exports_the_advice_keeps_the_newer(cli, header, kept):
    older, newer = exported(20, 5, header), exported(40, 30, header)
    path = write("\n".join(older + newer[1:] if kept == "last" else newer + older[1:]))
    advice = shlex.split(cli("fit", path, *FLAGS).refusal.split("each with ")[1].split(";")[0])
    assert advice == ["--id", header, "--per-case", kept]
    found = cli("fit", path, *FLAGS, *advice, "--json").json
    assert (found["rows"], found["events"]) == (40, 30)


def test_the_name_of_each_rows_source_file_does_not_hide_copies(cli):
    path = write("\n".join(exported(40, 30, source=",jan.csv") + exported(9, 30, source=",feb.csv")[1:]))
    assert "copies in all: 9" in cli("fit", path, *FLAGS).refusal


@pytest.mark.parametrize("copies", [0, 9])
def test_with_stored_settings_copies_get_a_note_and_the_ledger_opens(cli, copies):
    path = write("\n".join(exported(40, 30) + exported(copies, 30)[1:]))
    write('format = 2\n[model]\ncovariates = ["x"]\nas_of = "2026-03-31"\n', "cases.toml")
    result = cli("fit", path, "--json")
    assert result.json["rows"] == 40 + copies and ("note: line 42, column Loan ID" in result.err) == bool(copies)


@pytest.mark.parametrize("undated", [0, 4])
@pytest.mark.parametrize(
    ("name", "ended", "waiting"),
    [("Active", ["No"], "Yes"), ("Stage", ["Shipped"], "Packing"), ("Termination Reason", ["Moved", "Pay"], "")],
)
def test_other_columns_can_show_an_undated_ending(cli, name, ended, waiting, undated):
    path = dated(40, **{name: lambda n: ended[n // 4 % len(ended)] if n % 4 or n < 4 * undated else waiting})
    result = cli("fit", path, *FLAGS)
    assert ("no closed date (4 in all)" in result.err) == bool(undated) == bool(result.code)


@pytest.mark.parametrize(("word", "said"), [("Cancelled", True), ("On hold", False)])
def test_a_used_status_that_counts_an_ending_as_open_says_so(cli, word, said):
    path = dated(40, status=lambda n: ["Open", "Solved", "Solved", "Solved", word, *["Solved"] * 3][n % 8])
    result = cli("fit", path, *FLAGS, "--event", "status", "--event-value", "Solved")
    assert result.code == 0 and (f'5 cases that are "{word}" have no closed date' in result.err) == said
