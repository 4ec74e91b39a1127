"""Two cases' values, with what the model predicts for each."""

from collections.abc import Callable
from functools import partial

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.intervals import Compared
from coxtui.analysis.support import Unsupported
from coxtui.analysis.supposing import contrast
from coxtui.document.parts import (
    Beside,
    Document,
    Later,
    LaterWords,
    Listing,
    Part,
    Row,
    Sentence,
    Table,
    Withheld,
    about_keys,
    asides,
)
from coxtui.document.text import Tone, clip
from coxtui.document.working import Working
from coxtui.model.refusal import Refusal
from coxtui.session import controls
from coxtui.session.state import State
from coxtui.topics.compare import findings, settings, view, words
from coxtui.topics.shared import charts, claims, interval_words, zoom
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import margins, modelled, ratio
from coxtui.topics.workings.sides import Maker, differing

TITLE = "Two cases"


def _prediction(state: State) -> findings.Prediction:
    return findings.prediction(state.analysis, *view.sides(state), state.horizon)


def _shown_until(state: State) -> float:
    return zoom.shown_until(state, view.CompareView, charts.around_horizon(state))


def document(state: State) -> Document:
    voice, sides = Voice.of(state), view.sides(state)
    if unsupported := state.analysis.support.probabilities:
        return claims.withheld_page(voice, TITLE, unsupported)
    picture: list[Part] = [_values(state)]
    general: list[Sentence] = []
    if not all(curves.supposed_reach(state.analysis, side, None).withheld for side in sides):
        chart = Later(lambda: words.chart(voice, sides, state.horizon, _shown_until(state)))
        figures = Later(lambda: words.table(voice, sides, _prediction(state), state.horizon), 3)
        picture = [Beside([[chart], picture]), figures]
        general = asides(
            "An interval says how unsure the model is of a probability. "
            f"It is not the range of one {voice.words.case}'s outcomes.",
            interval_words.what_must_hold(voice),
        )

    def sentences() -> list[Sentence | Withheld]:
        found = _prediction(state)
        return [words.ratio(voice, found), *words.limits(voice, sides, found)]

    return Document(
        picture,
        [
            LaterWords(sentences),
            *general,
            *about_keys("c copies the case that is selected on Step. d leaves a column as each case has it."),
        ],
        steady_lines=3,
    )


def _values(state: State) -> Table:
    names, (place, side) = settings.settable(state.ledger), view.cursor(state)
    written, sides = [view.written(state, each) for each in (0, 1)], view.sides(state)
    beyond = [{variable.name for variable in findings.outside(state.analysis, each)} for each in sides]

    def cell(index: int, own: int) -> str:
        text = clip(written[own].get(names[index]) or "as is", 10) + ("!" if names[index] in beyond[own] else "")
        return f"[{text}]" if (index, own) == (place, side) else f" {text} "

    def row(index: int) -> Row:
        cells = [clip(names[index], 14), cell(index, 0), cell(index, 1)]
        return Row(cells, Tone.BOLD if index == place else Tone.PLAIN, partial(view.choose, column=index))

    header = ["", *(f"{name} ".rjust(7) for name in words.NAMES)]
    rows = Listing(len(names), lambda shown: [row(index) for index in shown], place)
    return Table(header, rows, "Their values", header_tones=[Tone.DIM, *words.TONES])


def _probability(side: int, state: State) -> Working:
    return modelled.supposed_probability(state.at_fit(), view.sides(state)[side], words.NAMES[side], state.horizon)


def _mean(side: int, state: State) -> Working:
    return modelled.supposed_mean(state.at_fit(), view.sides(state), side, words.NAMES[side])


def _both_and_difference(label: str, figure: Callable[[int, State], Working]) -> list[Maker]:
    def difference(state: State) -> Working:
        return differing(Voice.of(state), label, figure(0, state), figure(1, state))

    return [partial(figure, 0), partial(figure, 1), difference]


def _ratio(state: State) -> Working:
    sides = view.sides(state)
    gap = contrast(state.ledger, *sides)
    if isinstance(findings.log_ratio(state.analysis, *sides), Unsupported) or gap is None or not np.any(gap):
        raise Refusal("there is no ratio between them")
    return ratio.between(state.at_fit(), "hazard ratio, A against B", gap)


def _ratio_interval(state: State) -> Working:
    log, estimate = _ratio(state).parts()[0], findings.log_ratio(state.analysis, *view.sides(state))
    assert not isinstance(estimate, Unsupported)
    if not estimate.se > 0:
        raise Refusal("that ratio has no interval")
    se = Working("its standard error, from the inverted matrix", estimate.se)
    return ratio.wald_interval(Voice.of(state), "its 95% interval", log, se)


def _compared(state: State) -> Compared:
    return _prediction(state).figures


_SHARES, _MEANS = _both_and_difference("A less B", _probability), _both_and_difference("mean, A less B", _mean)

PAGE = Page(
    TITLE,
    document,
    (*view.CONTROLS, controls.HORIZON, controls.TYPE_HORIZON, zoom.zoom_control(view.CompareView, _shown_until)),
    view=view.CompareView,
    figures={
        **dict(zip(("probability", "other-probability", "difference"), _SHARES, strict=True)),
        "hr": _ratio,
        "hr-interval": _ratio_interval,
        **dict(zip(("mean", "other-mean", "mean-difference"), _MEANS, strict=True)),
        **margins.interval_figures("interval", _compared, _SHARES, _MEANS),
    },
)
