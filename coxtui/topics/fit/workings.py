"""The arithmetic of the tests of β = 0, and of a step of Newton's method."""

import math

from coxtui.document import numbers
from coxtui.document.working import Op, Working
from coxtui.model.distributions import ChiSquared
from coxtui.model.profile import TermTests
from coxtui.model.refusal import Refusal
from coxtui.model.steps import Slice
from coxtui.session.state import State
from coxtui.topics.fit import findings
from coxtui.topics.shared import claims
from coxtui.topics.shared.slope import slope
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import likelihood, ratio
from coxtui.topics.workings.arithmetic import TWO, squared, worked
from coxtui.topics.workings.log_rank import as_test
from coxtui.topics.workings.slope import information_at, slope_at
from coxtui.topics.workings.weights import Weighing

_IF_NULL = "β were truly 0"
_INVERTED = "With several terms, this comes from the inverted matrix of their information."


def _tested(state: State, test: ChiSquared) -> float:
    if math.isnan(test.statistic):
        raise Refusal(f"that test cannot be computed for {Voice.of(state).term_name}")
    return test.statistic


def _at_zero(state: State) -> Weighing:
    """In a model of one term."""
    return Weighing(Voice.of(state), state.analysis.steps(0, 0.0), lambda _: "The value that is being tested.")


def _drop(state: State, label: str, lower: Working) -> Working:
    peak = Working("log likelihood in the limit", state.analysis.fit().log_likelihood)
    if state.analysis.fit().converged:
        peak = likelihood.log_likelihood(ratio.at_fit(state), "log likelihood at the peak")
    return worked(label, Op.SUBTRACT, peak, lower)


def _tests(state: State) -> TermTests:
    """A lone term's need no finite estimate."""
    fit = state.analysis.fit()
    if state.analysis.cohort.terms == 1:
        return TermTests(fit.likelihood_ratio, fit.wald, fit.score)
    ratio.at_fit(state)
    return findings.term_tests(state.analysis, state.term)


def likelihood_ratio(state: State) -> Working:
    if unsupported := state.analysis.support.likelihood_tests:
        raise Refusal(claims.withheld(Voice.of(state), unsupported, "likelihood-ratio tests").text)
    test = _tests(state).likelihood_ratio
    value, label = _tested(state, test), "log likelihood at β = 0"
    if state.analysis.cohort.terms == 1:
        null = likelihood.log_likelihood(_at_zero(state), label)
    else:
        null = Working(
            label, state.analysis.fit().log_likelihood - value / 2, meaning="With the other terms fitted again."
        )
    height = _drop(state, "the peak's height above β = 0", null)
    return as_test(worked("likelihood-ratio χ²", Op.MULTIPLY, TWO, height, value=value), test, _IF_NULL)


def wald(state: State) -> Working:
    beta, test = ratio.fitted_beta(state), state.analysis.fit().estimate(state.term).wald
    z = worked("standard errors from 0", Op.DIVIDE, beta, ratio.standard_error(state))
    return as_test(squared("Wald χ²", z, _tested(state, test)), test, _IF_NULL)


def score(state: State) -> Working:
    analysis, test = state.analysis, _tests(state).score
    value = _tested(state, test)
    if analysis.cohort.terms > 1 or analysis.support.robust:
        return as_test(Working("score χ², from the inverted matrix", value), test, _IF_NULL)
    weighing = _at_zero(state)
    steepness = squared("the slope, squared", slope_at(weighing, slope(analysis, 0, 0.0).gap, "slope at β = 0"))
    information = information_at(weighing, float(analysis.fit().iterations[0].information[0, 0]))
    return as_test(worked("score χ²", Op.DIVIDE, steepness, information, value=value), test, _IF_NULL)


def whole_model(state: State) -> Working:
    fit, weighing = state.analysis.fit(), ratio.at_fit(state)
    value = _tested(state, fit.likelihood_ratio)
    zeros = Slice(state.analysis.cohort, 0 * fit.held, 0).steps(0.0)
    null = likelihood.log_likelihood(Weighing(weighing.voice, zeros, lambda _: ""), "log likelihood with every β at 0")
    height = _drop(state, "the peak's height above that", null)
    found = worked("likelihood-ratio χ², all terms", Op.MULTIPLY, TWO, height, value=value)
    return as_test(found, fit.likelihood_ratio, "every β were truly 0")


def below_peak(state: State) -> Working:
    """How far the slider's β is down the curve, in a model of one term."""
    if state.analysis.cohort.terms > 1 or state.analysis.support.likelihood_tests:
        raise Refusal("the other terms would have to be refitted")
    found = _drop(state, "the slider's drop from the peak", likelihood.whole(state))
    return found._replace(meaning="The profile interval keeps every β for which this is under 1.92. Try ← and →.")


def _at_iteration(state: State, index: int) -> tuple[Weighing, Slice]:
    beta = state.analysis.fit().iterations[index].beta
    along = Slice(state.analysis.cohort, beta, state.term)
    steps = along.steps(float(beta[state.term]))
    return Weighing(Voice.of(state), steps, lambda _: f"Where Newton's method stands at step {index}."), along


def newton_height(state: State, index: int) -> Working:
    return likelihood.log_likelihood(_at_iteration(state, index)[0], f"log likelihood at step {index}")


def newton_slope(state: State, index: int) -> Working:
    weighing, along = _at_iteration(state, index)
    gaps = along.observed_and_expected(float(weighing.steps.beta[state.term]))[2]
    return slope_at(weighing, gaps, f"slope at step {index}")


def newton_aim(state: State, index: int) -> Working:
    here, weighing = state.analysis.fit().iterations[index], _at_iteration(state, index)[0]
    leap = Working("the leap", float(here.aim[state.term] - here.beta[state.term]), meaning=_INVERTED)
    if state.analysis.cohort.terms == 1:
        information = float(here.information[0, 0])
        if not math.isclose(leap.value * information, here.slope[0], rel_tol=1e-6, abs_tol=1e-9):
            raise Refusal("the curve is too flat here to have a parabola")
        meaning = "A steep curve calls for a long leap, and a sharply bent one for a short leap."
        parts = newton_slope(state, index), information_at(weighing, information)
        leap = worked("the leap", Op.DIVIDE, *parts, meaning=meaning)
    found = worked(
        "β at the parabola's top", Op.ADD, weighing.beta(state.term), leap, value=float(here.aim[state.term])
    )
    return found._replace(written=(weighing.voice.fitted(found.value), numbers.fixed(found.value)))
