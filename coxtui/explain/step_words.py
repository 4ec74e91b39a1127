"""What the Step screen's two panels say. Each gives its text in versions, from the shortest to the fullest."""

import math

import numpy as np

from coxtui.explain import numbers
from coxtui.explain.fit_words import ASSOCIATION
from coxtui.explain.voice import Voice, counted
from coxtui.state import curves
from coxtui.state.jobs import if_ready
from coxtui.state.state import State


def growing(*sentences: str) -> list[str]:
    """Versions that each add a paragraph."""
    said = [sentence for sentence in sentences if sentence]
    return ["\n".join(said[: count + 1]) for count in range(len(said))]


def is_opening(state: State) -> bool:
    return state.position == 0 and state.beta == 0 and state.case is None


def is_censored(state: State, case: int) -> bool:
    return not state.analysis.risk.event[state.analysis.cohort.cases.rows_of(case)].any()


def censoring_rule(voice: Voice) -> str:
    return f"A censored {voice.words.case} is in every sum up to and including its last time, and is never a numerator."


def censoring_assumption(voice: Voice) -> str:
    return f"The model assumes that being censored says nothing about {voice.words.a_case}'s prospects."


def censoring_panel(state: State) -> list[str]:
    analysis, voice = state.analysis, Voice(state)
    words, times = voice.words, analysis.censored_times
    general = [censoring_rule(voice), censoring_assumption(voice)]
    if is_opening(state):
        column = state.ledger.settings.event or state.ledger.settings.closed
        event = f"is in column {column}" if words.event == "the event" else f"is {words.event}"
        censored = f"○ is censored: last seen {words.at_risk}, outcome unknown." if len(times) else "None is censored."
        return growing(f"Time zero is {words.origin}; the event {event}. {censored}", *general)
    if state.case is not None:
        return growing(case_story(state, state.case), *(general if is_censored(state, state.case) else []))
    if not len(times):
        return growing(
            f"No {words.case} is censored: each was followed until it {words.happened}.",
            f"One last seen {words.at_risk} would be in the sums until then, and never a numerator.",
        )
    gone = int(np.searchsorted(times, state.time))
    cases = analysis.cohort.cases.of_row[analysis.censored_rows[[max(gone - 1, 0), -1]]].tolist()
    if state.position == state.last_position and gone < len(times):
        several = len(times) - gone > 1
        who = f"{voice.cases(len(times) - gone)} are" if several else f"{voice.case(cases[1])} is"
        return growing(
            f"After this last event, {who} censored{'' if several else ' ' + voice.on(times[-1])}. "
            "With no more events, no more sums are taken; what happened next is unknown.",
            *general,
        )
    if not gone:
        return growing(
            f"Nobody has been censored yet. {voice.case(cases[0])} will be, {voice.on(times[0])}, "
            "and counts while at risk until then.",
            *general,
        )
    so_far = f"So far {gone:,} of the {voice.cases(analysis.cohort.cases.count)} are censored." if gone > 1 else ""
    return growing(case_story(state, cases[0]), so_far, *general)


def case_story(state: State, case: int) -> str:
    """Which sums a case is in, and how it left."""
    analysis, voice = state.analysis, Voice(state)
    risk, words, last = analysis.risk, voice.words, analysis.last_row(case)
    runs = [range(risk.first[row], risk.stop[row]) for row in analysis.cohort.cases.rows_of(case)]
    runs = [run for run in runs if run]
    count = sum(map(len, runs))
    if not count:
        sums = "is in none of the sums"
    elif count <= 4:
        sums = (
            f"is in the sum{'s' * (count > 1)} {voice.on_each(sorted(risk.step_time[k] for run in runs for k in run))}"
        )
    else:
        start, end = min(risk.step_time[run[0]] for run in runs), max(risk.step_time[run[-1]] for run in runs)
        sums = f"is in {counted(count, 'sum')}, from {voice.time(start)} to {numbers.plain(end)}"
    earlier = sorted(risk.time[row] for row in analysis.cohort.cases.rows_of(case) if risk.event[row] and row != last)
    if earlier:
        times = (
            voice.on_each([*earlier, *[risk.time[last]] * bool(risk.event[last])]) if len(earlier) < 4 else "many times"
        )
        followed = f"was followed to {voice.time(risk.time[last])}"
        return (
            f"{voice.case(case)} {words.happened} {times}, a numerator each time. "
            f"The {words.case} {followed}, and {sums}."
        )
    if risk.event[last]:
        return (
            f"{voice.case(case)} {words.happened} {voice.on(risk.time[last])}, "
            f"and is the numerator there. The {words.case} {sums}."
        )
    return (
        f"{voice.case(case)} was last seen {words.at_risk} {voice.on(risk.time[last])}, and {sums}. "
        "What happened next is unknown."
    )


def hazard_ratio_panel(state: State) -> list[str]:
    voice = Voice(state)
    words = voice.words
    meaning = (
        f"A hazard ratio compares rates at one instant, among {words.cases} still {words.at_risk} equally long after "
        f"time zero. It is not a ratio of probabilities, nor a number of {words.units} gained or lost."
    )
    if is_opening(state):
        even = "all weights are equal" if state.analysis.cohort.terms == 1 else f"{voice.name} adds nothing"
        return growing(
            f"β sets each weight, exp(β·x); at 0 {even}. Press n for the next event, → to raise β.",
            f"Think of a weight as lottery tickets: at each event time, one {words.case} is drawn from those at risk.",
            "The best β gives the draws that really happened their highest chance, and exp(β) is the hazard ratio.",
        )
    if len(state.groups) == 1:
        return [f"Every {words.case} has the same {voice.name}, so β changes no chance and there is no ratio to find."]
    if state.beta == 0:
        return growing(
            (
                "If β = 0, the hazard ratio is 1: "
                f"{voice.name} makes no difference to the {voice.rate}. Press → or ← to try another β."
            ),
            meaning,
        )
    brief, full = (
        f"If β = {voice.beta(state.beta)}, {voice.hazard_ratio(state.beta, short)}." for short in (True, False)
    )
    contrast = if_ready(lambda: _against_probability(state)) or ""
    contrast = f"{contrast} {voice.after_landmark}".strip() if contrast else ""
    spelled_out = contrast.replace("the model gives", f"the model's probability of {words.event} is", 1)
    versions = [brief, full] + [f"{brief} {contrast}", f"{full} {contrast}", f"{brief} {spelled_out}"] * bool(contrast)
    return versions + growing(f"{full} {spelled_out}".strip(), meaning, ASSOCIATION)


def _against_probability(state: State) -> str:
    # On a large ledger this would come a moment after the key, and make the panel flicker.
    if state.analysis.cohort.time_varying or state.analysis.cohort.size > 20_000:
        return ""
    voice = Voice(state)
    first, second = curves.pair_probabilities(state.analysis, state.term, state.beta, state.horizon)
    if not first or not second:
        return ""
    by = f"By {voice.time(state.horizon)} the model gives {numbers.percent(first)}"
    if not voice.compares_two:
        return (
            f"{by} at {voice.model_label(state.pair[0])}, and {numbers.percent(second)} "
            f"at {voice.model_label(state.pair[1]).rpartition(' ')[2]}."
        )
    ratio, hazard = voice.ratio(math.log(first) - math.log(second)), voice.ratio(state.beta)
    return f"{by} against {numbers.percent(second)}" + (
        f": that ratio is {ratio}, not {hazard}." if ratio != hazard else "."
    )
