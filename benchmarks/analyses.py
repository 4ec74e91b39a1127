"""Commands beside the same work in R, as whole processes."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.ledgers import FIVE, SHAPES, ledger_file
from benchmarks.processes import COXTUI, run

_READ = "library(survival); d <- data.table::fread(commandArgs(TRUE)[1]); "
_MODEL = f"Surv(time, event) ~ {' + '.join(FIVE)}"
_TERMS = [word for name in FIVE for word in ("-x", name)]
_AT = [word for name in FIVE for word in ("--at", f"{name}=1")]

# A name, coxtui's words, and R's program.
_WORK = [
    ("robust fit", ["fit", *_TERMS, "--cluster", "team"], f"print(coxph({_MODEL}, d, cluster = team))"),
    (
        "predict",
        ["predict", *_TERMS, *_AT, "--versus", "group=0", "--horizon", "20"],
        f"print(summary(survfit(coxph({_MODEL}, d), data.frame(group = 1:0, a = 1, b = 1, c = 1, d = 1)), "
        "times = 20, rmean = 20))",
    ),
    (
        "competing curves",
        [
            "curves",
            "-x",
            "group",
            "--event",
            "ending",
            "--event-value",
            "won",
            "--competing",
            "lost",
            "--horizon",
            "20",
        ],
        "d$ending <- factor(d$ending, c('open', 'won', 'lost')); "
        "print(summary(survfit(Surv(time, ending) ~ group, d), times = 20, rmean = 20)); "
        "print(survdiff(Surv(time, ending == 'won') ~ group, d)); "
        "print(coxph(Surv(time, ending == 'won') ~ group, d)); print(coxph(Surv(time, ending == 'lost') ~ group, d))",
    ),
    (
        "check",
        ["check", *_TERMS],
        f"f <- coxph({_MODEL}, d); print(cox.zph(f)); print(apply(abs(resid(f, 'dfbeta')), 2, max)); print(drop1(f)); "
        "for (x in c('a', 'b', 'c', 'd')) print(anova(f, update(f, paste('. ~ . -', x, '+ splines::ns(', x, ', 3)'))))",
    ),
]
_SIMULATE = """library(survival); set.seed(1); x <- matrix(rep(c(1, 0), 100)); control <- coxph.control()
found <- vapply(1:10000, function(study) {
  days <- rexp(200, 0.1 * 2^x); seen <- rexp(200, 0.06)
  f <- coxph.fit(x, cbind(pmin(days, seen), days < seen), NULL, NULL, 0, control, NULL, "efron", NULL, resid = FALSE)
  c(f$coefficients, sqrt(f$var))
}, numeric(2))
print(mean(abs(found[1, ] - log(2)) < 1.96 * found[2, ]))"""
_REPEATS, _LIMIT = 3, 60


def _with_teams_and_endings(source: Path, seed: int) -> Path:
    path, random = source.with_stem(f"{source.stem}-teams"), np.random.default_rng(seed)
    with source.open() as lines, path.open("w", newline="") as file:
        rows, writer = csv.reader(lines), csv.writer(file)
        writer.writerow([*next(rows), "team", "ending"])
        for row in rows:
            ending = "open" if row[2] == "0" else ("won", "won", "lost")[random.integers(3)]
            writer.writerow([*row, f"T{random.integers(500)}", ending])
    return path


def _row(name: str, ours: list[str], theirs: list[str]) -> list[str]:
    own, other = run([*COXTUI, *ours], _REPEATS)[0], run(["Rscript", "-e", *theirs], _REPEATS, _LIMIT)[0]
    if other > _LIMIT:
        return [name, f"{own:.2f}", f"over {_LIMIT}", f"over {_LIMIT / own:.0f}"]
    return [name, f"{own:.2f}", f"{other:.2f}", f"{other / own:.1f}"]


def rows_against_r(folder: Path, rows: int, seed: int) -> Iterator[list[str]]:
    for shape, times in ((SHAPES[0], "days"), (SHAPES[3], "exact times")):
        path = str(_with_teams_and_endings(ledger_file(folder, shape, rows, seed), seed))
        for name, (command, *flags), program in _WORK:
            yield _row(f"{name}, {times}", [command, path, *flags], [_READ + program, path])
    yield _row("10,000 studies of 200 cases", ["simulate", "--studies", "10000"], [_SIMULATE])
