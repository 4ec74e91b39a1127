"""What the Lab says of its studies."""

import math

from coxtui.document import numbers
from coxtui.document.text import counted, joined
from coxtui.model.distributions import Z95
from coxtui.model.simulation import Flaw, Truth
from coxtui.model.studies import Studies, events_needed, formula_power
from coxtui.topics.lab.findings import Design

FEW_EVENTS = 20
_OFF_CENTRE = 0.1  # in β

_FLAWS = {
    Flaw.CASE_MIX: "Severe cases take longer, and get most of the priority. The analysis ignores severity.",
    Flaw.LATE_ASSIGNMENT: "Priority comes after a wait, to cases still open, but is counted from time zero.",
    Flaw.DROPOUT: "Half of the priority cases go silent just as they resolve, and are recorded as censored.",
}
_REMEDIES = {
    Flaw.CASE_MIX: "Cases are now compared only with others of the same severity.",
    Flaw.LATE_ASSIGNMENT: "Each case now counts as standard until its priority comes.",
}


def is_sound(design: Design) -> bool:
    return design.truth.flaw is Flaw.NONE or design.remedy


def flaw(design: Design) -> str:
    truth = design.truth
    if design.remedy:
        return _REMEDIES[truth.flaw]
    lost = 1 - truth.share_with_event
    more = f"That alone censors {numbers.percent(lost)}." if lost > truth.censored + 0.005 else ""
    return joined(_FLAWS.get(truth.flaw, ""), more)


def way_out(design: Design) -> str:
    if is_sound(design):
        return ""
    return "Press c for the remedy." if design.truth.flaw.has_remedy else "No analysis of the ledger can undo it."


def estimate(studies: Studies, index: int) -> str:
    if not studies.estimated[index]:
        return "no finite estimate"
    beta, margin = float(studies.beta[index]), Z95 * float(studies.se[index])
    return f"{numbers.ratio(beta)} ({numbers.ratio_range((beta - margin, beta + margin))})"


def tally(studies: Studies) -> str:
    missed, found = int(studies.misses.sum()), int(studies.exclude_1.sum())
    if not studies.estimated.any():
        return "No study has an interval."
    total = int(studies.estimated.sum())
    if total == 1:
        return "A miss: the truth is outside this interval." if missed else "No miss: this interval holds the truth."
    lead = f"{missed:,} of {total:,} {'misses' if missed == 1 else 'miss'} the truth"
    if studies.truth.hr == 1:
        return f"{lead}."
    return f"{lead}; {found:,} {'finds' if found == 1 else 'find'} a difference."


def _is_thin(studies: Studies) -> bool:
    return studies.mean_events < FEW_EVENTS or float(studies.estimated.mean()) < 0.98


def meaning(design: Design, studies: Studies) -> str:
    if not is_sound(design):
        return _bias(studies)
    if _is_thin(studies):
        return "With so few events in a group, the 95% is only rough: these intervals may miss less often, or more."
    if design.truth.hr == 1:
        return (
            "Priority does nothing here, yet a study that misses has p < 0.05 and seems to find something. "
            "That is what p < 0.05 means: chance alone does it in about 5 studies of 100."
        )
    return (
        "That is what 95% means: about 95 intervals in 100 hold the truth. "
        "A real study is one of them, and cannot tell whether it is a miss."
    )


def _bias(studies: Studies) -> str:
    if studies.estimated.mean() < 0.9:
        return "These studies are too small to show what that does."
    centre = f"The estimates centre on {numbers.ratio(studies.mean_beta)}"
    if abs(studies.mean_beta - studies.truth.beta) < _OFF_CENTRE:
        return f"{centre}, which happens to be near the truth."
    return f"{centre}, not {numbers.plain(studies.truth.hr, 4)}. More cases narrow the intervals, so more miss."


def without_estimate(studies: Studies) -> str:
    lacking = len(studies) - int(studies.estimated.sum())
    if not lacking:
        return ""
    return f"{counted(lacking, 'study', 'studies')} gave no estimate, as happens when every event is in one group."


def width(studies: Studies) -> str:
    if not studies.estimated.any():
        return ""
    return (
        f"With about {studies.mean_events:,.0f} events, an interval runs from its estimate ÷ "
        f"{(factor := numbers.ratio(Z95 * studies.mean_se))} to its estimate × {factor}."
    )


def needed(truth: Truth) -> str:
    events = events_needed(truth.beta)
    if events is None:
        return "At a true ratio of 1 there is nothing to find: a sound study raises a false alarm about 5% of the time."
    asks = f"For 80% power, Schoenfeld's formula asks for {counted(events, 'event')}"
    if events < 2 * FEW_EVENTS:
        return f"{asks}, but it is too hopeful for a ratio this far from 1. Go by the simulated studies."
    if truth.flaw is not Flaw.NONE:
        return f"{asks}."
    return f"{asks}: about {2 * math.ceil(events / truth.share_with_event / 2):,} cases here."


def wrong_side(studies: Studies) -> str:
    """As the end of a sentence about those that find a difference."""
    share = float((studies.exclude_1 & (studies.beta * studies.truth.beta < 0)).mean())
    return f", {numbers.percent(share)} on the wrong side" if share >= 0.01 else ""


def power(studies: Studies) -> str:
    formula = numbers.percent(formula_power(studies.truth.beta, studies.mean_events))
    return (
        f"At about {studies.mean_events:,.0f} events, {numbers.percent(studies.power)} of "
        f"{counted(len(studies), 'study', 'studies')} find a difference{wrong_side(studies)} (formula: {formula})."
    )


def power_caution(design: Design) -> str:
    if design.truth.hr == 1:
        return "" if is_sound(design) else "With this flaw, false alarms can be far more common."
    if design.remedy:
        return "The formula is for two equal groups. Those that the remedy compares are not, so they need more."
    return "" if is_sound(design) else "The formula knows nothing of the flaw."
