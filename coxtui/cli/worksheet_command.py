"""coxtui worksheet"""

import click

from coxtui.cli.options import term_option, with_ledger
from coxtui.cli.output import wants_ascii, write_utf8
from coxtui.cli.values import NUMBER
from coxtui.export.worksheet import check_size, sampled, worksheet
from coxtui.files.ledger import Ledger
from coxtui.render.markdown import markdown
from coxtui.render.text import to_ascii
from coxtui.session import moves
from coxtui.session.opening import study


@click.command("worksheet")
@click.option("--beta", type=NUMBER, metavar="B", help="The beta to work at. Default: the grid's best.")
@click.option("--answers", is_flag=True, help="Print the answer key.")
@click.option("--events", type=click.IntRange(min=1), metavar="N", help="Use a random sample of cases with N events.")
@click.option("--seed", type=click.IntRange(min=0), metavar="K", help="Another sample, or other numbers.")
@term_option
@with_ledger
def command(
    ledger: Ledger, beta: float | None, answers: bool, events: int | None, seed: int | None, term: str | None
) -> None:
    """Print a Markdown exercise to fill in by hand."""
    state = study(ledger, term)
    if events is None and seed is None:
        check_size(state)
    state = moves.best_beta(state) if beta is None else moves.set_beta(state, beta)
    if events is not None or seed is not None:
        state = sampled(state, events, seed or 0)
        check_size(state)
    text = markdown(worksheet(state, answers))
    write_utf8([to_ascii(text) if wants_ascii() else text])
