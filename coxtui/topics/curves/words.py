"""What the observed curves say."""

import math
from collections.abc import Sequence

from coxtui.analysis import curves
from coxtui.analysis.support import Unsupported
from coxtui.document import numbers
from coxtui.document.parts import Sentence, Withheld, said
from coxtui.document.text import and_list, capital
from coxtui.model.span import Span
from coxtui.topics.shared import claims
from coxtui.topics.shared.voice import Voice


def method(voice: Voice) -> str:
    return "Aalen–Johansen" if voice.analysis.support.competes else "Kaplan–Meier"


def subject(voice: Voice) -> str:
    """What the curves' height is."""
    support = voice.analysis.support
    if support.competes:
        return f"probability of {voice.counted_event}"
    if support.repeats:
        return f"share with no {voice.event_noun} yet"
    return f"share {voice.words.without_event}"


def what_cox_adds(voice: Voice) -> str:
    return (
        f"{method(voice)} estimates the {subject(voice)} at each time, with no model. "
        "Cox adds one ratio for the groups, and can hold other covariates fixed."
    )


def stepping_group(voice: Voice, step: int) -> int | None:
    """Whose curve an event time moves, or one of them; None if it is nobody's first event."""
    analysis = voice.analysis
    row = next((row for row in analysis.risk.ending(step) if analysis.cohort.until_first_event[row]), None)
    return None if row is None else int(analysis.groups(voice.term).of_row[row])


def this_step(voice: Voice, step: int) -> str:
    """The arithmetic by which an event moves its group's curve."""
    analysis, words = voice.analysis, voice.words
    time, group = float(analysis.risk.step_time[step]), stepping_group(voice, step)
    if group is None:
        return f"{capital(voice.time(time))}: this is nobody's first {voice.event_noun}, so it makes no step."
    incidence = curves.observed(analysis, voice.term).curves[group].incidence
    if incidence is None:
        return ""
    index = int(incidence.waiting.steps_by(time)) - 1
    at_risk, events = int(incidence.waiting.risk.at_risk[index]), int(incidence.events[index])
    before = numbers.fixed(float(incidence.waiting.just_before(time)))
    counts = f"{capital(voice.time(time))}, {voice.group(group)}: {events:,} of {at_risk:,} {words.happened}"
    if analysis.support.competes:
        rise = numbers.plain(float(incidence.spared.just_before(time) - incidence.spared.at(time)), 2)
        return (
            f"{counts}. A share of {before} still could, "
            f"so the curve rises by {before} × {events:,}/{at_risk:,} = {rise}."
        )
    return (
        f"{counts}, so it steps to {before} × {at_risk - events:,}/{at_risk:,} = "
        f"{numbers.fixed(float(incidence.waiting.at(time)))}."
    )


def median(voice: Voice, group: int) -> str:
    seen = curves.observed(voice.analysis, voice.term)
    if seen.curves[group].incidence is None:
        return "–"
    return "not reached" if math.isnan(seen.median(group)) else voice.moment(seen.median(group), 4)


def medians(voice: Voice, groups: Sequence[int]) -> str:
    seen = curves.observed(voice.analysis, voice.term)
    each = [f"{median(voice, group)} ({voice.short_label(group)})" for group in groups if seen.curves[group].incidence]
    if not each:
        return ""
    if all(math.isnan(seen.median(group)) for group in groups):
        return "No curve reaches 50%, so there is no median."
    units = "time" if voice.analysis.clock.mixes_units else voice.words.units
    if voice.analysis.support.competes:
        return f"{capital(units)} until it reaches half: {and_list(each)}."
    return f"Median {units}, where the curve reaches half: {and_list(each)}."


def log_rank_name(voice: Voice) -> str:
    """It says what is compared, wherever that is not just the curves on view."""
    support, groups = voice.analysis.support, len(voice.analysis.groups(voice.term))
    name = "Log-rank test"
    if support.competes:
        name += f" of the {voice.rate}s, not the probabilities,"
    if support.repeats:
        name += f" of first {voice.event_noun}s"
    if groups > 2:
        name += f" across all {groups} groups"
    if support.stratified:
        name += f" {voice.each_stratum}"
    return name.removesuffix(",")


def log_rank(voice: Voice) -> str:
    test = curves.observed(voice.analysis, voice.term).log_rank
    if isinstance(test, Unsupported) or math.isnan(test.p):
        return ""
    return f"{log_rank_name(voice)}: {numbers.p_equals(test.p)}."


def withheld_for(voice: Voice, group: int, unsupported: Unsupported) -> Withheld:
    return claims.withheld(voice, unsupported, f"observed figures for {voice.label(group)}")


def starts(voice: Voice, groups: Sequence[int]) -> list[tuple[str, Span]]:
    """The name and span of each curve that is not withheld."""
    seen = curves.observed(voice.analysis, voice.term).curves
    return [(voice.short_label(group), seen[group].reach.span) for group in groups if seen[group].incidence]


def starts_with_model(voice: Voice, groups: Sequence[int], beta: float | None) -> list[tuple[str, Span]]:
    """The model is named only if it starts where none of those does."""
    found, reach = starts(voice, groups), curves.model_reach(voice.analysis, voice.term, beta)
    if not reach.withheld and (reach.span.is_staggered or reach.span.since not in {span.since for _, span in found}):
        found.append(("the model", reach.span))
    return found


def limits(voice: Voice, groups: Sequence[int]) -> list[Sentence | Withheld]:
    """The curves that are withheld, and the conditions on the rest."""
    seen = curves.observed(voice.analysis, voice.term)
    words: list[Sentence | Withheld] = [
        withheld_for(voice, group, why) for group in groups if (why := seen.curves[group].reach.withheld)
    ]
    if drawn := starts(voice, groups):
        words += said(*claims.conditions(voice, seen.conditions, drawn))
    return words


def split_note(voice: Voice) -> str:
    cut = voice.analysis.groups(voice.term).cut
    if cut is None:
        return ""
    return (
        f"{voice.name} has many values, so the {voice.words.cases} are split near the middle, at {numbers.plain(cut)}."
    )
