"""Names for the array types that the model passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]


def taken[Array: (Floats, Ints, Bools)](values: Array | None, rows: Ints | Bools | slice) -> Array | None:
    """Some rows of an optional column."""
    return None if values is None else values[rows]


def few_values(values: Floats, most: int) -> Floats | None:
    """The sorted distinct values, or None if there are more than `most`."""
    if len(set(values[:1000].tolist())) > most:  # settles most continuous columns without a sort
        return None
    ordered = np.sort(values)
    distinct = ordered[run_starts(ordered)]
    return distinct if len(distinct) <= most else None


def run_starts(ordered: Floats | Ints) -> Bools:
    """Marks the first of each run of equal values."""
    starts = np.ones(len(ordered), dtype=bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts
