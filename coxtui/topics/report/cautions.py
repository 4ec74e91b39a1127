"""Only the cautions that this ledger raises."""

from coxtui.analysis import curves
from coxtui.analysis.support import Condition
from coxtui.document.text import joined
from coxtui.model.incidence import Span
from coxtui.session.state import State
from coxtui.topics.curves.words import starts
from coxtui.topics.pages import PAGES
from coxtui.topics.shared import claims, ratio_words
from coxtui.topics.shared.page import Outcome
from coxtui.topics.shared.voice import Voice

_SAID_ALREADY = {Condition.WITHIN_STRATA, Condition.AVERAGED}


def _starts(state: State) -> list[tuple[str, Span]]:
    """Of the curves whose figures the page may give."""
    found = starts(Voice.of(state), state.pair)
    reach = curves.model_reach(state.analysis, state.term, None)
    if not reach.withheld and found and reach.span.since not in {span.since for _, span in found}:
        found.append(("the model", reach.span))
    return found


def cautions(state: State) -> list[str]:
    analysis, voice = state.analysis, Voice.of(state)
    found = ["These figures include what-if edits that are not in the file." if state.unsaved else ""]
    if few := ratio_words.few_events(voice):
        found.append(f"{few} Figures from so few are rough, and so are their intervals.")
    for entry in PAGES.values():
        check = entry.page.check
        if check and check.cautions and (summary := check.summary(state)).outcome is Outcome.CAUTION:
            found.append(joined(f"{summary.text}.", summary.advice))
    holding = [*analysis.support.ratio_conditions, *curves.observed(analysis, state.term).conditions]
    found += claims.conditions(voice, [each for each in holding if each not in _SAID_ALREADY], _starts(state))
    found.append(ratio_words.few_clusters(voice))
    if dropped := len(state.ledger.table) - state.ledger.recorded.size:
        found.append(f"{dropped:,} of the file's {len(state.ledger.table):,} rows are left out.")
    if late := state.ledger.closed_late:
        found.append(
            f"The ledger is read as it stood on {state.ledger.settings.as_of}. {voice.cases(late)} ended after that, "
            "so the outcome counts as unknown."
        )
    return [each for each in found if each]
