"""What a column's cells mean: numbers, or the levels of a category."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import count

import numpy as np

from coxtui.files.faults import Fault, LedgerError, Question, quoted
from coxtui.files.table import Column, Table, tidy
from coxtui.model.arrays import Bools, Floats, Ints

MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "<na>", "nat", "."}
NO_DATE = MISSING | {"-"}
_MARKS = {"point": (".", ","), "comma": (",", ".")}


def _cell_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\0]) *[-+−]?(?:{pattern}) *(?=\0)")


@cache
def _grouped(kind: str) -> re.Pattern[str]:
    decimal, group = map(re.escape, _MARKS[kind])
    return re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{group} \xa0\u202f'’]\d{{3}})+(?:{decimal}\d*)?")


def _only_readable_with(kind: str) -> str:
    decimal, group = map(re.escape, _MARKS[kind])
    return (
        rf"(?![1-9]\d{{0,2}}{decimal}\d{{3}} *\0)\d*{decimal}\d+(?:[eE][-+]?\d+)?"
        rf"|[1-9]\d{{0,2}}(?:[{group} \xa0\u202f]\d{{3}})+{decimal}\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}}){{2,}}"
    )


@dataclass(frozen=True, eq=False)
class Numbers:
    """NaN stands wherever a cell is missing or is not a number."""

    values: Floats
    missing: Bools

    @property
    def words(self) -> Bools:
        return np.isnan(self.values) & ~self.missing

    @property
    def mostly_numbers(self) -> bool:
        return bool(2 * np.count_nonzero(self.words) <= np.count_nonzero(~self.missing))


def read_numbers(table: Table, name: str, decimal: str | None) -> Numbers:
    column = table[name]
    kind = decimal or _decimal_mark(table, name)
    values, missing = zip(*(_piece_numbers(piece, kind) for piece in column.pieces()), strict=True)
    return Numbers(np.concatenate(values), np.concatenate(missing))


def _piece_numbers(piece: str, kind: str) -> tuple[Floats, Bools]:
    plain = piece
    if kind == "comma":
        plain = "" if "." in piece else piece.replace(",", ".")
    if plain.strip() and "\n" not in plain and "\r" not in plain:
        with suppress(ValueError):  # plain numbers throughout, as is usual
            values = np.loadtxt([plain], delimiter="\0", comments=None, ndmin=1)
            return values, np.isnan(values)
    distinct, codes = _distinct(piece.split("\0"))
    cells = [tidy(cell) for cell in distinct]
    values = np.array([_number(cell, kind) for cell in cells])
    return values[codes], np.array([cell.casefold() in MISSING for cell in cells])[codes]


def _number(cell: str, kind: str) -> float:
    decimal, group = _MARKS[kind]
    cell = cell.replace("−", "-").replace("．", ".")
    if _grouped(kind).fullmatch(cell):
        cell = re.sub(rf"[^-+\d{decimal}]", "", cell)
    try:
        return np.nan if group in cell or "_" in cell else float(cell.replace(decimal, "."))
    except ValueError:
        return np.nan


def decimal_mark(table: Table, name: str, decimal: str | None) -> str:
    """The mark with which a number must be written to belong in this column."""
    return _MARKS[decimal or _decimal_mark(table, name)][0]


def _decimal_mark(table: Table, name: str) -> str:
    """Whether 1,234 and 1.234 hold a fraction: the column decides if it can, then the file; else we ask."""
    delimiter, packed = table.style.delimiter, table[name].packed
    if b"," not in packed and (delimiter == "," or b"." not in packed):
        return "point"
    text = packed.decode()
    proofs = {kind: _cell_pattern(_only_readable_with(kind)) for kind in _MARKS}
    if len(shown := [kind for kind, proof in proofs.items() if proof.search(text)]) == 1:
        return shown[0]
    doubtful = proofs["comma"].search(text) or _cell_pattern(r"[1-9]\d{0,2}[.,]\d{3}").search(text)
    if doubtful is None:
        return "point"
    if not shown:
        others = [column.packed[:100_000].decode(errors="ignore") for column in table.columns]
        shown = [kind for kind, proof in proofs.items() if any(map(proof.search, others))]
        if len(shown) == 1:
            return shown[0]
        # Beside whole numbers, as in 950 and 1,200, the mark may well be for thousands.
        grouping = delimiter != "," and _cell_pattern(r"[1-9]\d{0,2}").search(text)
        if not shown and not grouping and ("," in doubtful[0]) == (delimiter == ";"):
            return "comma" if delimiter == ";" else "point"
    problem = (
        f"{quoted(doubtful[0].strip())} can be read in two ways, and the file does not settle which mark is decimal"
    )
    advice = "say so with --decimal point or --decimal comma"
    line = int(table.lines[text.count("\0", 0, doubtful.start())])
    raise LedgerError(table.file, Fault(problem, advice, line, name, Question.DECIMAL))


@dataclass(frozen=True, eq=False)
class Levels:
    """A column's distinct values, in code point order. A missing cell has the code −1."""

    labels: list[str]
    codes: Ints

    @property
    def counts(self) -> Ints:
        """How many rows have each level."""
        return np.bincount(self.codes + 1, minlength=len(self.labels) + 1)[1:]

    def among(self, rows: Ints) -> "Levels":
        """Only these rows, and the levels that they have."""
        codes = self.codes[rows]
        present = np.bincount(codes, minlength=len(self.labels)) > 0
        labels = [label for label, used in zip(self.labels, present, strict=True) if used]
        return Levels(labels, (np.cumsum(present) - 1)[codes])

    def find(self, value: str) -> int | None:
        return next((index for index, label in enumerate(self.labels) if fold(label) == fold(value)), None)


def fold(value: str) -> str:
    """What is left of a value when letter case, padding and a number's trailing zeros are set aside."""
    value = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    if re.fullmatch(r"[-+]?\d+[.,]0+(e[-+]?0+)?|\de[-+]?0+", value):
        return re.split("[.,e]", value)[0]
    return value


def read_levels(column: Column) -> Levels:
    distinct, codes = _distinct(column.raw())
    keys = [fold(tidy(cell)) for cell in distinct]
    spelling: dict[str, str] = {}
    counts = np.bincount(codes).tolist()
    # The commonest spelling names a level, so that one stray capital cannot change which is the reference.
    for index in sorted(range(len(distinct)), key=lambda index: (-counts[index], distinct[index])):
        if keys[index] not in MISSING:
            spelling.setdefault(keys[index], tidy(distinct[index]))
    place = {key: index for index, key in enumerate(sorted(spelling, key=spelling.__getitem__))}
    return Levels([spelling[key] for key in place], np.array([place.get(key, -1) for key in keys])[codes])


class Coder:
    """Numbers the distinct texts that it is given, in the order in which they come."""

    def __init__(self) -> None:
        self._place: dict[str, int] = defaultdict(count().__next__)

    def codes(self, cells: Iterable[str]) -> Ints:
        return np.fromiter(map(self._place.__getitem__, cells), np.intp)

    @property
    def distinct(self) -> list[str]:
        return list(self._place)


def _distinct(cells: Iterable[str]) -> tuple[list[str], Ints]:
    codes = (coder := Coder()).codes(cells)
    return coder.distinct, codes
