"""coxtui fit"""

import click

from coxtui.cli.options import described, json_option, with_ledger
from coxtui.cli.output import write_json
from coxtui.files.ledger import Ledger
from coxtui.model.distributions import exp
from coxtui.state.analysis import Analysis
from coxtui.state.naming import aliased_names, unbounded_names


@click.command("fit")
@json_option
@with_ledger
def command(ledger: Ledger, as_json: bool) -> None:
    """Fit the model, with intervals and tests."""
    if as_json:
        write_json(_as_json(Analysis(ledger)))
    else:
        _print(ledger)


def _as_json(analysis: Analysis) -> dict[str, object]:
    ledger, fit = analysis.ledger, analysis.fit()

    def term_json(term: int) -> dict[str, object]:
        estimate = fit.estimate(term)
        intervals = {"wald": estimate.interval, "profile": analysis.profile_interval(term)}
        return {
            "name": ledger.term_names[term],
            "column": ledger.covariate_of(term).name,
            "beta": estimate.beta,
            "se": estimate.se,
            "hr": estimate.hr,
            "z": estimate.beta / estimate.se,
            "p": estimate.wald.p,
            "intervals": {kind: {"beta": list(ends), "hr": list(map(exp, ends))} for kind, ends in intervals.items()},
        }

    return described(ledger) | {
        "status": fit.status,
        "rows": analysis.cohort.size,
        "events": len(analysis.risk.event_rows),
        "iterations": len(fit.iterations) - 1,
        "terms": [term_json(term) for term in range(analysis.cohort.terms) if term not in fit.aliased],
        "log_likelihood": {"null": fit.null_log_likelihood, "fitted": fit.log_likelihood},
        "tests": {"wald": fit.wald, "score": fit.score, "likelihood_ratio": fit.likelihood_ratio},
        "unbounded": unbounded_names(ledger, fit),
        "aliased": aliased_names(ledger, fit),
    }


def _print(ledger: Ledger) -> None:
    from coxtui.cli.report import print_report
    from coxtui.explain import fit_words, numbers
    from coxtui.explain.draw.blocks import table
    from coxtui.explain.voice import Voice, capital
    from coxtui.state.state import State

    state = State.of(ledger)
    fit = state.analysis.fit()
    coefficients, intervals = [], []
    for term in (term for term in range(ledger.cohort.terms) if term not in fit.aliased):
        voice, estimate = Voice(state, term), fit.estimate(term)
        beta = estimate.heading * float("inf") if estimate.heading else estimate.beta
        figures = [
            numbers.fixed(beta, voice.places + 2),
            numbers.ratio(beta, voice.places + 2),
            numbers.fixed(estimate.se, voice.places + 2),
        ]
        coefficients.append(
            [voice.term_name, *figures, numbers.fixed(estimate.beta / estimate.se), numbers.p_value(estimate.wald.p)]
        )
        if estimate.finite:
            ends = (estimate.interval, state.analysis.profile_interval(term))
            intervals.append([voice.term_name, *map(voice.ratio_range, ends)])
    tests = {"Likelihood ratio test": fit.likelihood_ratio, "Wald test": fit.wald, "Score (log-rank) test": fit.score}
    ties = f", with ties by {ledger.cohort.ties.title()}'s method" * ledger.cohort.risk.tied
    print_report(
        ledger,
        table(["", "coef", "exp(coef)", "se(coef)", "z", "p"], coefficients) if coefficients else "",
        table(["95% interval for exp(coef)", "Wald", "profile"], intervals) if intervals else "",
        table(["", ""], [[name, numbers.test_result(test)] for name, test in tests.items()], text_columns=2),
        f"{capital(fit_words.status(state))}{ties}. Log likelihood {numbers.fixed(fit.null_log_likelihood)} at β = 0, "
        f"and {numbers.fixed(fit.log_likelihood)} {'in the limit' if fit.unbounded else 'fitted'}.",
        *(fit_words.term_sentence(state, term) for term in range(ledger.cohort.terms)),
        fit_words.ASSOCIATION,
    )
