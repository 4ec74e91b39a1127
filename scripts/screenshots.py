"""Draws the docs' pictures from the app itself."""

import asyncio
import os
from pathlib import Path

from coxtui import api
from coxtui.lessons.attempt import Attempt
from coxtui.lessons.lesson import find_lesson, read_lesson
from coxtui.tui.app import CoxApp

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "images"

PICTURES = {
    "step": ("support-queue", "n n b"),
    "fit": ("support-queue", "b 2 tab tab"),
    "censoring": ("leukemia", "3 N"),
    "competing": ("mgus", "3 shift+tab"),
    "hazard-ratio": ("support-queue", "4"),
    "checks": ("queue-severity", "5 down down"),
    "working": ("veterans", "b down W down enter down down"),
    "ledger": ("support-queue", "6 end d"),
    "form": ("lung", "m"),
    "lab": ("support-queue", "7 tab"),
    "lesson": ("support-queue", "2 slash"),
}


async def draw(name: str, ledger: str, keys: str) -> None:
    app = CoxApp(api.load(ledger))
    if name == "lesson":
        app.controller.attempt = Attempt(read_lesson(*find_lesson("weights")), 2)
        app.controller.replace(app.controller.attempt.question.shown)
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press(*keys.split())
        await app.workers.wait_for_complete()
        await pilot.pause()
        (FOLDER / f"{name}.svg").write_text(app.picture(), encoding="utf-8")


if __name__ == "__main__":
    os.environ["COLORTERM"] = "truecolor"
    os.environ["TERM"] = "xterm-256color"
    FOLDER.mkdir(exist_ok=True)
    for name, (ledger, keys) in PICTURES.items():
        asyncio.run(draw(name, ledger, keys))
