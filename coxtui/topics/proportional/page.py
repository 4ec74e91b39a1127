"""Each event's own vote for β, and the ratio either side of a split."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from coxtui.analysis.support import Condition
from coxtui.document import numbers
from coxtui.document.chart import Axis, Band, Chart, Dots, Heights, Layer, Level, Mark, Scale, Trace, Upright
from coxtui.document.parts import Document, Forest, Later, Row, Table, asides, said
from coxtui.document.text import Tone, and_list, clip, joined
from coxtui.document.working import Working
from coxtui.model.arrays import Floats
from coxtui.model.distributions import ChiSquared, Unreliable
from coxtui.model.proportional import Proportionality
from coxtui.model.refusal import Refusal
from coxtui.session import controls, moves
from coxtui.session.commands import LESS, MORE, Hint, opposites
from coxtui.session.state import State
from coxtui.session.view import PageView
from coxtui.topics.proportional import findings
from coxtui.topics.shared import charts, ratio_words
from coxtui.topics.shared.page import Check, Outcome, Page, Summary
from coxtui.topics.shared.ratio import Evidence, wald_method
from coxtui.topics.shared.voice import Voice, at_most
from coxtui.topics.workings import ratio
from coxtui.topics.workings.log_rank import as_test
from coxtui.topics.workings.refits import Refit, refit_figures

MOST_LARGE_DOTS = 40
MOST_NAMED = 3
_CANNOT_TELL = "They go together so closely that this ledger cannot tell which."


@dataclass(frozen=True)
class ProportionalView(PageView):
    split: float | None = None  # None for the middle event


def split(state: State) -> float:
    chosen = state.own(ProportionalView).split
    return findings.middle_time(state.analysis) if chosen is None else chosen


def _move_split(state: State, by: int) -> State:
    times = state.analysis.risk.step_time
    return state.with_own(ProportionalView, split=moves.moved_time(state, split(state), by, times.min(), times.max()))


def document(state: State) -> Document:
    analysis, voice = state.analysis, Voice.of(state)
    if missing := ratio_words.needs_estimate(voice, "Proportional hazards"):
        return missing
    together = f"All terms together: {numbers.test_result(findings.overall_test(analysis))}."
    return Document(
        [Later(partial(_chart, state)), Later(partial(_early_and_late, state), 3)],
        [
            *said(joined("If one ratio holds, the trend is level.", *_verdict(voice))),
            *ratio_words.variance_words(voice),
            *asides(
                together if analysis.cohort.terms > 1 else "",
                "The dots are scaled Schoenfeld residuals. "
                "Time is spaced by how far the Kaplan–Meier curve has fallen.",
            ),
        ],
        steady_lines=3,
    )


def _verdict(voice: Voice) -> list[str]:
    test = findings.drift_test(voice.analysis, voice.term)
    change, p = f"a change over time in the ratio for {voice.term_name}", numbers.p_equals(test.p)
    if findings.other_levels(voice.analysis, voice.term):
        p += ", with the other levels free to change"
    match Evidence.of(test):
        case Evidence.UNTESTABLE:
            return [f"There is too little data to test for {change}."]
        case Evidence.NOT_FOUND:
            return [
                f"The test finds no clear evidence of {change} ({p}). That does not show that hazards are proportional."
            ]
        case Evidence.FOUND if sources := findings.drift_sources(voice.analysis, voice.term):
            return [
                f"The test finds a change over time ({p}), but a change in the ratio for "
                f"{_names(voice, sources)} can account for that, and can sway this ratio too."
            ]
        case Evidence.FOUND if twins := findings.drift_twins(voice.analysis, voice.term):
            return [
                f"The test finds a change over time ({p}) in the ratio for {_either(voice, twins)}.",
                _CANNOT_TELL,
            ]
        case Evidence.FOUND:
            return [
                f"The test finds evidence of {change} ({p}), so one HR is only an average.",
                f"That can happen with no change for any one {voice.words.case}: those most prone to the event leave "
                "first, so the groups that remain are no longer alike.",
            ]


def _names(voice: Voice, terms: list[int], joiner: str = "and") -> str:
    return and_list(at_most(MOST_NAMED, [Voice(voice.analysis, term).term_name for term in terms]), joiner)


def _either(voice: Voice, twins: list[int]) -> str:
    return _names(voice, [voice.term, *twins], "or")


def _drifters(voice: Voice, terms: list[int]) -> list[str]:
    """A name for each drift. Terms that cannot be told apart share one."""
    names, named = [], set[int]()
    for term in terms[:MOST_NAMED]:
        if term not in named:
            alike = [term, *findings.drift_twins(voice.analysis, term)]
            named.update(alike)
            names.append(_names(voice, alike, "or"))
    if more := len(set(terms) - named):
        names.append(f"{more} more")
    return names


def tests_table(voice: Voice) -> Table:
    analysis, names = voice.analysis, voice.ledger.term_names
    tests = [
        (name, findings.listed_test(analysis, term))
        for term, name in enumerate(names)
        if term not in analysis.fit().aliased
    ]
    tests.append(("GLOBAL", findings.overall_test(analysis)))
    rows = [Row([name, numbers.fixed(test.statistic), str(test.df), _p_cell(test)]) for name, test in tests]
    return Table(["Proportional hazards", "χ²", "df", "p"], rows)


def table_note(voice: Voice) -> str:
    if not any(findings.other_levels(voice.analysis, term) for term in range(voice.analysis.cohort.terms)):
        return ""
    return (
        "The table tests each level with all the others held steady, so one level's drift can show up in another's "
        "line, or hide there. For a level, go by the sentence above; --term chooses which."
    )


def _p_cell(test: ChiSquared) -> str:
    return "too few clusters" if isinstance(test, Unreliable) else numbers.p_value(test.p)


def _along(at: Floats, values: Floats) -> Heights:
    return lambda places: np.interp(places, at, values)


def _heights(votes: Floats, lows: Floats, highs: Floats, beta: float) -> tuple[float, float]:
    """Room for the band, and for the votes too unless they would flatten the trend."""
    # A stretch that tells next to nothing runs off the plot.
    usual = highs - lows < 4 * np.median(highs - lows) + 1e-300
    low, high = float(lows[usual].min(initial=beta)), float(highs[usual].max(initial=beta))
    if np.ptp([*votes, low, high]) < 2 * (high - low):
        return min(low, float(votes.min())), max(high, float(votes.max()))
    return low - (high - low) / 5, high + (high - low) / 5


def _chart(state: State) -> Chart:
    found, voice = findings.proportionality(state.analysis), Voice.of(state)
    assert found
    residuals, estimate = found.residuals[state.term], state.analysis.fit().estimate(state.term)
    sample = slice(None, None, 1 + len(residuals) // 300)
    at, votes, trend = found.scale[sample], residuals[sample], findings.residual_trend(state.analysis, state.term)
    margin = trend.margin(np.nan_to_num(estimate.se, nan=float(np.std(votes))))
    low, high = _heights(votes, trend.mean - margin, trend.mean + margin, estimate.beta)
    last_early = max(0, int(np.searchsorted(found.time, split(state), side="right")) - 1)
    is_few = len(residuals) <= MOST_LARGE_DOTS
    layers: list[Layer] = [Level(estimate.beta, Tone.DIM), Upright(float(found.scale[last_early]), Tone.KNOB)]
    if not is_few:
        layers.append(Dots(at, votes, Tone.DIM))
    layers.append(Trace(_along(trend.at, trend.mean), Tone.FIRST))
    legend = [(f"{charts.SOLID} trend", Tone.FIRST)]
    if not state.analysis.support.robust:  # the band takes events as unrelated
        layers.append(Band(_along(trend.at, trend.mean - margin), _along(trend.at, trend.mean + margin), Tone.SECOND))
        legend.append((f"{charts.DOTTED} its 95% band", Tone.SECOND))
    if is_few:
        layers += [Mark(place, vote, "●", Tone.PLAIN) for place, vote in zip(at, votes, strict=True)]
    legend += [("┄ the one β", Tone.DIM), ("┊ split", Tone.KNOB)]
    if beyond := np.count_nonzero((votes < low) | (votes > high)):
        legend.append((f"{numbers.percent(beyond / len(votes))} of dots lie beyond", Tone.DIM))
    return Chart(
        (f"Each event's vote for β ({voice.term_name}), and their trend", "β, event by event"),
        _time_axis(voice, found),
        Scale((low, high)),
        layers,
        legend,
    )


def _time_axis(voice: Voice, found: Proportionality) -> Axis:
    """Round times, each where it falls among the events."""
    axis = voice.time_axis(2 * float(found.time[len(found.time) // 2]))

    def labels(places: Floats) -> dict[float, str]:
        times = np.interp(places, found.scale, found.time) * axis.per_unit
        first, last = found.time[[0, -1]] * axis.per_unit
        rounded = sorted({float(f"{time:.1g}") for time in times.tolist()})
        within = [time for time in rounded if first <= time <= last]
        if len(within) < 3:
            within = sorted({float(f"{time:.3g}") for time in times.tolist()})
        return {float(np.interp(time / axis.per_unit, found.time, found.scale)): numbers.plain(time) for time in within}

    return axis._replace(range=(0.0, float(found.scale[-1])), labels=labels)


def _refit(is_early: bool, state: State) -> Refit:
    voice = ratio.at_fit(state).voice
    early, late = findings.early_and_late(state.analysis, state.term, split(state))
    if is_early:
        return Refit(voice, "early", early, f"to the events up to {voice.time(split(state))}")
    return Refit(voice, "late", late, f"to the events after {voice.time(split(state))}")


def _test(state: State) -> Working:
    test = findings.drift_test(state.analysis, state.term)
    if Evidence.of(test) is Evidence.UNTESTABLE:
        raise Refusal("there is too little data to test")
    return as_test(Working("χ² for a drift, from the inverted matrix", test.statistic), test, "one ratio held")


def _overall_summary(state: State) -> Summary:
    """One term of a spline or a product means little alone."""
    overall = findings.overall_test(state.analysis)
    p = f"({numbers.p_equals(overall.p)} overall)"
    match Evidence.of(overall):
        case Evidence.UNTESTABLE:
            return Summary(Outcome.NOT_MADE, "Too little data, or no estimate")
        case Evidence.NOT_FOUND:
            return Summary(Outcome.NOTHING_FOUND, f"No clear change over time {p}")
        case Evidence.FOUND:
            which = "though no one of them clearly does"
            if terms := findings.drifting_terms(state.analysis):
                which = f"most clearly for {clip(state.ledger.covariate_of(terms[0]).name, 24)}"
            advice = "The model takes them to be steady, so its own figures may be off."
            return Summary(Outcome.CAUTION, f"Ratios change over time, {which} {p}", advice)


def _summary(state: State) -> Summary:
    analysis, voice = state.analysis, Voice.of(state)
    if not voice.has_one_ratio:
        return _overall_summary(state)
    test, overall = findings.drift_test(analysis, state.term), findings.overall_test(analysis)
    sources = findings.drift_sources(analysis, state.term)
    others = sources or [term for term in findings.drifting_terms(analysis) if term != state.term]
    match Evidence.of(test):
        case Evidence.UNTESTABLE:
            return Summary(Outcome.NOT_MADE, "Too little data, or no estimate")
        case Evidence.FOUND if twins := findings.drift_twins(analysis, state.term):
            text = f"The ratio for {_either(voice, twins)} changes over time ({numbers.p_equals(test.p)})"
            return Summary(Outcome.CAUTION, text, _CANNOT_TELL)
        case Evidence.FOUND if not sources:
            also = f", and so does that for {and_list(_drifters(voice, others))}" if others else ""
            advice = "One ratio is then only an average"
            if Condition.AVERAGED not in analysis.support.model_conditions:  # or the observed ones may be confounded
                advice += ", and the observed shares and times say more than the model's"
            text = f"The ratio changes over time ({numbers.p_equals(test.p)}){also}"
            return Summary(Outcome.CAUTION, text, f"{advice}.")
        case _ if others:
            names = _drifters(voice, others)
            finding = f"Other ratios, for {and_list(names)}, change"
            if len(names) == 1:
                finding = f"Another ratio, for {names[0]}, changes"
            p = f" ({numbers.p_equals(overall.p)} overall)" if Evidence.of(overall) is Evidence.FOUND else ""
            return Summary(
                Outcome.CAUTION,
                f"{finding} over time{p}",
                "The model gives each term one ratio at all times, so figures that rest on that may be off.",
            )
        case _ if Evidence.of(overall) is Evidence.FOUND:
            return _overall_summary(state)
        case _:
            return Summary(Outcome.NOTHING_FOUND, f"No clear change over time ({numbers.p_equals(test.p)})")


def _early_and_late(state: State) -> Forest:
    voice = Voice.of(state)
    early, late = findings.early_and_late(state.analysis, state.term, split(state))
    rows = [
        ratio_words.refit_row(voice, f"early: to {voice.time(split(state))}", early),
        ratio_words.refit_row(voice, "late: after it", late),
    ]
    return Forest(rows, wald_method(state.analysis))


PAGE = Page(
    "Proportional",
    document,
    (opposites((LESS, MORE), controls.WHEN, "split", _move_split, Hint("+-", "split")), controls.TERM),
    short_title="Drift",
    view=ProportionalView,
    figures={"test": _test, **refit_figures({"early": partial(_refit, True), "late": partial(_refit, False)})},
    check=Check("Is the hazard ratio the same early and late, as the model assumes?", _summary),
)
