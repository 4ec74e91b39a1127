"""The report's sentences on shares and on time gained."""

from collections.abc import Sequence

from coxtui.analysis.intervals import ByHorizon, Compared
from coxtui.analysis.jobs import if_ready
from coxtui.analysis.support import Condition
from coxtui.document import numbers
from coxtui.document.text import joined
from coxtui.topics.proportional.findings import early_and_late, middle_time
from coxtui.topics.report.answer import known_doubt
from coxtui.topics.report.doubts import Doubt
from coxtui.topics.report.sources import Source
from coxtui.topics.shared import interval_words
from coxtui.topics.shared.voice import Voice


def in_shares_and_time(
    voice: Voice, sources: Sequence[Source], horizons: Sequence[float], cost: float | None
) -> list[str]:
    first, last = sources[0], sources[-1]
    lead = _time_gained(voice, first, horizons, cost)
    if not (first.is_model and (drift := drift_words(voice))):
        return [lead, _later(voice, first)]
    holds_others = Condition.AVERAGED in voice.analysis.support.model_conditions  # the observed ones would not
    seen = "" if last.is_model or holds_others else joined(_at_the_horizon(voice, last, horizons), _later(voice, last))
    return [lead, joined(drift, seen)]


def drift_words(voice: Voice) -> str:
    if known_doubt(voice) not in (Doubt.DRIFTS, Doubt.IT_OR_ANOTHER_DRIFTS):
        return ""
    lead, analysis = "But the model keeps one ratio at all times, and this ledger's seems to change", voice.analysis
    found = if_ready(lambda: early_and_late(analysis, voice.term, middle_time(analysis)))
    if found is None or not all(each.finite for each in found):
        return f"{lead}."
    early, late = (voice.ratio(each.beta) for each in found)
    return f"{lead}: it is {early} up to {voice.time(middle_time(analysis))}, and {late} after."


def _last_known(source: Source, horizons: Sequence[float]) -> tuple[float, Compared] | None:
    known = [each for each in zip(horizons, source.found, strict=True) if not each[1].difference.withheld]
    return known[-1] if known else None


def _names(voice: Voice, source: Source) -> list[str]:
    if voice.variable.levels and not voice.analysis.groups(voice.term).condition and not voice.is_adjective(0):
        return [f"{voice.name} = {label}" for label in source.labels]
    return source.labels


def _at_the_horizon(voice: Voice, source: Source, horizons: Sequence[float]) -> str:
    if not (known := _last_known(source, horizons)):
        return ""
    (horizon, found), (own, base) = known, _names(voice, source)
    shares = [numbers.percent(side.probability.estimate) for side in (found.own, found.base)]
    return (
        f"{'In the model' if source.is_model else 'As observed'}, the share that {voice.words.happened} by "
        f"{voice.time(horizon)} is {shares[0]} for {own} and {shares[1]} for {base}."
    )


def _later(voice: Voice, source: Source) -> str:
    if (later := source.later) is None:
        return ""
    early, (own, base) = source.found[-1].difference, _names(voice, source)
    shares = [interval_words.share(side.probability) for side in (later.own, later.base)]
    whose = "the model's" if source.is_model else "the observed"
    turned = ", so the order is reversed" if _clear_sign(early) * _clear_sign(later.difference) < 0 else ""
    return (
        f"Later, by {voice.time(source.late_time)}, {whose} shares are {shares[0]} for {own} "
        f"and {shares[1]} for {base}{turned}."
    )


def _clear_sign(difference: ByHorizon) -> int:
    low, high = difference.probability.interval
    return (low > 0) - (high < 0)


def _time_gained(voice: Voice, source: Source, horizons: Sequence[float], cost: float | None) -> str:
    """At the last horizon that has it."""
    if not (known := _last_known(source, horizons)):
        return ""
    words, competes = voice.words, voice.analysis.support.competes
    gap, in_shares = known[1].difference.restricted_mean.times(100), _at_the_horizon(voice, source, horizons)

    def amount(value: float, unit: float, less: str) -> str:
        return f"{numbers.rounded(abs(value) * unit)} {'more' if value > 0 else less}"

    def interval(unit: float, less: str) -> str:
        if not gap.has_interval:
            return ""
        ends = gap.interval[::-1] if gap.interval[1] < 0 else gap.interval
        return f" (95% interval: {' to '.join(amount(end, unit, less) for end in ends)})"

    if gap.estimate == 0:
        return f"{in_shares} Up to then, their mean times are the same."
    texts = [
        in_shares,
        f"Up to then, {_names(voice, source)[0]} goes with "
        f"{amount(gap.estimate / 100, voice.per_length_unit, 'fewer')} "
        f"{voice.length_units} {words.at_risk if competes else voice.waiting} on average. "
        f"For each 100 {words.cases}, that is {amount(gap.estimate, voice.per_length_unit, 'fewer')} "
        f"{voice.length_units}{interval(voice.per_length_unit, 'fewer')}.",
    ]
    if competes:
        texts.append(
            f"That time also ends with {voice.rivals}, so the gap may come from that as well as from {words.event}."
        )
    if cost is not None:
        texts.append(
            f"At {numbers.plain(cost)} for each {words.units.removesuffix('s')}, "
            f"they cost or earn {amount(gap.estimate, cost, 'less')}{interval(cost, 'less')}."
        )
    return joined(*texts)
