"""The grid scan against its definition in plain Python, in one process."""

import math
import time
from pathlib import Path

from coxtui import api
from coxtui.model.grid import Grid, scan
from coxtui.model.steps import Slice


def scan_seconds(path: Path) -> tuple[float, float]:
    """For coxtui, and for summing each event's risk set afresh."""
    grid, quickest = Grid(-2, 2, 0.01), math.inf
    for _ in range(5):
        cohort = api.load(path, covariates="group", ties="breslow").cohort
        start = time.perf_counter()
        values = scan(Slice(cohort, cohort.spread * 0, 0), grid).log_likelihood
        quickest = min(quickest, time.perf_counter() - start)
    rows = list(zip(cohort.risk.time.tolist(), cohort.risk.event.tolist(), cohort.x[0].tolist(), strict=True))
    start = time.perf_counter()
    plain = [
        sum(
            beta * own - math.log(sum(math.exp(beta * x) for until, _, x in rows if until >= now))
            for now, ended, own in rows
            if ended
        )
        for beta in grid.points.tolist()
    ]
    seconds = time.perf_counter() - start
    assert all(math.isclose(*pair, rel_tol=1e-10) for pair in zip(values, plain, strict=True))
    return quickest, seconds
