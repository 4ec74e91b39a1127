"""Draws the docs' pictures from the app itself."""

import asyncio
import os
import re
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

# Keys, and the seconds for which their frame stays.
RECORDING = [
    ("n n 0", 1.5),
    *[("] ]", 0.5)] * 5,
    ("[ [ [", 0.5),
    ("b", 2.0),
    ("W", 2.0),
    ("down down enter", 2.0),
    ("down enter", 2.5),
]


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


async def record() -> None:
    """The README's recording: each frame shows in its turn, by CSS alone."""
    app, frames = CoxApp(api.load("support-queue")), []
    async with app.run_test(size=(80, 24)) as pilot:
        for keys, seconds in RECORDING:
            await pilot.press(*keys.split())
            await app.workers.wait_for_complete()
            await pilot.pause()
            frames.append((app.picture(), seconds))
    total, start, parts = sum(seconds for _, seconds in frames), 0.0, []
    for number, (picture, seconds) in enumerate(frames):
        turn = f"0%{{opacity:0}} {start / total:.2%}{{opacity:1}} {(start + seconds) / total:.2%},100%{{opacity:0}}"
        style = f"opacity:{int(number == 0)};animation:turn{number} {total:g}s step-end infinite"
        parts.append(f'<style>@keyframes turn{number}{{{turn}}}</style><g style="{style}">{picture}</g>')
        start += seconds
    box = re.findall('viewBox="[^"]*"', frames[0][0])[0]
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{"".join(parts)}</svg>'
    (FOLDER / "recording.svg").write_text(re.sub(r"\n\s*", "\n", svg), encoding="utf-8")


if __name__ == "__main__":
    os.environ["COLORTERM"] = "truecolor"
    os.environ["TERM"] = "xterm-256color"
    FOLDER.mkdir(exist_ok=True)
    for name, (ledger, keys) in PICTURES.items():
        asyncio.run(draw(name, ledger, keys))
    asyncio.run(record())
