"""What Step says before anything has been done."""

from coxtui.document.text import and_list, joined
from coxtui.session.state import State
from coxtui.topics.shared.follow_up import CENSORED, COMPETING, EVENT
from coxtui.topics.shared.voice import Voice
from coxtui.topics.step.view import StepView

COURSE = "Press n to step through the events, or L for a course if this is new to you."
KEYS = "R gives the answer on one page, W opens any number, and / explains a word."


def is_opening(state: State) -> bool:
    untouched = state.position == 0 and not state.slider_touched and state.case is None
    return (
        state.fresh
        and state.view.page == "step"
        and untouched
        and not state.bare
        and not state.edited
        and state.own(StepView) == StepView()
    )


def lines(voice: Voice) -> str:
    words, support = voice.words, voice.analysis.support
    if support.endings_undeclared:
        censored = f"{CENSORED} is any other ending, counted as censored: outcome unknown."
    elif support.repeats:
        censored = f"There can be several. {CENSORED} is censored: follow-up stops there."
    elif len(voice.analysis.censored_rows):
        censored = f"{CENSORED} is censored: last seen {words.at_risk}, outcome unknown."
    else:
        censored = "None is censored (last seen with its outcome unknown)."
    rival = f"{COMPETING} is {voice.rivals}, which rules it out." if support.competes else ""
    lead = f"Each line is {words.a_case}, timed from {words.origin}, and dotted from now on. {EVENT} is {words.event}."
    return joined(lead, rival, censored, _who_counts(voice))


def _who_counts(voice: Voice) -> str:
    if (landmark := voice.ledger.settings.landmark) is not None:
        return f"Only those that got past {voice.time(landmark)} are kept."
    return "Some enter late, and count only from then." if voice.analysis.support.enters_late else ""


def purpose(voice: Voice, in_brief: bool = False) -> str:
    words, groups = voice.words, voice.analysis.groups(voice.term)
    if len(groups) == 1:
        return f"Every {words.case} has the same {voice.name}, so there is no hazard ratio, or ratio of rates, to find."
    if not voice.has_one_ratio:
        compared = f"one rate divided by another. For {voice.name}, {voice.why_no_ratio}"
    elif voice.compares_two:
        compared = "one group's rate divided by the other's"
    else:
        compared = f"what {voice.each_step} multiplies the rate by"
    answer = f"Cox regression answers with a hazard ratio: {compared}."
    if in_brief:
        return answer
    others = [each.name for each in voice.ledger.covariates if each != voice.covariate]
    if len(voice.covariate.levels) > 2:
        others.append(f"{voice.name}'s other values")
    allowing = ""
    if others:
        allowing = f" The weights already allow for {and_list(others) if len(others) < 4 else 'the other covariates'}."
    return (
        f"{answer} It tries a number, β, that sets each "
        f"{words.case}'s weight, until the events that happened have their highest chance.{allowing}"
    )
