"""The report's first sentences."""

import math

from coxtui.analysis.jobs import if_ready
from coxtui.analysis.support import Condition
from coxtui.document import numbers
from coxtui.document.text import and_list, capital, clip, joined
from coxtui.topics.report.doubts import Doubt, doubt_about
from coxtui.topics.shape.findings import swaying_bends
from coxtui.topics.shared import ratio_words
from coxtui.topics.shared.ratio import Direction, fitted_ratio, stand_in_reference
from coxtui.topics.shared.voice import Voice, at_most

_AS_A_MULTIPLE = math.log(2)  # above this β, a ratio reads better than a percentage


def rate_change(beta: float) -> str:
    """As in "a rate that is …"."""
    if beta > _AS_A_MULTIPLE:
        return f"{numbers.ratio(beta, 1)} times as high"
    change = abs(math.expm1(beta))
    share = numbers.percent(change) if change >= 0.1 else f"{numbers.plain(100 * change, 2)}%"
    if beta > 0 and change > 0.99:  # unlike a share, a rise can round to 100%
        share = f"{change:.0%}"
    return f"{share} {'higher' if beta > 0 else 'lower'}"


def sides(voice: Voice, beta: float) -> str:
    """To follow `rate_change` and "for"."""
    between = "as for" if beta > _AS_A_MULTIPLE else "than for"
    if not voice.compares_two:
        return voice.model_pair(between)
    own, base = voice.analysis.groups(voice.term).pair(voice.term)
    return f"{voice.group(own)} {between} {voice.group(base)}"


def has_ratio(voice: Voice) -> bool:
    finite = voice.analysis.fit().estimate(voice.term).finite
    return voice.has_one_ratio and finite and stand_in_reference(voice.analysis, voice.term) is None


def in_a_sentence(voice: Voice, is_second: bool = False) -> str:
    """`is_second` if another pair of the column's values has been spoken of."""
    if not has_ratio(voice):
        return ratio_words.term_sentence(voice) if voice.has_one_ratio else ratio_words.no_one_ratio(voice)
    ratio = fitted_ratio(voice.analysis, voice.term)
    change = rate_change(ratio.estimate.beta)
    if voice.compares_two:
        finding = f"the {voice.rate} is {change} for {sides(voice, ratio.estimate.beta)}"
    else:
        finding = f"with {voice.each_step}, the {voice.rate} is {change}"
    finding += voice.held_fixed
    span, warning = f"anything from {_span(ratio.interval)}", _warning(voice)
    match ratio.direction:
        case Direction.HIGHER | Direction.LOWER:
            return joined(
                f"{capital(finding)}. {capital(span)} would match this ledger.",
                _too_narrow(voice),
                warning,
                _with_curves(voice),
            )
        case Direction.UNSETTLED if warning:
            return joined(warning, f"Taken as one, {finding}, and {span} would match this ledger.", _with_curves(voice))
        case Direction.UNSETTLED if is_second:
            return f"This page's own pair is unclear: {finding}, but {span} would match this ledger."
        case Direction.UNSETTLED:
            return f"This ledger cannot say. In it, {finding}, but {span} would match it."
        case Direction.UNKNOWN:
            return (
                f"This ledger cannot say. In it, {finding}, but that rests on a single cluster, so it has no interval."
            )


def known_doubt(voice: Voice) -> Doubt | None:
    """On a large ledger, the answer does not wait for the checks."""
    return if_ready(lambda: doubt_about(voice.analysis, voice.term)) if has_ratio(voice) else None


def _warning(voice: Voice) -> str:
    match known_doubt(voice):
        case Doubt.OVERLAPS:
            cause = f"{voice.name} overlaps with another covariate"
        case Doubt.EXTREME_VALUES:
            cause = "extreme values sway it"
        case Doubt.BENDS:
            cause = f"the link with {voice.name} seems to bend"
        case Doubt.ANOTHER_BENDS | Doubt.SWAYED_BY_A_BEND:
            cause = "the link with another covariate seems to bend"
        case Doubt.DRIFTS:
            cause = "the ratio seems to change over time"
        case Doubt.ANOTHER_DRIFTS:
            cause = "another of the model's ratios seems to change over time"
        case Doubt.IT_OR_ANOTHER_DRIFTS:
            cause = "this ratio or a closely linked one seems to change over time"
        case None:
            return ""
    return f"One figure may mislead here, as {cause} (see Cautions)."


def _with_curves(voice: Voice) -> str:
    if known_doubt(voice) is not Doubt.SWAYED_BY_A_BEND:
        return ""
    curved = swaying_bends(voice.analysis, voice.term)
    assert curved
    names, estimate = and_list(at_most(4, [clip(name, 20) for name in curved.names])), curved.estimate
    return (
        f"With a curve for {names}, that becomes {rate_change(estimate.beta)}, "
        f"in a range from {_span(estimate.interval)}. The model's figures below still use straight lines."
    )


def _span(interval: tuple[float, float]) -> str:
    return " to ".join(map(rate_change, interval))


def _too_narrow(voice: Voice) -> str:
    is_few = Condition.FEW_CLUSTERS in voice.analysis.support.ratio_conditions or ratio_words.few_clusters(voice)
    return "That range rests on few clusters, so the true one may be far wider (see Cautions)." if is_few else ""


def hazard_ratio(voice: Voice) -> str:
    if not has_ratio(voice):
        return ""
    ratio, words = fitted_ratio(voice.analysis, voice.term), voice.words
    alike = "time since time zero" if voice.analysis.support.enters_late else "length of follow-up"
    return joined(
        f"The hazard ratio is {voice.ratio(ratio.estimate.beta)} ({ratio_words.interval(voice, ratio)}).",
        f"It compares the rate at any one moment, among {words.cases} still {words.at_risk} "
        f"after the same {alike}; 1 would mean no difference.",
        f"It does not say how many {words.cases} are affected, or by how much time.",
        "" if _warning(voice) else ratio_words.larger_unit(voice),
        ratio_words.ASSOCIATION,
    )
