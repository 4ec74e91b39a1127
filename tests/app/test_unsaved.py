"""Edits are not lost: to a race with another writer, to the app's end, or to a full memory."""

from dataclasses import replace
from pathlib import Path

from coxtui import api
from coxtui.session import editing
from coxtui.session.opening import open_state
from coxtui.tui.app import CoxApp
from tests.support import QUEUE, opened, write


def keeping(locked=False):
    return opened(CoxApp(open_state(api.load("cases.csv"), locked=locked), keep_edits=True))


def copies():
    return list(Path("data").rglob("*.arrow"))


async def flip_and_vanish():
    write(QUEUE)
    async with keeping() as app:
        await app.press("6 f")


async def test_unsaved_edits_are_offered_and_go_once_saved():
    await flip_and_vanish()
    assert copies()[0].parent.stat().st_mode & 0o077 == 0
    async with keeping() as app:
        app.shows("Edits to cases from", "were not saved")
        await app.pick("Restore")
        await app.press("w enter y")
        app.shows("Saved cases.csv")
    assert "P61,2,0,1" in Path("cases.csv").read_text() and not copies()


async def test_edits_that_are_put_off_outlive_newer_ones_and_discarded_ones_go():
    await flip_and_vanish()
    first = copies()
    async with keeping() as app:
        await app.pick("Not now")
        await app.press("6 down f")
        assert len(copies()) == 2
        await app.press("q d")
    assert copies() == first
    async with keeping() as app:
        await app.pick("Discard")
    assert not copies()


async def test_undoing_every_edit_leaves_no_copy():
    write(QUEUE)
    async with keeping() as app:
        await app.press("6 f u")
    assert not copies()


async def test_a_locked_app_neither_offers_nor_keeps():
    await flip_and_vanish()
    async with keeping(locked=True) as app:
        assert "not saved" not in app.words()
        await app.press("6 down f")
    assert len(copies()) == 1


async def test_restored_edits_know_that_the_file_has_changed_since():
    await flip_and_vanish()
    write(QUEUE + "P69,3,1,0\n")
    async with keeping() as app:
        await app.pick("Restore")
        await app.press("w enter")
        app.shows("The file has changed since you opened it")


async def test_a_damaged_copy_is_named_and_the_ledger_stays_open():
    await flip_and_vanish()
    copies()[0].write_bytes(b"cut short")
    async with keeping() as app:
        await app.pick("Restore")
        app.shows("the kept edits cannot be read")


async def test_a_change_made_while_overwrite_is_asked_is_asked_about():
    async with opened(write(QUEUE)) as app:
        await app.press("6 f w enter")
        write(QUEUE + "P69,3,1,0\n")
        await app.press("y")
        app.shows("The file has changed")
        await app.press("n")
    assert "P69" in Path("cases.csv").read_text()


def test_undo_holds_a_bounded_number_of_bytes(monkeypatch):
    monkeypatch.setattr(editing, "UNDO_BYTES", 350_000)
    text = "day,event,priority,note\n" + "".join(f"{n},1,{n % 2},{'x' * 1000}\n" for n in range(1, 101))
    removed = flipped = open_state(api.load(write(text))).viewing(row=0)
    for _ in range(10):
        removed, flipped = editing.remove_row(removed), editing.flip_event(flipped)
    assert (len(removed.history.undo), len(flipped.history.undo)) == (3, 10)
    assert len(editing.undo(replace(removed, notice="")).ledger.table) == 91
