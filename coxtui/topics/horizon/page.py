"""The model's curves beside the observed ones, with their figures by the horizon."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.intervals import Compared
from coxtui.analysis.jobs import if_ready
from coxtui.document import numbers
from coxtui.document.chart import Area, Chart, Label, Upright
from coxtui.document.parts import (
    Beside,
    Document,
    Later,
    LaterWords,
    Part,
    Row,
    Table,
    about_keys,
    asides,
    said,
)
from coxtui.document.text import Tone, joined
from coxtui.model.arrays import Floats
from coxtui.session import controls
from coxtui.session.commands import Command, Hint, single
from coxtui.session.state import State
from coxtui.topics.curves.words import method
from coxtui.topics.horizon import words
from coxtui.topics.horizon.pair import Pair, model_pair, observed_pair, pair_stairs
from coxtui.topics.shared import charts, claims, interval_words, ratio_words, zoom
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import margins, modelled, ratio, sides

TITLE = "Against probability"


@dataclass(frozen=True)
class HorizonView(zoom.Zoomed):
    observed: bool = False  # those curves come first


def _swap(state: State) -> State:
    return state.with_own(HorizonView, observed=not state.own(HorizonView).observed)


def _has_model(state: State) -> bool:
    return not curves.model_reach(state.analysis, state.term, state.supposed_beta).withheld


def _model(state: State) -> Pair:
    return model_pair(state) if _has_model(state) else ()


def document(state: State) -> Document:
    voice = Voice.of(state)
    if missing := ratio_words.needs_groups(voice, TITLE):
        return missing
    if unsupported := state.analysis.support.probabilities:
        return claims.withheld_page(voice, TITLE, unsupported)
    has_model, seen = _has_model(state), if_ready(partial(observed_pair, state))
    views: list[list[Part]] = [[Later(partial(_chart, state, is_model=True))]] if has_model else []
    if seen is None or any(curve.incidence for curve in seen):
        views.insert(0 if state.own(HorizonView).observed else 1, [Later(partial(_chart, state, is_model=False))])
    picture: list[Part] = [Beside(views, first_suffices=True), Later(partial(_figures, state), 6)] if views else []
    sentences = [LaterWords(partial(words.model_says, state)), LaterWords(partial(words.limits, state, state.pair))]
    mean = f"The mean counts {voice.length_units} {voice.waiting}, up to the horizon."
    if state.analysis.support.competes:
        means = said(mean)
    else:
        area = "The two means differ by the dotted area between the curves."
        means = asides(joined(mean, area if if_ready(partial(_has_area, state, has_model)) else ""))
    if not has_model:
        return Document(picture, [*sentences, *(means if views else [])], TITLE, steady_lines=3)
    return Document(
        [*picture, Later(partial(charts.lone_slider, state), 1)],
        [
            *sentences,
            *means,
            *asides(
                interval_words.what_must_hold(voice), "Brackets hold 95% intervals.", *words.why_they_differ(voice)
            ),
            *about_keys("Move the horizon with + and −: the probabilities change, while the hazard ratio does not."),
        ],
        steady_lines=3,
    )


def _shown_until(state: State) -> float:
    return zoom.shown_until(state, HorizonView, charts.around_horizon(state))


def _has_area(state: State, is_model: bool) -> bool:
    """It is the difference between the means, so it is drawn only where that is given."""
    pair = _model(state) if is_model else observed_pair(state)
    if state.analysis.support.competes or any(curve.reach.at(state.horizon) for curve in pair):
        return False
    return is_model or not curves.observed(state.analysis, state.term).incomparable(state.pair)


def _chart(state: State, is_model: bool) -> Chart:
    voice, horizon, until = Voice.of(state), state.horizon, _shown_until(state)
    pair, label = (_model(state), voice.model_label) if is_model else (observed_pair(state), voice.short_label)
    layers = [*pair_stairs(state, pair, list(map(label, state.pair))), Upright(horizon, Tone.KNOB, "┊")]
    if _has_area(state, is_model):

        def both(times: Floats) -> Floats:
            return np.where(times <= horizon, [charts.group_heights(curve, True)(times) for curve in pair], np.nan)

        layers.append(Area(lambda times: both(times).min(axis=0), lambda times: both(times).max(axis=0), Tone.DIM))
    for group, curve in zip(state.pair, pair, strict=True):
        if not curve.incidence:
            continue
        share = curve.by(horizon).probability
        is_lower = any(share < each.by(horizon).probability for each in pair)
        layers.append(Label(horizon, share, numbers.percent(share), voice.tone(group), is_lower))
    layers.append(Label(horizon, 0.0, "horizon", Tone.KNOB))
    other = if_ready(partial(observed_pair if is_model else _model, state))
    subject = f"probability of {voice.counted_event}"
    titles = (f"Observed {subject} ({method(voice)})", f"Observed {subject}", "Observed")
    if is_model:
        supposing = f"{interval_words.if_every(voice)} each value"
        titles = (f"{supposing}: the model's {subject}", f"{supposing} (model)", "Model")
    return charts.share_chart(titles, voice, until, layers, charts.highest_probability([*pair, *(other or ())], until))


def _figures(state: State) -> Table:
    voice, horizon, tones = Voice.of(state), state.horizon, [Tone.DIM, Tone.FIRST, Tone.SECOND, Tone.DIM]
    has_model, model_header = _has_model(state), ["Model", *map(voice.model_label, state.pair)]
    if has_model and state.focused:
        plain = Compared.of([curve.by(horizon) for curve in model_pair(state)], horizon)
        rows = interval_words.compared_rows(voice, plain, horizon, with_difference=False)
        return Table(model_header, rows, header_tones=tones[:3])
    labels = list(map(voice.short_label, state.pair))
    observed = interval_words.compared_rows(voice, words.observed_figures(state), horizon)
    if not has_model:
        return Table(["Observed", *labels, "difference"], observed, header_tones=tones)
    if state.groups.cut is None:  # the model's header names the same groups
        labels = ["", ""]
    rows = interval_words.compared_rows(voice, words.model_figures(state), horizon)
    rows += [Row(["Observed", *labels, ""], Tone.DIM), *observed]
    return Table([*model_header, "difference"], rows, header_tones=tones)


_SHARES = sides.with_difference("model: their difference", sides.model_probability, False)
_MEANS = sides.with_difference("model: difference in means", modelled.mean, False)
_SEEN_SHARES = sides.with_difference("observed: their difference", sides.observed_probability, True)
_SEEN_MEANS = sides.with_difference("observed: difference in means", sides.observed_mean, True)

_OF_THE_MODEL = {
    **dict(zip(("probability", "other-probability", "difference"), _SHARES, strict=True)),
    "ratio": sides.probability_ratio,
    "hr": ratio.pair_ratio,
    **dict(zip(("model-mean", "other-model-mean", "mean-difference"), _MEANS, strict=True)),
}
_MODEL_INTERVALS = margins.interval_figures("interval", words.model_figures, _SHARES, _MEANS)
MODEL_FIGURES = {*_OF_THE_MODEL, *_MODEL_INTERVALS}

PAGE = Page(
    TITLE,
    document,
    (
        controls.HORIZON,
        replace(controls.BETA, useful=lambda state: not state.analysis.support.predictions),
        single(Command(("z",), "Model or observed curves first", _swap), Hint("z", "model/observed")),
        zoom.zoom_control(HorizonView, _shown_until),
        controls.TYPE_HORIZON,
        controls.TERM,
    ),
    short_title="Probability",
    view=HorizonView,
    figures={
        **_OF_THE_MODEL,
        **dict(zip(("observed", "other-observed", "observed-difference"), _SEEN_SHARES, strict=True)),
        **dict(zip(("mean", "other-mean", "observed-mean-difference"), _SEEN_MEANS, strict=True)),
        **_MODEL_INTERVALS,
        **margins.interval_figures("observed-interval", words.observed_figures, _SEEN_SHARES, _SEEN_MEANS),
    },
)
