"""Concordance beside calibration."""

import math

from coxtui.analysis.analysis import Analysis
from coxtui.document import numbers
from coxtui.document.chart import Axis
from coxtui.document.parts import Document, Lane, Lanes, Sentence, Sign, Stretch, Withheld, about_keys, asides, said
from coxtui.document.text import Tone, capital
from coxtui.session import controls
from coxtui.session.state import State
from coxtui.topics.later import findings, workings
from coxtui.topics.later.findings import Agreement, Calibration, NoCalibration
from coxtui.topics.shared import claims, ratio_words
from coxtui.topics.shared.page import Check, Outcome, Page, Summary, not_applicable
from coxtui.topics.shared.voice import Voice

TITLE = "Later cases"
_GROUP_NAMES = {
    1: ["all alike"],
    2: ["lower", "higher"],
    3: ["lowest", "middle", "highest"],
    4: ["lowest", "low", "high", "highest"],
}
_LABEL_WIDTH = 19  # the same in both pictures, so that they share an axis


def document(state: State) -> Document:
    analysis, voice = state.analysis, Voice.of(state)
    cases = voice.words.cases
    if not analysis.fit().converged:
        reason = f"This check needs a fitted model. {capital(ratio_words.status(voice))}."
        return not_applicable(state, TITLE, said(reason), "queue-march")
    if analysis.later is None:
        words = said(
            own_ranking(voice),
            "That tends to flatter the model, which was fitted to them. "
            f"This check needs a second file of later {cases}, "
            "named with --later.",
        )
        return not_applicable(
            state, TITLE, words + about_keys("" if state.locked else "Press l to choose one."), "queue-march"
        )
    ranking = _ranking(voice, findings.later_concordance(analysis), f"later {cases}")
    found = findings.calibration(analysis, state.horizon)
    if isinstance(found, NoCalibration):
        return Document([_concordances(voice)], [Sentence(ranking), not_calibrated(voice, found)])
    return Document(
        [_concordances(voice), _agreements(voice, found, state.horizon)],
        [
            Sentence(ranking),
            *_level(voice, found, state.horizon),
            *asides(
                "Ranking and calibration are separate. If every hazard shifts together, "
                "the order holds and every probability is wrong."
            ),
        ],
    )


def own_ranking(voice: Voice) -> str:
    return _ranking(voice, findings.own_concordance(voice.analysis), f"this ledger's {voice.words.cases}")


def _ranking(voice: Voice, value: float, whose: str) -> str:
    support = voice.analysis.support
    if support.stratified:
        whose = f"{whose} {voice.each_stratum}"
    if math.isnan(value):
        return f"Concordance cannot be computed: no pair of {whose} can be put in order."
    return (
        f"Concordance is {numbers.fixed(value)}: "
        f"in {numbers.percent(value)} of the comparable pairs of {whose}, the one "
        f"with the higher modelled hazard {voice.words.happened} {'next' if support.repeats else 'first'} "
        "(ties count half; a coin gets 50%)."
    )


def not_calibrated(voice: Voice, found: NoCalibration) -> Withheld:
    later = voice.analysis.later
    if found.lies_in_later and later:
        return claims.withheld(
            Voice(Analysis(later), voice.term), found.unsupported, f"probabilities for {later.origin.name}"
        )
    return claims.withheld(voice, found.unsupported, claims.MODEL)


def _level(voice: Voice, found: Calibration, horizon: float) -> list[Sentence | Withheld]:
    lead = f"By {voice.time(horizon)} the fitted model predicts {numbers.percent(found.overall.predicted)}"
    holding = said(*claims.conditions(voice, found.conditions))
    if found.unobserved:
        unobserved = claims.withheld(voice, found.unobserved, f"observed figures for the later {voice.words.cases}")
        return [Sentence(f"{lead}."), unobserved, *holding]
    return [Sentence(f"{lead}, and {numbers.percent(found.overall.observed)} was observed."), *holding]


def _concordances(voice: Voice) -> Lanes:
    analysis = voice.analysis
    assert analysis.later
    lanes = []
    for whose, value in (
        ("fitted", findings.own_concordance(analysis)),
        ("later", findings.later_concordance(analysis)),
    ):
        signs = [Sign(0.5, "┊", Tone.DIM), *_sign(value, "●", Tone.KNOB)]
        label = f"{whose} {voice.words.cases}".ljust(_LABEL_WIDTH)
        lanes.append(Lane(label, [Stretch(0, 1, Tone.RULE, "┄")], signs, numbers.fixed(value).rjust(12), Tone.PLAIN))
    return Lanes(
        (f"Ranking: concordance, tested on {analysis.later.origin.name}", "Ranking: concordance"), lanes, until=1.0
    )


def _agreements(voice: Voice, found: Calibration, horizon: float) -> Lanes:
    lanes = [Lane("by prediction", figure="◆     ●")]
    lanes += [_lane(name, each) for name, each in zip(_GROUP_NAMES[len(found.groups)], found.groups, strict=True)]
    lanes.append(_lane("all", found.overall)._replace(tone=Tone.BOLD))
    return Lanes(
        (f"Calibration: the probability of {voice.words.event} by {voice.time(horizon)}", "Calibration"),
        lanes,
        Axis("", (0.0, 1.0), lambda _: {share: f"{share:.0%}" for share in (0, 0.25, 0.5, 0.75, 1)}),
        until=1.0,
        legend=[("◆ predicted", Tone.FIRST), ("● observed", Tone.SECOND)],
    )


def _lane(name: str, agreement: Agreement) -> Lane:
    both = agreement.predicted, agreement.observed
    link = [] if math.isnan(agreement.observed) else [Stretch(min(both), max(both), Tone.DIM, "─")]
    signs = _sign(agreement.predicted, "◆", Tone.FIRST) + _sign(agreement.observed, "●", Tone.SECOND)
    figures = "".join(numbers.percent(each).rjust(6) for each in both)
    return Lane(f"{name} ({agreement.cases:,})".ljust(_LABEL_WIDTH), link, signs, figures, Tone.PLAIN)


def _sign(share: float, text: str, tone: Tone) -> list[Sign]:
    return [] if math.isnan(share) else [Sign(share, text, tone)]


def _summary(state: State) -> Summary:
    voice = Voice.of(state)
    if state.analysis.later is None:
        return Summary(Outcome.NOT_MADE, f"Needs a second file, of later {voice.words.cases}")
    if not state.analysis.fit().converged:
        return Summary(Outcome.NOT_MADE, "Needs a fitted model")
    found = findings.calibration(state.analysis, state.horizon)
    if isinstance(found, NoCalibration) or found.unobserved:
        return Summary(Outcome.TOLD, f"Concordance {numbers.fixed(findings.later_concordance(state.analysis))}")
    predicted, observed = numbers.percent(found.overall.predicted), numbers.percent(found.overall.observed)
    text = f"By {voice.time(state.horizon)}: {predicted} predicted, and {observed} observed"
    advice = f"That is for later {voice.words.cases}, so these shares and times may not carry over to new ones."
    return Summary(Outcome.CAUTION if found.overall.is_off else Outcome.TOLD, text, advice)


PAGE = Page(
    TITLE,
    document,
    (
        controls.HORIZON,
        controls.TYPE_HORIZON,
        controls.LATER,
        controls.OPEN,
    ),
    short_title="Later",
    figures={
        "predicted": workings.predicted,
        "observed": workings.observed,
        "concordance": workings.later_concordance,
        "own-concordance": workings.own_concordance,
    },
    applies=lambda state: state.analysis.later is not None,
    check=Check("Do the model's predictions hold for cases that it was not fitted to?", _summary),
)
