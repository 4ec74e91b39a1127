"""Every group by the horizon, as the curves command prints it."""

from coxtui.analysis import curves
from coxtui.analysis.intervals import Compared
from coxtui.document import numbers
from coxtui.document.parts import Part, Row, Table, said
from coxtui.session.state import State
from coxtui.topics.curves.words import median
from coxtui.topics.horizon import words
from coxtui.topics.shared import interval_words
from coxtui.topics.shared.voice import Voice


def _differences(state: State, modelled: Compared) -> Table:
    voice, rows = Voice.of(state), []
    for source, found in (("observed", words.observed_figures(state)), ("model", modelled)):
        shares, means = interval_words.compared_rows(voice, found, state.horizon)
        rows.append(Row([source, shares.cells[-1], means.cells[-1]]))
    own, base = map(voice.short_label, state.pair)
    return Table([f"{own} less {base}", "probability (95%)", "mean (95%)"], rows)


def summary(state: State) -> list[Part]:
    analysis, voice, horizon = state.analysis, Voice.of(state), state.horizon
    groups = tuple(range(len(state.groups)))
    modelled = curves.fitted_outcomes(analysis, state.term, horizon)
    compared = words.model_figures(state)  # it needs the most memory, so goes before the observed curves are held
    seen = curves.observed(analysis, state.term)
    rows = []
    for group in groups:
        outcomes = seen.curves[group].by(horizon), modelled[group]
        probabilities = [numbers.percent(each.probability) for each in outcomes]
        rows.append(
            Row(
                [
                    voice.label(group),
                    median(voice, group),
                    *probabilities,
                    *(voice.length(each.restricted_mean) for each in outcomes),
                ]
            )
        )
    lead = (
        f"The probability of {voice.counted_event} by {voice.time(horizon)}, "
        f"and the mean {voice.length_units} {voice.waiting} up to then:"
    )
    parts: list[Part] = [*said(lead), Table(["", "median", "observed", "model", "observed mean", "model mean"], rows)]
    if len(groups) > 1:
        parts += [_differences(state, compared), *words.model_says(state)]
    parts += words.limits(state, groups)
    if not modelled[0].withheld:
        parts += said(*words.why_they_differ(voice), interval_words.what_must_hold(voice))
    return parts
