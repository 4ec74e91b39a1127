"""What a fit says, in sentences."""

from coxtui.analysis.support import Condition
from coxtui.document.parts import Document, ForestRow, Sentence, asides, said
from coxtui.document.text import Tone, and_list, counted, joined
from coxtui.model.fit import Estimate
from coxtui.model.newton import MAX_ITERATIONS
from coxtui.model.terms import Form
from coxtui.topics.shared import claims
from coxtui.topics.shared.ratio import (
    Absence,
    Direction,
    Ratio,
    absence,
    aliased_names,
    clusters_behind,
    fitted_ratio,
    scarcer_group,
    stand_in_reference,
    unbounded_names,
)
from coxtui.topics.shared.voice import Voice
lazy from coxtui.session.state import State

ASSOCIATION = "An association is not an effect: the groups may differ in ways that the ledger does not record."
FEW = 10


def interval(voice: Voice, ratio: Ratio) -> str:
    """As in "95% profile interval 0.28 to 13.2"."""
    if ratio.direction is Direction.UNKNOWN:
        return "no interval"
    return f"95% {ratio.method} interval {voice.ratio_range(ratio.interval)}"


def verdict(voice: Voice, ratio: Ratio) -> str:
    named = f"The 95% {ratio.method} interval, {voice.ratio_range(ratio.interval)},"
    match ratio.direction:
        case Direction.UNKNOWN:
            return "It has no interval or test, as it cannot be told from the effect of a single cluster."
        case Direction.UNSETTLED if not voice.has_one_ratio:
            return f"{named} includes 1: this term's β could be 0."
        case Direction.UNSETTLED:
            return f"{named} includes 1: both a lower and a higher {voice.rate} fit the data."
        case Direction.HIGHER | Direction.LOWER:
            return f"{named} excludes 1."


def few_events(voice: Voice) -> str:
    """What the ratio really rests on, if that is little."""
    total, scarce = len(voice.analysis.risk.event_rows), scarcer_group(voice.analysis, voice.term)
    if total < FEW:
        return f"The ledger has only {counted(total, 'event')}."
    if scarce and scarce.events < FEW:
        had = f"only {scarce.events}" if scarce.events else "none"
        return f"Of the {total:,} events, {voice.group(scarce.group)} had {had}."
    return ""


def larger_unit(voice: Voice) -> str:
    """For a number such as a salary, of which 1 is next to nothing."""
    if voice.places < 5 or voice.covariate.form is not Form.PLAIN or not voice.has_one_ratio:
        return ""
    unit = 10 ** (voice.places - 2)
    return f"For a ratio that is easier to read, for each rise of {unit:,}, use the term {voice.variable.name}/{unit}."


def few_clusters(voice: Voice) -> str:
    """Many clusters in all are no help if one of the term's two groups is in few."""
    if not voice.analysis.support.robust:
        return ""
    count = clusters_behind(voice.analysis, voice.term)
    if not 1 < count < min(FEW, voice.analysis.support.clusters):
        return ""
    return (
        f"Caution: one side of {voice.term_name} is in only {count} clusters, so its interval tends to be too narrow."
    )


def pair_log_ratio(state: State) -> float | None:
    """Between the two groups that the curves are for, at the β that the page shows."""
    gap = state.analysis.pair_contrast(state.term)
    return None if gap is None else float(gap @ state.betas)


def no_one_ratio(voice: Voice) -> str:
    sentence = f"There is no one hazard ratio for {voice.name}: {voice.why_no_ratio}."
    if voice.analysis.support.is_hand_made(voice.variable):
        return f"{sentence} Use the term {voice.hand_made[1]} in its place."
    return sentence


def term_sentence(voice: Voice) -> str:
    ratio = fitted_ratio(voice.analysis, voice.term)
    if not ratio.estimate.finite:
        return missing_estimate(voice)
    if not voice.has_one_ratio:
        return f"{no_one_ratio(voice)} Two cases, or coxtui predict, compares any two."
    if (level := stand_in_reference(voice.analysis, voice.term)) is not None:
        return (
            f"The data cannot compare {voice.term_name} with {voice.group(voice.variable.reference)}, "
            "so its figures are "
            f"against {voice.group(level)}. Name that level with --reference."
        )
    estimate = f"The model estimates that {voice.hazard_ratio(ratio.estimate.beta)}."
    return joined(estimate, verdict(voice, ratio), few_events(voice))


def variance_words(voice: Voice) -> list[Sentence]:
    """To go beside any interval or test. Each is already marked as robust, so only the caution is needed."""
    holding = voice.analysis.support.ratio_conditions
    few = [each for each in holding if each is Condition.FEW_CLUSTERS]
    robust = [each for each in holding if each is Condition.ROBUST]
    caution = claims.conditions(voice, few) if few else [few_clusters(voice)]
    return said(*caution) + asides(*claims.conditions(voice, robust))


def missing_estimate(voice: Voice) -> str:
    """Why the term has no estimate."""
    analysis, name = voice.analysis, voice.term_name
    fit = analysis.fit()
    extreme, way = ("highest", "grows") if fit.estimate(voice.term).heading > 0 else ("lowest", "falls")
    along = ""
    match absence(analysis, voice.term):
        case Absence.ALIASED:
            return (
                f"{name} is aliased: within each risk set it is constant, or follows from earlier columns. "
                "The data cannot tell its β, so it is left out and the rest are fitted."
            )
        case Absence.SETTLED_BY_OTHERS:
            return f"{name} has no estimate: the separating columns settle every event that it could have told apart."
        case Absence.NOT_CONVERGED:
            return f"{name} has no estimate: {status(voice)}."
        case Absence.GROUP_WITHOUT_EVENTS:
            scarce = scarcer_group(analysis, voice.term)
            assert scarce
            cause = f"There are no events among {voice.group(scarce.group)}"
            if len(voice.covariate.levels) > 2 and scarce.group == voice.variable.reference:
                along = " for all the levels with events together"
        case Absence.SEPARATES_ALONE:
            cause = _separation(voice, extreme)
        case Absence.SEPARATES_WITH_OTHERS:
            together = and_list([voice.ledger.term_names[each] for each in fit.unbounded])
            cause = f"Every event fell to {voice.words.a_case} with the most extreme mix of {together} in its risk set"
            along = ", if the others move with it"
    return (
        f"{name} has no finite estimate. {cause}, so the likelihood rises for ever as β {way}{along}. "
        "This is called separation."
    )


def _separation(voice: Voice, extreme: str) -> str:
    groups = voice.analysis.groups(voice.term)
    if not voice.covariate.levels:
        return f"Every event fell to {voice.words.a_case} with the {extreme} {voice.term_name} in its risk set"
    own = voice.group(groups.pair(voice.term)[0])
    if voice.analysis.fit().estimate(voice.term).heading > 0:
        return f"While any {own} were at risk, every event fell to them"
    return f"No event fell to {own} while any others were at risk"


def needs_estimate(voice: Voice, title: str) -> Document | None:
    """A page saying why, if the term has no estimate."""
    if voice.analysis.fit().estimate(voice.term).finite:
        return None
    return Document([], said("This page needs an estimate.", missing_estimate(voice)), title)


def needs_groups(voice: Voice, title: str) -> Document | None:
    if len(voice.analysis.groups(voice.term)) > 1:
        return None
    return Document(
        [], said(f"This page compares groups, but every {voice.words.case} has the same {voice.name}."), title
    )


def needs_one_ratio(voice: Voice, title: str) -> Document | None:
    if voice.has_one_ratio:
        return None
    return Document([], said(no_one_ratio(voice), "This check needs one."), title)


def status(voice: Voice) -> str:
    fit = voice.analysis.fit()
    steps = counted(len(fit.iterations) - 1, "iteration")
    if fit.converged and fit.aliased:
        return f"converged in {steps}, leaving out the aliased {and_list(aliased_names(voice.ledger, fit))}"
    if fit.converged:
        return f"converged in {steps}"
    if fit.unbounded:
        return f"no finite estimate for {and_list(unbounded_names(voice.ledger, fit))}"
    why = "the limit" if len(fit.iterations) >= MAX_ITERATIONS else "when the curve became too flat to measure"
    return f"the fit did not converge; it stopped after {steps}, {why}"


def others_held(voice: Voice) -> str:
    if voice.analysis.cohort.terms == 1:
        return ""
    where = "at their fitted values" if voice.analysis.fit().converged else "where the fit stopped"
    return f"other terms stay {where}"


def refit_row(voice: Voice, label: str, estimate: Estimate, tone: Tone = Tone.PLAIN, chosen: bool = False) -> ForestRow:
    """With Wald's interval."""
    return ForestRow(label, estimate, estimate.interval, voice.places, tone, chosen, name=voice.hr)
