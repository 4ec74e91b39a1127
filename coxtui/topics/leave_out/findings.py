"""What the fit loses without each covariate."""

from dataclasses import dataclass

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.jobs import result
from coxtui.model import progress
from coxtui.model.distributions import ChiSquared
from coxtui.model.nested import leaving_out


@dataclass(frozen=True)
class LeftOut:
    name: str
    along_with: list[str]  # the squares and products that rest on it, and go with it
    test: ChiSquared


@result(
    "Leaving out each covariate", lambda analysis: fit_passes(len(analysis.ledger.covariates))(analysis), refits=True
)
def left_out(analysis: Analysis) -> list[LeftOut]:
    covariates, found = analysis.ledger.covariates, list[LeftOut]()
    for covariate in covariates:
        resting = [each for each in covariates if each.rests_on(covariate)]
        terms = {term for each in (covariate, *resting) for term in each.terms}
        found.append(
            LeftOut(
                covariate.name, [each.name for each in resting], leaving_out(analysis.cohort, analysis.fit(), terms)
            )
        )
        progress.report(len(found) / len(covariates))
    return found


@result("Leaving out some terms", fit_passes(1), refits=True)
def without_terms(analysis: Analysis, terms: tuple[int, ...]) -> ChiSquared:
    return leaving_out(analysis.cohort, analysis.fit(), terms)
