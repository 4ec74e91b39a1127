"""The hazard ratio, its standard error and its intervals."""

import math
from functools import partial

import numpy as np

from coxtui.document import numbers
from coxtui.document.text import clip
from coxtui.document.working import Op, Working
from coxtui.model.arrays import Floats, Ints
from coxtui.model.distributions import PROFILE_DROP, Z95
from coxtui.model.fit import Estimate
from coxtui.model.refusal import Refusal
from coxtui.session.state import State
from coxtui.topics.shared import claims, ratio_words
from coxtui.topics.shared.ratio import wald_method
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.arithmetic import ONE, Series, numbered, squared, total, worked
from coxtui.topics.workings.slope import EventTime, information_at, slope
from coxtui.topics.workings.weights import Weighing

Z = Working(
    "standard errors each way", Z95, meaning="95% of a bell curve lies within 1.96 standard errors of its middle."
)


def at_fit(state: State) -> Weighing:
    """Wherever the slider is."""
    if not state.analysis.fit().estimate(state.term).finite:
        raise Refusal(ratio_words.missing_estimate(Voice.of(state)))
    return Weighing.of(state.at_fit())


def exp_of(voice: Voice, label: str, log: Working, meaning: str = "") -> Working:
    found = worked(label, Op.EXP, log, meaning=meaning)
    written = (numbers.ratio(log.value, places) for places in range(2, max(voice.places, 6) + 1))
    return found._replace(log=log.value, written=tuple(written))


def fitted_beta(state: State) -> Working:
    weighing = at_fit(state)
    beta = weighing.beta(state.term)
    evidence = partial(slope, state.at_fit()) if state.analysis.fit().converged else None
    return beta._replace(written=(weighing.voice.fitted(beta.value),), evidence=evidence)


def _name(voice: Voice) -> str:
    return "hazard ratio" if voice.has_one_ratio else "exp(β)"


def _hazard_ratio(voice: Voice, label: str, beta: Working) -> Working:
    return exp_of(voice, label, beta, f"At this β, {voice.hazard_ratio(beta.value)}.")


def hazard_ratio(state: State) -> Working:
    if state.shows_fit:
        return fitted_ratio(state)
    voice = Voice.of(state)
    return _hazard_ratio(voice, f"{_name(voice)} at the β being tried", Weighing.of(state).beta(state.term))


def fitted_ratio(state: State) -> Working:
    voice = Voice.of(state)
    return _hazard_ratio(voice, f"fitted {_name(voice)}", fitted_beta(state))


def between(state: State, label: str, gap: Floats) -> Working:
    """The hazard ratio between two cases whose terms are that far apart."""
    weighing, names = Weighing.of(state), state.ledger.term_names
    meaning = "How much higher this term is for the first than for the second, once each is made from its columns."
    parts = [
        worked(
            clip(names[term], 36),
            Op.MULTIPLY,
            weighing.beta(term),
            Working("their distance", float(gap[term]), meaning=meaning),
        )
        for term in np.flatnonzero(gap).tolist()
    ]
    log = parts[0] if len(parts) == 1 else worked("their distance in β·x", Op.ADD, *parts)
    return exp_of(
        weighing.voice, label, log, "One's weight over the other's. The terms in which they are alike cancel."
    )


def pair_ratio(state: State) -> Working:
    """Between the two values that the curves are for."""
    if Voice.of(state).compares_two:
        return hazard_ratio(state)
    gap = state.analysis.pair_contrast(state.term)
    if gap is None or not gap.any():
        raise Refusal("no one ratio lies between the two")
    return between(state, "hazard ratio between the two", gap)


def information(state: State) -> Working:
    """At the fit, in a model of one term."""
    return information_at(at_fit(state), float(state.analysis.fit().iterations[-1].information[0, 0]))


def _variance(state: State, value: float) -> Working:
    if state.analysis.support.robust:
        return _robust_variance(state, value)
    if state.analysis.cohort.terms == 1:
        meaning = "The sharper the peak, the less β could be otherwise."
        return worked("variance of β", Op.DIVIDE, ONE, information(state), value=value, meaning=meaning)
    meaning = "With several terms the information is a matrix. This is the term's own entry in its inverse."
    return Working("variance of β, from the inverted matrix", value, meaning=meaning)


def _robust_variance(state: State, value: float) -> Working:
    peak, voice = state.analysis.fit().peak, Voice.of(state)
    assert peak
    cohort, line = state.analysis.cohort, peak.terms.index(state.term)
    assert cohort.cluster is not None
    pulls, of_row = peak.cluster_pulls[line] / peak.spread[line], cohort.cluster

    def clusters() -> Ints:
        return np.flatnonzero(np.bincount(of_row))

    def item(place: int) -> Working:
        rows = np.flatnonzero(of_row == clusters()[place])
        column, first = voice.ledger.settings.cluster, int(cohort.source[rows[0]])
        name = f"{clip(column, 14)} {clip(voice.ledger.table[column][first], 16)}" if column else voice.row_name(first)
        return squared(f"{name}'s pull, squared", _pull(state, name, rows, float(pulls[place])))

    series = Series(
        len(pulls),
        lambda: pulls**2,
        item,
        numbered("clusters"),
        lambda within: cohort.source[np.isin(of_row, clusters()[within])],
    )
    return total(
        "robust variance of β", series, value, "Related rows pull together, so each cluster's pull counts as one."
    )


def _pull(state: State, name: str, rows: Ints, value: float) -> Working:
    cohort, meaning = state.analysis.cohort, "About how much higher β is with these rows than without them."
    if cohort.terms > 1:
        meaning += " With several terms it comes from the inverted matrix."
        return Working(f"{name}'s pull", value, meaning=meaning, rows=lambda: cohort.source[rows])

    def parts() -> list[Working]:
        weighing, along = at_fit(state), state.analysis.along(0)
        beta = float(weighing.steps.beta[0])
        residuals = along.likelihood(beta).score_residuals(cohort.centred(0)[None])[0, rows]

        def of_row(place: int) -> Working:
            row = int(rows[place])
            series = weighing.over_events(
                weighing.positions[cohort.risk.first[row] : cohort.risk.stop[row]],
                lambda: along.residual_by_step(beta, row),
                lambda position: EventTime(weighing, position).residual(row),
            )
            label = f"line {state.ledger.table.lines[cohort.source[row]]}"
            return total(label, series, float(residuals[place]), "One row's part in the gap of each risk set it is in.")

        series = weighing.over_rows(len(rows), lambda: rows, lambda: residuals, of_row)
        return [total(f"{name}'s part in the slope", series), information(state)]

    return Working(f"{name}'s pull", value, Op.DIVIDE, parts, meaning, recurs=True)


def standard_error(state: State) -> Working:
    voice, se = at_fit(state).voice, state.analysis.fit().estimate(state.term).se
    if math.isnan(se):
        raise Refusal(f"{voice.term_name} has no standard error, as it cannot be told from a single cluster")
    label = "robust standard error" if state.analysis.support.robust else "standard error"
    meaning = "About how far the fitted β would stray from the true one, from one ledger like this to another."
    found = Working(label, se, Op.SQRT, lambda: [_variance(state, se**2)], meaning)
    return found._replace(written=(voice.fitted(se),), recurs=True)


def _spanning(voice: Voice, label: str, low: Working, high: Working) -> Working:
    assert low.log is not None and high.log is not None
    log = high.log - low.log
    values = "hazard ratios" if voice.has_one_ratio else "values of exp(β)"
    meaning = f"The {values} that match the data tolerably. Each end has its own working."
    ends = numbers.ratio_range((low.log, high.log), 3)
    return worked(label, Op.DIVIDE, high, low, meaning=meaning)._replace(log=log, ends=ends)


def _end(voice: Voice, side: str, beta: Working) -> Working:
    beta = beta._replace(written=(numbers.fixed(beta.value, voice.places),))
    turned = " into a hazard ratio" if voice.has_one_ratio else " into one for exp(β)"
    return exp_of(voice, f"{side} end", beta, f"The interval is found for β, and exp turns each end{turned}.")


def wald_interval(voice: Voice, label: str, beta: Working, se: Working) -> Working:
    margin = worked("margin", Op.MULTIPLY, Z, se)
    low, high = (worked("β at that end", op, beta, margin) for op in (Op.SUBTRACT, Op.ADD))
    return _spanning(voice, label, _end(voice, "lower", low), _end(voice, "upper", high))


def interval(state: State) -> Working:
    weighing = at_fit(state)
    label = f"95% {wald_method(state.analysis)} interval"
    return wald_interval(weighing.voice, label, fitted_beta(state), standard_error(state))


def profile_interval(state: State) -> Working:
    voice = at_fit(state).voice
    if unsupported := state.analysis.support.likelihood_tests:
        raise Refusal(claims.withheld(voice, unsupported, "profile intervals").text)
    return found_by_search(voice, "95% profile interval", state.analysis.profile_interval(state.term))


def found_by_search(voice: Voice, label: str, ends: tuple[float, float]) -> Working:
    if not np.isfinite(ends).all():
        raise Refusal("the search for the profile interval found no end")
    refitted = ", with any other terms refitted" if voice.analysis.cohort.terms > 1 else ""
    meaning = f"Found by search: at this β the log likelihood is {PROFILE_DROP:.2f} below its peak{refitted}."
    low, high = (Working("β at that end", end, meaning=meaning) for end in ends)
    return _spanning(voice, label, _end(voice, "lower", low), _end(voice, "upper", high))


def main_interval(state: State) -> Working:
    """The one that verdicts rest on."""
    return interval(state) if state.analysis.support.likelihood_tests else profile_interval(state)


def _refit_beta(estimate: Estimate, how: str) -> Working:
    if not estimate.finite:
        raise Refusal("that fit has no finite estimate")
    return Working("β of that fit", estimate.beta, meaning=f"Found by a search of its own, {how}.")


def refit_ratio(voice: Voice, label: str, estimate: Estimate, how: str) -> Working:
    meaning = f"The same model fitted again, {how}."
    return exp_of(voice, f"{_name(voice)}, {label}", _refit_beta(estimate, how), meaning)


def refit_interval(voice: Voice, label: str, estimate: Estimate, how: str) -> Working:
    if math.isnan(estimate.se):
        raise Refusal("that fit has no standard error")
    se = Working(
        "standard error of that fit", estimate.se, meaning="Worked out as on the Fit screen, from that fit's rows."
    )
    return wald_interval(voice, f"interval, {label}", _refit_beta(estimate, how), se)
