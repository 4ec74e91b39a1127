"""coxtui simulate"""

import click

from coxtui.cli.options import ascii_option, json_option
from coxtui.cli.output import say, showing_progress, write, write_json, write_utf8
from coxtui.cli.values import NUMBER
from coxtui.files.faults import LedgerError
from coxtui.model.refusal import Refusal
from coxtui.model.simulation import Flaw, Truth
from coxtui.model.studies import Studies, events_needed, formula_power, simulate
from coxtui.topics.lab.findings import Design, study
lazy from coxtui.cli.printing import printed_width
lazy from coxtui.render.terminal import printed
lazy from coxtui.topics.lab.ledger import REMEDIES, columns
lazy from coxtui.topics.lab.summary import summary


@click.command("simulate")
@click.option("--hr", type=NUMBER, default=Truth.hr, show_default=True, metavar="H", help="The true hazard ratio.")
@click.option("--cases", type=int, default=Truth.cases, show_default=True, metavar="N", help="In each study.")
@click.option("--censored", type=NUMBER, default=Truth.censored, show_default=True, metavar="SHARE", help="On average.")
@click.option("--flaw", type=click.Choice([flaw.value for flaw in Flaw]), default="none", help="Break an assumption.")
@click.option("--remedy", is_flag=True, help="Analyse the studies in the way that allows for the flaw.")
@click.option("--studies", "count", type=int, default=1000, show_default=True, metavar="S", help="How many to draw.")
@click.option("--seed", type=click.IntRange(min=0), default=1, show_default=True, metavar="K")
@click.option("--csv", "as_csv", is_flag=True, help="Print the first study, as a ledger.")
@json_option
@ascii_option
def command(
    hr: float, cases: int, censored: float, flaw: str, remedy: bool, count: int, seed: int, as_csv: bool, as_json: bool
) -> None:
    """Draw many studies from a known truth, and see what they find."""
    try:
        design = Design(Truth(hr, cases, censored, Flaw(flaw)), seed, remedy)
        if remedy and not design.truth.flaw.has_remedy:
            raise Refusal("--remedy needs --flaw case-mix or late-assignment; dropout has none")
        if as_csv and as_json:
            raise Refusal("give either --csv or --json")
        if as_csv:
            _write_csv(design)
            return
        with showing_progress("Drawing"):
            studies = simulate(design.truth, seed, count, remedy)
    except Refusal as error:
        raise LedgerError("simulate", str(error)) from None
    if as_json:
        write_json(_described(design, studies))
    else:
        _print(design, studies)


def _write_csv(design: Design) -> None:
    cells = columns(study(design, 0))
    if design.remedy:
        say(f"note: for the remedy, open it with {' '.join(REMEDIES[design.truth.flaw].flags())}")
    write_utf8(",".join(row) + "\n" for row in [list(cells), *zip(*cells.values(), strict=True)])


def _described(design: Design, studies: Studies) -> dict[str, object]:
    truth = design.truth
    return {
        "hr": truth.hr,
        "cases": truth.cases,
        "censored": truth.censored,
        "flaw": truth.flaw,
        "remedy": design.remedy,
        "seed": design.seed,
        "studies": len(studies),
        "without_estimate": int((~studies.estimated).sum()),
        "mean_events": studies.mean_events,
        "mean_beta": studies.mean_beta,
        "coverage": studies.coverage,
        "power": studies.power,
        "formula_power": formula_power(truth.beta, studies.mean_events),
        "events_needed": events_needed(truth.beta),
        "first": {"beta": float(studies.beta[0]), "se": float(studies.se[0])},
    }


def _print(design: Design, studies: Studies) -> None:
    write(printed(summary(design, studies), printed_width()).text)
