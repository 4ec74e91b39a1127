import errno
import os
import shlex
import threading
from pathlib import Path
from xml.etree import ElementTree

from pytest import approx

from coxtui import api
from coxtui.cli import open_command
from coxtui.tui import asking
from coxtui.tui.app import CoxApp
from tests.support import QUEUE, beta_of, opened, write


async def test_edits_move_every_screen_and_can_be_undone():
    async with opened(write(QUEUE)) as app:
        await app.press("6 end d")
        app.shows("HR 1.70 → 0.71", "7 cases")
        await app.press("2")
        app.shows("HR 1.70 → 0.71", "HR 0.71, 95% profile interval")
        await app.press("u")
        assert "Edited" not in app.words()
        await app.press("r")
        app.shows("HR 1.70 → 0.71")
    assert Path("cases.csv").read_text() == QUEUE


async def test_one_key_edits_on_the_step_screen():
    async with opened() as app:
        await app.press("f")
        app.shows("Select a case first")
        await app.press("down down down f")
        app.shows("event 1 of 6")
        await app.press("e")
        await app.answer("-1")
        app.shows("negative time")
        await app.answer("1")
        app.shows("The chance that it was P63")
        await app.press("v")
        await app.answer("1")
        app.shows("▶P63 1")


async def test_the_last_event_cannot_be_removed():
    async with opened(write("time,event,x\n1,1,0\n2,0,1\n")) as app:
        await app.press("6 f")
        app.shows("Not changed", "no events")


async def test_sorting_inserting_and_a_new_ledger():
    async with opened() as app:
        await app.press("6 right s s home")
        app.shows("day ↓", "▶ 9 P68")
        await app.press("i enter")
        await app.answer("12")
        app.shows("▶ new new1 12")
        await app.press("ctrl+n")
        app.shows("edits that are not saved")
        await app.press("d")
        app.shows("new-ledger", "4 cases")


async def test_saving_asks_before_it_overwrites():
    async with opened(write(QUEUE)) as app:
        await app.press("6 end d w enter")
        app.shows("Overwrite cases.csv?")
        await app.press("enter")
        assert Path("cases.csv").read_text() == QUEUE
        await app.press("w enter y")
        app.shows("Saved cases.csv")
        assert "not saved" not in app.words()
    assert beta_of("cases.csv") == approx([-0.3395748], abs=1e-6)


async def test_quitting_asks_and_a_failed_save_keeps_the_edits(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    async with opened() as app:
        await app.press("6 d q")
        app.shows("edits that are not saved")
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            await app.press("s enter")
        app.shows("no space left on device", "7 cases", "not saved")
        await app.press("ctrl+c s")
        await app.pilot.press("enter")
    assert app.app.return_code == 0
    assert api.load("support-queue.csv").cohort.size == 7


async def test_the_screen_as_svg_holds_users_text_as_text():
    async with opened(write(QUEUE.replace("P61", "<a>&\x07"))) as app:
        await app.press("S enter")
    picture = Path("cases-step.svg").read_text(encoding="utf-8")
    assert "<a>&␇" in "".join(ElementTree.fromstring(picture).itertext())
    assert 'url("http' not in picture


async def test_the_command_line_reopens_the_view(cli, monkeypatch):
    async with opened("veterans") as app:
        await app.press("t x N b down down 4 + y escape")
        before, command = app.app.text, app.app.farewell
    states = []
    monkeypatch.setattr(open_command, "run_app", lambda state, **_: states.append(state))
    assert cli(*shlex.split(command)[1:]).code == 0
    async with opened(CoxApp(states[0])) as again:
        assert again.app.text == before
        assert (again.app.state.position, again.app.state.view.row) == (app.app.state.position, app.app.state.view.row)


async def test_saving_says_when_the_file_has_changed_meanwhile():
    async with opened(write(QUEUE)) as app:
        os.utime(write(QUEUE + "P69,10,0,1\n"), (1, 1))
        await app.press("6 f w enter")
        app.shows("has changed since you opened it")


async def test_a_save_that_has_begun_is_not_reported_as_cancelled(monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(os, "fsync", lambda _: released.wait())
    async with opened(write(QUEUE)) as app:
        await app.press("6 d w enter")
        monkeypatch.setattr(asking, "QUICK_ROWS", 0)
        await app.pilot.press("y", "escape", "ctrl+c")
        released.set()
        await app.settle()
        app.shows("Saved cases.csv")


async def test_undo_brings_back_the_scale_and_the_columns():
    async with opened("queue-severity") as app:
        await app.press("down v")
        await app.answer("100000")
        await app.press("u b")
        app.shows("the best of 401")
        await app.press("m enter")
        await app.pick("Remove severe")
        await app.press("enter")
        app.shows("New model (priority)", "HR 1.65 → 0.52")
        await app.press("u")
        assert app.app.state.ledger.term_names == ["priority", "severe"] and "New model" not in app.words()


async def test_a_case_with_an_earlier_event_is_not_called_censored():
    async with opened(write("id,start,stop,event,x\nA,0,2,1,1\nA,2,6,0,1\nB,0,3,1,0\nC,0,9,1,1\n"), (140, 45)) as app:
        await app.press("down")
        app.shows("A had the event at time 2, a numerator", left=70)
