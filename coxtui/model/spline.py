"""A natural cubic spline's terms, as R's ns() makes them."""

from dataclasses import dataclass

import numpy as np

from coxtui.model.arrays import Floats, Ints
from coxtui.model.refusal import Refusal


@dataclass(frozen=True)
class Spline:
    """Each term is a cubic between neighbouring knots, and a straight line beyond the first and the last."""

    knots: tuple[float, ...]
    coefficients: tuple[tuple[tuple[float, ...], ...], ...]  # by term, piece and power of the distance from `start`

    @classmethod
    def through(cls, values: Floats, terms: int) -> Spline:
        """With its inner knots at evenly spaced quantiles."""
        ordered = np.sort(values)
        if np.count_nonzero(np.diff(ordered)) < terms:
            raise Refusal(f"a spline of {terms} terms needs more than {terms} different values")
        knots = np.interp(np.linspace(0, len(ordered) - 1, terms + 1), np.arange(len(ordered)), ordered)
        knots[1:-1] = _off_the_ends(knots)
        return cls(tuple(knots.tolist()), tuple(tuple(map(tuple, term)) for term in _natural_basis(knots).tolist()))

    def piece(self, values: Floats | float) -> Ints:
        return np.searchsorted(self.knots, values, side="right")

    def start(self, piece: Ints | int) -> Floats:
        return np.array(self.knots)[np.maximum(piece - 1, 0)]

    def lines(self, values: Floats) -> Floats:
        piece = self.piece(values)
        distance = values - self.start(piece)
        lines = np.zeros((len(self.coefficients), len(values)))
        for line, pieces in zip(lines, np.array(self.coefficients), strict=True):
            for power in (3, 2, 1, 0):
                line *= distance
                line += pieces[:, power][piece]
        return lines


def _off_the_ends(knots: Floats) -> Floats:
    """An inner knot that falls on an end is moved an eighth of the way to the next."""
    low, high, inner = knots[0], knots[-1], knots[1:-1]
    inner = np.where(inner == low, low + (knots[knots > low][0] - low) / 8, inner)
    return np.where(inner == high, high - (high - max([low, *inner[inner < high]])) / 8, inner)


def _natural_basis(knots: Floats) -> Floats:
    """The cubic B-splines but the first, mixed so as to have no bend at either end."""
    span = knots[-1] - knots[0]
    scaled = (knots - knots[0]) / span
    inner = _b_splines(scaled)[1:]
    last, width = inner[:, -1], scaled[-1] - scaled[-2]
    bends = np.array([2 * inner[:, 0, 2], 2 * last[:, 2] + 6 * last[:, 3] * width])
    bends[np.abs(bends) < 1e-10 * np.abs(bends).max()] = 0.0  # the sign of a rounding error would flip a term
    inner = np.einsum("bt,bpc->tpc", np.linalg.qr(bends.T, mode="complete")[0][:, 2:], inner)
    before, after = inner[:, :1] * [1, 1, 0, 0], np.zeros_like(inner[:, :1])
    after[:, 0, 0] = inner[:, -1] @ width ** np.arange(4)
    after[:, 0, 1] = inner[:, -1] @ [0, 1, 2 * width, 3 * width**2]
    return np.concatenate([before, inner, after], axis=1) / span ** np.arange(4)


def _b_splines(knots: Floats) -> Floats:
    """By spline, piece and power, from Cox and de Boor's recursion."""
    padded, starts = np.pad(knots, 3, mode="edge"), knots[:-1, None]
    splines = np.zeros((len(padded) - 1, len(starts), 4))
    splines[3 + np.arange(len(starts)), np.arange(len(starts)), 0] = np.diff(knots) > 0

    def times_distance(spline: Floats, knot: float, over: float) -> Floats:
        return (np.roll(spline, 1, axis=1) + spline * (starts - knot)) / over if over else 0 * spline

    for degree in (1, 2, 3):
        splines = np.array(
            [
                times_distance(splines[index], padded[index], padded[index + degree] - padded[index])
                - times_distance(
                    splines[index + 1], padded[index + degree + 1], padded[index + degree + 1] - padded[index + 1]
                )
                for index in range(len(splines) - 1)
            ]
        )
    return splines
