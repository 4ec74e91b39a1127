"""Headings, sentences, tables and a chart as one HTML file, which runs nothing and fetches nothing."""

import re
from collections.abc import Sequence
from itertools import repeat

from coxtui.document.chart import Chart
from coxtui.document.parts import Heading, Listing, Sentence, Table, Verbatim
from coxtui.document.text import Tone, fullest
from coxtui.render.svg import COLOURS, svg, text

type HtmlPart = Heading | Sentence | Table | Chart | Verbatim

_STYLE = """
:root { color-scheme: light }
body { max-width: 46rem; margin: 2.5rem auto; padding: 0 1rem; background: #fff; color: #1c2127;
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0 0 .6em; font-size: 1.6em; line-height: 1.2 }
h1 + p { padding-left: .7em; border-left: 4px solid #c2500a; font-size: 1.15em; font-weight: 600 }
h2 { margin: 1.3em 0 .3em; font-size: 1.1em; break-after: avoid }
p { margin: .5em 0 }
figure { margin: 1.1em 0 0; break-inside: avoid }
figcaption { margin-bottom: .3em; font-weight: 600 }
svg { display: block; width: 100% }
.wide { margin: .8em 0; overflow-x: auto }
tr { break-inside: avoid }
table { width: 100%; border-collapse: collapse; font-size: .93em; font-variant-numeric: tabular-nums;
  overflow-wrap: break-word }
th, td { padding: .25em .4em; border-bottom: 1px solid #dfe3e8; text-align: right }
th:first-child { padding-left: 0; text-align: left }
thead th { border-bottom-color: #1c2127 }
tbody th { font-weight: 400; white-space: nowrap }
small { color: #5c6570; white-space: nowrap }
pre { margin: .5em 0; padding: .5em .7em; background: #f3f5f7; font-size: .85em; white-space: pre-wrap }
@page { margin: 15mm }
@media print {
  body { max-width: none; margin: 0; font-size: 9.5pt; line-height: 1.3 }
  svg { max-height: 58mm }
  .wide { overflow-x: visible }
  th, td { padding-block: .15em }
}
"""


def html(parts: Sequence[HtmlPart]) -> str:
    title = next(fullest(part.title) for part in parts if isinstance(part, Heading))
    head = [
        '<meta charset="utf-8">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{text(title)}</title>",
        f"<style>{_STYLE}</style>",
    ]
    return "\n".join(
        [
            "<!doctype html>",
            '<html lang="en">',
            "<head>",
            *head,
            "</head>",
            "<body>",
            *map(_part, parts),
            "</body>",
            "</html>",
            "",
        ]
    )


def _part(part: HtmlPart) -> str:
    match part:
        case Heading():
            return f"<h{part.level}>{text(fullest(part.title))}</h{part.level}>"
        case Sentence():
            return f"<p>{text(part.text)}</p>"
        case Verbatim():
            return f"<pre>{text(part.text)}</pre>"
        case Chart():
            return (
                f"<figure><figcaption>{text(fullest(part.title))}</figcaption>{svg(part, fullest(part.title))}</figure>"
            )
        case Table():
            return _table(part)


def _figure(cell: str) -> str:
    """An interval in brackets is set smaller."""
    return re.sub(r"\(.*\)$", r"<small>\g<0></small>", text(cell))


def _table(table: Table) -> str:
    assert not isinstance(table.rows, Listing)
    header = []
    for cell, tone in zip(table.header, table.header_tones or repeat(Tone.PLAIN), strict=False):
        colour = f' style="color: {COLOURS[tone]}"' if tone in COLOURS else ""
        header.append(f'<th scope="col"{colour}>{text(cell)}</th>')
    rows = []
    for row in table.rows:
        figures = "".join(f"<td>{_figure(cell)}</td>" for cell in row.cells[1:])
        rows.append(f'<tr><th scope="row">{text(row.cells[0])}</th>{figures}</tr>')
    head, body = "".join(header), "".join(rows)
    return f'<div class="wide"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
