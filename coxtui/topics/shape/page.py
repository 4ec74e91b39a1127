"""The residuals against a number, and its straight line beside a spline."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from coxtui.analysis.jobs import if_ready
from coxtui.document import numbers
from coxtui.document.chart import Axis, Band, Beads, Chart, Dots, Heights, Layer, Level, Scale, Trace
from coxtui.document.parts import Beside, Document, Later, LaterWords, Sentence, about_keys, asides, said
from coxtui.document.text import Tone, and_list, clip
from coxtui.document.working import Working
from coxtui.model.arrays import Floats
from coxtui.model.distributions import Z95
from coxtui.model.refusal import Refusal
from coxtui.model.terms import Covariate
from coxtui.session import controls
from coxtui.session.state import State
from coxtui.session.view import PageView
from coxtui.topics.shape import findings
from coxtui.topics.shared import charts, ratio_words
from coxtui.topics.shared.keys import up_and_down
from coxtui.topics.shared.page import Check, Outcome, Page, Summary, not_applicable
from coxtui.topics.shared.ratio import Evidence
from coxtui.topics.shared.voice import Voice, at_most
from coxtui.topics.workings.refits import nested_test

TITLE = "A straight line?"


@dataclass(frozen=True)
class ShapeView(PageView):
    covariate: int = 0  # among the straight lines


def plotted(state: State) -> Covariate:
    if not (lines := findings.straight_lines(state.analysis)):
        raise Refusal("no covariate is a straight line")
    return lines[state.own(ShapeView).covariate % len(lines)]


def _move(state: State, by: int) -> State:
    return state.with_own(ShapeView, covariate=state.own(ShapeView).covariate + by)


def document(state: State) -> Document:
    if not findings.straight_lines(state.analysis):
        needs = "This check needs a number with three or more values that the model takes as a straight line."
        return not_applicable(state, TITLE, said(needs), "veterans")
    voice = Voice(state.analysis, plotted(state).start)
    whole = document_for(voice)
    return whole._replace(picture=[Later(partial(_spline, voice))]) if state.focused and whole.picture else whole


def document_for(voice: Voice) -> Document:
    if missing := ratio_words.needs_estimate(voice, TITLE):
        return missing
    return Document(
        [Beside([[Later(partial(_residuals, voice))], [Later(partial(_spline, voice))]])],
        [
            Sentence(
                f"The model takes each rise of 1 in {voice.term_name} to multiply the rate alike. If so, "
                "the dots' mean is level."
            ),
            LaterWords(lambda: said(_verdict(voice))),
            *ratio_words.variance_words(voice),
            *asides("A dot is a row's events less those that the model expected of it: its martingale residual."),
            *about_keys("Press A to put a spline, a square or a log in the model."),
        ],
    )


def _along(at: Floats, values: Floats) -> Heights:
    return lambda places: np.interp(places, at, values, left=np.nan, right=np.nan)


def _axis(voice: Voice, at: Floats) -> Axis:
    return Axis(voice.term_name if len(voice.term_name) < 7 else "x", (float(at[0]), float(at[-1])))


def _residuals(voice: Voice) -> Chart:
    found = findings.residuals(voice.analysis, voice.term)
    low, high = np.sort(found.residuals)[[len(found.residuals) // 25, -1]]
    layers: list[Layer] = [
        Level(0.0),
        Dots(found.values, found.residuals, Tone.DIM),
        Trace(_along(found.mean_at, found.mean), Tone.FIRST),
    ]
    return Chart(
        (f"Events less expected, by {voice.term_name}", "Events less expected"),
        _axis(voice, found.values[[len(found.values) // 100, -1 - len(found.values) // 100]]),
        Scale((min(float(low), float(found.mean.min())), float(high))),
        layers,
        [(f"{charts.SOLID} their mean", Tone.FIRST)],
    )


def _spline(voice: Voice) -> Chart:
    found = findings.shape(voice.analysis, voice.term)
    lows, highs = found.spline - Z95 * found.se, found.spline + Z95 * found.se
    heights = np.concatenate([found.line, found.spline, lows[6:-6], highs[6:-6]])
    layers: list[Layer] = [
        Trace(_along(found.at, found.spline), Tone.FIRST),
        Band(_along(found.at, lows), _along(found.at, highs), Tone.SECOND),
        Beads(_along(found.at, found.line), "+", Tone.PLAIN),
    ]
    return Chart(
        (f"Log hazard ratio, by {voice.term_name}", "Log hazard ratio"),
        _axis(voice, found.at),
        Scale((float(np.nanmin(heights)), float(np.nanmax(heights)))),
        layers,
        [("+ line", Tone.PLAIN), (f"{charts.SOLID} spline", Tone.FIRST), (f"{charts.DOTTED} 95% band", Tone.SECOND)],
    )


def _verdict(voice: Voice) -> str:
    test = findings.shape(voice.analysis, voice.term).test
    match Evidence.of(test):
        case Evidence.UNTESTABLE:
            return "There is too little data to test it against a spline, a curve that may bend."
        case Evidence.FOUND if source := findings.bend_source(voice.analysis, voice.term):
            return (
                f"A spline, which may bend, fits better ({numbers.p_equals(test.p)}), "
                f"but the clearer bend in {clip(source.name, 20)} can account for that."
            )
        case Evidence.FOUND:
            return (
                f"A spline, which may bend, fits clearly better ({numbers.p_equals(test.p)}). "
                "One ratio for each unit would mislead."
            )
        case Evidence.NOT_FOUND:
            return (
                f"A spline, which may bend, does not fit clearly better ({numbers.p_equals(test.p)}). "
                "That does not show that the line is right."
            )


def _summary(state: State) -> Summary:
    if not findings.straight_lines(state.analysis):
        return Summary(Outcome.NOT_MADE, "Needs a number with three or more values")
    shapes = [findings.shape(state.analysis, each.start) for each in findings.straight_lines(state.analysis)]
    tested = [each for each in shapes if Evidence.of(each.test) is not Evidence.UNTESTABLE]
    if not tested:
        return Summary(Outcome.NOT_MADE, "Too little data")
    clearest = min(tested, key=lambda each: (each.test.p, -each.test.statistic))
    p = numbers.p_equals(clearest.test.p)
    if Evidence.of(clearest.test) is Evidence.NOT_FOUND:
        return Summary(Outcome.NOTHING_FOUND, f"No clear bend ({p} for {clip(clearest.name, 20)})")
    figures = "its figures, and those that hold it fixed," if len(state.ledger.covariates) > 1 else "its figures"
    advice = f"The model takes each rise of 1 in it to matter equally, so {figures} may be off."
    text = f"The link with {clip(clearest.name, 20)} bends ({p})"
    others = [
        clip(each.name, 20)
        for each in findings.straight_lines(state.analysis)
        if each.name != clearest.name and findings.bends_itself(state.analysis, each.start)
    ]
    if others:
        text += f", and so does that with {and_list(at_most(3, others))}"
    return Summary(Outcome.CAUTION, text, advice)


def _test(state: State) -> Working:
    found = findings.shape(state.analysis, plotted(state).start)
    return nested_test(Voice.of(state), f"for a bend in {clip(found.name, 20)}", found.test, "the line were right")


PAGE = Page(
    TITLE,
    document,
    (up_and_down("covariate", _move), controls.ADD_TERM),
    short_title="Line?",
    view=ShapeView,
    figures={"test": _test},
    applies=lambda state: if_ready(lambda: findings.straight_lines(state.analysis)) != [],
    check=Check("Does each rise of 1 in a number matter equally, as the model assumes?", _summary),
)
