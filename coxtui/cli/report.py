"""The pieces of a command's readable output."""

import shutil

from coxtui.cli.output import write
from coxtui.explain.draw.blocks import Block, gap, paragraph, stack
from coxtui.explain.roles import role_phrases
from coxtui.explain.voice import counted
from coxtui.files.ledger import Ledger


def report_width() -> int:
    return max(60, min(shutil.get_terminal_size((80, 24)).columns, 100)) - 1


def print_report(ledger: Ledger, *parts: Block | str) -> None:
    """The ledger and its roles, then each part, with a blank line between."""
    cohort, words, width = ledger.cohort, ledger.words, report_width()
    size = f"{counted(cohort.cases.count, words.case, words.cases)}, {counted(len(cohort.risk.event_rows), 'event')}"
    top = stack(paragraph(f"{ledger.origin.name}: {size}", width), paragraph(" · ".join(role_phrases(ledger)), width))
    blocks = [paragraph(part, width) if isinstance(part, str) else part for part in parts if part]
    write(stack(top, *(each for block in blocks for each in (gap(), block))).text)
