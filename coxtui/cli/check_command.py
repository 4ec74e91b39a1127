"""coxtui check"""

import math

import click

from coxtui.cli.options import described, horizon_option, json_option, later_option, refusing, term_option, with_ledger
from coxtui.cli.output import say, write_json
from coxtui.files.ledger import Ledger
from coxtui.model.distributions import chi_squared, exp
from coxtui.model.fit import Estimate
from coxtui.state import checks
from coxtui.state.opening import find_later, with_view
from coxtui.state.state import State

MOST_INFLUENTIAL = 10


@click.command("check")
@later_option
@horizon_option
@term_option
@json_option
@with_ledger
def command(ledger: Ledger, later: str | None, horizon: float | None, term: str | None, as_json: bool) -> None:
    """Check the model's assumptions, stability and predictions."""
    later_cases = find_later(ledger, later)
    for note in later_cases.notes if later_cases else ():
        say(f"note on the later cases: {note}")
    with refusing(ledger):
        state = with_view(State.of(ledger, later_cases), term=term, horizon=horizon)
    if as_json:
        write_json(_as_json(state))
    else:
        _print(state)


def _ratio(estimate: Estimate) -> dict[str, float]:
    return {"beta": estimate.beta, "se": estimate.se, "hr": estimate.hr}


def _as_json(state: State) -> dict[str, object]:
    analysis, ledger, fit = state.analysis, state.ledger, state.analysis.fit()
    estimated = fit.estimate(state.term).finite
    result = described(ledger) | {
        "status": fit.status,
        "term": ledger.term_names[state.term],
        "concordance": checks.own_concordance(analysis),
        "proportional_hazards": _proportional(state),
        "stability": _stability(state) if estimated else None,
    }
    if len(ledger.covariates) > 1:
        result["case_mix"] = {
            "crude": _ratio(analysis.adjusted_for(state.term, ())),
            "adjusted": _ratio(fit.estimate(state.term)),
        }
    if ledger.assigned is not None:
        waits = checks.waits(analysis)
        landmark = _ratio(checks.at_landmark(analysis, state.landmark)[0]) | {"time": state.landmark}
        result["late_assignment"] = {
            "copied_back": _ratio(waits.copied_back),
            "time_varying": _ratio(waits.time_varying),
            "landmark": landmark,
        }
    if analysis.later:
        result["calibration"] = _calibration(state)
    return result


def _proportional(state: State) -> dict[str, object]:
    analysis, fit, untested = state.analysis, state.analysis.fit(), chi_squared(math.nan, 1)
    found = checks.proportionality(analysis) if fit.peak and fit.peak.terms else None
    terms = [
        {"name": name, **vars(found.terms.get(term, untested) if found else untested)}
        for term, name in enumerate(state.ledger.term_names)
        if term not in fit.aliased
    ]
    early, late = checks.early_and_late(analysis, state.term, state.split)
    return {
        "terms": terms,
        "global": found.overall if found else untested,
        "split": state.split,
        "early": _ratio(early),
        "late": _ratio(late),
    }


def _stability(state: State) -> dict[str, object]:
    found = checks.stability(state.analysis, state.term)[0]
    cases = [
        {"id": state.analysis.case_id(case), "beta": found.beta[case], "hr": exp(found.beta[case])}
        for case in found.ranking[:MOST_INFLUENTIAL].tolist()
    ]
    return {"method": "refit" if found.refitted else "score residuals", "without": cases}


def _calibration(state: State) -> dict[str, object]:
    analysis = state.analysis
    result: dict[str, object] = {"horizon": state.horizon, "predicted": None, "observed": None, "groups": []}
    if checks.can_predict_later(analysis):
        found = checks.later_calibration(analysis, state.horizon)
        result |= {**vars(found.overall), "groups": found.groups}
    return result | {"concordance": checks.later_concordance(analysis)}


def _print(state: State) -> None:
    from coxtui.cli.report import print_report, report_width
    from coxtui.explain import numbers
    from coxtui.explain.draw.blocks import Block, table
    from coxtui.explain.frame import PAGES
    from coxtui.explain.screens.later import concordance_sentence
    from coxtui.explain.voice import Voice
    from coxtui.state.actions import show_page

    analysis, ledger, fit = state.analysis, state.ledger, state.analysis.fit()

    def page(name: str) -> Block:
        block = PAGES[name][0](show_page(state, name), report_width(), 22)
        # The app's offer of an example is no use here.
        del block.lines[min((zone.y for zone in block.zones if zone.act == "enter"), default=len(block)) :]
        while not block.lines[-1]:
            block.lines.pop()
        return block

    parts: list[Block | str] = [page("proportional")]
    if fit.estimate(state.term).finite:
        found = checks.proportionality(analysis)
        tests = [*((ledger.term_names[term], test) for term, test in found.terms.items()), ("GLOBAL", found.overall)]
        rows = [[name, numbers.fixed(test.statistic), str(test.df), numbers.p_value(test.p)] for name, test in tests]
        parts += [table(["Proportional hazards", "χ²", "df", "p"], rows), page("stability")]
    parts.append(
        page("assignment")
        if ledger.assigned is not None
        else "Late assignment: not checked; it needs --assigned COL. Try heart-waiting."
    )
    parts.append(
        page("mix")
        if len(ledger.covariates) > 1 and len(state.groups) > 1
        else "Case mix: not checked; it needs a second covariate. Try queue-severity."
    )
    parts.append(
        concordance_sentence(Voice(state), checks.own_concordance(analysis), f"this ledger's {ledger.words.cases}")
    )
    parts.append(
        page("later") if analysis.later else "Later cases: not checked; it needs --later FILE. Try queue-march."
    )
    print_report(ledger, *parts)
