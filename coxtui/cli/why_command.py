"""coxtui why"""

import inspect
from dataclasses import replace

import click
import numpy as np

from coxtui.analysis import at_betas
from coxtui.analysis.analysis import Analysis
from coxtui.cli.options import horizon_option, json_option, term_option, with_ledger
from coxtui.cli.output import write, write_json
from coxtui.cli.printing import print_parts, printed_width
from coxtui.cli.values import NUMBERS, Parsed
from coxtui.document.parts import said
from coxtui.document.text import capital
from coxtui.export.unfolded import Unfolded, unfolded
from coxtui.files.ledger import Ledger
from coxtui.model.refusal import Refusal
from coxtui.render.blocks import Block
from coxtui.render.outline import outline_line
from coxtui.screen.portable import PortableView
from coxtui.session import moves
from coxtui.session.opening import study
from coxtui.session.state import State
from coxtui.session.typed_numbers import TypedTime
from coxtui.topics.figures import FIGURES, Asked
from coxtui.topics.shared import charts, follow_up, ratio_words
from coxtui.topics.shared.voice import Voice

EVERY_LEVEL = 1000


def _depth(text: str) -> int:
    if text != "all" and not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Refusal(f"{text!r} is neither a whole number nor all")
    return EVERY_LEVEL if text == "all" else int(text)


@click.command("why")
@click.option("--step", type=int, metavar="N", help="The event time, from 1. Default: the first.")
@click.option("--beta", type=NUMBERS, help="For the term, or one value for each term. Default: the fit.")
@click.option("--case", metavar="ID", help="Default: the case that ends at that step.")
@click.option("--group", metavar="G", help="The curve, by its value or label. Default: the one that the term is about.")
@click.option("--depth", type=Parsed("n|all", _depth), help="How many levels of parts to open.")
@term_option
@horizon_option
@json_option
@with_ledger
def command(
    ledger: Ledger,
    figure: str,
    step: int | None,
    beta: list[float] | None,
    case: str | None,
    group: str | None,
    depth: int | None,
    term: str | None,
    horizon: TypedTime | None,
    as_json: bool,
) -> None:
    """Open a figure into its arithmetic, down to the ledger's cells.

    \b
    coxtui why veterans weight --case 107
    coxtui why leukemia survival --group placebo --horizon 8
    coxtui why leukemia slope --depth 2     (why the fitted beta is what it is)
    """
    if figure not in FIGURES:
        raise Refusal(f"there is no figure {figure!r}; the figures are {', '.join(FIGURES)}")
    state = PortableView(step=step, case=case).shown_in(_at_beta(study(ledger, term, horizon), beta))
    if case is not None and state.case is None:
        raise Refusal(f"case {case!r} is left out of the model")
    if step is None:
        state = _at_first_sum(state)
    make, follows_beta = FIGURES[figure]
    if follows_beta and beta is None and not state.shows_fit:
        raise Refusal(f"{ratio_words.missing_estimate(Voice.of(state))} Give a value to try with --beta")
    time = state.time if horizon is None and step is not None else state.horizon
    working = make(Asked(state, _group(state, group), time))
    whole = unfolded(working, depth)
    if as_json:
        write_json(whole.as_json())
        return
    print_parts(ledger, *said(working.meaning, f"{capital(charts.at_beta(state))}:" if follows_beta else ""))
    _print(whole)


command.help = f"{inspect.cleandoc(command.help or '')}\n\nFIGURE is one of: {', '.join(FIGURES)}."
command.params.append(click.Argument(["figure"], default="chance"))


def _at_beta(state: State, beta: list[float] | None) -> State:
    if beta is None:
        return state
    if len(beta) > 1:
        analysis = Analysis(state.ledger, supposed=at_betas.steps(state.ledger, beta).beta)
        return moves.set_beta(replace(state, analysis=analysis), beta[state.term])
    return moves.set_beta(state, beta[0])


def _at_first_sum(state: State) -> State:
    """A case that enters late, or is in another stratum, is not in the first one."""
    runs = [] if state.case is None else follow_up.sums_of(state.analysis, state.case)
    if not runs:
        return state
    return moves.go_to_event(state, int(np.argmax(state.analysis.risk.in_time_order == runs[0].start)))


def _group(state: State, name: str | None) -> int:
    voice, groups = Voice.of(state), state.groups
    if name is None:
        return state.pair[0]
    for names in (groups.labels, [voice.label(each) for each in range(len(groups))]):
        if name in names:
            return names.index(name)
    raise Refusal(f"{voice.name} has no group {name!r}; its groups are {', '.join(groups.labels[:20])}")


def _print(whole: Unfolded) -> None:
    width = printed_width()
    write("\n" + Block([outline_line(line, width, whole=True) for line in whole.lines()]).text)
