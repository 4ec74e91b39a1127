"""Many studies, as the simulate command prints them."""

from coxtui.document import numbers
from coxtui.document.parts import Figure, Figures, Intervals, Part, said
from coxtui.document.text import counted, joined
from coxtui.model.studies import Studies, formula_power
from coxtui.topics.lab import words
from coxtui.topics.lab.findings import STACKED, Design


def _coverage(studies: Studies) -> str:
    return f"{studies.coverage:.1%} of the 95% intervals hold the truth" if studies.estimated.any() else "–"


def _name_of_findings(design: Design) -> str:
    if not design.truth.beta:
        return "false alarms"
    return "power" if words.is_sound(design) else "claims"


def summary(design: Design, studies: Studies) -> list[Part]:
    truth, first = design.truth, studies.only(slice(STACKED))
    formula = formula_power(truth.beta, studies.mean_events)
    figures = [
        Figure("true hazard ratio", numbers.plain(truth.hr)),
        Figure("estimates centre on", numbers.ratio(studies.mean_beta)),
        Figure("events in a study", f"{studies.mean_events:,.1f} on average"),
        Figure("coverage", _coverage(studies)),
        Figure(_name_of_findings(design), f"{studies.power:.1%} find a difference{words.wrong_side(studies)}"),
        Figure("by the formula", f"{formula:.1%}"),
        Figure("the first study", words.estimate(studies, 0)),
    ]
    remedy = "Add --remedy to allow for it." if truth.flaw.has_remedy and not design.remedy else ""
    return [
        Figures(f"{counted(len(studies), 'simulated study', 'simulated studies')} of {truth.cases:,} cases", figures),
        Intervals(f"The 95% intervals of the first {len(first)}", first, len(first), words.tally(first)),
        *said(
            joined(words.flaw(design), words.meaning(design, studies), remedy, words.without_estimate(studies)),
            joined(words.needed(truth), words.power_caution(design)),
        ),
    ]
