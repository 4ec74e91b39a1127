"""Finds a covariate that is the outcome over again, such as a status that was read off at the end."""

import math

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.groups import groups_of
from coxtui.analysis.jobs import result
from coxtui.document.text import clip
from coxtui.model.terms import Variable
from coxtui.topics.shared.voice import Voice

_TOLD = 0.95  # the share that it must tell rightly, of those with the event and of those without
_FEWEST = 10  # of each
_STRONG = math.log(5)  # a term whose whole range moves the log weight by less is not worth a look


@result("Checking the covariates", 5, keep=1)
def telltale(analysis: Analysis) -> Variable | None:
    fit = analysis.fit()
    for covariate in analysis.ledger.covariates:
        reaches = (abs(fit.beta[term]) * np.ptp(analysis.term_range(term)) for term in covariate.terms)
        variable = covariate.factors[0].variable
        if not all(reach < _STRONG for reach in reaches) and _tells(analysis, variable):
            return variable
    return None


def _tells(analysis: Analysis, variable: Variable) -> bool:
    cohort, groups = analysis.cohort, groups_of(analysis.ledger, variable)
    group, had_it = groups.of_row[cohort.last_rows], cohort.in_cases_with(cohort.risk.event)[cohort.last_rows]
    spared, had = np.bincount(2 * group + had_it, minlength=2 * len(groups)).reshape(-1, 2).T
    if min(had.sum(), spared.sum()) < _FEWEST:
        return False
    guessed = had > spared
    return bool(had[guessed].sum() >= _TOLD * had.sum() and spared[~guessed].sum() >= _TOLD * spared.sum())


def finding(voice: Voice, variable: Variable) -> str:
    return f"{clip(variable.name, 30)} gives away which {voice.words.cases} {voice.words.happened}"


def advice(voice: Voice) -> str:
    text = "If it was recorded at the end, it is the outcome over again, so leave it out."
    if len(voice.ledger.formula.variables) > 1:
        text += " With it, the other ratios mean little."
    return text


def warning(voice: Voice) -> str:
    variable = telltale(voice.analysis)
    return f"Caution: {finding(voice, variable)}. {advice(voice)}" if variable else ""
