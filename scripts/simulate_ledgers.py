"""Writes the simulated ledgers. Each one's TOML file states the true effect used here."""

import csv
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLLOW_UP = 30.0

Columns = dict[str, list[object]]


def queue(prefix: str, random: np.random.RandomState, days: NDArray[np.float64]) -> Columns:
    """Cases that would resolve after `days`, unless the export or a transfer cuts them off first."""
    seen_until = np.minimum(random.uniform(4, 80, len(days)), FOLLOW_UP)
    return {
        "case_id": [f"{prefix}{number:03}" for number in range(1, len(days) + 1)],
        "day": np.maximum(np.minimum(days, seen_until), 0.01).round(2).tolist(),
        "resolved": (days <= seen_until).astype(int).tolist(),
    }


def severity(random: np.random.RandomState, size: int = 400) -> Columns:
    """Priority has a hazard ratio of 1.6 and severity one of 0.2, but severe cases get most of the priority."""
    severe = random.rand(size) < 0.5
    priority = random.rand(size) < np.where(severe, 0.85, 0.15)
    days = random.exponential(5, size) / (1.6**priority * 0.2**severe)
    return queue("S", random, days) | {"priority": (priority * 1).tolist(), "severe": (severe * 1).tolist()}


def late_priority(random: np.random.RandomState, size: int = 240) -> Columns:
    """Cases are escalated at a random time if they are still open, and it changes nothing."""
    columns = queue("L", random, random.exponential(8, size))
    escalated = (0.5 + random.exponential(8, size)).round(2)
    return columns | {"escalated": [at if at < day else "" for at, day in zip(escalated, columns["day"], strict=True)]}


def crossing(random: np.random.RandomState, size: int = 240) -> Columns:
    """Priority has a hazard ratio of 2.5 up to day 4, and 0.4 after it."""
    priority = random.rand(size) < 0.5
    standard_days = random.exponential(10, size)
    priority_days = np.where(standard_days < 4 * 2.5, standard_days / 2.5, 4 + (standard_days - 4 * 2.5) / 0.4)
    return queue("X", random, np.where(priority, priority_days, standard_days)) | {"priority": (priority * 1).tolist()}


def month(prefix: str, random: np.random.RandomState, pace: float, size: int = 240) -> Columns:
    """Priority has a hazard ratio of 2, and each point of complexity one of 0.7; `pace` scales every hazard."""
    priority = random.rand(size) < 0.4
    complexity = random.randint(1, 10, size)
    days = random.exponential(6, size) / (pace * 2.0**priority * 0.7 ** (complexity - 5))
    return queue(prefix, random, days) | {"priority": (priority * 1).tolist(), "complexity": complexity.tolist()}


def teams(random: np.random.RandomState, size: int = 400) -> Columns:
    """Priority has a hazard ratio of 2.5 in billing and 1 in technical. The office, large or small, changes nothing."""
    priority, billing = np.arange(size) % 2 == 0, random.rand(size) < 0.5
    days = random.exponential(8, size) / np.where(priority & billing, 2.5, 1.0)
    return queue("T", random, days) | {
        "priority": (priority * 1).tolist(),
        "team": np.where(billing, "billing", "technical").tolist(),
        "office": np.where(random.rand(size) < 0.88, "main", "branch").tolist(),
    }


def export(random: np.random.RandomState, size: int = 300) -> Columns:
    """As a help desk exports it on 31 March. High priority has a hazard ratio of 1.8, and the Tech team one of 0.6."""
    high, technical = random.rand(size) < 0.35, random.rand(size) < 0.5
    solved = np.ceil(random.exponential(12, size) / (1.8**high * 0.6**technical))
    withdrawn, age = np.ceil(random.exponential(80, size)), random.randint(1, 60, size)
    days = np.minimum(solved, withdrawn).astype(int)
    created, is_open = np.datetime64("2026-03-31") - age.astype("m8[D]"), days > age
    return {
        "Id": [f"R{number}" for number in range(1, 1 + size)],
        "Created": created.astype(str).tolist(),
        "Closed": np.where(is_open, "", (created + days.astype("m8[D]")).astype(str)).tolist(),
        "Status": np.select([is_open, solved <= withdrawn], ["Open", "Solved"], "Withdrawn").tolist(),
        "Priority": np.where(high, "High", "Normal").tolist(),
        "Team": np.where(technical, "Tech", "Sales").tolist(),
        "Replies": random.poisson(0.5 * np.minimum(days, age)).tolist(),
    }


def write_all(folder: Path) -> None:
    # RandomState's streams are frozen, so every version of numpy writes the same files.
    ledgers = {
        "queue-severity": severity(np.random.RandomState(1)),
        "queue-late-priority": late_priority(np.random.RandomState(2)),
        "queue-crossing": crossing(np.random.RandomState(3)),
        "queue-march": month("M", np.random.RandomState(4), pace=1.0),
        "queue-april": month("A", np.random.RandomState(5), pace=0.4),
        "queue-teams": teams(np.random.RandomState(15)),
        "queue-export": export(np.random.RandomState(7)),
    }
    for name, columns in ledgers.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([list(columns), *zip(*columns.values(), strict=True)])


if __name__ == "__main__":
    write_all(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent / "ledgers")
