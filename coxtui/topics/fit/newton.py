"""Newton's way to the maximum, one iteration at a time."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from coxtui.document import numbers
from coxtui.document.chart import Axis, Beads, Chart, Layer, Mark, Trace, Upright
from coxtui.document.parts import Beside, Document, Later, LaterWords, Listing, Row, Table, asides, said
from coxtui.document.text import Tone, counted
from coxtui.session import controls, moves
from coxtui.session.commands import Hint, opposites
from coxtui.session.state import State
from coxtui.session.view import PageView
from coxtui.topics.fit import workings
from coxtui.topics.fit.findings import newton_step
from coxtui.topics.fit.words import headline
from coxtui.topics.shared import charts, ratio_words
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.voice import Voice


@dataclass(frozen=True)
class NewtonView(PageView):
    iteration: int = 0


def _iteration(state: State, by: int = 0) -> int:
    last = len(state.analysis.fit().iterations) - 1
    return moves.clamp(moves.clamp(state.own(NewtonView).iteration, 0, last) + by, 0, last)


def _move(state: State, by: int) -> State:
    return state.with_own(NewtonView, iteration=_iteration(state, by))


def document(state: State) -> Document:
    voice, index = Voice.of(state), _iteration(state)
    if state.term in state.analysis.fit().aliased:
        return Document([], said(ratio_words.missing_estimate(voice)), "Newton's method")
    several = "With several terms they all move together; the curve is the likelihood along this step's own line."
    return Document(
        [Beside([[Later(partial(_chart, voice, index))], [_iterations(voice, index)]])],
        [
            LaterWords(lambda: said(_this_step(voice, index))),
            *said(_route(voice, index, len(state.grid))),
            *asides(
                several if state.analysis.cohort.terms > 1 else "",
                "The grid explains. For published work use an established fitter: coxtui code writes the script.",
            ),
        ],
    )


def _iterations(voice: Voice, index: int) -> Table:
    def row(number: int) -> Row:
        each = voice.analysis.fit().iterations[number]
        figures = [numbers.fixed(each.log_likelihood), numbers.signed(each.slope[voice.term])]
        return Row(
            [str(number), voice.fitted(each.beta[voice.term]), *figures],
            Tone.BOLD if number == index else Tone.PLAIN,
            lambda state: state.with_own(NewtonView, iteration=number),
        )

    rows = Listing(index + 1, lambda shown: [row(number) for number in shown], index)
    return Table(["step", "β".rjust(6), "log lik.", "slope"], rows, "Iterations", text_columns=0)


def _chart(voice: Voice, index: int) -> Chart:
    parabola = newton_step(voice.analysis, voice.term, index)
    aim = float(voice.analysis.fit().iterations[index].aim[voice.term])
    top = float(parabola.at(aim))
    layers: list[Layer] = [
        Trace(lambda betas: np.interp(betas, parabola.beta, parabola.log_likelihood)),
        Beads(parabola.at, "+", Tone.FIRST),
        Upright(parabola.start, Tone.KNOB, span=(-np.inf, parabola.height)),
        Upright(aim, Tone.FIRST, span=(-np.inf, top)),
        Mark(aim, top, "◆", Tone.FIRST),
        Mark(parabola.start, parabola.height, "●", Tone.KNOB),
    ]
    return charts.likelihood_chart(
        (f"Log likelihood, and Newton's step {index}", f"Newton's step {index}"),
        Axis("β", (parabola.beta[0], parabola.beta[-1])),
        np.append(parabola.log_likelihood, top),
        layers,
        [("● here", Tone.KNOB), ("+ its parabola", Tone.FIRST), ("◆ the top", Tone.FIRST)],
    )


def _this_step(voice: Voice, index: int) -> str:
    fit, term = voice.analysis.fit(), voice.term
    if index == len(fit.iterations) - 1:
        if not fit.converged:
            return ratio_words.missing_estimate(Voice(voice.analysis, fit.unbounded[0]) if fit.unbounded else voice)
        return (
            f"The slope is 0 and the parabola's top is where we stand: {ratio_words.status(voice)}. {headline(voice)}"
        )
    here, following = fit.iterations[index : index + 2]
    start = "with every term's β at 0" if voice.analysis.cohort.terms > 1 else "at β = 0"
    where = f"At β {voice.fitted(here.beta[term])}," if index else f"The search begins {start}. There"
    move = "Press n to jump there."
    if following.halvings:
        landing = voice.fitted(following.beta[term])
        move = f"That leap overshoots, so it is halved {counted(following.halvings, 'time')}, to {landing}. Press n."
    return (
        f"{where} Newton's method draws the parabola with the curve's height, slope and bend. "
        f"Its top is at {voice.fitted(here.aim[term])}. {move}"
    )


def _route(voice: Voice, index: int, grid_points: int) -> str:
    taken = voice.analysis.fit().iterations[1 : index + 1]
    path = [voice.fitted(each.beta[voice.term]) for each in taken]
    if len(path) > 5:
        path = ["…", *path[-4:]]
    looks = counted(1 + sum(1 + each.halvings for each in taken), "evaluation")
    return f"β so far: {' → '.join(['0', *path])}, from {looks} of the likelihood; the grid takes {grid_points:,}."


PAGE = Page(
    "Newton",
    document,
    (
        opposites(
            controls.STEP_KEYS, controls.ORDER, "iteration", _move, Hint("n", "next iteration"), Hint("p", "previous")
        ),
        opposites(controls.END_KEYS, controls.ENDS, "iteration", _move, by=moves.FAR),
        controls.TIES,
        controls.TERM,
    ),
    view=NewtonView,
    searches=True,
    figures={
        "aim": lambda state: workings.newton_aim(state, _iteration(state)),
        "slope": lambda state: workings.newton_slope(state, _iteration(state)),
        "likelihood": lambda state: workings.newton_height(state, _iteration(state)),
    },
)
