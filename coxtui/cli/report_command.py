"""coxtui report"""

from pathlib import Path

import click

from coxtui.cli.options import later_option, term_option, with_ledger
from coxtui.cli.output import say, write
from coxtui.cli.printing import printed_width
from coxtui.cli.values import NUMBER, TIME, Parsed
from coxtui.export.report import check_path, save_report
from coxtui.files.ledger import Ledger
from coxtui.render.terminal import printed
from coxtui.session.opening import find_later, study
from coxtui.session.typed_numbers import TypedTime
from coxtui.topics.report.contents import asking, report
from coxtui.topics.shared.claims import require_answers
from coxtui.topics.shared.voice import Voice


@click.command("report")
@click.option(
    "--horizon", "horizons", type=TIME, metavar="H", multiple=True, help="A time to count by. Repeat for up to 4."
)
@click.option(
    "--cost", type=NUMBER, metavar="PER_UNIT", help="What one case costs for each unit of time before its event."
)
@click.option(
    "-o",
    "--output",
    type=Parsed("file", lambda text: check_path(Path(text))),
    help="An .html or .md file. Default: print it.",
)
@term_option
@later_option
@with_ledger
def command(
    ledger: Ledger,
    horizons: tuple[TypedTime, ...],
    cost: float | None,
    output: Path | None,
    term: str | None,
    later: str | None,
) -> None:
    """Write the answer on one page, for someone who does not know the subject."""
    state = study(ledger, term, later=find_later(ledger, later))
    require_answers(Voice.of(state))
    asked = asking(state, horizons, cost)
    if output is None:
        write(printed(report(state, asked), printed_width()).text)
    else:
        save_report(state, asked, output)
        say(f"saved {output}")
