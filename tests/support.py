"""Helpers that several test modules share."""

import re
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from textual import events
from textual.keys import _character_to_key, key_to_character
from textual.worker import WorkerCancelled

from coxtui import api
from coxtui.files.bundled import bundled_ledgers
from coxtui.files.saving import plan_save
from coxtui.lessons.lesson import find_lesson, read_lesson
from coxtui.screen import keymap
from coxtui.screen.frame import draw_page
from coxtui.session.commands import KEY_NAMES
from coxtui.session.opening import open_state
from coxtui.topics.navigation import show_page
from coxtui.tui.app import CoxApp

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "reference" / "data"
QUEUE = bundled_ledgers()["support-queue"].read_text()
QUEUE_BETA = 0.532805


def write(content, name="cases.csv"):
    path = Path(name)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def save(ledger, path):
    return plan_save(ledger, Path(path)).carry_out()


def beta_of(path, **settings):
    return api.fit(api.load(path, **settings)).beta.tolist()


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def settle(self):
        await self._drain()
        while any(not worker.is_finished for worker in self.app.workers):
            with suppress(WorkerCancelled):  # the palette cancels its own searches
                await self.app.workers.wait_for_complete()
            await self._drain()

    async def _drain(self):
        """A dialog is mounted, laid out and filled in, each after the messages of the step before."""
        await self.pilot.pause(0)
        for _ in range(3 if len(self.app.screen_stack) > 1 else 1):
            await self.app._type_ahead._calm()
            await self.pilot.pause(0)

    async def press(self, keys):
        for key in keys.split():
            self.send(key)
            await self.settle()

    def send(self, key):
        """Pilot's own press sleeps for 40 ms."""
        name = KEY_NAMES.get(key) or (_character_to_key(key) if len(key) == 1 else key)
        self.app.post_message(
            events.Key(name, key_to_character(name) or (key if len(key) == 1 and key not in "←→↑↓" else None))
        )

    async def answer(self, text):
        for key in (*text, "enter"):
            self.send(key)
        await self.settle()

    async def pick(self, text):
        """Chooses the option that has this text."""
        options = self.app.screen.query_one("OptionList")
        options.highlighted = next(n for n, option in enumerate(options.options) if text in str(option.prompt))
        await self.press("enter")

    async def click(self, text, offset=0):
        y, line = next((y, line) for y, line in enumerate(self.app.text.splitlines()) if text in line)
        await self.pilot.click(offset=(line.index(text) + offset, y))
        await self.settle()

    def words(self, left=0, right=None):
        """The text in some columns, with lines joined, so that a wrapped sentence can be found."""
        return " ".join(" ".join(line[left:right] for line in self.app.text.splitlines()).replace("│", " ").split())

    def shows(self, *texts, left=0):
        assert not [text for text in texts if text not in self.words(left)], self.app.text


@asynccontextmanager
async def opened(ledger="support-queue", size=(80, 24), **settings):
    app = ledger if isinstance(ledger, CoxApp) else CoxApp(api.load(ledger, **settings))
    async with app.run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver


def learning(wanted, size=(80, 24)):
    lesson = read_lesson(*find_lesson(wanted))
    return lesson, opened(CoxApp(lesson.questions[0].shown, on_start=lambda app: app.tutor.begin(lesson)), size)


def pressed(state, keys):
    for key in keys.split():
        state = keymap.keys_of(state)[KEY_NAMES.get(key, key)].run(state)
    return state


def page_words(ledger, page, keys="", later=None, **settings):
    """All that a page says after some keys, as one line. The ledger may be a file's text."""
    path = write(ledger) if "\n" in str(ledger) else ledger
    state = pressed(show_page(open_state(api.load(path, **settings), later), page), keys)
    if page != "step":
        return " ".join(draw_page(state, 112, 70)[0].text.split())
    lines = draw_page(state, 200, 70)[0].text.splitlines()  # its panels are the right half
    return " ".join(" ".join([*(line[:100] for line in lines), *(line[100:] for line in lines)]).split())
