"""The whole fit, as the fit command prints it."""

import math

from coxtui.analysis.analysis import Analysis
from coxtui.document import numbers
from coxtui.document.parts import Part, Row, Table, said
from coxtui.document.text import capital
from coxtui.topics.fit.words import whole_model_tests
from coxtui.topics.shared import claims, overlap, ratio_words, telltale
from coxtui.topics.shared.ratio import wald_method
from coxtui.topics.shared.voice import Voice

LIKELIHOOD_FIGURES = "profile intervals and likelihood-ratio tests"


def summary(analysis: Analysis) -> list[Part]:
    fit, support = analysis.fit(), analysis.support
    voices = [Voice(analysis, term) for term in range(analysis.cohort.terms)]
    parts: list[Part] = []
    if rows := [_coefficients(voice) for voice in voices if voice.term not in fit.aliased]:
        parts.append(Table(["", "coef", "exp(coef)", "robust se" if support.robust else "se(coef)", "z", "p"], rows))
    if rows := [_intervals(voice) for voice in voices if fit.estimate(voice.term).finite]:
        methods = [wald_method(analysis), "profile"][: len(rows[0].cells) - 1]
        parts.append(Table(["95% interval for exp(coef)", *methods], rows))
    parts.append(whole_model_tests(voices[0], ""))
    parts += said(_status(voices[0]), telltale.warning(voices[0]))
    parts += said(*dict.fromkeys(map(ratio_words.term_sentence, voices)))
    parts += said(claims.landmark_groups(voices[0]), overlap.first_caution(voices))
    parts += said(*claims.conditions(voices[0], support.ratio_conditions))
    parts += said(
        *map(ratio_words.few_clusters, voices), *map(ratio_words.larger_unit, voices), claims.undeclared_note(voices[0])
    )
    if support.likelihood_tests:
        parts.append(claims.withheld(voices[0], support.likelihood_tests, LIKELIHOOD_FIGURES))
    return [*parts, *said(ratio_words.ASSOCIATION)]


def _coefficients(voice: Voice) -> Row:
    estimate, places = voice.analysis.fit().estimate(voice.term), voice.places + 2
    beta = estimate.heading * math.inf if estimate.heading else estimate.beta
    figures = [numbers.fixed(beta, places), numbers.ratio(beta, places), numbers.fixed(estimate.se, places)]
    return Row(
        [voice.term_name, *figures, numbers.fixed(estimate.beta / estimate.se), numbers.p_value(estimate.wald.p)]
    )


def _intervals(voice: Voice) -> Row:
    intervals = [voice.analysis.fit().estimate(voice.term).interval]
    if not voice.analysis.support.likelihood_tests:
        intervals.append(voice.analysis.profile_interval(voice.term))
    return Row([voice.term_name, *map(voice.ratio_range, intervals)])


def _status(voice: Voice) -> str:
    fit, cohort = voice.analysis.fit(), voice.analysis.cohort
    ties = f", with ties by {cohort.ties.title()}'s method" if cohort.risk.tied else ""
    where = "in the limit" if fit.unbounded else "fitted"
    return (
        f"{capital(ratio_words.status(voice))}{ties}. "
        f"Log likelihood {numbers.fixed(fit.null_log_likelihood)} at β = 0, "
        f"and {numbers.fixed(fit.log_likelihood)} {where}."
    )
