"""coxtui steps"""

from collections.abc import Iterator
from itertools import chain, count
from typing import Any

import click
import numpy as np

from coxtui.analysis import at_betas
from coxtui.analysis.analysis import Analysis
from coxtui.cli.long_tables import batches, csv_lines, csv_of_rows, json_records, records
from coxtui.cli.options import described, json_option, with_ledger
from coxtui.cli.output import write, write_json, write_utf8
from coxtui.cli.printing import print_parts
from coxtui.cli.values import NUMBERS
from coxtui.document import columns, numbers
from coxtui.document.parts import Row, Sentence
from coxtui.document.text import clip
from coxtui.files.faults import LedgerError
from coxtui.files.ledger import Ledger
from coxtui.model.arrays import Floats, Ints
from coxtui.model.steps import Steps
from coxtui.render.tables import grid
from coxtui.render.text import right
from coxtui.topics.shared.voice import Voice

_STRATUM_WIDTH = 12


@click.command("steps")
@click.option("--beta", type=NUMBERS, help="One value for each term. Default: 0.")
@click.option("--cases", is_flag=True, help="List each risk set's cases too.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV for a spreadsheet.")
@json_option
@with_ledger
def command(ledger: Ledger, beta: list[float] | None, cases: bool, as_csv: bool, as_json: bool) -> None:
    """Print each event time's risk set and part in the likelihood."""
    if as_csv and as_json:
        raise LedgerError("--csv", "choose either --csv or --json")
    steps = at_betas.steps(ledger, beta)
    if as_json:
        listing = ([step] for step in _with_cases(ledger, steps)) if cases else json_records(_columns(ledger, steps))
        head = {"terms": ledger.term_names, "beta": steps.beta.tolist(), "log_likelihood": steps.log_likelihood}
        write_json(described(ledger) | head | {"steps": listing})
    elif as_csv:
        write_utf8(_csv_with_cases(ledger, steps) if cases else csv_lines(_columns(ledger, steps)))
    else:
        _print(ledger, steps, cases)


def _columns(ledger: Ledger, steps: Steps) -> dict[str, Any]:
    risk = ledger.cohort.risk
    first: dict[str, Any] = {"time": steps.time}
    if ledger.strata:
        first["stratum"] = np.array(ledger.strata, dtype=object)[risk.step_stratum[risk.in_time_order]]
    return first | {
        "at_risk": steps.at_risk,
        "events": steps.events,
        "log_weight_sum": steps.log_weight_sum(),
        "log_contribution": steps.log_contribution,
        "running": steps.running,
    }


def _members(ledger: Ledger, steps: Steps, position: int) -> tuple[list[str], list[bool], Floats, Floats]:
    """In file order: ids, whether each ends now, and the logs of weights and shares."""
    cohort = ledger.cohort
    step = int(cohort.risk.in_time_order[position])
    rows: Ints = cohort.risk.members(step)
    rows = rows[np.argsort(cohort.source[rows])]
    ids = [ledger.row_id(row) for row in cohort.source[rows].tolist()]
    return (
        ids,
        (rows < cohort.risk.ending(step).stop).tolist(),
        steps.log_weights(rows),
        steps.log_shares(position, rows),
    )


def _with_cases(ledger: Ledger, steps: Steps) -> Iterator[dict[str, Any]]:
    for position, step in enumerate(chain.from_iterable(records(_columns(ledger, steps)))):
        ids, ends, log_weights, log_shares = _members(ledger, steps, position)
        with np.errstate(over="ignore"):
            weights = [weight if weight < np.inf else None for weight in np.exp(log_weights).tolist()]
        members = zip(ids, ends, weights, np.exp(log_shares).tolist(), strict=True)
        yield step | {
            "risk_set": [dict(zip(("id", "event", "weight", "share"), member, strict=True)) for member in members]
        }


def _csv_with_cases(ledger: Ledger, steps: Steps) -> Iterator[str]:
    return csv_of_rows(step | member for step in _with_cases(ledger, steps) for member in step.pop("risk_set"))


def _print(ledger: Ledger, steps: Steps, cases: bool) -> None:
    """The table is written as it is made, so its widths are fixed beforehand."""
    at = ", ".join(
        f"{numbers.plain(beta)} for {name}" for name, beta in zip(ledger.term_names, steps.beta, strict=True)
    )
    ties = f", with ties by {ledger.cohort.ties.title()}'s method" if ledger.cohort.risk.tied else ""
    print_parts(ledger, Sentence(f"At β = {at}{ties}:"))
    header = [clip(ledger.words.unit, 9), "at risk", "events", "weight sum", "chance", "log", "running"]
    total = max(9, len(numbers.fixed(steps.log_likelihood)))
    widths = [9, 9, 6, 12, 11, total, total]
    if ledger.strata:
        header.insert(1, "stratum".rjust(_STRATUM_WIDTH))
        widths.insert(1, 1)  # its cells come padded, as they may hold wide characters

    line = " ".join(f"%{width}s" for width in widths)  # quicker than str.format
    voice, positions = Voice(Analysis(ledger), 0), count()
    write("\n" + line % tuple(header))
    for batch in batches(_columns(ledger, steps)):
        lines = [line % cells for cells in zip(*_cells(voice, batch), strict=True)]
        if cases:
            for text in lines:
                write(f"{text}\n{_members_table(ledger, steps, next(positions))}\n")
        else:
            write("\n".join(lines))
    write(f"\nLog likelihood {numbers.fixed(steps.log_likelihood, 6)}")


def _cells(voice: Voice, batch: dict[str, Any]) -> Iterator[list[str]]:
    """A column at a time."""
    yield columns.plain(batch["time"], voice.moment)
    if "stratum" in batch:
        padded = {name: right(name, _STRATUM_WIDTH) for name in set(batch["stratum"].tolist())}
        yield list(map(padded.__getitem__, batch["stratum"].tolist()))
    yield columns.counts(batch["at_risk"])
    yield columns.counts(batch["events"])
    yield columns.from_log(batch["log_weight_sum"])
    yield columns.from_log(batch["log_contribution"])
    yield columns.fixed(batch["log_contribution"])
    yield columns.fixed(batch["running"])


def _members_table(ledger: Ledger, steps: Steps, position: int) -> str:
    rows = [
        Row([("▶" if ends else " ").rjust(11), clip(name, 24), numbers.from_log(weight), numbers.from_log(share)])
        for name, ends, weight, share in zip(*_members(ledger, steps, position), strict=True)
    ]
    return grid(["", ledger.words.case, "weight", "share"], rows, text_columns=2).text
