"""Finds a column that is a square, a log or a product of others. Setting one would leave it behind."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple

import numpy as np

from coxtui.model.arrays import Bools, Floats

_SAMPLE = 400
_SPARE_ROWS = 12  # beyond the numbers fitted; with fewer, only a plain square, log or product counts


class Relation(Enum):
    SQUARE = auto()
    LOG = auto()
    PRODUCT = auto()


class HandMade(NamedTuple):
    """Of lines of x."""

    made: int
    relation: Relation
    sources: tuple[int, ...]
    is_plain: bool  # neither shifted nor scaled


def find_hand_made(x: Sequence[Floats], numbers: Sequence[int], column_of: Sequence[int]) -> HandMade | None:
    """Among the lines that are plain `numbers`. Lines of one column are not set against each other."""
    if len(set(column_of)) < 2 or not numbers:
        return None
    sample = np.array([line[:: -(-len(line) // _SAMPLE)] for line in x])
    slack = np.array([_rounding(sample[line]) for line in numbers])
    found = []
    for relation, sources in _candidates(x, column_of):
        used = {column_of[line] for line in sources}
        for made in np.array(numbers)[_follows(sample, numbers, relation, sources, slack)].tolist():
            own = slack[[numbers.index(made)]]
            if column_of[made] not in used and _follows(x, [made], relation, sources, own)[0]:
                is_plain = bool(np.abs(_made(sample, relation, sources) - sample[made]).max() <= own[0])
                if is_plain or len(x[0]) > len(sources) + 2 + _SPARE_ROWS:
                    found.append(HandMade(made, relation, sources, is_plain))
    return max(found, key=lambda each: (each.is_plain, each.made), default=None)


def _candidates(x: Sequence[Floats], column_of: Sequence[int]) -> Iterator[tuple[Relation, tuple[int, ...]]]:
    for line in range(len(x)):
        yield Relation.SQUARE, (line,)
        if x[line].min() > 0:
            yield Relation.LOG, (line,)
    for pair in combinations(range(len(x)), 2):
        if column_of[pair[0]] != column_of[pair[1]]:
            yield Relation.PRODUCT, pair


def _made(x: Sequence[Floats] | Floats, relation: Relation, sources: tuple[int, ...]) -> Floats:
    return np.log(x[sources[0]]) if relation is Relation.LOG else x[sources[0]] * x[sources[-1]]


def _rounding(values: Floats) -> float:
    """How far from exact a column could be, given the decimals that it is written with."""
    floor = 1e-6 * float(np.ptp(values))
    decimals = next((count for count in range(9) if np.allclose(values.round(count), values, rtol=1e-13, atol=0)), None)
    if decimals is None or (decimals == 0 and np.ptp(values) < 1000):
        return floor
    return max(floor, 0.8 * 10.0**-decimals)


def _centred(x: Sequence[Floats] | Floats, lines: Sequence[int]) -> Floats:
    chosen = np.array([x[line] for line in lines])
    return chosen - chosen.mean(axis=1, keepdims=True)


def _follows(
    x: Sequence[Floats] | Floats, lines: Sequence[int], relation: Relation, sources: tuple[int, ...], slack: Floats
) -> Bools:
    """For each line, whether it is a straight function of the sources only once the made one is among them."""
    centred = _centred(x, sources)
    extra = _made(x, relation, sources) if relation is Relation.LOG else centred[0] * centred[-1]
    left = _centred(x, lines)
    basis: list[Floats] = []
    misses = []
    for line in (*centred, extra - extra.mean()):
        size = float(np.abs(line).max())
        line = line / (size or 1.0)
        for earlier in basis:
            line = line - (line @ earlier) * earlier
        if line @ line > 1e-18:
            basis.append(line / np.sqrt(line @ line))
            left = left - np.outer(left @ basis[-1], basis[-1])
        misses.append(np.abs(left).max(axis=1))
    return (misses[-1] <= slack) & (misses[-2] > 3 * slack)
