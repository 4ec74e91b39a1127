"""Generated ledgers of any size."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

FIVE = ["group", "a", "b", "c", "d"]


@dataclass(frozen=True)
class Shape:
    name: str
    tied: bool
    covariates: list[str]
    entry: bool = False
    strata: bool = False

    def flags(self, covariates: list[str] | None = None) -> list[str]:
        roles = ["--entry", "entry"] if self.entry else []
        if self.strata:
            roles += ["--strata", "site"]
        return [*roles, *(word for name in covariates or self.covariates for word in ("-x", name))]


SHAPES = [
    Shape("days, binary", tied=True, covariates=["group"]),
    Shape("days, continuous x", tied=True, covariates=["a"]),
    Shape("exact times, binary, entry", tied=False, covariates=["group"], entry=True),
    Shape("exact times, continuous x", tied=False, covariates=["a"]),
    Shape("exact times, five x, entry, strata", tied=False, covariates=FIVE[::-1], entry=True, strata=True),
]


def ledger_file(folder: Path, shape: Shape, rows: int, seed: int) -> Path:
    entry, strata = "-entry" if shape.entry else "", "-strata" if shape.strata else ""
    path = folder / f"{rows}-{'days' if shape.tied else 'exact'}{entry}{strata}.csv"
    if not path.exists():
        # In another process, as a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(_write, path, shape, rows, seed).result()
    return path


def timestamp_files(folder: Path, rows: int, seed: int) -> tuple[Path, Path]:
    """One ledger twice: with opened and closed timestamps, and with its times as numbers."""
    random = np.random.default_rng([seed, rows])
    opened = np.datetime64("2024-01-01T00:00:00") + random.integers(0, 50_000_000, rows)
    seconds, group = random.exponential(400_000, rows).astype(int) + 1, np.arange(rows) % 2
    tables = {
        folder / "stamps.csv": {"opened": opened, "closed": opened + seconds, "group": group},
        folder / "numbers.csv": {"time": (seconds / 86400).round(7), "event": np.ones(rows, dtype=int), "group": group},
    }
    for path, columns in tables.items():
        lines = map(",".join, zip(*(column.astype(str).tolist() for column in columns.values()), strict=True))
        path.write_text("\n".join([",".join(columns), *lines, ""]))
    return folder / "stamps.csv", folder / "numbers.csv"


def _write(path: Path, shape: Shape, rows: int, seed: int) -> None:
    random = np.random.default_rng([seed, rows])
    group, others = random.permutation(rows) % 2, random.normal(size=(4, rows)).round(3)
    time = random.exponential(30, rows) / np.exp(0.5 * group + 0.2 * others[0] - 0.3 * others[3]) + 0.001
    time = np.ceil(time).astype(int) if shape.tied else time.round(7)
    columns = {
        "id": np.char.add("C", np.arange(rows).astype(str)),
        "time": time,
        "event": (np.arange(rows) % 10 < 7) * 1,
    }
    columns |= dict(zip(FIVE, [group, *others], strict=True))
    if shape.entry:
        columns["entry"] = (time * 0.9 * random.random(rows) * (random.random(rows) < 0.5)).round(7)
    if shape.strata:
        columns["site"] = random.integers(0, 10 if rows > 100 else 2, rows)
    lines = map(",".join, zip(*(map(str, column.tolist()) for column in columns.values()), strict=True))
    path.write_text("\n".join([",".join(columns), *lines, ""]))
