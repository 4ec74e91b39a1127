"""A scan of the grid, as the scan command prints it."""

from coxtui.document import numbers
from coxtui.document.chart import Axis, Layer
from coxtui.document.parts import Part, Row, Sentence, Table
from coxtui.model.grid import Scan
from coxtui.topics.shared import charts, ratio_words
from coxtui.topics.shared.voice import Voice
from coxtui.topics.step.findings import Shape, shape_of

LISTED_POINTS = 20


def scan_summary(voice: Voice, scan: Scan) -> list[Part]:
    last = len(scan.grid) - 1
    listed = sorted({*range(0, last, -(-last // LISTED_POINTS)), last, scan.best_index})
    lead = f"Log likelihood against β for {voice.term_name}"
    if held := ratio_words.others_held(voice):
        lead += f"; {held}"
    if len(listed) <= last:
        lead += ". --json has every point"
    layers: list[Layer] = [charts.scan_trace(scan)]
    if scan.has_peak:
        layers.append(charts.best_mark(scan))
    return [
        Sentence(f"{lead}."),
        charts.likelihood_chart("", Axis("β", charts.grid_range(scan)), scan.log_likelihood, layers),
        Table(["β", voice.hr, "log likelihood", ""], [_row(voice, scan, index) for index in listed], text_columns=0),
        Sentence(_verdict(voice, scan)),
    ]


def _row(voice: Voice, scan: Scan, index: int) -> Row:
    beta, value = float(scan.grid.points[index]), numbers.fixed(scan.log_likelihood[index], 6)
    return Row([voice.beta(beta), voice.ratio(beta), value, "◀" if index == scan.best_index else ""])


def _verdict(voice: Voice, scan: Scan) -> str:
    best = voice.beta(scan.best)
    if voice.analysis.cohort.terms > 1 and voice.term in voice.analysis.fit().unbounded:
        return f"No point of this grid is the answer. {ratio_words.missing_estimate(voice)}"
    if shape_of(scan) is Shape.FLAT:
        return "The likelihood is the same at every β, so there is no best."
    if shape_of(scan) is Shape.RISING_AT_EDGE:
        return (
            f"The curve is still rising at the grid's edge, β = {best}, so that is not the answer. "
            "Widen it with --grid, or use coxtui fit."
        )
    return (
        f"The best of {len(scan.grid):,} grid points is β = {best}: "
        f"{voice.hr} {voice.ratio(scan.best)}, log likelihood {numbers.fixed(scan.log_likelihood[scan.best_index], 6)}."
    )
