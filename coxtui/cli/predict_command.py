"""coxtui predict"""

import click

from coxtui.analysis.intervals import ByHorizon
from coxtui.analysis.support import Condition, Unsupported
from coxtui.analysis.supposing import Supposed
from coxtui.cli.claims import claims_json
from coxtui.cli.intervals import difference_json, interval_json
from coxtui.cli.options import described, horizon_option, json_option, with_ledger
from coxtui.cli.output import write_json
from coxtui.cli.printing import print_parts
from coxtui.document.parts import Part, said
from coxtui.files.ledger import Ledger
from coxtui.model.distributions import exp
from coxtui.session.opening import study
from coxtui.session.state import State
from coxtui.session.typed_numbers import TypedTime
from coxtui.topics.compare import findings, settings, words
from coxtui.topics.compare.findings import Prediction
from coxtui.topics.compare.words import Sides
from coxtui.topics.shared import charts, interval_words
from coxtui.topics.shared.claims import require_answers
from coxtui.topics.shared.voice import Voice


@click.command("predict")
@click.option(
    "--at", metavar="COL=V", multiple=True, help="A column's value. Repeat for more; the rest are averaged over."
)
@click.option("--versus", metavar="COL=V", multiple=True, help="What differs in a second case. Repeat for more.")
@horizon_option
@json_option
@with_ledger
def command(
    ledger: Ledger, at: tuple[str, ...], versus: tuple[str, ...], horizon: TypedTime | None, as_json: bool
) -> None:
    """Predict for one case, or compare two."""
    state = study(ledger, None, horizon)
    require_answers(Voice.of(state))
    sides = settings.both(ledger, at, versus)
    found = findings.prediction(state.analysis, *sides, state.horizon)
    if as_json:
        write_json(_as_json(state, sides, found, bool(versus)))
    else:
        print_parts(ledger, *_parts(state, sides, found))


def _parts(state: State, sides: Sides, found: Prediction) -> list[Part]:
    voice, is_two = Voice.of(state), sides[0] != sides[1]
    named = zip(words.NAMES, dict.fromkeys(sides), strict=False)
    parts: list[Part] = [*said(*(f"{name}: {words.described(voice, side)}." for name, side in named))]
    if not (found.figures.own.withheld and found.figures.base.withheld):
        parts += [
            words.chart(voice, sides, state.horizon, charts.around_horizon(state)),
            words.table(voice, sides, found, state.horizon),
        ]
        parts += said(
            f"Those are the probability of {voice.words.event}, "
            f"and the mean {voice.length_units} {voice.waiting} up to then."
        )
    if is_two:
        parts.append(words.ratio(voice, found))
    parts += words.limits(voice, sides, found)
    if is_two and not sides[0].is_whole(state.ledger):
        parts += said(interval_words.what_must_hold(voice))
    return parts


def _figures(found: ByHorizon) -> dict[str, object]:
    share, mean = found.probability, found.restricted_mean
    return {
        "probability": share.estimate,
        "se": share.se,
        "interval": interval_json(share),
        "restricted_mean": mean.estimate,
        "restricted_mean_se": mean.se,
        "restricted_mean_interval": interval_json(mean),
    }


def _side(state: State, side: Supposed, found: ByHorizon) -> dict[str, object]:
    values = {each.name: each.levels[int(value)] if each.levels else value for each, value in side.values}
    stratum = None if side.stratum is None else state.ledger.strata[side.stratum]
    outside = [each.name for each in findings.outside(state.analysis, side)]
    return {
        "values": values,
        "stratum": stratum,
        "averaged": not side.is_whole(state.ledger),
        "outside": outside,
        **_figures(found),
    }


def _as_json(state: State, sides: Sides, found: Prediction, has_versus: bool) -> dict[str, object]:
    figures, ratio, support = found.figures, found.log_ratio, state.analysis.support
    result = described(state.ledger) | {"horizon": state.horizon, "at": _side(state, sides[0], figures.own)}
    withheld = {"at.probability": figures.own.withheld}
    if has_versus:
        result |= {
            "versus": _side(state, sides[1], figures.base),
            "hazard_ratio": None,
            "difference": difference_json(figures.difference),
        }
        withheld["versus.probability"] = figures.base.withheld
        if not figures.own.withheld and not figures.base.withheld:
            withheld["difference"] = figures.difference.withheld
        if isinstance(ratio, Unsupported):
            withheld["hazard_ratio"] = ratio
        else:
            result["hazard_ratio"] = {"estimate": ratio.hr, "interval": list(map(exp, ratio.interval))}
    averaged = () if all(side.is_whole(state.ledger) for side in sides) else (Condition.AVERAGED,)
    return result | claims_json(
        Voice.of(state), [*averaged, *support.probability_conditions, *support.ratio_conditions], withheld
    )
