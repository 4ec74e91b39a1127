import errno
import os
from pathlib import Path
from random import Random

import pytest
from pytest import approx

from coxtui import api
from coxtui.cli import fit_command
from coxtui.cli.ledger_options import settings_from
from coxtui.files import edits, saving
from coxtui.files.bundled import bundled_ledgers
from coxtui.files.reading import open_ledger
from coxtui.model.refusal import Refusal
from tests.commands.test_reference import CASES
from tests.files.test_forms import FORMS, SHEET, dated, workbook
from tests.support import DATA, QUEUE, save, write


def assert_reopens(ledger, name):
    save(ledger, Path(name))
    again = api.load(name)
    assert [list(column.cells()) for column in again.table.columns] == [
        list(column.cells()) for column in ledger.table.columns
    ]
    assert (again.term_names, again.words) == (ledger.term_names, ledger.words)
    assert api.fit(again).beta == approx(api.fit(ledger).beta, nan_ok=True)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reopens_the_same_after_an_edit(form):
    ledger = edits.flip_event(edits.set_time(api.load(write(FORMS[form])), 0, "3.25"), 2)
    assert ledger.cohort.risk.time.tolist().count(3.25) == 1
    assert_reopens(ledger, "cases.csv")


@pytest.mark.parametrize("name", bundled_ledgers())
def test_a_copy_of_a_bundled_ledger_keeps_its_roles_and_words(name):
    assert_reopens(api.load(name), "copy.csv")


def test_flags_unused_columns_and_dropped_rows_are_kept():
    path = write("t,state,arm,note\n1,won,a,x\n2,lost,b,\n3,won,,keep me\n4,won,b,y\n5,won,a,z\n")
    settings = {"event": "state", "event_value": "won", "covariates": "arm", "reference": {"arm": "b"}}
    assert_reopens(api.load(path, **settings, drop_incomplete=True, ties="breslow"), "copy.csv")
    assert Path("copy.csv").read_text() == path.read_text()
    assert api.load("copy.csv").cohort.ties == "breslow"


def test_a_ledger_of_dates_can_be_edited_and_keeps_its_dates():
    path = write("\n".join(",".join(row) for row in dated(lambda day: day.date().isoformat())))
    ledger = edits.flip_event(api.load(path, as_of="2026-03-20"), 2)
    assert (ledger.cohort.risk.event.sum(), ledger.unused) == (6, ["Created at", "Closed at"])
    assert_reopens(ledger, "copy.csv")


def test_a_workbook_is_saved_as_csv_and_never_overwritten():
    ledger = api.load(workbook(SHEET))
    assert_reopens(ledger, saving.suggested_path(ledger))
    with pytest.raises(api.LedgerError, match="saved as text"):
        save(ledger, Path("cases.xlsx"))


def test_formulas_are_saved_as_text_and_come_back():
    ledger = edits.set_cell(api.load(write(QUEUE.replace("P61", "=1+1").encode("cp1252"))), 1, "case_id", "@日本")
    for name, untouched in (("copy.csv", "'=1+1"), ("cases.csv", "=1+1")):
        assert_reopens(ledger, name)
        assert Path(name).read_text("utf-8-sig").splitlines()[1:3] == [f"{untouched},2,1,1", "'@日本,3,1,0"]


def test_remembering_keeps_the_toml_files_comments_and_leaves_the_ledger_alone():
    write('# for Tuesday\ntitle = "Mine"  # short\n[words]\ncase = "order"\n', "cases.toml")
    saving.plan_remembering(api.load(write(QUEUE), ties="breslow")).carry_out()
    assert all(text in Path("cases.toml").read_text() for text in ("# for Tuesday", "# short", '"order"'))
    assert (api.load("cases.csv").cohort.ties, Path("cases.csv").read_text()) == ("breslow", QUEUE)


def test_a_link_and_permissions_survive():
    write(QUEUE, "real.csv").chmod(0o600)
    Path("link.csv").symlink_to("real.csv")
    save(edits.flip_event(api.load("link.csv"), 0), Path("link.csv"))
    assert Path("link.csv").is_symlink() and "P61,2,0,1" in Path("real.csv").read_text()
    assert Path("real.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS, errno.EACCES])
@pytest.mark.parametrize("failing_write", [1, 2])
def test_a_failed_save_changes_nothing(code, failing_write, monkeypatch):
    ledger, writes = edits.flip_event(api.load(write(QUEUE), ties="breslow"), 0), []

    def fsync(_):
        writes.append(1)
        if len(writes) == failing_write:
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(api.LedgerError, match=os.strerror(code).lower()):
        save(ledger, Path("cases.csv"))
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("cases.csv", QUEUE)]


SAVED_FORMS = {case["name"]: case["args"] for case in CASES if case["group"] == "saved" and "mentions" not in case}
TYPED = [
    "4,5",
    "1.250",
    "1,250",
    "7",
    "0",
    "12.5",
    "=1+1",
    "6+",
    "1:30:00",
    "é",
    "a,b",
    '5"',
    "Total",
    "#1",
    "2026-01-05",
]


def ledger_from(arguments):
    context = fit_command.command.make_context("fit", [str(DATA.parent / arguments[1]), *map(str, arguments[2:])])
    return open_ledger(context.params["name"], settings_from(context.params))


def edited_at_random(ledger, random):
    row, column = random.randrange(len(ledger.table)), random.choice([name for name in ledger.table.names if name])
    edit = random.choice(
        [
            lambda: edits.set_cell(ledger, row, column, random.choice(TYPED)),
            lambda: edits.set_time(ledger, row, random.choice(TYPED)),
            lambda: edits.flip_event(ledger, row),
            lambda: edits.add_case(ledger, row),
            lambda: edits.remove_rows(ledger, [row]),
        ]
    )
    try:
        return edit()
    except Refusal:
        return ledger


@pytest.mark.parametrize("form", [*FORMS, *SAVED_FORMS])
def test_any_edits_to_any_form_reopen_the_same(form):
    random = Random(form)
    ledger = api.load(write(FORMS[form])) if form in FORMS else ledger_from(SAVED_FORMS[form])
    for _ in range(3):
        for _ in range(4):
            ledger = edited_at_random(ledger, random)
        name = "cases.csv" if form in FORMS else "copy.csv"
        before, ledger = ledger.recorded, save(ledger, name)
        again = api.load(name)
        assert again.term_names == ledger.term_names
        for part in (lambda each: each.risk.time, lambda each: each.risk.event, lambda each: each.x):
            assert part(again.recorded) == approx(part(before))


def test_a_new_case_goes_above_the_totals_and_no_edit_makes_a_total():
    ledger = edits.add_case(api.load(write(QUEUE + "Total,44,5,4\n")), 0)
    assert_reopens(ledger, "cases.csv")
    assert (ledger.recorded.size, ledger.row_id(9)) == (9, "Total")
    with pytest.raises(Refusal, match="totals"):
        edits.set_cell(api.load(write(QUEUE)), 7, "case_id", "Total")


def test_rows_that_are_left_out_get_their_days_too():
    path = write("\n".join(",".join(row) for row in dated(lambda day: day.date().isoformat())))
    whole = api.load(path, as_of="2026-03-20")
    column = whole.term_names[0]
    save(edits.set_time(api.load(path, as_of="2026-03-20", where=f"{column}=1"), 0, "2"), "copy.csv")
    assert api.fit(api.load("copy.csv", where="")).beta == approx(api.fit(whole).beta)


def test_a_typed_comma_changes_no_other_cell():
    ledger = api.load(write("id,years,event,x\nA,1.512,1,1\nB,1.250,1,0\nC,2.375,1,1\nD,4,0,0\n"))
    assert sorted(edits.set_cell(ledger, 3, "years", "4,5").cohort.risk.time) == [1.25, 1.512, 2.375, 4.5]


def test_a_copy_stays_guarded_when_it_is_saved_again():
    ledger = save(api.load(write(QUEUE.replace("P61", "=1+1"))), "copy.csv")
    for each in (ledger, api.load("copy.csv")):
        save(edits.flip_event(each, 1), "copy.csv")
        assert "\n'=1+1," in Path("copy.csv").read_text()


def test_a_character_that_the_encoding_lacks_leaves_the_file_alone():
    path = write(QUEUE.replace("P61", "Zürich").encode("cp1252"))
    ledger = edits.set_cell(api.load(path), 1, "case_id", "日本")
    with pytest.raises(api.LedgerError, match="日"):
        save(ledger, path)
    assert path.read_bytes() == QUEUE.replace("P61", "Zürich").encode("cp1252")
    assert_reopens(ledger, "copy.csv")


def test_dotted_keys_in_the_toml_file_survive_a_new_table():
    write('model.time = "days"\nmodel.event = "died"\nmodel.covariates = ["cell"]\n', "cases.toml")
    ledger = api.load(write(bundled_ledgers()["veterans"].read_text()), reference={"cell": "large"})
    assert_reopens(ledger, "cases.csv")


def test_a_hard_link_and_the_owner_survive():
    os.link(write(QUEUE), "twin.csv")
    owned = write(QUEUE, "owned.csv")
    if os.geteuid() == 0:
        os.chown(owned, 1234, 5678)
    before = owned.stat()
    for name in ("cases.csv", "owned.csv"):
        save(edits.flip_event(api.load(name), 0), name)
    assert "P61,2,0,1" in Path("twin.csv").read_text()
    assert (owned.stat().st_uid, owned.stat().st_gid) == (before.st_uid, before.st_gid)
