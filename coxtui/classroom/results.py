"""The class's results as CSV."""

import csv
import io
from collections.abc import Sequence

from coxtui.classroom.polls import Poll, Pool
from coxtui.classroom.roster import Seat
from coxtui.files.table import as_spreadsheet_text
from coxtui.lessons.attempt import Mark


def results_csv(seats: Sequence[Seat], polls: Sequence[Poll]) -> bytes:
    """A row for each learner. The byte-order mark is for Excel."""
    header = ["name", "standing", "lessons_done", "first_try", "hints", "shown"]
    for number, poll in enumerate(polls, 1):
        header += [f"poll {number}: {poll.text}", f"poll {number} right"]
    rows = [header]
    for seat in seats:
        counts = (seat.lessons_done, *map(seat.count, (Mark.FIRST_TRY, Mark.HINTED, Mark.SHOWN)))
        rows.append([seat.name, seat.standing, *map(str, counts)])
        for poll in polls:
            verdict = poll.verdicts.get(seat.number)
            if verdict is None:
                rows[-1] += ["", ""]
            else:
                grade = "" if isinstance(poll, Pool) else str(int(verdict.is_right))  # in a pool, it is luck
                rows[-1] += [verdict.answer.replace("−", "-"), grade]
    text = io.StringIO()
    csv.writer(text).writerows([as_spreadsheet_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")
