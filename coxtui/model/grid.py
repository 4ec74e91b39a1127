"""A grid of β values, and the log likelihood at each."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from coxtui.model import progress
from coxtui.model.arrays import Floats, Ints, few_values
from coxtui.model.cohort import Cohort
from coxtui.model.refusal import Refusal
lazy from coxtui.model.smooth import interpolated
lazy from coxtui.model.steps import Slice, running_sums

MAX_POINTS = 100_001
MOST_EVENTS_SUMMED = 20_000  # at every point; with more, the curve is interpolated where that loses no digit
_MOST_EVENTS_SUMMED_SLOWLY = 200  # the same, where each point is a pass over the rows
_WITNESSES = 5  # points that are summed anyway, to check it and to draw meanwhile
_BATCH_CELLS = 30_000
MAX_LOG_WEIGHT = 1e9  # past this, β·x has too few digits left to tell the cases apart


@dataclass(frozen=True)
class Grid:
    low: float
    high: float
    step: float

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, (self.low, self.high, self.step))):
            raise Refusal("a grid needs finite numbers")
        if self.low >= self.high or self.step <= 0:
            raise Refusal("a grid needs LOW below HIGH, and a STEP above 0")
        if self.step > (self.high - self.low) * (1 + 1e-9):
            raise Refusal("the grid's STEP is wider than LOW to HIGH")
        if (self.high - self.low) / self.step > MAX_POINTS - 0.5:
            raise Refusal(f"a grid can have at most {MAX_POINTS:,} points; take a larger STEP")
        if self.step < 1e-12 * max(abs(self.low), abs(self.high), 1e-200):
            raise Refusal("the grid's STEP is too small to tell its points apart")

    @classmethod
    def parse(cls, text: str) -> Grid:
        try:
            low, high, step = (float(part.replace("−", "-")) for part in text.split(":"))
        except ValueError:
            raise Refusal(f"a grid is LOW:HIGH:STEP, such as -2:2:0.01, not {text!r}") from None
        return cls(low, high, step)

    @classmethod
    def default(cls, cohort: Cohort, term: int) -> Grid:
        """−2 to 2 by 0.01 for a 0/1 term, and the like on any other's own scale."""
        values = few_values(cohort.x[term], 2)
        spread = cohort.spread[term] if values is None else values[-1] - values[0]
        step = round_number(0.01 / (spread or 1.0))
        return cls(float(Decimal(repr(step)) * -200), float(Decimal(repr(step)) * 200), step)

    def __str__(self) -> str:
        return f"{self.low:.12g}:{self.high:.12g}:{self.step:.12g}"

    def __len__(self) -> int:
        return math.floor((self.high - self.low) / self.step + 1e-7) + 1

    @cached_property
    def decimals(self) -> int:
        return max(0, *(-int(Decimal(f"{value:.12g}").as_tuple().exponent) for value in (self.low, self.step)))

    @cached_property
    def points(self) -> Floats:
        return np.round(self.low + self.step * np.arange(len(self)), min(self.decimals, 250)) + 0.0

    def moved(self, beta: float, steps: int) -> float:
        """The grid value that many steps from β, counting on past the edges."""
        place = (beta - self.low) / self.step
        index = (math.floor(place + 1e-7) if steps > 0 else math.ceil(place - 1e-7)) + steps
        return round(self.low + index * self.step, self.decimals) + 0.0

    def including(self, beta: float) -> Grid:
        """This grid, widened until it holds β. A very wide one takes longer steps."""
        grid = self
        while not grid.low <= beta <= grid.high:
            step = grid.step if len(grid) < max(1500, len(self) + 1) and len(grid) < 60_000 else grid.step * 2
            extra = math.ceil((grid.high - grid.low) / step / 2) * step
            low, high = (grid.low - extra, grid.high) if beta < grid.low else (grid.low, grid.high + extra)
            grid = Grid(round(low, grid.decimals), round(high, grid.decimals), step)
        return grid


def round_number(value: float) -> float:
    """The nearest of 1, 2 and 5 times a power of ten."""
    power = math.floor(math.log10(value))
    return min((float(f"{digit}e{power}") for digit in (1, 2, 5, 10)), key=lambda near: abs(math.log(near / value)))


def check_beta(cohort: Cohort, term: int, beta: float) -> None:
    if not abs(beta) * float(cohort.spread[term]) <= MAX_LOG_WEIGHT:
        raise Refusal(f"β must be a number within ±{MAX_LOG_WEIGHT / cohort.spread[term]:.3g} for this covariate")


@dataclass(frozen=True, eq=False)
class Scan:
    """While a scan is under way, the points that it has not reached are NaN."""

    grid: Grid
    log_likelihood: Floats

    @cached_property
    def complete(self) -> bool:
        return not np.isnan(self.log_likelihood).any()

    @cached_property
    def flat(self) -> bool:
        """Whether β makes no difference, rounding aside."""
        values = self.log_likelihood
        return bool(np.ptp(values) <= 1e-11 * max(1.0, np.abs(values).max()))

    @cached_property
    def best_index(self) -> int:
        values = self.log_likelihood
        if self.flat:
            return int(np.argmin(np.abs(self.grid.points)))
        best = int(np.nanargmax(values))
        # A curve that rises for ever levels off in floating point; rounding must not make a peak of that.
        level = values[best] - 1e-13 * max(1.0, abs(values[best]))
        return next((edge for edge in (0, len(values) - 1) if values[edge] >= level), best)

    @property
    def best(self) -> float:
        return float(self.grid.points[self.best_index])

    @property
    def has_peak(self) -> bool:
        return self.complete and not self.flat and not self.at_edge

    @property
    def at_edge(self) -> bool:
        return self.best_index in (0, len(self.log_likelihood) - 1)


def scan(likelihood: Slice, grid: Grid) -> Scan:
    steps = len(likelihood.cohort.risk)
    return Scan(grid, scan_running(likelihood, grid, range(steps - 1, steps))[0])


def scan_running(likelihood: Slice, grid: Grid, positions: range) -> Floats:
    """For each of some steps, the log likelihood of the events up to it, across the grid. Filled coarse to fine."""
    values = np.full((len(positions), len(grid)), np.nan)
    index = np.arange(len(grid))
    coarseness = index & -index
    coarseness[[0, -1]] = 2 * len(grid)
    order = np.argsort(-coarseness, kind="stable")
    events = len(likelihood.cohort.risk.event_rows)

    def batches[Array: (Floats, Ints)](points: Array) -> list[Array]:
        return np.array_split(points, min(len(points), math.ceil(len(points) * events / _BATCH_CELLS)))

    def totals(betas: Floats) -> Floats:
        return running_sums(likelihood.contributions(betas), positions).T

    def fill(places: Ints) -> None:
        for some in batches(places):
            values[:, some] = totals(grid.points[some])
            progress.report(float(np.isfinite(values[0]).mean()), values)

    is_long = events > MOST_EVENTS_SUMMED or (events > _MOST_EVENTS_SUMMED_SLOWLY and not likelihood.is_quick)
    if len(positions) == 1 and is_long and len(grid) > _WITNESSES:
        summed, order = order[:_WITNESSES], order[_WITNESSES:]
        fill(summed)
        curve = interpolated(lambda betas: np.hstack([totals(each)[0] for each in batches(betas)]), grid.points)
        if curve is not None and np.allclose(curve[summed], values[0, summed], rtol=1e-13, atol=0):
            return curve[None]
    fill(order)
    return values
