"""Fifth-degree interpolation from evenly spaced points, for sums that are too long to take case by case."""

from typing import NamedTuple

import numpy as np

from coxtui.model.arrays import Floats, Ints

_NEIGHBOURS = np.arange(-2, 4)


class Lattice(NamedTuple):
    """The points near some values, and for each value its six nearest with their Lagrange weights."""

    nodes: Floats
    slots: Ints
    weights: Floats


def lattice(values: Floats, gap: float) -> Lattice:
    cell = np.floor(values / gap)
    within = values / gap - cell
    nodes = np.unique(np.unique(cell)[:, None] + _NEIGHBOURS)
    weights = np.ones((len(_NEIGHBOURS), len(values)))
    for weight, node in zip(weights, _NEIGHBOURS, strict=True):
        for other in _NEIGHBOURS[node != _NEIGHBOURS]:
            weight *= (within - other) / (node - other)
    return Lattice(nodes * gap, np.searchsorted(nodes, cell) + _NEIGHBOURS[:, None], weights)
