"""Whatever is pressed, on whatever ledger, the app carries on; and locked, it touches nothing."""

import random
import sys
from pathlib import Path

import pytest
from rich.cells import cell_len
from textual import events
from textual.keys import key_to_character

import coxtui
from coxtui import api
from coxtui.files.bundled import FOLDER
from coxtui.screen import keymap
from coxtui.session.commands import Flow
from coxtui.session.opening import open_state
from coxtui.topics.pages import PAGES
from coxtui.tui import opening_flows
from coxtui.tui.app import CoxApp
from tests.support import DATA, QUEUE, learning, opened, write

HOSTILE = (
    QUEUE.replace("P61", "[b]x[/ml]")
    .replace("P62", "日本語")
    .replace("P63", "\x1b[2J\u202e")
    .replace("priority", "dose[mg]")
)
SIZES = [(80, 24), (140, 45), (60, 18), (41, 11), (30, 6), (120, 20)]
EVERY_KEY = sorted(
    {key for each in PAGES.values() for key in keymap.bindings(each.page, False)} - {"q", "ctrl+c", "ctrl+q"}
)


async def mash(app, seed, count, keys):
    chance = random.Random(seed)
    for _ in range(count // 10):
        for key in chance.choices(keys, k=10):
            app.app.post_message(events.Key(key, key_to_character(key)))
        if chance.random() < 0.2:
            await app.pilot.resize_terminal(*chance.choice(SIZES))
        await app.settle()
        yield app.app.text


@pytest.mark.parametrize(
    "ledger",
    [
        "support-queue",
        "leukemia",
        "veterans",
        "heart-waiting",
        "bladder",
        "mgus",
        "hostile",
        DATA / "separation.csv",
        DATA / "cancellation.csv",
    ],
)
async def test_thousands_of_random_keys(ledger):
    keys = EVERY_KEY + ["escape", "tab", "enter", "down"] * 3
    state = open_state(api.load(write(HOSTILE) if ledger == "hostile" else ledger), locked=True)
    async with opened(CoxApp(state, ascii_only=ledger == "leukemia")) as app:
        async for text in mash(app, str(ledger)[-9:], 600, keys):
            assert "\x1b" not in text and (ledger != "leukemia" or text.isascii())
        assert app.app.is_running


@pytest.mark.parametrize("start", ["cases", "lesson", "lab"])
async def test_random_keys_unlocked_in_the_lab_and_in_a_lesson(start, monkeypatch):
    browse = opening_flows.browse
    monkeypatch.setattr(opening_flows, "browse", lambda ask, _, chosen: browse(ask, Path(), chosen))
    keys = [key for key in EVERY_KEY if key != "slash"] + ["escape", "enter", "tab"] * 4  # so no path leaves the folder
    running = opened(write(QUEUE))
    if start == "lesson":
        running, keys = learning("weights")[1], [*keys, *["k", "r", "B", "enter", "3"] * 4]
    if start == "lab":
        keys = [*"7777nasfcl", "up", "down", "left", "right", "tab", "enter", "equals_sign", "backspace", "escape"]
    async with running as app:
        texts = {text async for text in mash(app, start, 400, keys)}
        assert app.app.is_running and len(texts) > 10


async def test_users_text_is_shown_as_text_and_columns_stay_aligned():
    async with opened(write(HOSTILE), size=(120, 30)) as app:
        app.shows("[b]x[/ml]", "dose[mg]", "␛[2J\ufffd")
        lines = [line for line in app.app.text.splitlines() if "1.000  0.125" in line]
        assert len(lines) == 8 and len({cell_len(line[: line.index("1.000  0.125")]) for line in lines}) == 1
        await app.press("down v")
        app.shows("New dose[mg] for [b]x[/ml]")


async def test_ascii_on_every_page_and_dialog():
    async with opened(CoxApp(api.load(write(HOSTILE)), ascii_only=True)) as app:
        seen = set()
        for key in [
            "b",
            *(f"{screen} W enter down escape tab tab tab tab tab" for screen in "1234567"),
            "7 tab tab tab ? escape / escape o escape ctrl+p escape L enter",
        ]:
            for each in key.split():
                await app.press(each)
                seen.add(app.app.state.view.page)
                assert app.app.text.isascii() and "???" not in app.app.text.replace("??????", ""), app.app.text
        assert set(PAGES) - seen == {"assignment", "mix", "later", "strata", "shape", "groups"}


touched = None


def audit(event, arguments):
    if touched is not None and event.split(".")[0] in ("open", "os", "subprocess", "webbrowser", "shutil"):
        touched.append((event, arguments))


sys.addaudithook(audit)


async def test_locked_reads_no_other_file_writes_none_and_starts_nothing():
    global touched
    write(QUEUE, "secret.csv")
    async with opened(CoxApp(open_state(api.load(write(QUEUE, "named.csv")), locked=True))) as app:
        touched = []
        try:
            await app.press("6 d")
            app.shows("HR 1.70 →")
            await app.press("w ctrl+s S o")
            assert "Save" not in app.words()
            await app.press("d")
            assert "named" in app.words() and "Browse" not in app.words()
            await app.press("escape")
            for entry in PAGES.values():
                assert not [command for command in keymap.available(entry.page, True) if command.uses_files]
            for command in keymap.available(PAGES["later"].page, True):
                if command.run is not Flow.QUIT:
                    app.app.perform(command)
                    await app.settle()
                    await app.press("escape")
            await app.press("L")
            await app.press("d" if "not saved" in app.words() else "")
            await app.press("enter enter k r k enter")
            app.shows("part 3 of 4")
        finally:
            events_seen, touched = touched, None
    own = tuple(str(folder) for folder in (FOLDER, Path(coxtui.__file__).parent, sys.prefix, sys.base_prefix))
    for event, (path, *rest) in events_seen:
        if "__pycache__" not in str(path) and not isinstance(path, int):
            assert event in ("open", "os.listdir", "os.scandir") and str(path).startswith(own), (event, path)
            assert event != "open" or "r" in rest[0]
    assert sorted(path.name for path in Path().iterdir()) == ["named.csv", "secret.csv"]
