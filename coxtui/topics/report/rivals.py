"""If the competing endings' rate differs too, the event's ratio does not say who has more of the event."""

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.analysis import Analysis
from coxtui.analysis.jobs import result
from coxtui.document.text import and_list, joined
from coxtui.model.arrays import Floats, Ints
from coxtui.topics.report.answer import has_ratio, rate_change, sides
from coxtui.topics.shared.ratio import Evidence
from coxtui.topics.shared.voice import Voice, at_most

_MOST_LEVELS = 3
_FEWEST_EXPECTED = 5  # competing endings, for a group's having none to be worth a word


def rival_rate(voice: Voice) -> str:
    if not (voice.analysis.support.competes and has_ratio(voice)):
        return ""
    return _differing_rates(voice) or _spared_groups(voice)


def _differing_rates(voice: Voice) -> str:
    analysis, may_reverse = voice.analysis, False
    clauses: list[str] = []
    terms = dict.fromkeys([voice.term, *voice.covariate.terms]) if voice.covariate.levels else [voice.term]
    for term in terms:
        if (gap := analysis.pair_contrast(term)) is None:
            continue
        rival = curves.rival_estimate(analysis, gap)
        if Evidence.of(rival.wald) is Evidence.FOUND and len(clauses) < _MOST_LEVELS:
            clauses.append(f"{rate_change(rival.beta)} for {sides(Voice(analysis, term), rival.beta)}")
            may_reverse |= rival.beta * analysis.fit().combined(gap).beta > 0
    if not clauses:
        return ""
    text = f"The rate of {_named(voice)}, is {', and '.join(clauses)}{voice.held_fixed}."
    return joined(text, _may_reverse(voice) if may_reverse else "")


@result("Counting the endings", 2)
def _endings_by_group(analysis: Analysis, term: int) -> tuple[Ints, Ints]:
    """The competing ones, and all."""
    groups, cohort = analysis.groups(term), analysis.cohort
    competing, every = (
        np.bincount(groups.of_row[rows], minlength=len(groups)) for rows in (cohort.competing, cohort.ended)
    )
    return competing, every


def _spared_groups(voice: Voice) -> str:
    """Their ratio for the competing endings has no finite estimate."""
    competing, every = _endings_by_group(voice.analysis, voice.term)
    spared = (competing == 0) & (every * competing.sum() / every.sum() >= _FEWEST_EXPECTED)
    if not spared.any():
        return ""
    names = and_list(at_most(_MOST_LEVELS, [voice.group(group) for group in np.flatnonzero(spared).tolist()]), "or")
    text = f"None of the {names} ended in {_named(voice)}, but {int(competing.sum()):,} others did."
    log_rates = _log_rates(voice)
    return joined(text, _may_reverse(voice) if log_rates[spared].min() < log_rates[~spared].max() else "")


def _log_rates(voice: Voice) -> Floats:
    """Of the event in each group, against the first."""
    groups, fit = voice.analysis.groups(voice.term), voice.analysis.fit()
    gaps = (voice.ledger.formula.contrast(groups.setting(group), groups.setting(0)) for group in range(len(groups)))
    return np.array([np.nan if gap is None else fit.combined(gap).beta for gap in gaps])


def _named(voice: Voice) -> str:
    return f"{voice.rivals}, which rules {voice.words.event} out"


def _may_reverse(voice: Voice) -> str:
    return f"So the side with the higher {voice.rate} may still have the smaller share that {voice.words.happened}."
