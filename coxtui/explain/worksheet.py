"""The likelihood as a Markdown exercise, or as its answer key."""

import re
from collections.abc import Sequence

import numpy as np

from coxtui.explain import fit_words, numbers
from coxtui.explain.draw.text import GLUE, visible
from coxtui.explain.roles import role_phrases
from coxtui.explain.step_words import case_story
from coxtui.explain.voice import Voice, capital
from coxtui.state.state import State

MOST_LINES = 20_000
BLANK = r"\_" * 8


def check_size(state: State) -> None:
    lines = int(state.analysis.risk.at_risk.sum()) + state.analysis.cohort.size
    if lines > MOST_LINES:
        raise ValueError(
            f"its worksheet would have {lines:,} rows to fill in, and the limit is {MOST_LINES:,}; use a smaller ledger"
        )


def _text(text: str) -> str:
    """Text that Markdown will not read as anything else."""
    escaped = re.sub(r"[\\`*\[\]<>|&~#!$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", r"\\\g<0>", visible(text))
    return re.sub(r"^(\d*)([-+=.)])(?= |$)", r"\1\\\2", escaped).replace(GLUE, " ")


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join("| " + " | ".join(cells) + " |" for cells in (header, ["---"] * len(header), *rows))


def worksheet(state: State, answers: bool) -> str:
    ledger, voice, steps = state.ledger, Voice(state), state.steps
    words = voice.words

    def answer(text: str) -> str:
        return f"**{text}**" if answers else BLANK

    null = state.analysis.steps(state.term, 0.0).log_likelihood
    tie = np.isclose(null, steps.log_likelihood, rtol=1e-12)
    better = f"β = {0 if null > steps.log_likelihood else voice.beta(state.beta)}"
    held = fit_words.others_held(state)
    betas = ", ".join(
        f"{numbers.plain(beta, 4)} for {name}" for name, beta in zip(ledger.term_names, steps.beta, strict=True)
    )
    parts = [
        f"# {'Answer key' if answers else 'Worksheet'}: {_text(ledger.title)}",
        _text(
            " ".join(filter(None, [ledger.about.description, ledger.about.source and f"Source: {ledger.about.source}"]))
        ),
        _text(f"Columns: {'; '.join(role_phrases(ledger))}."),
        _ledger_table(state),
        _text(
            f"Work at β = {betas if held else voice.beta(state.beta)}. "
            f"{capital(words.a_case)}'s weight is exp(β·x). At each event time, list everyone still "
            f"{words.at_risk} just before it, and divide the weight of "
            f"the one that {words.happened} by the sum of their weights."
        ),
        *(part for position in range(state.last_position + 1) for part in _event(state, position, answers)),
        "## Putting it together",
        f"1. Add the logs. The log likelihood is {answer(numbers.fixed(steps.log_likelihood))}.\n"
        f"2. At β = 0{_text(f' for {voice.term_name}')} it is "
        f"{numbers.fixed(null)}. Which β fits better? "
        f"{answer('Neither' if tie else better)}\n"
        f"3. The hazard ratio is exp(β) = {answer(voice.ratio(state.beta))}. Say what it would mean. "
        f"{answer(_text(f'If β = {voice.beta(state.beta)}, {voice.hazard_ratio(state.beta)}.'))}\n"
        f"4. Which sums is {_text(voice.case_inside(state.featured_case))} "
        f"in? {answer(_text(case_story(state, state.featured_case)))}",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _ledger_table(state: State) -> str:
    ledger = state.ledger
    names = list(dict.fromkeys(name for role, name in ledger.settings.columns if role != "id"))
    rows = np.unique(ledger.cohort.source).tolist()
    cells = [
        [_text(cell) for cell in (ledger.row_id(row), *(ledger.table[name][row] for name in names))] for row in rows
    ]
    return _table([_text(name) for name in (ledger.settings.id or ledger.words.case, *names)], cells)


def _event(state: State, position: int, answers: bool) -> list[str]:
    ledger, steps, voice = state.ledger, state.steps, Voice(state)
    risk, source = state.analysis.risk, state.analysis.cohort.source
    step = int(risk.in_time_order[position])
    rows = sorted(risk.members(step).tolist(), key=source.__getitem__)
    ending = ", ".join(ledger.row_id(int(source[row])) for row in risk.ending(step))
    stratum = f" in {ledger.strata[risk.step_stratum[step]]}" if ledger.strata else ""
    weights = [
        [_text(ledger.row_id(int(source[row]))), numbers.from_log(log)]
        for row, log in zip(rows, steps.log_weights(rows), strict=True)
    ]
    total, log = numbers.from_log(float(steps.log_weight_sum(position))), float(steps.log_contribution[position])
    draws = zip(steps.log_weights(risk.ending(step)), steps.log_denominators(position), strict=True)
    fractions = " × ".join(
        f"{numbers.from_log(top)} / {numbers.from_log(bottom)}" if answers else f"{BLANK} / {BLANK}"
        for top, bottom in draws
    )
    results = (
        [numbers.product(log), numbers.fixed(log), numbers.fixed(steps.running_at(position))]
        if answers
        else [BLANK] * 3
    )
    tied = ""
    if risk.events[step] > 1:
        efron = f"each draw takes 1/{risk.events[step]} of the tied weights off the sum"
        tied = (
            f"These are tied. By {ledger.cohort.ties.title()}'s method, "
            f"{efron if ledger.cohort.ties == 'efron' else 'every draw uses the whole sum'}."
        )
    return [
        "## " + _text(capital(f"{voice.time(risk.step_time[step])}{stratum}: {ending} {voice.words.happened}")),
        _table(
            ["at risk", "weight"],
            [*weights, ["**sum**", f"**{total}**"]] if answers else [*[[BLANK, BLANK]] * len(rows), ["**sum**", BLANK]],
        ),
        tied,
        "Chance: {} = {}. Its log: {}. Running total of logs: {}.".format(fractions, *results),
    ]
