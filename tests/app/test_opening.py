import threading
from pathlib import Path

from pytest import approx

from coxtui.model import progress
from coxtui.tui import opening_flows
from tests.support import QUEUE, QUEUE_BETA, beta_of, opened, write

ROWS = [line.split(",") for line in QUEUE.splitlines()[1:]]
UNCLEAR = "ref,age[/d],state,lane,agent\n" + "".join(
    f"{i},{t},{['waiting', 'done'][int(e)]},{x},a\n" for i, t, e, x in ROWS
)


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


async def test_the_picker_asks_counts_and_remembers():
    write(UNCLEAR)
    async with opened() as app:
        await browse_to(app, "cases.csv")
        app.shows("Which column is the time", "P61 2 done 1 a")
        for choice in ("age[/d]", "state", "done", "lane"):
            await app.pick(choice)
        app.shows("When was lane known?")
        await app.pick("At time zero")
        await app.pick("No, go on")
        app.shows("5 events and 3 censored")
        await app.pick("remember")
        await app.press("b")
        app.shows("β 0.53, the best", "unused: ref, agent")
    assert beta_of("cases.csv") == approx([QUEUE_BETA], abs=1e-6)


async def test_ambiguous_dates_are_asked_about():
    write("opened,closed,x\n01/02/2026,03/02/2026,1\n02/02/2026,,0\n")
    async with opened() as app:
        await browse_to(app, "cases.csv")
        await app.pick("Day first")
        await app.answer("2026-02-10")
        await app.pick("Go on")
        app.shows("2 open just before day 2")


async def test_faults_are_listed_and_the_app_stays_open():
    write(QUEUE + "P69,-1,1,0\nP70,[b]x,1,0\n")
    async with opened() as app:
        await browse_to(app, "cases.csv")
        app.shows("line 10, column day", 'line 11, column day: "[b]x"')
        await app.press("escape n")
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


async def test_the_picker_fits_a_wide_export():
    write("\n".join(",".join(f"{word} number {n} of many" for n in range(25)) for word in ["column", *"abcdefgh"]))
    async with opened() as app:
        await browse_to(app, "cases.csv")
        app.shows("Which column is the time", "column number 4 of", "Esc cancel")


async def test_the_picker_keeps_the_event_column_of_a_ledger_of_dates():
    path = write("opened,closed,result,x\n2026-01-01,2026-01-03,fixed,1\n2026-01-02,2026-01-09,duplicate,0\n")
    async with opened(path, event="result", event_value="fixed") as app:
        await app.press("m" + " enter" * 8)
        app.shows("1 event and 1 censored")
