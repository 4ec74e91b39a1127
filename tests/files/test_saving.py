import errno
import os
from pathlib import Path

import pytest
from pytest import approx

from coxtui import api
from coxtui.files import edits, saving
from coxtui.files.bundled import bundled_ledgers
from tests.files.test_forms import FORMS, SHEET, dated, workbook
from tests.support import QUEUE, write


def assert_reopens(ledger, name):
    saving.save(ledger, Path(name))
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
        saving.save(ledger, Path("cases.xlsx"))


def test_formulas_are_saved_as_text_and_come_back():
    ledger = edits.set_cell(api.load(write(QUEUE.replace("P61", "=1+1").encode("cp1252"))), 1, "case_id", "@日本")
    for name, untouched in (("copy.csv", "'=1+1"), ("cases.csv", "=1+1")):
        assert_reopens(ledger, name)
        assert Path(name).read_text("utf-8-sig").splitlines()[1:3] == [f"{untouched},2,1,1", "'@日本,3,1,0"]


def test_remembering_keeps_the_toml_files_comments_and_leaves_the_ledger_alone():
    write('# for Tuesday\ntitle = "Mine"  # short\n[words]\ncase = "order"\n', "cases.toml")
    saving.remember(api.load(write(QUEUE), ties="breslow"))
    assert all(text in Path("cases.toml").read_text() for text in ("# for Tuesday", "# short", '"order"'))
    assert (api.load("cases.csv").cohort.ties, Path("cases.csv").read_text()) == ("breslow", QUEUE)


def test_a_link_and_permissions_survive():
    write(QUEUE, "real.csv").chmod(0o600)
    Path("link.csv").symlink_to("real.csv")
    saving.save(edits.flip_event(api.load("link.csv"), 0), Path("link.csv"))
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
        saving.save(ledger, Path("cases.csv"))
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("cases.csv", QUEUE)]
