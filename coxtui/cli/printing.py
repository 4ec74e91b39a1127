"""A command's readable output."""

import shutil

from coxtui.cli.output import write
from coxtui.document.parts import Document, Part
from coxtui.document.text import counted
from coxtui.files.ledger import Ledger
from coxtui.render.blocks import paragraph, spaced, stack
from coxtui.render.terminal import printed
from coxtui.topics.shared.roles import role_phrases


def printed_width() -> int:
    return max(60, min(shutil.get_terminal_size((80, 24)).columns, 100)) - 1


def print_parts(ledger: Ledger, *parts: Part | Document) -> None:
    """The ledger and its roles, then each part."""
    cohort, words, width = ledger.cohort, ledger.words, printed_width()
    size = f"{counted(cohort.cases.count, words.case, words.cases)}, {counted(len(cohort.risk.event_rows), 'event')}"
    top = stack(paragraph(f"{ledger.origin.name}: {size}", width), paragraph(" · ".join(role_phrases(ledger)), width))
    write(spaced([top, printed(parts, width)]).text)
