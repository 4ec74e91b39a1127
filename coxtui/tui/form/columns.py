"""What helps in choosing a column: some of its values, and where the cursor should start."""

from coxtui.document.text import clip
from coxtui.files.cells.markers import fold
from coxtui.files.events import OPPOSITES
from coxtui.files.faults import LedgerError
from coxtui.files.names import is_named
from coxtui.files.settings import Setting
from coxtui.files.table import Column
from coxtui.tui.form.answers import Answers

SAMPLE = 500  # rows
SHOWN = 4
MOST_ENDINGS = 8


def _different(column: Column) -> list[str]:
    return list(dict.fromkeys(column.head(SAMPLE).cells()))


def examples(column: Column) -> str:
    values = _different(column)
    more = "…" if len(values) > SHOWN or len(column) > SAMPLE else ""
    return ", ".join(clip(value, 20) or "(empty)" for value in values[:SHOWN]) + more


def likeliest(answers: Answers, role: Setting) -> str | None:
    """The spare column that a fault names for the role, else the one that has it, else a spare one that suits it."""
    table, used = answers.draft.table, {name for _, name in answers.columns}
    spare = [name for name in table.names if is_named(name) and name not in used]
    faults = answers.outcome.faults if isinstance(answers.outcome, LedgerError) else []
    for fault in faults:
        if role in fault.settled_by and fault.column in spare:
            return fault.column
    if now := getattr(answers.settings, role):
        return str(now)
    if role is Setting.EVENT:
        spare.sort(key=lambda name: _unlike_an_event(table[name]))
    return next(iter(spare), None)


def _unlike_an_event(column: Column) -> tuple[bool, bool]:
    """Yes and no come first, and then any few values that repeat."""
    values = {fold(value) for value in _different(column)}
    are_few = 2 <= len(values) <= min(MOST_ENDINGS, len(column) - 1)
    return not are_few, not values <= {"", *OPPOSITES, *OPPOSITES.values()}
