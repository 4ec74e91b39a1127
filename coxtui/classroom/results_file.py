"""Keeps the class's results in one file as it goes, so that they outlive a hang-up, a kill or a crash."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime

from coxtui.classroom.results import results_csv
from coxtui.classroom.room import Room
from coxtui.files.atomic import write_files
from coxtui.files.faults import os_reason
from coxtui.files.folders import data_folder

_SECONDS_BETWEEN = 1.0


class ResultsFile:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._path = data_folder() / "classes" / f"{datetime.now():%Y-%m-%d-%H%M%S}-{os.getpid()}.csv"
        self._writer = ThreadPoolExecutor(1)  # no key waits for the disk, and no write overtakes another
        self._written = b""
        self._problem = ""

    async def keep_up(self, warn: Callable[[str], None]) -> None:
        """Until it is cancelled. A write that fails is tried again, and warned of once."""
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN)
            before = self._problem
            await asyncio.wrap_future(self._save())
            if self._problem and not before:
                warn(f"{self._problem}; C can save them elsewhere")

    def save_now(self) -> str:
        """Says where they are, if there are any."""
        self._save().result()
        if self._problem:
            return self._problem
        return f"The class's results are in {self._path}" if self._written else ""

    def _save(self) -> Future[None]:
        seats, polls = self._room.roster.seats, self._room.polls
        has_results = any(poll.verdicts for poll in polls) or any(seat.report.records for seat in seats)
        return self._writer.submit(self._write, results_csv(seats, polls) if has_results else b"")

    def _write(self, contents: bytes) -> None:
        try:
            if contents and contents != self._written:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.touch(mode=0o600)  # only the trainer can read it
                write_files({self._path: contents})
                self._written = contents
            self._problem = ""
        except OSError as error:
            self._problem = f"The class's results could not be kept: {os_reason(error)}"
