"""Only the cautions that this ledger raises."""

from coxtui.analysis import curves
from coxtui.analysis.support import Condition
from coxtui.document.text import and_list, clip, counted, joined
from coxtui.files.ledger import Ledger
from coxtui.session.state import State
from coxtui.topics.curves.words import starts_with_model
from coxtui.topics.ledger.words import silence_warning
from coxtui.topics.pages import PAGES
from coxtui.topics.shared import claims, overlap, ratio_words
from coxtui.topics.shared.page import Outcome
from coxtui.topics.shared.voice import Voice

_SAID_ALREADY = {Condition.WITHIN_STRATA, Condition.AVERAGED}


def _left_out(ledger: Ledger) -> str:
    reading, settings = ledger.reading, ledger.settings
    rows = len(ledger.table) - len(reading.summaries)
    too_soon = 0 if settings.landmark is None else ledger.recorded.size - ledger.cohort.size
    if not (left_out := rows - ledger.recorded.size + too_soon):
        return ""
    reasons = []
    if reading.unselected:
        rules = [clip(condition, 40) for condition in settings.where or ()]
        if settings.per_case:
            rules.append(f"the {settings.per_case} row of each {settings.id}")
        reasons.append(f"{reading.unselected:,} by keeping only {and_list(rules)}")
    if incomplete := left_out - reading.unselected - too_soon:
        reasons.append(f"{incomplete:,} as incomplete, with {counted(reading.incomplete_events, 'event')} in all")
    if too_soon:
        events = len(ledger.recorded.risk.event_rows) - len(ledger.cohort.risk.event_rows)
        reasons.append(f"{too_soon:,} as ended by the landmark, with {counted(events, 'event')} in all")
    verb = "is" if left_out == 1 else "are"
    return f"{left_out:,} of the file's {rows:,} rows {verb} left out: {'; '.join(reasons)}."


def from_checks(state: State) -> list[str]:
    raised = {}
    for name, entry in PAGES.items():
        check = entry.page.check
        if check and check.cautions and (summary := check.summary(state)).outcome is Outcome.CAUTION:
            raised[name] = joined(f"{summary.text}.", summary.advice)
    if "shape" in raised and "proportional" in raised:
        return [
            *raised.values(),
            "A bend can pass for a change over time, so look again with a spline for that number.",
        ]
    return list(raised.values())


def cautions(state: State) -> list[str]:
    analysis, voice = state.analysis, Voice.of(state)
    found = ["These figures include what-if edits that are not in the file." if state.unsaved else ""]
    if few := ratio_words.few_events(voice):
        found.append(f"{few} Figures from so few are rough, and so are their intervals.")
    found += from_checks(state)
    holding = [*analysis.support.ratio_conditions, *curves.observed(analysis, state.term).conditions]
    unsaid = [each for each in holding if each not in _SAID_ALREADY]
    found += claims.conditions(voice, unsaid, starts_with_model(voice, state.pair, None))
    found += [ratio_words.few_clusters(voice), overlap.caution(voice)]
    found += [_left_out(state.ledger), silence_warning(state.ledger)]
    if late := state.ledger.closed_late:
        found.append(
            f"The ledger is read as it stood on {state.ledger.settings.as_of}. {voice.cases(late)} ended after that, "
            "so the outcome counts as unknown."
        )
    return [each for each in found if each]
