"""Finds a covariate that is the outcome over again, such as a status that was read off at the end."""

import math

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.groups import MOST_VALUES
from coxtui.analysis.jobs import result
from coxtui.document.text import clip
from coxtui.model.arrays import Floats, few_values
from coxtui.model.terms import Variable
from coxtui.topics.shared.voice import Voice

_TOLD = 0.95  # the share that it must tell rightly, of those with the event and of those without
_FEWEST = 10  # of each
_MOST = 5000  # of each, that are looked at


@result("Checking the covariates", 5, keep=1)
def telltale(analysis: Analysis) -> Variable | None:
    cohort, ledger = analysis.cohort, analysis.ledger
    had_it = cohort.in_cases_with(cohort.risk.event)
    sides = [np.flatnonzero(cohort.last_rows & side) for side in (had_it, ~had_it)]
    if min(map(len, sides)) < _FEWEST:
        return None
    sides = [rows[:: 1 + len(rows) // _MOST] for rows in sides]
    for variable in ledger.formula.variables:
        had, spared = (ledger.values_of(variable, rows) for rows in sides)
        values = few_values(np.append(had, spared), len(variable.levels) or MOST_VALUES)
        if _a_cut_tells(had, spared) if values is None else _values_tell(values, had, spared):
            return variable
    return None


def _values_tell(values: Floats, had: Floats, spared: Floats) -> bool:
    """Each value points to the side on which it is the commoner."""
    of_had, of_spared = (np.bincount(np.searchsorted(values, side), minlength=len(values)) for side in (had, spared))
    guessed = of_had / len(had) > of_spared / len(spared)
    return bool(of_had[guessed].sum() >= _TOLD * len(had) and of_spared[~guessed].sum() >= _TOLD * len(spared))


def _a_cut_tells(had: Floats, spared: Floats) -> bool:
    (had_low, had_high), (spared_low, spared_high) = _without_strays(had), _without_strays(spared)
    return had_low > spared_high or spared_low > had_high


def _without_strays(values: Floats) -> tuple[float, float]:
    """The lowest and the highest, leaving out at each end as many as may be told wrongly."""
    ordered, kept = np.sort(values), math.ceil(_TOLD * len(values))
    return float(ordered[-kept]), float(ordered[kept - 1])


def finding(voice: Voice, variable: Variable) -> str:
    return f"{clip(variable.name, 30)} gives away which {voice.words.cases} {voice.words.happened}"


def advice(voice: Voice) -> str:
    spoiled = ", and it spoils the other ratios" if len(voice.ledger.formula.variables) > 1 else ""
    return (
        f"If it was recorded at the end, leave it out: it is the outcome over again{spoiled}. "
        "If it was known at the start, keep it."
    )


def warning(voice: Voice) -> str:
    variable = telltale(voice.analysis)
    return f"Caution: {finding(voice, variable)}. {advice(voice)}" if variable else ""
