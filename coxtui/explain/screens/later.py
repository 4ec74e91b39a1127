"""Check: on cases that it has not seen, does the model rank well, and are its probabilities right?"""

import math
from functools import partial

from coxtui.explain import fit_words, numbers
from coxtui.explain.draw.blocks import Block, gap, heading, stack
from coxtui.explain.draw.plot import Plot
from coxtui.explain.draw.text import left, right
from coxtui.explain.screens.horizon import no_model_curves
from coxtui.explain.screens.layout import illustrated, not_applicable
from coxtui.explain.voice import Voice, capital
from coxtui.model.calibration import Agreement
from coxtui.state import checks
from coxtui.state.state import State

MARGIN = 20


def concordance_sentence(voice: Voice, value: float, whose: str) -> str:
    if math.isnan(value):
        return f"Concordance cannot be computed: no two of {whose} can be put in order."
    return (
        f"Concordance is {numbers.fixed(value)}: "
        f"in {numbers.percent(value)} of the comparable pairs of {whose}, the one with the "
        f"higher modelled hazard {voice.words.happened} first (ties count half; a coin gets 50%)."
    )


def later_page(state: State, width: int, height: int) -> Block:
    analysis, voice = state.analysis, Voice(state)
    if not analysis.fit().converged:
        return not_applicable(
            state, "Later cases", [f"This check needs a fitted model. {capital(fit_words.status(state))}."], width
        )
    cases = voice.words.cases
    if analysis.later is None:
        reasons = [
            concordance_sentence(voice, checks.own_concordance(analysis), f"this ledger's {cases}"),
            f"That flatters the model, which was fitted to them. This check needs a second file of later {cases}"
            + ("." if state.locked else ": name one with --later, or press l."),
        ]
        return not_applicable(state, "Later cases", reasons, width)
    ranking = concordance_sentence(voice, checks.later_concordance(analysis), f"later {cases}")
    if not checks.can_predict_later(analysis):
        return not_applicable(state, "Later cases", [ranking, no_model_curves(voice)], width)
    overall = checks.later_calibration(analysis, state.horizon).overall
    by = f"By {voice.time(state.horizon)} the fitted model predicts {numbers.percent(overall.predicted)}"
    if math.isnan(overall.observed):
        level = f"{by}, but the later {cases} were not followed that long."
    else:
        level = f"{by}, and {numbers.percent(overall.observed)} was observed."
    extra = [
        (
            "Ranking and calibration are separate. "
            "If every hazard shifts together, the order holds and every probability is wrong."
        )
    ]
    return illustrated(state, partial(_picture, state), [ranking, level], extra, width, height)


def _picture(state: State, width: int, height: int) -> Block:
    analysis, voice = state.analysis, Voice(state)
    assert analysis.later
    found = checks.later_calibration(analysis, state.horizon)
    span = width - MARGIN - 12
    ranking = Block()
    for label, value in (
        ("fitted " + voice.words.cases, checks.own_concordance(analysis)),
        ("later " + voice.words.cases, checks.later_concordance(analysis)),
    ):
        plot = Plot(span, 1, (0, 1), (0, 1))
        plot.horizontal(0.5)
        plot.vertical(0.5)
        plot.mark(value, 0.5, "●", "knob")
        ranking.add([(left(label, MARGIN), ""), *plot.lines()[0], (right(numbers.fixed(value), 12), "bold")])
    names = {
        1: ["all alike"],
        2: ["lower", "higher"],
        3: ["lowest", "middle", "highest"],
        4: ["lowest", "low", "high", "highest"],
    }[len(found.groups)]
    rows = [
        _agreement(f"{name} ({each.cases:,})", each, span, "") for name, each in zip(names, found.groups, strict=True)
    ]
    axis = plot.under(MARGIN, "", [0, 0.25, 0.5, 0.75, 1], lambda share: f"{share:.0%}")
    legend = [
        (left("by prediction", MARGIN), "dim"),
        (left("◆ predicted", 13), "first"),
        (left("● observed", span - 13), "second"),
        ("     ◆     ●", "dim"),
    ]
    calibration = Block(
        [legend, *rows, _agreement(f"all ({found.overall.cases:,})", found.overall, span, "bold"), [(axis, "dim")]]
    )
    return stack(
        heading(width, f"Ranking: concordance, tested on {analysis.later.origin.name}", "Ranking: concordance"),
        ranking,
        gap(),
        heading(
            width, f"Calibration: the probability of {voice.words.event} by {voice.time(state.horizon)}", "Calibration"
        ),
        calibration,
    )


def _agreement(label: str, agreement: Agreement, span: int, tone: str) -> list[tuple[str, str]]:
    plot = Plot(span, 1, (0, 1), (0, 1))
    if not math.isnan(agreement.observed):
        plot.horizontal(0.5, "dim", "─", (agreement.predicted, agreement.observed))
    plot.mark(agreement.predicted, 0.5, "◆", "first")
    plot.mark(agreement.observed, 0.5, "●", "second")
    figures = right(numbers.percent(agreement.predicted), 6) + right(numbers.percent(agreement.observed), 6)
    return [(left(label, MARGIN), tone), *plot.lines()[0], (figures, tone)]
