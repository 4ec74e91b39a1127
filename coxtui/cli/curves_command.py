"""coxtui curves"""

import click

from coxtui.analysis import curves, intervals
from coxtui.analysis.support import Unsupported
from coxtui.cli.claims import claims_json
from coxtui.cli.intervals import difference_json
from coxtui.cli.long_tables import records
from coxtui.cli.options import described, horizon_option, json_option, term_option, with_ledger
from coxtui.cli.output import write_json
from coxtui.cli.printing import print_parts
from coxtui.document import numbers
from coxtui.document.parts import Part, Sentence
from coxtui.files.ledger import Ledger
from coxtui.model.incidence import ObservedIncidence
from coxtui.session.opening import study
from coxtui.session.state import State
from coxtui.session.typed_numbers import TypedTime
from coxtui.topics.curves import words
from coxtui.topics.curves.chart import observed_chart, shown_groups
from coxtui.topics.horizon.summary import summary
from coxtui.topics.mistakes import page as mistakes
from coxtui.topics.mistakes.findings import Treatment, treatments
from coxtui.topics.shared import claims
from coxtui.topics.shared.claims import require_answers
from coxtui.topics.shared.voice import Voice


@click.command("curves")
@horizon_option
@term_option
@json_option
@with_ledger
def command(ledger: Ledger, horizon: TypedTime | None, term: str | None, as_json: bool) -> None:
    """Print observed and modelled survival curves, by group."""
    state = study(ledger, term, horizon)
    require_answers(Voice.of(state))
    treatments(state.analysis, state.term)  # refits need the most memory, so go before the curves are held
    if as_json:
        write_json(_as_json(state))
    else:
        print_parts(ledger, *_parts(state))


def _parts(state: State) -> list[Part]:
    parts = summary(state)
    voice, seen = Voice.of(state), curves.observed(state.analysis, state.term)
    if any(seen.curves[group].incidence for group in shown_groups(voice)):
        parts.insert(0, observed_chart(voice, state.analysis.risk.last_time, state.pair[0]))
    if isinstance(seen.log_rank, Unsupported):
        parts.append(claims.withheld(voice, seen.log_rank, "bands and the log-rank test"))
    else:
        parts.append(Sentence(f"{words.log_rank_name(voice)}: {numbers.test_result(seen.log_rank)}."))
    if len(state.analysis.censored_rows):
        parts.append(mistakes.forest(voice, Treatment.KEEP)._replace(title=mistakes.title(voice)))
    return [*parts, Sentence(words.what_cox_adds(voice))]


def _as_json(state: State) -> dict[str, object]:
    analysis, grouping, horizon = state.analysis, state.groups, state.horizon
    modelled = curves.fitted_outcomes(analysis, state.term, horizon)
    reach = curves.model_reach(analysis, state.term, None)
    seen = curves.observed(analysis, state.term)
    no_test = seen.log_rank if isinstance(seen.log_rank, Unsupported) else None
    withheld = {"log_rank": no_test, "groups[].model_probability": reach.at(horizon)}
    groups = []
    for index, (label, curve, predicted) in enumerate(zip(grouping.labels, seen.curves, modelled, strict=True)):
        observed = curve.by(horizon)
        withheld[f"groups[{index}].probability"] = observed.withheld
        group = {
            "label": label,
            "median": seen.median(index),
            "probability": observed.probability,
            "restricted_mean": observed.restricted_mean,
            "model_probability": predicted.probability,
            "model_restricted_mean": predicted.restricted_mean,
            "steps": curve.incidence and _steps(curve.incidence, analysis.support.competes),
        }
        if grouping.cut is not None:
            group["model_at"] = float(grouping.values[index])
        groups.append(group)
    difference = intervals.observed(analysis, state.term, (1, 0), horizon).difference if len(groups) > 1 else None
    withheld["difference"] = difference.withheld if difference else None
    holding = seen.conditions if reach.withheld else seen.conditions + analysis.support.model_conditions
    return {
        **described(state.ledger),
        "covariate": grouping.variable.name,
        "horizon": horizon,
        "groups": groups,
        "difference": difference and difference_json(difference),
        "log_rank": None if no_test else seen.log_rank,
        "censoring": {
            name: {"beta": each.beta, "hr": each.hr} for name, each in treatments(analysis, state.term).items()
        },
        **claims_json(Voice.of(state), holding, withheld),
    }


def _steps(incidence: ObservedIncidence, competes: bool) -> object:
    curve = incidence.waiting
    columns = {
        "time": curve.time,
        "at_risk": curve.risk.at_risk,
        "events": incidence.events,
        "survival": curve.survival,
    }
    if competes:
        columns |= {"competing": curve.risk.events - incidence.events, "incidence": 1 - incidence.spared.survival}
    return records(columns)
