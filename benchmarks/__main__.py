"""Prints the benchmark tables as Markdown."""

import argparse
import compileall
import math
import tempfile
from collections.abc import Iterable
from pathlib import Path

import coxtui
from benchmarks import keys
from benchmarks.analyses import rows_against_r
from benchmarks.classroom import time_classroom
from benchmarks.ledgers import FIVE, SHAPES, Shape, ledger_file, timestamp_files
from benchmarks.processes import COXTUI, peers, run, side_by_side
from benchmarks.scan import scan_seconds

PARTS = ("keys", "commands", "peers", "r", "dates", "scan", "classroom")
COMMANDS = ("steps", "scan", "fit", "curves", "check", "why", "report")


def row(cells: Iterable[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def header(title: str, cells: list[str]) -> None:
    print(f"\n### {title}\n")
    row(cells)
    row(["---"] * len(cells))


def time_keys(folder: Path, shapes: list[Shape], sizes: list[int], seed: int, starts: int) -> None:
    header("Keys, as multiples of the one-line app", ["rows", "ledger", *keys.HEADER])
    for size in sizes:
        for shape in shapes:
            arguments = [str(ledger_file(folder, shape, size, seed)), *shape.flags()]
            row([f"{size:,}", shape.name, *keys.key_ratios(arguments, starts).cells()])


def time_commands(folder: Path, shapes: list[Shape], sizes: list[int], seed: int) -> None:
    header("Commands: seconds (peak MB)", ["rows", "ledger", *COMMANDS])
    for shape in shapes:
        for size in sizes:
            arguments = [str(ledger_file(folder, shape, size, seed)), *shape.flags()]
            timings = (run([*COXTUI, *name.split(), *arguments], 1 if size > 200_000 else 2) for name in COMMANDS)
            row([f"{size:,}", shape.name, *(f"{seconds:.2f} ({megabytes:.0f})" for seconds, megabytes in timings)])
    others = ("ledgers", "learn --list", "worksheet support-queue")
    print("\n" + "; ".join(f"`{name}` {run([*COXTUI, *name.split()], 3)[0]:.2f} s" for name in others))


def time_peers(folder: Path, sizes: list[int], seed: int, python: str | None) -> None:
    header(
        "File to fit with five covariates: seconds",
        ["rows", "ledger", "coxtui", *peers(SHAPES[0], python), "fastest peer ÷ coxtui"],
    )
    for shape in (SHAPES[0], SHAPES[3], SHAPES[4]):
        for size in (size for size in sizes if size >= 1000):
            path, rounds = str(ledger_file(folder, shape, size, seed)), 5 if size > 200_000 else 15
            rivals = [[*command, path] for command in peers(shape, python).values()]
            ours, *theirs = side_by_side([[*COXTUI, "fit", path, *shape.flags(FIVE)], *rivals], rounds, limit=30)
            name = ", ".join(
                part for part in shape.name.split(", ") if part in ("days", "exact times", "entry", "strata")
            )
            shown = [f"{seconds:.2f}" if seconds < math.inf else "over 30" for seconds in theirs]
            row([f"{size:,}", name, f"{ours:.2f}", *shown, f"{min(theirs, default=math.nan) / ours:.1f}"])


def time_dates(folder: Path, rows: int, seed: int) -> None:
    header("File to fit: seconds", ["rows", "timestamps", "numbers", "ratio"])
    stamps, numbers = (run([*COXTUI, "fit", str(path)], 3)[0] for path in timestamp_files(folder, rows, seed))
    row([f"{rows:,}", f"{stamps:.2f}", f"{numbers:.2f}", f"{stamps / numbers:.1f}"])


def time_scan(folder: Path, seed: int) -> None:
    header("Scan of 401 points on 1,000 rows", ["ledger", "coxtui, ms", "plain Python, s", "ratio"])
    for shape in (SHAPES[0], SHAPES[3]):
        ours, plain = scan_seconds(ledger_file(folder, shape, 1000, seed))
        row(["days" if shape.tied else "exact times", f"{ours * 1000:.1f}", f"{plain:.1f}", f"{plain / ours:,.0f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rows", nargs="+", type=int, default=[8, 1000, 100_000, 1_000_000])
    parser.add_argument("--shapes", nargs="+", type=int, choices=range(len(SHAPES)), default=range(len(SHAPES)))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--starts", type=int, default=3, help="of the app, for each row of keys")
    parser.add_argument("--peers-python", help="a Python that has lifelines, survival and polars")
    options = parser.parse_args()
    shapes = [SHAPES[place] for place in options.shapes]
    compileall.compile_dir(Path(coxtui.__file__).parent, quiet=1)  # as an installed copy is
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "keys" in options.only:
            time_keys(folder, shapes, options.rows, options.seed, options.starts)
        if "commands" in options.only:
            time_commands(folder, shapes, options.rows, options.seed)
        if "peers" in options.only:
            time_peers(folder, options.rows, options.seed, options.peers_python)
        if "r" in options.only:
            header("Beside R, at 100,000 rows: seconds", ["work", "coxtui", "R", "R ÷ coxtui"])
            for cells in rows_against_r(folder, 100_000, options.seed):
                row(cells)
        if "dates" in options.only:
            time_dates(folder, max(options.rows), options.seed)
        if "scan" in options.only:
            time_scan(folder, options.seed)
        if "classroom" in options.only:
            time_classroom(folder)


if __name__ == "__main__":
    main()
