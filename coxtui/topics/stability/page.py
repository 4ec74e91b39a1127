"""The ratio without each case, largest change first."""

import math
from functools import partial

from coxtui.document import numbers
from coxtui.document.parts import Document, Forest, ForestRow, Listing, asides, said
from coxtui.document.text import Tone, clip
from coxtui.document.working import Working
from coxtui.session import controls, moves
from coxtui.session.commands import DOWN, UP, Hint, opposites
from coxtui.session.state import State
from coxtui.topics.shared import follow_up, ratio_words
from coxtui.topics.shared.page import Check, Outcome, Page, Summary
from coxtui.topics.shared.voice import Voice
from coxtui.topics.stability import findings
from coxtui.topics.workings import ratio

_ADVICE = "So the ratio leans on one row, which is worth checking for errors."
_FAR_ADVICE = (
    "Such a value may be an error, or a code for a missing one, which --missing can name. If it is real, try a log."
)


def _featured(state: State) -> int:
    return int(findings.stability(state.analysis, state.term).cases[0]) if state.case is None else state.case


def _move(state: State, by: int) -> State:
    if not state.analysis.fit().estimate(state.term).finite:
        return state
    cases = findings.stability(state.analysis, state.term).cases
    place = findings.place_of(state.analysis, state.term, _featured(state))
    return moves.select_case(state, int(cases[0 if place is None else moves.clamp(place + by, 0, len(cases) - 1)]))


def _places(voice: Voice) -> int:
    """A case in a large ledger moves the ratio only in its later decimals."""
    shift = abs(float(findings.stability(voice.analysis, voice.term).beta[0] - voice.analysis.fit().beta[voice.term]))
    return max(voice.places, min(8, 1 - math.floor(math.log10(shift)))) if 0 < shift < math.inf else voice.places


def document(state: State) -> Document:
    analysis, voice = state.analysis, Voice.of(state)
    if missing := ratio_words.needs_estimate(voice, "Stability"):
        return missing
    words, case, places = voice.words, _featured(state), _places(voice)
    whole, listed = analysis.fit().estimate(state.term), findings.stability(analysis, state.term).cases.tolist()

    def row(each: int) -> ForestRow:
        label, estimate = f"without {clip(analysis.case_id(each), 14)}", findings.without(analysis, state.term, each)
        tone = Tone.FIRST if each == case else Tone.PLAIN
        return ForestRow(
            label, estimate, None, places, tone, each == case, pick=partial(moves.select_case, case=each), name=voice.hr
        )

    forest = Forest(
        Listing(
            len(listed),
            lambda shown: [row(listed[n]) for n in shown],
            findings.place_of(analysis, state.term, case) or 0,
        ),
        title=(
            f"The ratio for {voice.term_name} without one {words.case}, largest change first",
            "The ratio without one",
        ),
        first=ForestRow(f"all {words.cases}", whole, None, places, Tone.SECOND, name=voice.hr),
        around=whole.beta,
    )
    method = "Each figure is a full refit."
    if not findings.lists_every_case(analysis, state.term):
        method += f" The list has the {len(listed)} {words.cases} that a quick estimate finds most influential."
    advice = f"An influential {words.case} is one to check for errors, not one to delete."
    far = findings.swaying_values(analysis, state.term)
    together = f"{_without_far_values(voice, far)}." if far and far.cases > 1 else ""
    return Document([forest], [*said(_told(voice, case, places), together, method), *asides(advice)], steady_lines=3)


def _without_far_values(voice: Voice, far: findings.FarValues) -> str:
    before = voice.analysis.fit().estimate(voice.term).beta
    places = numbers.places_to_tell_apart((before, far.without.beta), voice.places)
    return (
        f"Without {voice.cases(far.cases)} whose {clip(far.column, 20)} is far from the rest "
        f"(as far as {numbers.plain(far.farthest)}), {voice.hr} {numbers.ratio(before, places)} "
        f"becomes {numbers.ratio(far.without.beta, places)}"
    )


def _told(voice: Voice, case: int, places: int) -> str:
    analysis, row = voice.analysis, voice.analysis.last_row(case)
    whole, left_out = analysis.fit().estimate(voice.term), findings.without(analysis, voice.term, case)
    lead = f"Without {voice.case_inside(case)} ({follow_up.fate(voice, row)} {voice.on(analysis.risk.time[row])}),"
    if not left_out.finite:
        return f"{lead} there is no finite estimate."
    now, before = numbers.ratio(left_out.beta, places), numbers.ratio(whole.beta, places)
    if now == before:
        return f"{lead} the {voice.hr} is still {now}."
    crossing = ", on the other side of 1" if findings.changes_side(whole, left_out, places) else ""
    return f"{lead} the {voice.hr} is {now}, not {before}{crossing}."


def _without(state: State) -> Working:
    voice, case = ratio.at_fit(state).voice, _featured(state)
    label = f"without {voice.case_inside(case)}"
    return ratio.refit_ratio(voice, label, findings.without(state.analysis, state.term, case), label)


def _in_the_file(voice: Voice, case: int) -> str:
    """Without an id, a case's number is not in the file."""
    ledger, name = voice.ledger, voice.case_inside(case)
    line = ledger.table.lines[ledger.cohort.source[voice.analysis.last_row(case)]]
    return name if ledger.settings.id or not line else f"{name} (line {line})"


def _summary(state: State) -> Summary:
    voice, whole = Voice.of(state), state.analysis.fit().estimate(state.term)
    if not whole.finite:
        return Summary(Outcome.NOT_MADE, "Needs an estimate")
    if far := findings.swaying_values(state.analysis, state.term):
        return Summary(Outcome.CAUTION, _without_far_values(voice, far), _FAR_ADVICE)
    case, places = int(findings.stability(state.analysis, state.term).cases[0]), _places(voice)
    left_out, lead = findings.without(state.analysis, state.term, case), f"Without {_in_the_file(voice, case)},"
    if not left_out.finite:
        return Summary(Outcome.CAUTION, f"{lead} there is no finite estimate", _ADVICE)
    text = f"{lead} {voice.hr} {numbers.ratio(whole.beta, places)} becomes {numbers.ratio(left_out.beta, places)}"
    return Summary(Outcome.CAUTION if findings.matters(whole, left_out, places) else Outcome.TOLD, text, _ADVICE)


PAGE = Page(
    "Stability",
    document,
    (
        opposites((UP, DOWN), ("More", "Less"), "influential case", _move, Hint("↑↓", "case")),
        controls.REMOVE,
        controls.UNDO,
        controls.TERM,
    ),
    lists_cases=True,
    figures={"without": _without, "hr": ratio.fitted_ratio},
    check=Check("Does the ratio rest on one case? This is the case whose removal changes it most.", _summary),
)
