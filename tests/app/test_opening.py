import threading
from pathlib import Path

from coxtui.model import progress
from coxtui.tui import opening_flows
from tests.support import QUEUE, opened, write


async def browse_to(app, name):
    await app.press("o enter")
    await app.pick(name)


async def test_a_bundled_ledger_and_a_file_in_a_folder():
    Path("exports").mkdir()
    write(QUEUE.replace("P61", "Q1"), "exports/march.csv")
    async with opened() as app:
        await app.press("o")
        await app.pick("leukemia")
        app.shows("42 patients")
        await browse_to(app, "exports")
        await app.pick("march.csv")
        app.shows("march", "Q1")


async def test_faults_are_listed_and_the_app_stays_open():
    write(QUEUE + "P69,-1,1,0\nP70,[b]x,1,0\n")
    async with opened() as app:
        await browse_to(app, "cases.csv")
        await app.pick("List the faults")
        app.shows("line 10, column day", 'line 11, column day: "[b]x"')
        await app.press("escape escape n")
        app.shows("support-queue", "event 2 of 5")


async def test_a_long_load_shows_progress_and_can_be_cancelled(monkeypatch):
    halfway, released, finished = threading.Event(), threading.Event(), []

    def slow_read(_origin):
        progress.report(0.5)
        halfway.set()
        released.wait()
        progress.report(0.9)
        finished.append(True)

    write(QUEUE)
    monkeypatch.setattr(opening_flows, "QUICK_BYTES", 0)
    monkeypatch.setattr(opening_flows, "read_draft", slow_read)
    async with opened() as app:
        try:
            await app.press("o enter")
            await app.pilot.press("enter")
            while not halfway.is_set():
                await app.pilot.pause()
            await app.pilot.pause()
            app.shows("Reading cases", "50%")
            await app.pilot.press("escape")
        finally:
            released.set()
        await app.settle()
        app.shows("Cancelled", "support-queue")
    assert not finished
