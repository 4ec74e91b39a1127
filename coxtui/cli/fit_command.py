"""coxtui fit"""

import click

from coxtui.analysis.analysis import Analysis
from coxtui.cli.claims import claims_json
from coxtui.cli.options import described, json_option, with_ledger
from coxtui.cli.output import write_json
from coxtui.cli.printing import print_parts
from coxtui.files.ledger import Ledger
from coxtui.model.distributions import exp
from coxtui.topics.fit.summary import summary
from coxtui.topics.shared.ratio import aliased_names, unbounded_names
from coxtui.topics.shared.voice import Voice


@click.command("fit")
@json_option
@with_ledger
def command(ledger: Ledger, as_json: bool) -> None:
    """Fit the model, with intervals and tests."""
    if as_json:
        write_json(_as_json(Analysis(ledger)))
    else:
        print_parts(ledger, *summary(Analysis(ledger)))


def _as_json(analysis: Analysis) -> dict[str, object]:
    ledger, fit, support = analysis.ledger, analysis.fit(), analysis.support
    withheld = dict.fromkeys(["tests.likelihood_ratio", "terms[].intervals.profile"], support.likelihood_tests)
    return {
        **described(ledger),
        "status": fit.status,
        "variance": "robust" if support.robust else "model",
        "clusters": support.clusters or None,
        "rows": analysis.cohort.size,
        "events": len(analysis.risk.event_rows),
        "iterations": len(fit.iterations) - 1,
        "terms": [_term(analysis, term) for term in range(analysis.cohort.terms) if term not in fit.aliased],
        "log_likelihood": {"null": fit.null_log_likelihood, "fitted": fit.log_likelihood},
        "tests": {
            "wald": fit.wald,
            "score": fit.score,
            "likelihood_ratio": None if support.likelihood_tests else fit.likelihood_ratio,
        },
        "unbounded": unbounded_names(ledger, fit),
        "aliased": aliased_names(ledger, fit),
        **claims_json(Voice(analysis, 0), support.ratio_conditions, withheld),
    }


def _term(analysis: Analysis, term: int) -> dict[str, object]:
    estimate = analysis.fit().estimate(term)
    profile = None if analysis.support.likelihood_tests else _interval(analysis.profile_interval(term))
    return {
        "name": analysis.ledger.term_names[term],
        "column": analysis.ledger.covariate_of(term).name,
        "one_ratio": analysis.support.has_one_ratio(term),
        "beta": estimate.beta,
        "se": estimate.se,
        "hr": estimate.hr,
        "z": estimate.beta / estimate.se,
        "p": estimate.wald.p,
        "intervals": {"wald": _interval(estimate.interval), "profile": profile},
    }


def _interval(ends: tuple[float, float]) -> dict[str, list[float]]:
    return {"beta": list(ends), "hr": list(map(exp, ends))}
