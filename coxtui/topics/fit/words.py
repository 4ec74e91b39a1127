"""What several of the Fit screen's pages, and the fit command, say alike."""

from coxtui.document import numbers
from coxtui.document.parts import Figure, Figures
from coxtui.document.text import Wording
from coxtui.topics.shared import ratio_words
from coxtui.topics.shared.ratio import fitted_ratio
from coxtui.topics.shared.voice import Voice


def headline(voice: Voice) -> str:
    ratio = fitted_ratio(voice.analysis, voice.term)
    estimate = ratio.estimate
    if not estimate.finite:
        return ratio_words.missing_estimate(voice)
    error = "robust standard error" if voice.analysis.support.robust else "standard error"
    return (
        f"The maximum is at β {voice.fitted(estimate.beta)}, with {error} {voice.fitted(estimate.se)}: "
        f"{voice.hr} {voice.ratio(estimate.beta)}, {ratio_words.interval(voice, ratio)}."
    )


def whole_model_tests(voice: Voice, title: Wording) -> Figures:
    fit, support = voice.analysis.fit(), voice.analysis.support
    tests = {"Likelihood ratio": fit.likelihood_ratio, "Wald": fit.wald, "Score": fit.score}
    if support.likelihood_tests:
        tests = {"Robust Wald": fit.wald, "Robust score": fit.score}
    return Figures(title, [Figure(f"{name} test", numbers.test_result(test)) for name, test in tests.items()])
