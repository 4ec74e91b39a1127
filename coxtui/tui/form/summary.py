"""What the answers come to: counts or a fault, and the first rows."""

import numpy as np

from coxtui.document.parts import Row
from coxtui.document.text import as_sentence, clip, counted
from coxtui.files.faults import LedgerError
from coxtui.files.ledger import Ledger
from coxtui.files.settings import Setting
from coxtui.render.blocks import Block
from coxtui.render.tables import grid
from coxtui.render.text import fit_line
from coxtui.topics.ledger.words import silence_warning
from coxtui.tui.form.answers import Answers

MOST_COLUMNS = 20


def status(answers: Answers) -> str:
    outcome = answers.outcome
    if isinstance(outcome, Ledger):
        return _counts(outcome)
    if answers.lacks_event_value:
        return f"Which value of {clip(answers.settings.event or '', 40)} means that the event happened?"
    if outcome.faults[0].settled_by == (Setting.AS_OF, Setting.LAST_SEEN):
        return "Some cases have no closed date, so they were still open when the file was made. When was that?"
    return _problem(outcome)


def _counts(ledger: Ledger) -> str:
    cohort = ledger.cohort
    parts = [
        counted(cohort.cases.count, ledger.words.case, ledger.words.cases),
        counted(len(cohort.risk.event_rows), "event"),
    ]
    if cohort.competing is not None:
        parts.append(f"{np.count_nonzero(cohort.competing):,} competing")
    dropped = len(ledger.table) - len(ledger.reading.summaries) - len(ledger.recorded.source)
    censored = f"{np.count_nonzero(cohort.censored):,} censored"
    text = " · ".join([*parts, censored, f"{counted(dropped, 'row')} dropped"])
    if ledger.reading.summaries:
        text += f" · {counted(len(ledger.reading.summaries), 'row')} of totals"
    if ledger.reading.silence:
        text += f"\n{silence_warning(ledger)}"
    if late := ledger.closed_late:
        text += f"\nThe censored include {late:,} that closed after the As of date."
    return text


def _problem(error: LedgerError) -> str:
    """Advice about flags is left out where a line of the form does the same."""
    fault = error.faults[0]
    return as_sentence(clip(fault.located if fault.settled_by else str(fault), 220))


def preview(answers: Answers, width: int, height: int) -> Block:
    """A column at fault comes first, and then those in use."""
    table, used = answers.draft.table, {name for _, name in answers.columns}
    faulty = answers.outcome.faults[0].column if isinstance(answers.outcome, LedgerError) else None
    columns = sorted(table.columns, key=lambda column: (column.name != faulty, column.name not in used))[:MOST_COLUMNS]
    rows = [Row([clip(column[row], 19) for column in columns]) for row in range(min(len(table), height))]
    drawn = grid([clip(column.name, 19) for column in columns], rows, text_columns=len(columns))
    return Block([fit_line(line, width) for line in drawn.lines])
