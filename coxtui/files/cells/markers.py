"""What stands in a cell for a missing value."""

import re
import unicodedata
from collections.abc import Sequence

USUAL = ("", "na", "n/a", "nan", "null", "#n/a", "<na>", "nat", ".", "?", "--")
_NOT_GIVEN = re.compile(r"\[(not [a-z ]+|unknown|discrepancy|pending|completed)\]")
_ERROR = re.compile(
    r"#(ref|div/0|value|num|null|spill|calc|field|blocked|connect|busy|unknown|error|wert|bezug|zahl)!|#name\?|#nv|err:5\d\d|#{4,}"
)


def fold(value: str) -> str:
    """What is left of a value when letter case, padding, a full stop and a number's trailing zeros are set aside."""
    value = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    if re.fullmatch(r"[-+]?\d+[.,]0+(e[-+]?0+)?|\de[-+]?0+", value):
        return re.split("[.,e]", value)[0]
    return value[:-1] if value.endswith(".") and value[-2:-1].isalpha() else value


class Markers:
    def __init__(self, added: Sequence[str] = (), removed: Sequence[str] = ()) -> None:
        self.added = [fold(text) for text in added]
        self._removed = {fold(text) for text in removed} - {""}
        self._texts = {*USUAL, *self.added} - self._removed

    def is_blank(self, cell: str) -> bool:
        """Whether it says that there is nothing, where that has a meaning: still open, or never."""
        key = fold(cell)
        return key in self._texts or (key not in self._removed and bool(_NOT_GIVEN.fullmatch(key)))

    def is_missing(self, cell: str) -> bool:
        """A spreadsheet's error is missing too, though something was meant to be there."""
        if self.is_blank(cell):
            return True
        return bool(_ERROR.fullmatch(cell.casefold())) and fold(cell) not in self._removed
