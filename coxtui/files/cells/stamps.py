"""Takes the minutes and seconds out of a column of timestamps, which leaves few different texts to parse."""

from collections import defaultdict
from itertools import count

import numpy as np
from arro3.core import DataType

from coxtui.files.table import Column, nulls, without_nulls
from coxtui.model import progress
from coxtui.model.arrays import Ints

_LONGEST = 64  # bytes; no date is longer
_BLOCK = 50_000
_ZERO, _COLON, _POINT, _SPACE = b"0:. "


def whole_hours(column: Column) -> tuple[list[str], Ints, Ints]:
    """The different texts with 00 for minutes and seconds; each row's place among them; the microseconds taken out."""
    places: dict[bytes, int] = defaultdict(count().__next__, {})
    texts = column.joined()
    present = np.flatnonzero(~nulls(texts))
    codes, taken = np.full(len(column), places[b""]), np.zeros(len(column), dtype=np.int64)
    texts = without_nulls(texts).cast(DataType.binary())
    for start in range(0, len(texts), _BLOCK):
        cells = texts.slice(start, min(_BLOCK, len(texts) - start)).to_numpy()
        width = min(max(map(len, cells)), _LONGEST) + 8  # room to look past the end
        padded = cells.astype(f"S{width}")
        rows = present[start : start + _BLOCK]
        taken[rows] = _take_out(padded.view(np.uint8).reshape(-1, width))
        codes[rows] = np.fromiter(map(places.__getitem__, padded.tolist()), np.intp, len(rows))
        progress.report()
    return [text.decode(errors="replace") for text in places], codes, taken


def _take_out(letters: Ints) -> Ints:
    """Works on the rows whose first colon is in one place, a column of letters at a time."""
    taken = np.zeros(len(letters), dtype=np.int64)
    colons = (letters[:, :-8] == _COLON).argmax(axis=1)
    every = np.arange(len(letters))
    after_date = (colons > 0) & (letters[every, colons + 3] == _COLON) & (letters[every, colons + 6] == _COLON)
    letters[after_date, colons[after_date]] = _SPACE  # as SAS writes 05MAR2024:20:00:00
    colons[after_date] += 3
    for colon in np.flatnonzero(np.bincount(colons)[1:]) + 1:
        rows = np.flatnonzero(colons == colon)
        tail = np.ascontiguousarray(letters[rows, colon:].T)
        digits = tail - np.uint8(_ZERO)  # anything else wraps round to above 9
        is_time = np.ones(len(rows), dtype=bool)
        total = np.zeros(len(rows), dtype=np.int64)
        for place, microseconds in ((0, 60_000_000), (3, 1_000_000)):
            is_time &= (tail[place] == _COLON) & (digits[place + 1] < 6) & (digits[place + 2] < 10)
            total += (digits[place + 1] * np.int64(10) + digits[place + 2]) * is_time * microseconds
            tail[place + 1 : place + 3, is_time] = _ZERO
        is_time &= tail[6] == _POINT
        for place in range(7, len(tail)):
            is_time &= digits[place] < 10
            if not is_time.any():
                break
            total += digits[place] * is_time * np.int64(10**6 // 10 ** (place - 6))
            tail[place, is_time] = _ZERO
        letters[rows, colon:], taken[rows] = tail.T, total
    return taken
