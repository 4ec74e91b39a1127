"""What a fit says, in sentences."""

import math

from coxtui.explain import numbers
from coxtui.explain.voice import Voice, and_list, capital, counted
from coxtui.model.newton import MAX_ITERATIONS
from coxtui.state.naming import aliased_names, unbounded_names
from coxtui.state.state import State

ASSOCIATION = "An association is not an effect: the groups may differ in ways that the ledger does not record."


def term_sentence(state: State, term: int) -> str:
    voice, estimate = Voice(state, term), state.analysis.fit().estimate(term)
    if not estimate.finite:
        return missing_estimate(state, term)
    low, high = estimate.interval
    verdict = "includes 1, so the direction is not settled" if low <= 0 <= high else "excludes 1"
    return (
        f"The model estimates that {voice.hazard_ratio(estimate.beta)}. "
        f"The 95% interval, {voice.ratio_range(estimate.interval)}, {verdict}."
    )


def missing_estimate(state: State, term: int) -> str:
    """Why a term has no estimate."""
    fit, voice = state.analysis.fit(), Voice(state, term)
    name, heading = voice.term_name, fit.estimate(term).heading
    if term in fit.aliased:
        return (
            f"{name} is aliased: within each risk set it is constant, or follows from earlier columns. "
            "The data cannot tell its β, so it is left out and the rest are fitted."
        )
    if heading:
        together = [state.ledger.term_names[each] for each in fit.unbounded]
        what = f"{'highest' if heading > 0 else 'lowest'} {name}"
        if len(together) > 1:
            what = f"most extreme combination of {and_list(together)}"
        return (
            f"{name} has no finite estimate. Every event fell to {voice.words.a_case} with the {what} in its risk set, "
            f"so the likelihood rises for ever as β {'grows' if heading > 0 else 'falls'}. This is called separation."
        )
    if fit.peak:
        return f"{name} has no estimate: the separating columns settle every event that it could have told apart."
    return f"{name} has no estimate: {status(state)}."


def status(state: State) -> str:
    fit = state.analysis.fit()
    steps = counted(len(fit.iterations) - 1, "iteration")
    if fit.converged:
        aliased = aliased_names(state.ledger, fit)
        return f"converged in {steps}" + (f", leaving out the aliased {and_list(aliased)}" if aliased else "")
    if fit.unbounded:
        return f"no finite estimate for {and_list(unbounded_names(state.ledger, fit))}"
    why = "the limit" if len(fit.iterations) >= MAX_ITERATIONS else "when the curve became too flat to measure"
    return f"the fit did not converge; it stopped after {steps}, {why}"


def headline(state: State) -> str:
    voice, estimate = Voice(state), state.analysis.fit().estimate(state.term)
    if not estimate.finite:
        return missing_estimate(state, state.term)
    return (
        f"The maximum is at β {voice.fitted(estimate.beta)}, with standard error {voice.fitted(estimate.se)}: "
        f"HR {voice.ratio(estimate.beta)}, 95% interval {voice.ratio_range(estimate.interval)}."
    )


def caution(state: State) -> str:
    """How far the ledger can be trusted to say anything."""
    voice, estimate = Voice(state), state.analysis.fit().estimate(state.term)
    if not estimate.finite:
        return ""
    low, high = estimate.interval
    events = counted(len(state.analysis.risk.event_rows), "event")
    if low > 0 or high < 0:
        return f"The interval excludes 1. {ASSOCIATION}"
    wide = (high - low) * abs(state.groups.gap(state.term)) > math.log(10)
    lead = f"With {events}, this ledger proves nothing" if wide else "The direction is not settled"
    return f"{lead}: both a lower and a higher {voice.rate} fit the data."


def tie_methods(state: State) -> str:
    analysis, voice = state.analysis, Voice(state)
    if not analysis.risk.tied or not analysis.fit().estimate(state.term).finite:
        return ""
    used, other = ("Efron", "Breslow")[:: 1 if analysis.cohort.ties == "efron" else -1]
    betas = [voice.fitted(beta[state.term]) for beta in (analysis.fit().beta, analysis.betas_by_other_ties())]
    return f"Ties: β is {betas[0]} by {used}'s method, in use, and {betas[1]} by {other}'s; t switches."


def others_held(state: State) -> str:
    if state.analysis.cohort.terms == 1:
        return ""
    where = "at their fitted values" if state.analysis.fit().converged else "where the fit stopped"
    return f"other terms stay {where}"


def evidence(p: float, of_what: str) -> str:
    """A test's verdict, which never says that no difference was shown."""
    if math.isnan(p):
        return f"There is too little data to test for {of_what}."
    found = "finds evidence of" if p < 0.05 else "finds no clear evidence of"
    return capital(f"the test {found} {of_what} ({numbers.p_equals(p)}).")
