"""All the terms together."""

from functools import partial

from coxtui.analysis.jobs import if_ready
from coxtui.analysis.support import Condition
from coxtui.document.parts import Document, Forest, ForestRow, LaterWords, Listing, about_keys, asides, said
from coxtui.document.text import Tone, capital
from coxtui.session import controls, moves
from coxtui.session.state import State
from coxtui.topics.fit import workings
from coxtui.topics.fit.findings import ratios
from coxtui.topics.fit.words import whole_model_tests
from coxtui.topics.shared import claims, ratio_words, telltale
from coxtui.topics.shared.keys import up_and_down
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.ratio import Method
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import ratio


def document(state: State) -> Document:
    analysis, voice, count = state.analysis, Voice.of(state), state.analysis.cohort.terms
    method = Method.ROBUST if analysis.support.robust else Method.PROFILE
    title = "Hazard ratios" if all(map(analysis.support.has_one_ratio, range(count))) else "Each term's exp(β)"
    if count > 8:
        title += f": term {state.term + 1} of {count}"
    # The sentence about the term says that it is within strata.
    holding = [each for each in analysis.support.ratio_conditions if each is not Condition.WITHIN_STRATA]
    choosing = "↑ ↓ choose the term that the slider moves on every screen."
    forest = Forest(Listing(count, partial(_rows, state), state.term), method, title)
    return Document(
        [forest] if state.focused else [forest, whole_model_tests(voice, "Is every β 0?")],
        [
            LaterWords(lambda: said(telltale.warning(voice), ratio_words.term_sentence(voice))),
            *said(*claims.conditions(voice, holding)),
            LaterWords(lambda: said(ratio_words.few_clusters(voice))),
            *asides(f"{capital(ratio_words.status(voice))}."),
            *about_keys(choosing if count > 1 else "Press A to add a term."),
            *asides(ratio_words.ASSOCIATION),
        ],
    )


def _rows(state: State, shown: range) -> list[ForestRow]:
    """The estimates are shown at once, and their intervals when they are ready."""
    analysis, fit = state.analysis, state.analysis.fit()
    found = if_ready(lambda: ratios(analysis, shown))
    return [
        ForestRow(
            state.ledger.term_names[term],
            fit.estimate(term),
            found[term - shown.start].interval if found else None,
            Voice(analysis, term).places,
            Tone.FIRST if term == state.term else Tone.PLAIN,
            chosen=term == state.term,
            absent="aliased" if term in fit.aliased else "no estimate",
            pick=partial(moves.choose_term, term=term),
            name=Voice(analysis, term).hr,
        )
        for term in shown
    ]


PAGE = Page(
    "Terms",
    document,
    (
        up_and_down("term", moves.move_term),
        controls.ADD_TERM,
        controls.DROP_TERM,
        controls.TIES,
        controls.COLUMNS,
    ),
    figures={
        "hr": ratio.fitted_ratio,
        "interval": ratio.main_interval,
        "se": ratio.standard_error,
        "likelihood-ratio": workings.whole_model,
    },
)
