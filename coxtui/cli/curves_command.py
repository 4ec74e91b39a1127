"""coxtui curves"""

import math
from dataclasses import replace

import click

from coxtui.cli.options import described, horizon_option, json_option, refusing, term_option, with_ledger
from coxtui.cli.output import records, write_json
from coxtui.files.ledger import Ledger
from coxtui.model.kaplan_meier import Curve
from coxtui.state import curves
from coxtui.state.opening import with_view
from coxtui.state.state import State


@click.command("curves")
@horizon_option
@term_option
@json_option
@with_ledger
def command(ledger: Ledger, horizon: float | None, term: str | None, as_json: bool) -> None:
    """Print observed and modelled survival curves, by group."""
    with refusing(ledger):
        state = with_view(State.of(ledger), term=term, horizon=horizon)
    state = replace(state, beta=float(state.analysis.fit().held[state.term]))
    curves.treatments(state.analysis, state.term)  # refits need the most memory, so go before the curves are held
    if as_json:
        write_json(_as_json(state))
    else:
        _print(state)


def _modelled(state: State) -> list[Curve] | None:
    if state.analysis.cohort.time_varying or not state.analysis.fit().converged:
        return None
    return curves.modelled(state.analysis, state.term, state.beta, tuple(range(len(state.groups))), 1.0)


def _figures(state: State) -> list[dict[str, float]]:
    horizon, modelled = state.horizon, _modelled(state)
    return [
        {
            "median": seen.median,
            "probability": seen.probability(horizon),
            "restricted_mean": seen.restricted_mean(horizon),
            "model_probability": modelled[group].probability(horizon) if modelled else math.nan,
            "model_restricted_mean": modelled[group].restricted_mean(horizon) if modelled else math.nan,
        }
        for group, seen in enumerate(curves.observed(state.analysis, state.term).curves)
    ]


def _as_json(state: State) -> dict[str, object]:
    seen, grouping = curves.observed(state.analysis, state.term), state.groups
    groups = [
        {"label": label, **({} if grouping.cut is None else {"model_at": float(value[0])}), **figures}
        | {
            "steps": records(
                {
                    "time": curve.time,
                    "at_risk": curve.risk.at_risk,
                    "events": curve.risk.events,
                    "survival": curve.survival,
                }
            )
        }
        for label, value, figures, curve in zip(
            grouping.labels, grouping.values, _figures(state), seen.curves, strict=True
        )
    ]
    result = {
        "covariate": grouping.covariate.name,
        "horizon": state.horizon,
        "groups": groups,
        "log_rank": seen.log_rank,
    }
    refits = dict(zip(("keep", "drop", "as_events"), curves.treatments(state.analysis, state.term), strict=True))
    return (
        described(state.ledger)
        | result
        | {"censoring": {name: {"beta": each.beta, "hr": each.hr} for name, each in refits.items()}}
    )


def _print(state: State) -> None:
    from coxtui.cli.report import print_report, report_width
    from coxtui.explain import fit_words, numbers
    from coxtui.explain.draw.blocks import table
    from coxtui.explain.screens import horizon, observed, treatments
    from coxtui.explain.voice import Voice

    voice, fit = Voice(state), state.analysis.fit()
    rows = [
        [
            voice.label(group),
            "not reached" if math.isnan(each["median"]) else numbers.plain(each["median"], 4),
            *(numbers.percent(each[key]) for key in ("probability", "model_probability")),
            *(voice.length(each[key]) for key in ("restricted_mean", "model_restricted_mean")),
        ]
        for group, each in enumerate(_figures(state))
    ]
    if not fit.converged:
        model = f"The model's figures are left out: {fit_words.status(state)}."
    else:
        model = horizon.model_sentence(state, fitted=True) if state.beta else ""
    print_report(
        state.ledger,
        observed.kaplan_meier_picture(state, math.inf, report_width(), 20),
        (
            f"The probability of {voice.words.event} by {voice.time(state.horizon)}, "
            f"and the mean {voice.words.units} {voice.words.at_risk} until then:"
        ),
        table(["", "median", "observed", "model", "observed mean", "model mean"], rows),
        f"Log-rank test: {numbers.test_result(curves.observed(state.analysis, state.term).log_rank)}.",
        voice.after_landmark,
        model,
        horizon.observed_caveat(state),
        f"The censored {voice.words.cases}, treated rightly and in the two usual wrong ways:"
        * bool(len(state.analysis.censored_rows)),
        treatments.treatments_forest(state, report_width(), 0) if len(state.analysis.censored_rows) else "",
        observed.what_cox_adds(voice),
    )
