"""Words for what a ledger supports: why a figure is withheld, and on what conditions the others hold."""

from collections.abc import Iterable, Sequence

from coxtui.analysis.support import Condition, Reason, Unsupported
from coxtui.document.parts import AskCompeting, Document, Withheld
from coxtui.document.text import and_list, capital, clip, joined
from coxtui.model.refusal import Refusal
from coxtui.model.span import Span
from coxtui.topics.shared.ratio import aliased_names, unbounded_names
from coxtui.topics.shared.voice import Voice, at_most
lazy from coxtui.files.quoting import as_argument
lazy from coxtui.model.assignment import assigned_after

MODEL = "the model's probabilities"
MEANS_FROM_ZERO = "The means still count from time zero."


def withheld(voice: Voice, unsupported: Unsupported, figures: str = "probabilities") -> Withheld:
    """`figures` names what is not given, in the plural."""
    why, way_forward = _why(voice, unsupported)
    return Withheld(f"{capital(figures)} are not given: {why}.", way_forward)


def require_answers(voice: Voice) -> None:
    """A command that is about probabilities stops if they wait for the user to say something."""
    if unsupported := voice.analysis.support.probabilities:
        raise Refusal(withheld(voice, unsupported).text)


def withheld_page(voice: Voice, title: str, unsupported: Unsupported) -> Document:
    """For a page that has nothing to show without probabilities."""
    asks = unsupported.reason is Reason.UNDECLARED_ENDINGS
    return Document(
        [], [withheld(voice, unsupported)], title, AskCompeting(voice.ledger.settings.event or "") if asks else None
    )


def _why(voice: Voice, unsupported: Unsupported) -> tuple[str, str]:
    words, settings = voice.words, voice.ledger.settings
    time = voice.time(unsupported.time or 0.0)
    match unsupported.reason:
        case Reason.CLUSTERS:
            return f"they would take {_cluster(voice)} as unrelated", "Use the fit's robust ones."
        case Reason.UNDECLARED_ENDINGS:
            values = [f"“{clip(value, 24)}”" if value else "empty cells" for value in voice.ledger.other_values]
            return (
                f"besides the event, column {settings.event} holds {and_list(at_most(6, values))}, "
                f"and it matters whether {words.a_case} so marked could still have had the event",
                "Name each value that rules the event out with --competing V, or give --competing '' if none does.",
            )
        case Reason.UNNAMED_CASES:
            return (
                f"the rows of each {settings.cluster} follow one another in time, as if they were one {words.case}'s",
                f"If they are, add --id {as_argument(settings.cluster or '')}; if not, add --id ''.",
            )
        case Reason.REPEATED_EVENTS:
            return (
                f"the model's rate is for every {voice.event_noun}, not just {words.a_case}'s first",
                "To get them, keep only the rows up to each first one.",
            )
        case Reason.CHANGING_COVARIATE:
            cure = "Compare the groups as they stood at one time, with --landmark T."
            return (
                f"a covariate changes during follow-up, so {words.a_case}'s probability depends on when it does",
                cure if _only_assignment_changes(voice) else "To get them, use only what was known at time zero.",
            )
        case Reason.HAND_MADE:
            made, term = voice.hand_made
            return (
                f"column {made} is made from others, and would not move when they are set",
                f"Use the term {term} in its place.",
            )
        case Reason.NO_ONE_RATIO:
            return (
                "the ratio depends on a column that is not set in both",
                "Set every column that it shares a term with.",
            )
        case Reason.OTHER_STRATUM:
            return "each stratum has its own baseline, so their ratio changes over time", "Put both in one stratum."
        case Reason.NO_FIT:
            return f"{_without_estimate(voice)} has no estimate", "Leave that column out, or merge its rare values."
        case Reason.NO_COMPETING_FIT:
            return (
                f"they need the same terms fitted to {voice.rivals} too, and that fit has no finite estimate",
                "Use the observed figures, or leave out the term that it fails on.",
            )
        case Reason.THIN_START:
            return (
                f"{voice.on(unsupported.time or 0.0)} the curve would step with few at risk and more yet to enter, "
                "and carry that step into every later figure",
                f"Use only the follow-up after {time}.",
            )
        case Reason.BEFORE_ENTRY:
            where = "" if unsupported.stratum is None else f" in {voice.stratum(unsupported.stratum)}"
            return f"follow-up{where} starts only {voice.on(unsupported.time or 0.0)}", "Choose a later horizon."
        case Reason.FOLLOW_UP_ENDED:
            return f"follow-up ends {voice.on(unsupported.time or 0.0)}", "Choose a horizon up to then."
        case Reason.STRATUM_ENDED if unsupported.time == settings.landmark:
            return (
                f"{voice.stratum(unsupported.stratum or 0)} has nobody left after the landmark",
                "Choose an earlier one.",
            )
        case Reason.STRATUM_ENDED:
            return (
                f"{voice.stratum(unsupported.stratum or 0)} was followed only to {time}, so its later rate is unknown",
                "Choose a horizon up to then.",
            )
        case Reason.NOBODY_FOLLOWED:
            return (
                f"nobody was followed for a long while after {time}, so the rate then is unknown",
                "Choose a horizon up to then.",
            )
        case Reason.NEW_ENDING:
            return (
                f"the later {words.cases} have a value in column {settings.event} that the first ledger lacks",
                "Write the endings alike in both, or give --competing '' if none rules the event out.",
            )
        case Reason.STAGGERED_STRATA:
            return (
                f"the model counts each {clip(voice.ledger.strata_name, 24)} from its own first entry, as late as "
                f"{time}, and no one observed curve matches that",
                "Use only the follow-up after then, in both.",
            )
        case Reason.OTHER_START:
            return (
                f"one side has events before the other's first entry, {voice.on(unsupported.time or 0.0)}",
                "Use only the follow-up after then, in both.",
            )


def _without_estimate(voice: Voice) -> str:
    fit = voice.analysis.fit()
    names = unbounded_names(voice.ledger, fit) or aliased_names(voice.ledger, fit)
    return f"a term that they need, in {clip(names[0], 24)}," if len(names) == 1 else "a term that they need"


def _only_assignment_changes(voice: Voice) -> bool:
    return voice.ledger.assigned is not None and not voice.ledger.recorded.time_varying


def _cluster(voice: Voice) -> str:
    settings = voice.ledger.settings
    if settings.cluster and settings.cluster != settings.id:
        return f"rows with the same {clip(settings.cluster, 24)}"
    return f"one {voice.words.case}'s events"


def undeclared_note(voice: Voice) -> str:
    if not voice.analysis.support.endings_undeclared:
        return ""
    return (
        f"Every other value of {voice.ledger.settings.event} counts as censored here. If one rules {voice.words.event} "
        "out, name it with --competing; the fitted ratio stays the same."
    )


def landmark_groups(voice: Voice) -> str:
    ledger = voice.ledger
    if ledger.settings.landmark is None or ledger.assigned is None or len(voice.analysis.groups(0)) < 2:
        return ""
    later = assigned_after(ledger.recorded, ledger.assigned, ledger.settings.landmark)
    label = Voice(voice.analysis, 0).label(1)
    meaning = (
        f"{capital(voice.words.a_case)} counts as {label} only if it was so by {voice.time(ledger.settings.landmark)}."
    )
    return f"{meaning} Of the others, {later:,} became so later." if later else meaning


def conditions(voice: Voice, holding: Iterable[Condition], starts: Sequence[tuple[str, Span]] = ()) -> list[str]:
    """A sentence for each. `starts` names the curves, whose first entries may differ."""
    return [_condition(voice, each, starts) for each in dict.fromkeys(holding)]


def _condition(voice: Voice, condition: Condition, starts: Sequence[tuple[str, Span]]) -> str:
    words, support = voice.words, voice.analysis.support
    match condition:
        case Condition.ROBUST:
            return f"Intervals and tests are robust: they allow for {_cluster(voice)} being related."
        case Condition.FEW_CLUSTERS:
            clusters = f"values of {voice.ledger.settings.cluster}" if voice.ledger.settings.cluster else words.cases
            if worth := support.clusters_in_effect:
                return (
                    f"Caution: the events are spread so unevenly that the {support.clusters:,} {clusters} "
                    f"count for only about {worth:.0f} of equal size. Robust intervals can then be far too narrow."
                )
            return f"Caution: with only {support.clusters} {clusters}, robust intervals tend to be too narrow."
        case Condition.CAUSE_SPECIFIC:
            return (
                f"Ratios are cause-specific: they compare {voice.rate}s among {words.cases} not yet removed by "
                f"{voice.rivals}. The probability of {words.event} also depends on the rate of {voice.rivals}."
            )
        case Condition.WITHIN_STRATA:
            return f"Ratios and tests compare {words.cases} {voice.each_stratum}."
        case Condition.POOLED:
            return f"The observed curves pool every {clip(voice.ledger.strata_name, 24)}, so a gap may be due to that."
        case Condition.FIRST_EVENT:
            return f"Each {words.case} is followed only to {voice.counted_event}."
        case Condition.COMPETING:
            return f"Probabilities allow for {voice.rivals}, which rules {words.event} out."
        case Condition.LATE_ENTRY:
            return _late_entry(voice, starts)
        case Condition.LANDMARK:
            landmark = voice.time(voice.ledger.settings.landmark or 0.0)
            return f"These figures are for {words.cases} still {words.at_risk} after {landmark}."
        case Condition.MOVING_GROUPS:
            return f"{capital(words.a_case)} can move between the observed curves, so they describe no fixed group."
        case Condition.AVERAGED:
            return f"The model's figures are averages over this ledger's {words.cases}, with only {voice.name} set."


def _late_entry(voice: Voice, starts: Sequence[tuple[str, Span]]) -> str:
    starts = starts or [("", voice.analysis.support.model_span)]
    single = [(name, span) for name, span in starts if not span.is_staggered]
    if len(single) == len(starts):
        return _first_entries(voice, starts, "these figures", "each figure")
    span = next(span for _, span in starts if span.is_staggered)
    staggered = (
        f"The model's averages mix starts from {voice.time(span.earliest)} to {voice.time(span.since)}, "
        f"as each {clip(voice.ledger.strata_name, 24)} counts from its own first entry."
    )
    return joined(staggered, _first_entries(voice, single, "the other figures", "each other figure") if single else "")


def _first_entries(voice: Voice, starts: Sequence[tuple[str, Span]], these: str, each: str) -> str:
    words, times = voice.words, [max(span.since, 0.0) for _, span in starts]
    if not any(times):
        return f"Some {words.cases} enter late, and count only from then."
    if len(set(times)) == 1:
        return (
            f"With late entry, {these} are only for {words.cases} that reach {voice.time(times[0])}, the first entry."
        )
    listed = and_list([f"{voice.time(time)} ({name})" for time, (name, _) in zip(times, starts, strict=True)])
    return f"With late entry, {each} is only for {words.cases} that reach its curve's first entry: {listed}."
