"""coxtui worksheet"""

import click

from coxtui.cli.options import NUMBER, refusing, term_option, with_ledger
from coxtui.cli.output import wants_ascii, write_utf8
from coxtui.explain.draw.text import to_ascii
from coxtui.explain.worksheet import check_size, worksheet
from coxtui.files.ledger import Ledger
from coxtui.state.opening import with_view
from coxtui.state.state import State


@click.command("worksheet")
@click.option("--beta", type=NUMBER, metavar="B", help="The beta to work at. Default: the grid's best.")
@click.option("--answers", is_flag=True, help="Print the answer key.")
@term_option
@with_ledger
def command(ledger: Ledger, beta: float | None, answers: bool, term: str | None) -> None:
    """Print a Markdown exercise to fill in by hand."""
    with refusing(ledger):
        state = with_view(State.of(ledger), term=term)
        check_size(state)
        state = with_view(state, beta=state.analysis.scan(state.term, state.grid).best if beta is None else beta)
    text = worksheet(state, answers)
    write_utf8([to_ascii(text) if wants_ascii() else text])
