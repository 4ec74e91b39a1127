"""Why a case has the weight that it has, where several terms share in it."""

import numpy as np

from coxtui.document import numbers
from coxtui.document.text import GLUE, capital, clip
from coxtui.session.state import State
from coxtui.topics.shared.voice import Voice

MOST_NAMED = 5


def weight_by_term(state: State, row: int) -> str:
    """A text column's terms are taken together. Among many, the slider's and the largest are named."""
    cohort, covariates, voice = state.analysis.cohort, state.ledger.covariates, Voice.of(state)
    if cohort.terms == 1:
        return ""
    by_term = state.betas * cohort.x[:, row]
    parts = {}
    for covariate in covariates:
        name = clip(covariate.name, 16)
        if covariate.levels:
            code = state.ledger.values_of(covariate.factors[0].variable, slice(row, row + 1))[0]
            name += f"={clip(covariate.levels[int(code)], 12)}"
        parts[covariate] = (name, float(by_term[covariate.terms].sum()))
    by_size = sorted(covariates, key=lambda each: (each != voice.covariate, -abs(parts[each][1])))
    named = by_size if len(by_size) <= MOST_NAMED else by_size[: MOST_NAMED - 1]
    listed = [parts[each] for each in covariates if each in named]
    if rest := by_size[len(named) :]:
        listed.append((f"{len(rest)}{GLUE}more", sum(parts[each][1] for each in rest)))
    log = float(np.sum(by_term))
    each = ", ".join(f"{name}{GLUE}{numbers.signed(value)}" for name, value in listed)
    return (
        f"{capital(voice.words.case)} {clip(state.ledger.row_id(int(cohort.source[row])), 16)}'s weight is "
        f"exp({numbers.fixed(log)}) = {numbers.from_log(log)}, from {each}."
    )
