"""What coxtui reads but a script cannot follow."""

from coxtui.files.cells.reader import CellReader
from coxtui.files.formats.source import GZIP
from coxtui.files.ledger import Ledger
from coxtui.model.refusal import Refusal


def check_followable(ledger: Ledger) -> None:
    settings, table, path = ledger.settings, ledger.table, ledger.origin.path
    if path is None or not path.is_file():
        raise Refusal("a script needs a file to read; give a path, not standard input")
    with path.open("rb") as file:
        if file.read(2) == GZIP or not (table.is_text or table.sheet):
            raise Refusal(
                "a script reads only plain text and workbooks; save the ledger as CSV first, with w in the app"
            )
    if settings.id and settings.drop_incomplete and (CellReader(table, settings).levels(settings.id).codes < 0).any():
        raise Refusal(
            "some rows are dropped for a missing id, which a script would keep; fill those in, or give --id ''"
        )
    unfollowed = sorted(notation.value for notation in ledger.reading.notations)
    if settings.per_case:
        unfollowed.append("--per-case")
    if settings.last_seen:
        unfollowed.append("--last-seen")
    if ledger.reading.summaries:
        unfollowed.append("the leaving out of rows of totals")
    if unfollowed:
        raise Refusal(f"a script cannot follow {' or '.join(unfollowed)}; make a file with one plain row for each case")
