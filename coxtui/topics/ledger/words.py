"""The ledger's counts, and what edits have done to its ratio."""

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.document.text import clip, counted
from coxtui.files.ledger import Ledger
from coxtui.session.state import State
from coxtui.topics.shared.voice import Voice

_NONE = "no finite estimate"


def counts(voice: Voice) -> str:
    analysis, cohort = voice.analysis, voice.analysis.cohort
    events = counted(len(analysis.risk.event_rows), "event")
    censored = f"{len(analysis.censored_rows):,} censored"
    if analysis.support.repeats:
        events += f" in {np.count_nonzero(cohort.risk.event & cohort.until_first_event):,} of them"
        censored += " with none"
    if cohort.competing is not None:
        events += f", {np.count_nonzero(cohort.competing):,} competing"
    return f"{voice.cases(cohort.cases.count)}: {events}, {censored}."


def silence_warning(ledger: Ledger) -> str:
    if not (silence := ledger.reading.silence):
        return ""
    return (
        f"Nothing opened or closed in the last {silence.days:,} days, after {silence.since}. "
        "If the file was made sooner than its as-of date, the open cases count for too long."
    )


def _ratio(voice: Voice, analysis: Analysis) -> str:
    estimate = analysis.fit().estimate(analysis.ledger.term_names.index(voice.ledger.term_names[voice.term]))
    return voice.ratio(estimate.beta) if estimate.finite else _NONE


def fitted(voice: Voice) -> str:
    return f"Fitted {voice.hr} for {voice.term_name}: {_ratio(voice, voice.analysis)}."


def change(state: State) -> str:
    """The fitted ratio of the slider's term, before any edit and now; nothing, if only its reading was settled."""
    voice, original = Voice.of(state), state.history.original
    same_cells, now = state.ledger.table is original.ledger.table, _ratio(voice, state.analysis)
    lead = "Edited, not saved" if state.unsaved else "Edited"
    if same_cells and not state.unsaved:
        lead = f"New model ({clip(', '.join(each.name for each in state.ledger.covariates), 30)})"
    if state.ledger.term_names[state.term] not in original.ledger.term_names:
        found = now if now == _NONE else f"fitted {voice.hr} {now}"
        return f"{lead}: {found} for {voice.term_name}, a new term"
    before = _ratio(voice, original)
    if same_cells and before == now:
        return ""
    whose = f" for {voice.term_name}" if same_cells and state.analysis.cohort.terms > 1 else ""
    return f"{lead}: fitted {voice.hr} {before} → {now}{whose}"
