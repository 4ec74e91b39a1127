"""coxtui scan"""

import click

from coxtui.cli.options import described, grid_option, json_option, term_option, with_ledger
from coxtui.cli.output import write_json
from coxtui.cli.printing import print_parts
from coxtui.files.ledger import Ledger
from coxtui.model.distributions import exp
from coxtui.model.grid import Grid
from coxtui.session import moves
from coxtui.session.opening import study
from coxtui.topics.shared.voice import Voice
from coxtui.topics.step.summary import scan_summary


@click.command("scan")
@grid_option
@term_option
@json_option
@with_ledger
def command(ledger: Ledger, grid: Grid | None, term: str | None, as_json: bool) -> None:
    """Print the log likelihood across a grid of beta.

    With several terms one is scanned, and the others stay at their fitted values.
    """
    state = study(ledger, term)
    if grid:
        state = moves.set_grid(state, grid)
    scan = state.analysis.scan(state.term, state.grid)
    if not as_json:
        print_parts(ledger, *scan_summary(Voice.of(state), scan))
        return
    best = {
        "beta": scan.best,
        "hr": exp(scan.best),
        "log_likelihood": scan.log_likelihood[scan.best_index],
        "at_edge": scan.at_edge,
    }
    values = {"beta": iter([scan.grid.points.tolist()]), "log_likelihood": iter([scan.log_likelihood.tolist()])}
    write_json(described(ledger) | {"term": ledger.term_names[state.term], **values, "best": best})
