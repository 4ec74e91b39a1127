"""coxtui scan"""

import click

from coxtui.cli.options import described, grid_option, json_option, refusing, term_option, with_ledger
from coxtui.cli.output import write_json
from coxtui.files.ledger import Ledger
from coxtui.model.distributions import exp
from coxtui.model.grid import Grid, Scan
from coxtui.state.opening import with_view
from coxtui.state.state import State


@click.command("scan")
@grid_option
@term_option
@json_option
@with_ledger
def command(ledger: Ledger, grid: Grid | None, term: str | None, as_json: bool) -> None:
    """Print the log likelihood across a grid of beta.

    With several terms one is scanned, and the others stay at their fitted values.
    """
    with refusing(ledger):
        state = with_view(State.of(ledger), term=term, grid=grid)
    scan = state.analysis.scan(state.term, state.grid)
    if not as_json:
        _print(state, scan)
        return
    best = {
        "beta": scan.best,
        "hr": exp(scan.best),
        "log_likelihood": scan.log_likelihood[scan.best_index],
        "at_edge": scan.at_edge,
    }
    values = {"beta": iter([scan.grid.points.tolist()]), "log_likelihood": iter([scan.log_likelihood.tolist()])}
    write_json(described(ledger) | {"term": ledger.term_names[state.term], **values, "best": best})


def _print(state: State, scan: Scan) -> None:
    from coxtui.cli.report import print_report, report_width
    from coxtui.explain import fit_words, numbers
    from coxtui.explain.draw.blocks import table
    from coxtui.explain.likelihood_plot import LikelihoodPlot
    from coxtui.explain.voice import Voice

    voice, last, values = Voice(state), len(scan.grid) - 1, scan.log_likelihood
    chart = LikelihoodPlot.of_scan(scan, report_width(), 10)
    shown = sorted({*range(0, last, -(-last // 20)), last, scan.best_index})
    rows = [
        [
            voice.beta(beta := float(scan.grid.points[n])),
            voice.ratio(beta),
            numbers.fixed(values[n], 6),
            "◀" * (n == scan.best_index),
        ]
        for n in shown
    ]
    if scan.flat:
        verdict = "The likelihood is the same at every β, so there is no best."
    elif scan.at_edge:
        verdict = (
            f"The curve is still rising at the grid's edge, β = {voice.beta(scan.best)}, "
            "so that is not the answer. Widen it with --grid, or use coxtui fit."
        )
    else:
        chart.mark_peak(scan.best, values[scan.best_index])
        verdict = (
            f"The best of {last + 1:,} grid points is β = {voice.beta(scan.best)}: "
            f"HR {voice.ratio(scan.best)}, log likelihood {numbers.fixed(values[scan.best_index], 6)}."
        )
    held = fit_words.others_held(state)
    title = (
        f"Log likelihood against β for {voice.term_name}{f'; {held}' * bool(held)}."
        + " --json has every point." * (len(shown) <= last)
    )
    print_report(
        state.ledger, title, chart.over_axis(), table(["β", "HR", "log likelihood", ""], rows, text_columns=0), verdict
    )
