"""What a prediction says, for the page and for the predict command."""

from coxtui.analysis import curves
from coxtui.analysis.support import Condition, Unsupported
from coxtui.analysis.supposing import Supposed
from coxtui.document import numbers
from coxtui.document.chart import Chart, Upright
from coxtui.document.parts import Sentence, Table, Withheld, said
from coxtui.document.text import Tone, and_list, capital, clip
from coxtui.topics.compare import findings
from coxtui.topics.compare.findings import Prediction
from coxtui.topics.compare.settings import settable, shown_value
from coxtui.topics.shared import charts, claims, interval_words, overlap
from coxtui.topics.shared.ratio import wald_method
from coxtui.topics.shared.voice import Voice

NAMES = ("A", "B")
TONES = (Tone.FIRST, Tone.SECOND)

type Sides = tuple[Supposed, Supposed]


def described(voice: Voice, side: Supposed) -> str:
    settings = side.settings
    named = [
        f"{each.name} = {shown_value(each, settings[each])}"
        for each in voice.ledger.formula.variables
        if each in settings
    ]
    if side.stratum is not None:
        named.append(voice.stratum(side.stratum))
    return and_list(named) if named else "nothing set"


def chart(voice: Voice, sides: Sides, horizon: float, until: float) -> Chart:
    found = curves.supposed_curves(voice.analysis, 0, None, sides, 1.0)
    drawn = list(zip(found, NAMES, TONES, strict=True))[: len(set(sides))]
    layers = [charts.curve_stairs(curve, tone, name) for curve, name, tone in reversed(drawn) if curve.incidence]
    subject = f"probability of {voice.words.event}"
    titles = (f"The model's {subject}", capital(subject))
    return charts.share_chart(
        titles, voice, until, [*layers, Upright(horizon, Tone.KNOB)], charts.highest_probability(found, until)
    )


def table(voice: Voice, sides: Sides, found: Prediction, horizon: float) -> Table:
    rows, tones = interval_words.compared_rows(voice, found.figures, horizon), [Tone.DIM, *TONES, Tone.DIM]
    header = ["95% intervals", *NAMES, "A less B"]
    if sides[0] == sides[1]:
        return Table(header[:2], [row._replace(cells=row.cells[:2]) for row in rows], header_tones=tones)
    return Table(header, rows, header_tones=tones)


def ratio(voice: Voice, found: Prediction) -> Sentence | Withheld:
    estimate, words = found.log_ratio, voice.words
    if isinstance(estimate, Unsupported):
        return claims.withheld(voice, estimate, "hazard ratios between them")
    if not estimate.beta:
        return Sentence("The model gives the two the same weight, so their hazard ratio is 1.")
    places = numbers.places_to_tell_apart(estimate.interval) if estimate.se > 0 else 2
    lead = f"While both are still {words.at_risk}, A has {numbers.ratio(estimate.beta, places)}× the {voice.rate} of B"
    if not estimate.se > 0:
        return Sentence(f"{lead} (the hazard ratio).")
    return Sentence(
        f"{lead} (the hazard ratio; 95% {wald_method(voice.analysis)} interval "
        f"{numbers.ratio_range(estimate.interval)})."
    )


def limits(voice: Voice, sides: Sides, found: Prediction) -> list[Sentence | Withheld]:
    analysis, words = voice.analysis, list[Sentence | Withheld]()
    beyond = dict.fromkeys(each for side in sides for each in findings.outside(analysis, side))
    for variable in list(beyond)[:3]:
        extent = findings.extents(analysis)[variable]
        ends = f" {'and' if extent.few else 'to'} ".join(map(numbers.plain, (extent.low, extent.high)))
        words.append(
            Sentence(f"! {clip(variable.name, 24)} is outside the data, which has {ends}, so this is a guess.")
        )
    reasons = dict.fromkeys(side.withheld for side in (found.figures.own, found.figures.base))
    words += [claims.withheld(voice, reason, claims.MODEL) for reason in reasons if reason]
    if list(reasons) == [None] and (incomparable := found.figures.difference.withheld):
        words.append(claims.withheld(voice, incomparable, "their differences"))
    if None in reasons:
        holding = [each for each in analysis.support.ratio_conditions if each is Condition.FEW_CLUSTERS]
        starts = [
            (name, curves.supposed_reach(analysis, side, None).span) for name, side in zip(NAMES, sides, strict=True)
        ]
        words += said(
            interval_words.reaching_zero(found.figures, NAMES[: len(set(sides))]),
            _averaged(voice, sides),
            _overlap(voice, sides),
            *claims.conditions(voice, [*analysis.support.probability_conditions, *holding], starts),
        )
    return words


def _overlap(voice: Voice, sides: Sides) -> str:
    """Of the first column that is set and that the others all but fix."""
    terms = (each.start for each in voice.ledger.covariates if not each.variables.isdisjoint(sides[0].settings))
    return overlap.first_caution(Voice(voice.analysis, term) for term in terms)


def _averaged(voice: Voice, sides: Sides) -> str:
    ledger = voice.ledger
    unset = [name for name in settable(ledger) if not all(_is_set(voice, side, name) for side in sides)]
    if not unset or all(side.is_whole(ledger) for side in sides):
        return ""
    names = and_list([clip(name, 20) for name in unset]) if len(unset) < 5 else "the other columns"
    return f"The figures are averages, as if every {voice.words.case} had these values and kept its own {names}."


def _is_set(voice: Voice, side: Supposed, name: str) -> bool:
    if name in (voice.ledger.settings.strata or ()):
        return side.stratum is not None
    return any(variable.name == name for variable in side.settings)
