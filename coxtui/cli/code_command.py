"""coxtui code"""

import click

from coxtui.cli.options import with_ledger
from coxtui.cli.output import write_utf8
from coxtui.export.scripts.lifelines import lifelines_script
from coxtui.export.scripts.r import r_script
from coxtui.export.scripts.recipe import recipe
from coxtui.files.ledger import Ledger

WRITERS = {"r": r_script, "lifelines": lifelines_script}


@click.command("code")
@click.option("--for", "target", type=click.Choice(list(WRITERS), case_sensitive=False), required=True)
@with_ledger
def command(ledger: Ledger, target: str) -> None:
    """Print a script that fits the same model in R or lifelines."""
    write_utf8([WRITERS[target](recipe(ledger))])
