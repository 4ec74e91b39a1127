"""coxtui ledgers"""

import click

from coxtui.cli.options import ascii_option, json_option
from coxtui.cli.output import write, write_json
from coxtui.cli.printing import printed_width
from coxtui.files.bundled import bundled_ledgers
from coxtui.files.reading import bundled_ledger
from coxtui.render.blocks import beside, gap, paragraph, stack


@click.command("ledgers")
@json_option
@ascii_option
def command(as_json: bool) -> None:
    """List the bundled ledgers."""
    ledgers = [bundled_ledger(name) for name in bundled_ledgers()]
    entries = [
        {
            "name": ledger.origin.name,
            "title": ledger.title,
            "cases": ledger.cohort.cases.count,
            "events": len(ledger.cohort.risk.event_rows),
            "description": ledger.about.description,
            "source": ledger.about.source,
            "path": str(ledger.origin.path),
        }
        for ledger in ledgers
    ]
    if as_json:
        write_json({"ledgers": entries})
        return
    width, blocks = printed_width() - 21, []
    for entry in entries:
        texts = ("{title}: {cases} cases, {events} events.", "{description}", "Source: {source}")
        about = stack(*(paragraph(text.format_map(entry), width) for text in texts))
        blocks += [beside(paragraph(str(entry["name"]), 19), 19, about), gap()]
    write(stack(*blocks, paragraph("Open one with: coxtui NAME", 40)).text)
