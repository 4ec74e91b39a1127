"""The answer, for a reader who has never heard of a hazard. It is made from the same findings as the screens."""

import math
from collections.abc import Sequence
from importlib.metadata import version
from typing import NamedTuple

from coxtui.analysis import curves, intervals
from coxtui.analysis.jobs import Pending, is_deferring
from coxtui.analysis.support import Condition
from coxtui.document import numbers
from coxtui.document.chart import Chart, Upright
from coxtui.document.parts import Heading, Row, Sentence, Table, Verbatim, said
from coxtui.document.text import Tone, and_list, capital, clip, counted, joined
from coxtui.files.faults import listed
from coxtui.files.words import Words
from coxtui.model.refusal import Refusal
from coxtui.session import moves
from coxtui.session.command_words import ledger_words, shell_line
from coxtui.session.state import State
from coxtui.session.typed_numbers import TypedTime
from coxtui.topics.curves.words import method, withheld_for
from coxtui.topics.horizon.pair import pair_stairs
from coxtui.topics.ledger.words import counts
from coxtui.topics.report import answer, beyond_the_pair, cautions
from coxtui.topics.report.rivals import rival_rate
from coxtui.topics.report.shares import drift_words, in_shares_and_time
from coxtui.topics.report.sources import Source, sources_for
from coxtui.topics.shared import charts, claims, interval_words, telltale
from coxtui.topics.shared.question import question
from coxtui.topics.shared.voice import Voice

MOST_HORIZONS = 4  # more would not print on two pages
_VERSION = version("coxtui")

type ReportPart = Heading | Sentence | Table | Chart | Verbatim


class Asked(NamedTuple):
    horizons: tuple[float, ...]
    cost: float | None = None  # of one case for one unit of time


def check_cost(cost: float | None) -> None:
    if cost is not None and not 0 < cost < 1e15:
        raise Refusal("the cost must be a number above 0, and below 1e15")


def asking(state: State, horizons: Sequence[TypedTime], cost: float | None) -> Asked:
    """With the ledger's own horizon, if none is given."""
    check_cost(cost)
    checked = {moves.set_horizon(state, horizon).horizon for horizon in horizons}
    return Asked(tuple(sorted(checked)) or (state.horizon,), cost)


def report(state: State, asked: Asked) -> list[ReportPart]:
    state = state.at_fit()
    voice = Voice.of(state)
    if len(asked.horizons) > MOST_HORIZONS:
        raise Refusal(f"one page has room for {MOST_HORIZONS} horizons, not {len(asked.horizons)}")
    if len(state.groups) == 1:
        raise Refusal(f"every {voice.words.case} has the same {voice.name}, so there is nothing to compare")
    if not is_deferring():
        _make_the_refits(state)
    sources = sources_for(state, asked.horizons)
    clearer = beyond_the_pair.clearer_level(state)
    parts: list[ReportPart] = [Heading(question(voice))]
    parts += said(
        telltale.warning(voice),
        clearer,
        answer.in_a_sentence(voice, is_second=bool(clearer)),
        rival_rate(voice),
        _what_the_event_is(state),
        claims.landmark_groups(voice),
        beyond_the_pair.products(state),
        answer.hazard_ratio(voice),
        beyond_the_pair.other_levels(state),
    )
    if sources:
        parts += [_chart(state, sources[0], asked.horizons), Heading("In shares and in time", 2)]
        parts += said(*in_shares_and_time(voice, sources, asked.horizons, asked.cost))
    for source in sources:
        parts.append(_table(voice, source, asked))
    parts += said(
        beyond_the_pair.every_share(state, max(asked.horizons)),
        *_about_tables(state, sources),
        *_withheld(state, asked.horizons),
    )
    try:
        found = cautions.cautions(state)
    except Pending as pending:  # on a large ledger, the answer need not wait for every check
        found = [f"The checks are still being made, so there may be some. {pending}"]
    if found:
        parts += [Heading("Cautions", 2), *said(*found)]
    return [*parts, Heading("To reproduce it", 2), *_reproduction(state, asked)]


def _make_the_refits(state: State) -> None:
    """First, as on a large ledger each one drops the curves to make room, and they would be worked out twice."""
    cautions.from_checks(state)
    answer.in_a_sentence(Voice.of(state))
    drift_words(Voice.of(state))
    beyond_the_pair.other_levels(state)
    beyond_the_pair.products(state)


def _what_the_event_is(state: State) -> str:
    settings, voice = state.ledger.settings, Voice.of(state)
    endings = settings.event_value or ()
    if not any(value[:1].isalpha() for value in endings):
        return _where_the_event_is(voice)
    values = and_list([f"“{clip(value, 24)}”" for value in endings], "or")
    return f"{capital(voice.words.event)} here means that {settings.event} is {values}."


def _where_the_event_is(voice: Voice) -> str:
    settings, words = voice.ledger.settings, voice.words
    if settings.closed and not settings.event:
        until = f" up to {settings.as_of}" if settings.as_of else ""
        return f"Any date in column {settings.closed}{until} counts as {words.event}, whatever the reason for it."
    is_unnamed = words.event == Words.event and not settings.event_value
    if is_unnamed and settings.event and settings.event.casefold() != "event":
        return f"The event is the one that column {settings.event} records."
    return ""


def _chart(state: State, source: Source, horizons: Sequence[float]) -> Chart:
    analysis, voice = state.analysis, Voice.of(state)
    until = min(analysis.risk.last_time, max(1.3 * max(*horizons, analysis.horizon_for(state.term)), source.late_time))
    pair, how = source.curves, "as observed"
    if source.is_model:
        how = f"by the model, {interval_words.if_every(voice).lower()} each value"
    title = f"Share that {voice.words.happened}"
    titles = [f"{title}, {how}", title]
    if until < analysis.risk.last_time:
        titles.insert(0, f"{titles[0]}; follow-up goes on to {voice.time(_roughly(analysis.risk.last_time))}")
    layers = [*map(Upright, horizons), *pair_stairs(state, pair, source.labels)]
    return charts.share_chart(tuple(titles), voice, until, layers, charts.highest_probability(pair, until))


def _roughly(time: float) -> float:
    return math.floor(time) if time >= 100 else time


def _signed_cost(cost: float) -> str:
    return f"+{numbers.rounded(cost)}" if cost > 0 else numbers.rounded(cost)


def _table(voice: Voice, source: Source, asked: Asked) -> Table:
    rows = []
    waiting = "before the first" if voice.analysis.support.repeats else f"{voice.words.at_risk} by then"
    for horizon, found in zip(asked.horizons, source.found, strict=True):
        shares, means = interval_words.compared_rows(voice, found, horizon)
        rows += [
            Row([f"{capital(voice.words.happened)} by {voice.time(horizon)}", *shares.cells[1:]]),
            Row([f"Mean {voice.length_units} {waiting}", *means.cells[1:]]),
        ]
        if asked.cost is not None:
            costs = [side.restricted_mean.times(100 * asked.cost) for side in (found.own, found.base, found.difference)]
            written = [interval_words.with_interval(each, numbers.rounded) for each in costs[:2]]
            difference = interval_words.with_interval(costs[2], _signed_cost)
            rows.append(Row([f"Cost of 100 {voice.words.cases}", *written, difference]))
    corner = "By the model" if source.is_model else "As observed"
    return Table(
        [corner, *source.labels, "difference"],
        rows,
        header_tones=[Tone.BOLD, Tone.FIRST, Tone.SECOND, Tone.DIM],
        folds=True,
    )


def _about_tables(state: State, sources: Sequence[Source]) -> list[str]:
    if not sources:
        return []
    voice = Voice.of(state)
    reading = (
        "Brackets hold 95% intervals: the values that match the data tolerably. "
        f"A mean counts the {voice.length_units} {voice.waiting}, up to that time. "
        f"{capital(voice.words.cases)} whose outcome is not yet known count for as long as they were followed."
    )
    if any(curve.reach.span.earliest > 0 for source in sources for curve in source.curves):
        reading += f" {claims.MEANS_FROM_ZERO}"
    differences = (each.difference for source in sources for each in source.found)
    if any(not each.withheld and not each.probability.has_interval for each in differences):
        reading += " A figure without brackets is not certain: it has too little behind it to have an interval."
    if not sources[0].is_model:
        return [reading]
    adjusting = ""
    if len(sources) > 1 and Condition.AVERAGED in state.analysis.support.model_conditions:
        adjusting = "The model's figures keep all else as each had it. The observed ones adjust for nothing."
    rough = interval_words.reaching_zero(sources[0].found[-1], sources[0].labels)
    return [reading, rough, joined(adjusting, interval_words.what_must_hold(voice))]


def _withheld(state: State, horizons: Sequence[float]) -> list[str]:
    analysis, voice, horizon = state.analysis, Voice.of(state), max(horizons)
    seen, texts = intervals.observed(analysis, state.term, state.pair, horizon), []
    unsupported = seen.difference.withheld
    lacking = [group for group, side in zip(state.pair, (seen.own, seen.base), strict=True) if side.withheld]
    if unsupported and len(lacking) == 1:
        texts.append(withheld_for(voice, lacking[0], unsupported).text)
    elif unsupported:
        texts.append(claims.withheld(voice, unsupported, "some observed figures").text)
    unsupported_model = curves.model_reach(analysis, state.term, None).at(horizon)
    if (
        unsupported_model
        and unsupported_model != unsupported
        and Condition.AVERAGED in analysis.support.model_conditions
    ):
        texts.append(claims.withheld(voice, unsupported_model, "some of the model's figures").text)
    return texts


def _reproduction(state: State, asked: Asked) -> list[ReportPart]:
    """The file is named without its folder, which the reader has no need to know."""
    ledger, voice = state.ledger, Voice.of(state)
    words = ["coxtui", "report", *ledger_words(ledger, state.analysis.later, with_folder=False)]
    if state.term:
        words += ["--term", ledger.term_names[state.term]]
    words += [word for horizon in asked.horizons for word in ("--horizon", f"{horizon:.12g}")]
    if asked.cost is not None:
        words += ["--cost", f"{asked.cost:.12g}"]
    terms, made = counted(len(ledger.term_names), "term"), f"Made with coxtui {_VERSION}"
    if ledger.origin.stored.said() and not ledger.origin.bundled:
        made += f", from the file and its {ledger.origin.name}.toml"
    facts = joined(
        f"{clip(ledger.title, 80)}. {counts(voice)}",
        clip(ledger.about.source and f"Source: {ledger.about.source}", 240),
        f"Columns not used: {listed([clip(name, 24) for name in ledger.unused], 8)}." if ledger.unused else "",
        f"The model is a Cox regression with {terms}, and observed shares are {method(voice)} estimates.",
        f"{made}:",
    )
    return [Sentence(facts), Verbatim(shell_line([*words, "-o", "report.html"]))]
