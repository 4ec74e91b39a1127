"""Finds a covariate that the others all but fix, such as a plan beside its price."""

from collections.abc import Iterable

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import result
from coxtui.document.text import clip
from coxtui.model.arrays import Floats
from coxtui.model.terms import Covariate, Variable
from coxtui.topics.shared.voice import Voice

_INFLATED = 10  # times the variance of its β: the others then account for nine tenths of it


@result("", 0, keep=100)
def look_alike(analysis: Analysis, term: int) -> Variable | None:
    """If the others all but fix the term, or another level of its column, the one that does most towards that."""
    fit, covariate = analysis.fit(), analysis.ledger.covariate_of(term)
    variables, own = analysis.ledger.formula.variables, covariate.factors[0].variable
    if not fit.converged or not fit.estimate(term).finite or not analysis.support.has_one_ratio(term):
        return None
    alone = _variances(analysis, covariate, {own})
    if (_variances(analysis, covariate, set(variables)) < _INFLATED * alone).all():
        return None
    others = (each for each in variables if each != own)
    return max(others, key=lambda each: (_variances(analysis, covariate, {own, each}) / alone).max())


def _variances(analysis: Analysis, covariate: Covariate, fitted: set[Variable]) -> Floats:
    """Of its β, if only these columns had to be fitted."""
    peak = analysis.fit().peak
    assert peak
    lines = [line for line, term in enumerate(peak.terms) if analysis.ledger.covariate_of(term).variables & fitted]
    variances = np.diag(np.linalg.inv(peak.top.information[np.ix_(lines, lines)]))
    return variances[[peak.terms[line] in covariate.terms for line in lines]]


def caution(voice: Voice) -> str:
    if (other := look_alike(voice.analysis, voice.term)) is None:
        return ""
    name = clip(other.name, 30)
    others = name if len(voice.ledger.formula.variables) == 2 else f"the other covariates, above all {name}"
    return (
        f"Caution: {voice.name} can nearly be told from {others}. That widens its interval. Changing it with {name} "
        f"held fixed also goes beyond these {voice.words.cases}, so predicted shares lean on the model's form."
    )


def first_caution(voices: Iterable[Voice]) -> str:
    """Overlap is mutual, so one is enough."""
    return next(filter(None, map(caution, voices)), "")
