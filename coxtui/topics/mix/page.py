"""The groups' other covariates, and the crude ratio beside the adjusted one."""

import math
from dataclasses import dataclass
from functools import partial

from coxtui.document import numbers
from coxtui.document.parts import (
    Beside,
    Document,
    Forest,
    ForestRow,
    Heading,
    Lane,
    Lanes,
    Later,
    LaterWords,
    Listing,
    Part,
    Stretch,
    about_keys,
    asides,
    said,
)
from coxtui.document.text import Tone, and_list, clip, joined
from coxtui.model.refusal import Refusal
from coxtui.model.terms import Covariate
from coxtui.session import controls
from coxtui.session.commands import DOWN, LESS, MORE, UP, Hint, opposites
from coxtui.session.state import State
from coxtui.session.view import PageView
from coxtui.topics.mix import findings
from coxtui.topics.mix.findings import Shift
from coxtui.topics.shared import ratio_words
from coxtui.topics.shared.page import Check, Outcome, Page, Summary, not_applicable
from coxtui.topics.shared.ratio import Method, Ratio
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.refits import Refit, refit_figures

TITLE = "Case mix"
_SHIFTS = {
    Shift.REVERSES: "The direction reverses.",
    Shift.CROSSES_UNSURELY: "They fall either side of 1, but an interval includes 1, so that shows no reversal.",
    Shift.SAME_SIDE: "",
}


@dataclass(frozen=True)
class MixView(PageView):
    covariate: int = 0  # which of the others is featured


def _move(state: State, by: int) -> State:
    return state.with_own(MixView, covariate=state.own(MixView).covariate + by)


def document(state: State) -> Document:
    analysis, voice = state.analysis, Voice.of(state)
    if not findings.can_adjust(analysis):
        return _needs_another(state, voice)
    if missing := ratio_words.needs_one_ratio(voice, TITLE):
        return missing
    if missing := ratio_words.needs_groups(voice, TITLE):
        return missing
    aliased = set(analysis.fit().aliased)
    others = [each for each in state.ledger.covariates if each != voice.covariate and not set(each.terms) <= aliased]
    if state.term in aliased or not (others or analysis.support.stratified):
        left_out = state.term if state.term in aliased else min(aliased)
        return Document([], said(ratio_words.missing_estimate(Voice(analysis, left_out))), TITLE)
    chosen = others[state.own(MixView).covariate % len(others)] if others else None
    picture = _means(voice, others, chosen) if chosen else []
    return Document(
        [*picture, Later(partial(_ratios, voice, others, chosen), 5)],
        [
            LaterWords(lambda: said(_told(voice, others))),
            *asides(
                ratio_words.ASSOCIATION,
                "Adjust for what was settled before the attribute was given, not for what followed from it.",
                "A hazard ratio can shift on adjusting even when the groups are alike.",
            ),
        ],
    )


def _needs_another(state: State, voice: Voice) -> Document:
    words = said(
        "This check needs a second covariate. If the groups differ in something "
        f"else that matters, the ratio for {voice.name} takes the credit."
    )
    if unused := state.ledger.unused[:6]:
        words += about_keys(f"The file also has {and_list(unused)}; press m to add any of them.")
    return not_applicable(state, TITLE, words, "queue-severity")


def _told(voice: Voice, others: list[Covariate]) -> str:
    found = findings.adjustment(voice.analysis, voice.term)
    if found.shift is Shift.NOT_COMPARABLE:
        return "One of the two fits has no finite estimate, so they cannot be compared."
    alike = [clip(each.name, 20) for each in others] if len(others) < 5 else ["the other covariates"]
    if voice.analysis.support.stratified:
        alike.append(clip(voice.ledger.strata_name, 20))
    crude, adjusted = (voice.ratio(each.estimate.beta) for each in (found.crude, found.adjusted))
    return joined(
        f"Alone, {voice.term_name} has HR {crude}. "
        f"Among {voice.words.cases} alike in {and_list(alike)} it has HR {adjusted}.",
        _SHIFTS[found.shift],
    )


def _ratios(voice: Voice, others: list[Covariate], chosen: Covariate | None) -> Forest:
    analysis, found = voice.analysis, findings.adjustment(voice.analysis, voice.term)

    def row(label: str, ratio: Ratio, tone: Tone = Tone.PLAIN) -> ForestRow:
        return ForestRow(label, ratio.estimate, ratio.interval, voice.places, tone)

    rows = [row("crude", found.crude)]
    if chosen and analysis.support.stratified:
        rows.append(row(clip(voice.each_stratum, 24), findings.adjusted_for(analysis, voice.term, (), True)))
    if chosen and (len(others) > 1 or analysis.support.stratified):
        with_one = findings.adjusted_for(analysis, voice.term, tuple(chosen.terms), False)
        rows.append(row(f"with only {clip(chosen.name, 16)}", with_one))
    rows.append(row("adjusted for all" if len(rows) > 1 else "adjusted", found.adjusted, Tone.FIRST))
    title = (f"The ratio for {voice.term_name}, before and after adjusting", "Before and after adjusting")
    return Forest(rows, found.adjusted.method, title)


def _means(voice: Voice, others: list[Covariate], chosen: Covariate) -> list[Part]:
    terms = [term for covariate in others for term in covariate.terms]
    means = findings.group_means(voice.analysis, voice.term)

    def bars(side: int, group: int) -> Lanes:
        def lanes(shown: range) -> list[Lane]:
            return [_bar(voice, terms[n], float(means[side, terms[n]]), group, terms[n] in chosen.terms) for n in shown]

        listing = Listing(len(terms), lanes, terms.index(chosen.terms.start))
        return Lanes(voice.label(group), listing, until=1.0, tone=voice.tone(group))

    pair = voice.analysis.groups(voice.term).pair(voice.term)
    title = f"The groups' other covariates: shares and means of {voice.words.cases}"
    return [Heading((title, "The groups' other covariates")), Beside([[bars(*each)] for each in enumerate(pair)])]


def _bar(voice: Voice, term: int, mean: float, group: int, chosen: bool) -> Lane:
    low, high = voice.analysis.term_range(term)
    figure = numbers.percent(mean) if (low, high) == (0, 1) else numbers.plain(mean, 3)
    if math.isnan(mean) and voice.analysis.cohort.time_varying:
        figure = "changes"
    bar = [] if math.isnan(mean) or mean == low else [Stretch(0.0, (mean - low) / (high - low), voice.tone(group), "▆")]
    mark, tone = ("▶", Tone.BOLD) if chosen else (" ", Tone.PLAIN)
    return Lane(mark + voice.ledger.term_names[term], bar, (), figure.rjust(5), tone)


def _applies(state: State) -> bool:
    return findings.can_adjust(state.analysis) and state.analysis.support.has_one_ratio(state.term)


def _refit(is_adjusted: bool, state: State) -> Refit:
    if not _applies(state):
        raise Refusal("there is nothing to adjust for")
    found = findings.adjustment(state.analysis, state.term)
    ratio, label, how = found.crude, "crude", "with no other covariate and no strata"
    if is_adjusted:
        ratio, label, how = found.adjusted, "adjusted", "with every covariate"
    return Refit(
        Voice.of(state), label, ratio.estimate, how, ratio.interval if ratio.method is Method.PROFILE else None
    )


def _summary(state: State) -> Summary:
    if not _applies(state):
        return Summary(
            Outcome.NOT_MADE, "Needs a second covariate" if Voice.of(state).has_one_ratio else "Needs one ratio"
        )
    voice, found = Voice.of(state), findings.adjustment(state.analysis, state.term)
    if found.shift is Shift.NOT_COMPARABLE:
        return Summary(Outcome.NOT_MADE, "One of the two fits has no finite estimate")
    crude, adjusted = (voice.ratio(each.estimate.beta) for each in (found.crude, found.adjusted))
    both = f"HR {crude} alone, and {adjusted} adjusted"
    if found.shift is not Shift.REVERSES:
        return Summary(Outcome.TOLD, both)
    others = "the other covariates" if len(state.ledger.covariates) > 1 else clip(state.ledger.strata_name, 24)
    advice = f"The groups differ in {others}, so the observed figures mislead."
    return Summary(Outcome.CAUTION, f"{both}: it reverses", advice)


PAGE = Page(
    TITLE,
    document,
    (
        opposites((UP + LESS, DOWN + MORE), controls.ORDER, "covariate to adjust for", _move, Hint("↑↓", "adjust for")),
        controls.TERM,
        controls.COLUMNS,
    ),
    view=MixView,
    figures=refit_figures({"crude": partial(_refit, False), "adjusted": partial(_refit, True)}),
    applies=_applies,
    check=Check(
        "Do the groups differ in something else that matters, which the ratio would take the credit for?", _summary
    ),
)
