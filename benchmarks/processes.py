"""Times whole processes: coxtui's commands, and the programs that it is compared with."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.ledgers import FIVE, Shape

COXTUI = [sys.executable, "-m", "coxtui"]

_R = """library(survival); d <- data.table::fread(commandArgs(TRUE)[1])
print(summary(coxph({formula}, d))$coefficients)"""
_LIFELINES = """import sys, pandas, lifelines
d = pandas.read_csv(sys.argv[1]).drop(columns="id")
print(lifelines.CoxPHFitter().fit(d, "time", "event", entry_col={entry!r}, strata={strata!r}).params_)"""
_SURVIVAL = """import sys, polars
from survival import r_api
d = polars.read_csv(sys.argv[1]).drop("id")
print(r_api.coef(r_api.coxph({formula!r}, data={{name: d[name].to_numpy() for name in d.columns}})))"""


def peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(found[1]) / 1024 if found else float("nan")


def run(command: list[str], repeats: int, limit: float = 600) -> tuple[float, float]:
    """The least seconds of some runs, and the peak megabytes. Infinite if it fails, or passes `limit`."""
    best = megabytes = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(
            ["timeout", str(limit), *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            return float("inf"), float("nan")
        best, megabytes = min(best, time.perf_counter() - start), usage.ru_maxrss / 1024
        if best > 10:  # the noise hardly matters there
            break
    return best, megabytes


def side_by_side(commands: list[list[str]], rounds: int, limit: float) -> list[float]:
    """The least seconds of each. They take turns, as the machine's speed drifts; one that is far behind drops out."""
    best = [run(command, 2, limit)[0] for command in commands]  # the first run may find the caches cold
    for _ in range(rounds - 2):
        for place, command in enumerate(commands):
            if best[place] <= 1.5 * sorted(best)[:2][-1]:
                best[place] = min(best[place], run(command, 1, limit)[0])
    return best


def peers(shape: Shape, python: str | None) -> dict[str, list[str]]:
    """Commands that read a file and fit five covariates. `python` must have lifelines, survival and polars."""
    outcome = "Surv(entry, time, event)" if shape.entry else "Surv(time, event)"
    formula = f"{outcome} ~ {' + '.join([*FIVE, 'strata(site)'] if shape.strata else FIVE)}"
    found = {"R": ["Rscript", "-e", _R.format(formula=formula)]} if shutil.which("Rscript") else {}
    if python:
        roles = {"entry": "entry" if shape.entry else None, "strata": ["site"] if shape.strata else None}
        found["survival"] = [python, "-c", _SURVIVAL.format(formula=formula)]
        found["lifelines"] = [python, "-c", _LIFELINES.format(**roles)]
    return found
