"""What the Step page's two panels say. Each gives its versions from the shortest to the fullest, as paragraphs."""

import math

import numpy as np

from coxtui.analysis import curves
from coxtui.analysis.jobs import if_ready
from coxtui.analysis.support import Condition, Unsupported
from coxtui.document import numbers
from coxtui.document.text import joined
from coxtui.session.state import State
from coxtui.topics.shared import claims, follow_up
from coxtui.topics.shared.ratio_words import ASSOCIATION
from coxtui.topics.shared.voice import Voice

type Version = tuple[str, ...]

# On a larger ledger the probabilities would come a moment after the key, and make the panel flicker.
MOST_ROWS_FOR_PROBABILITIES = 20_000


def growing(*paragraphs: str) -> list[Version]:
    """Versions that each add a paragraph."""
    said = tuple(filter(None, paragraphs))
    return [said[: count + 1] for count in range(len(said))]


def censoring_panel(state: State) -> list[Version]:
    analysis, voice = state.analysis, Voice.of(state)
    words, times = voice.words, analysis.censored_times
    general = [follow_up.censoring_rule(voice), follow_up.censoring_assumption(voice)]
    if state.case is not None:
        is_censored = analysis.cohort.censored[analysis.last_row(state.case)]
        return growing(follow_up.case_story(voice, state.case), *(general if is_censored else []))
    if analysis.support.repeats:
        rule = f"After an event {words.a_case} stays in the sums, until follow-up stops and it is censored."
        return growing(rule, follow_up.case_story(voice, state.event_case), general[1])
    if not len(times):
        return growing(
            f"No {words.case} is censored: every one's outcome is known.",
            f"One last seen {words.at_risk} would be in the sums until then, and never a numerator.",
        )
    gone = int(np.searchsorted(times, state.time))
    latest, last = analysis.cohort.cases.of_row[analysis.censored_rows[[max(gone - 1, 0), -1]]].tolist()
    if state.position == state.last_position and gone < len(times):
        who = f"{voice.case_inside(last)} is censored {voice.on(times[-1])}"
        if len(times) - gone > 1:
            who = f"{voice.cases(len(times) - gone)} are censored"
        return growing(f"After this last event, {who}. With no more events, no more sums are taken.", *general)
    if not gone:
        first = f"{voice.case(latest)} will be, {voice.on(times[0])}, and counts while at risk until then."
        return growing(f"Nobody has been censored yet. {first}", *general)
    so_far = f"So far {gone:,} of the {voice.cases(analysis.cohort.cases.count)} are censored." if gone > 1 else ""
    return growing(follow_up.case_story(voice, latest), so_far, *general)


def hazard_ratio_panel(state: State) -> tuple[list[Version], list[Version]]:
    """Ever fuller ways to say the main thing, and then versions that add to it."""
    voice = Voice.of(state)
    words = voice.words
    meaning = (
        f"A hazard ratio compares rates at one instant, among {words.cases} still {words.at_risk} equally long after "
        f"time zero. It is not a ratio of probabilities, nor a number of {words.units} gained or lost."
    )
    if len(state.groups) == 1:
        return [], growing(
            f"Every {words.case} has the same {voice.name}, so β changes no chance and there is no ratio."
        )
    if not state.slider_touched:
        start = f"The search begins at β = 0, a hazard ratio of 1, as if {voice.term_name} made no difference."
        if not voice.has_one_ratio:
            start = f"The search begins at β = 0, as if the term {voice.term_name} were left out."
        return [], growing(f"{start} Press → or ← to try another β, or b for the best.", meaning)
    if state.beta == 0 and voice.has_one_ratio:
        no_difference = f"{voice.term_name} makes no difference to the {voice.rate}"
        return [], growing(f"If β = 0, the hazard ratio is 1: {no_difference}. Press → or ← to try another β.", meaning)
    supposing = f"If β = {voice.beta(state.beta)},"
    brief, full = (f"{supposing} {clause(state.beta)}." for clause in (voice.brief_hazard_ratio, voice.hazard_ratio))
    short, spelled_out = if_ready(lambda: _against_probability(state)) or ("", "")
    ways = [brief, full, joined(brief, short), joined(full, short), joined(brief, spelled_out)]
    return [(way,) for way in ways], growing(joined(full, spelled_out), meaning, ASSOCIATION)


def _against_probability(state: State) -> tuple[str, str]:
    """In short and in full, each with its conditions; nothing where they are withheld."""
    analysis, voice = state.analysis, Voice.of(state)
    if analysis.cohort.size > MOST_ROWS_FOR_PROBABILITIES:
        return "", ""
    found = curves.pair_probabilities(analysis, state.term, state.beta, state.horizon)
    if isinstance(found, Unsupported) or not all(found):
        return "", ""
    first, second = map(numbers.percent, found)
    if voice.compares_two:
        ratio, hazard = voice.ratio(math.log(found[0]) - math.log(found[1])), voice.ratio(state.beta)
        figures = f"{first} against {second}"
        if ratio != hazard:
            figures += f": that ratio is {ratio}, not {hazard}"
    else:
        figures = f"{first} against {second}, for {voice.model_pair('against')}"
    holding = analysis.support.model_conditions
    by = f"By {voice.time(state.horizon)}"
    if Condition.AVERAGED in holding:
        by += f", averaged over all the {voice.words.cases},"
    ending = joined(*claims.conditions(voice, (each for each in holding if each is not Condition.AVERAGED)))
    return (
        joined(f"{by} the model gives {figures}.", ending),
        joined(f"{by} the model's probability of {voice.words.event} is {figures}.", ending),
    )
