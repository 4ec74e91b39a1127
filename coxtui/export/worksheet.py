"""The likelihood as an exercise, or as its answer key."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.document import numbers
from coxtui.document.parts import Heading, Row, Sentence, Table, said
from coxtui.document.text import Line, Span, Tone, capital, joined
from coxtui.files import samples
from coxtui.files.faults import LedgerError
from coxtui.model.refusal import Refusal
from coxtui.model.terms import Form
from coxtui.render.markdown import MarkdownPart, Numbered
from coxtui.session.state import History, State
from coxtui.topics.shared.follow_up import case_story
from coxtui.topics.shared.roles import role_phrases
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import likelihood
from coxtui.topics.workings.weights import Weighing

MOST_LINES = 20_000
BLANK = "_" * 8
USUAL_EVENTS = 5
_MOST_DRAWS = 200


def sampled(state: State, events: int | None, seed: int) -> State:
    """At the same β, on some of the cases. Without `events`, a small ledger gets other numbers instead."""
    ledger, random = state.ledger, np.random.default_rng(seed)
    usual = min(USUAL_EVENTS, len(state.analysis.risk.event_rows))
    for _ in range(_MOST_DRAWS):
        with suppress(LedgerError):
            if events is None and samples.can_be_redrawn(ledger):
                sample = samples.redrawn(ledger, random)
            else:
                sample = samples.with_events(ledger, events or usual, random)
            analysis = Analysis(sample, supposed=state.analysis.held())
            has_rivals = np.ptp(analysis.cohort.x[state.term, analysis.risk.members(0)]) > 0  # or β would cancel
            if has_rivals and events in (None, len(sample.recorded.risk.event_rows)):
                return replace(state, analysis=analysis, history=History(analysis, sample.table))
    raise Refusal("no sample of that size gives an exercise in which β matters; ask for more events")


def check_size(state: State) -> None:
    lines = int(state.analysis.risk.at_risk.sum()) + state.analysis.cohort.size
    if lines > MOST_LINES:
        raise Refusal(
            f"its worksheet would have {lines:,} weights to fill in, and the limit is {MOST_LINES:,}; add --events 5"
        )


def worksheet(state: State, answers: bool) -> list[MarkdownPart]:
    ledger, voice = state.ledger, Voice.of(state)
    words, about = voice.words, ledger.about
    betas = voice.beta(state.beta)
    if len(ledger.term_names) > 1:
        each = zip(ledger.term_names, state.steps.beta, strict=True)
        betas = ", ".join(f"{numbers.plain(beta, 4)} for {name}" for name, beta in each)
    within = " in its stratum" if ledger.strata else ""
    return [
        Heading(f"{'Answer key' if answers else 'Worksheet'}: {ledger.title}"),
        *said(joined(about.description, about.source and f"Source: {about.source}")),
        Sentence(f"Columns: {'; '.join(role_phrases(ledger))}."),
        _ledger_table(state),
        Sentence(
            f"Work at β = {betas}. {capital(words.a_case)}'s weight is exp(β·x){_what_x_is(state)}. "
            f"At each event time, list everyone{within} "
            "still at risk just before it, and divide the weight of the one that "
            f"{words.happened} by the sum of their weights."
        ),
        *(part for position in range(state.last_position + 1) for part in _event(state, position, answers)),
        Heading("Putting it together", 2),
        Numbered(_questions(state, answers)),
    ]


def _what_x_is(state: State) -> str:
    """For the terms that are not just a column's numbers."""
    ledger, clauses = state.ledger, []
    for covariate in ledger.covariates:
        if covariate.name == ledger.settings.assigned:
            clauses.append(f"x for {covariate.name} is 0 up to the time in that column, and 1 after it")
        elif covariate.levels or covariate.form is Form.CONDITION:
            clauses += [f"x is 1 where {covariate.term_name(term)}, and else 0" for term in covariate.terms]
    return f" ({'; '.join(clauses)})" if clauses else ""


def _questions(state: State, answers: bool) -> list[Line]:
    voice, value = Voice.of(state), state.steps.log_likelihood

    def answer(text: str) -> Span:
        return (text, Tone.BOLD) if answers else (BLANK, Tone.PLAIN)

    null = state.analysis.steps(state.term, 0.0).log_likelihood
    better = "β = 0" if null > value else f"β = {voice.beta(state.beta)}"
    if np.isclose(null, value, rtol=1e-12):
        better = "Neither"
    meaning = f"If β = {voice.beta(state.beta)}, {voice.hazard_ratio(state.beta)}."
    return [
        [("Add the logs. The log likelihood is ", Tone.PLAIN), answer(numbers.fixed(value)), (".", Tone.PLAIN)],
        [
            (f"At β = 0 for {voice.term_name} it is {numbers.fixed(null)}. Which β fits better? ", Tone.PLAIN),
            answer(better),
        ],
        [
            ("The hazard ratio is exp(β) = ", Tone.PLAIN),
            answer(voice.ratio(state.beta)),
            (". Say what it would mean. ", Tone.PLAIN),
            answer(meaning),
        ],
        [
            (f"Which sums is {voice.case_inside(state.featured_case)} in? ", Tone.PLAIN),
            answer(case_story(voice, state.featured_case)),
        ],
    ]


def _ledger_table(state: State) -> Table:
    ledger = state.ledger
    names = list(dict.fromkeys(name for role, name in ledger.columns if role != "id"))
    rows = [
        Row([ledger.row_id(row), *(ledger.table[name][row] for name in names)])
        for row in np.unique(ledger.cohort.source).tolist()
    ]
    return Table([ledger.settings.id or ledger.words.case, *names], rows)


def _event(state: State, position: int, answers: bool) -> list[MarkdownPart]:
    """The event's working, with its values left out unless they are the answers."""
    ledger, weighing = state.ledger, Weighing.of(state)
    risk, source, step = state.analysis.risk, state.analysis.cohort.source, weighing.step(position)

    def answer(text: str) -> str:
        return text if answers else BLANK

    members = BLANK * 6  # whatever their number, which is part of the answer
    if answers:
        rows = sorted(risk.members(step).tolist(), key=source.__getitem__)
        members = ", ".join(f"{ledger.row_id(int(source[row]))} ({weighing.row_weight(row).shown})" for row in rows)
    draws = (likelihood.one_draw(weighing, position, draw).parts() for draw in range(risk.events[step]))
    fractions = " × ".join(f"{answer(top.shown)} / {answer(bottom.shown)}" for top, bottom in draws)
    chance = likelihood.event_chance(weighing, position).shown
    log, running = state.steps.log_contribution[position], state.steps.running_at(position)
    ending = ", ".join(weighing.voice.row_name(int(source[row])) for row in risk.ending(step))
    return [
        Heading(capital(f"{weighing.when(position)}: {ending} {weighing.voice.words.happened}"), 2),
        Sentence(
            f"At risk, with their weights: {members}. How many: {answer(str(risk.at_risk[step]))}. "
            f"Sum of the weights: {answer(weighing.sum(position).shown)}."
        ),
        *said(_tie_rule(state, int(risk.events[step]))),
        Sentence(
            f"Chance: {fractions} = {answer(chance)}. Its log: {answer(numbers.fixed(log))}. "
            f"Running total of logs: {answer(numbers.fixed(running))}."
        ),
    ]


def _tie_rule(state: State, events: int) -> str:
    if events == 1:
        return ""
    if state.analysis.cohort.ties == "efron":
        return f"These are tied. By Efron's method, each draw takes 1/{events} of the tied weights off the sum."
    return "These are tied. By Breslow's method, every draw uses the whole sum."
