"""Each covariate, and what the fit loses without it."""

import math

from coxtui.document import numbers
from coxtui.document.parts import Document, Lane, Lanes, Listing, Stretch, asides, said
from coxtui.document.text import Tone, and_list, clip
from coxtui.document.working import Working
from coxtui.session import controls, moves
from coxtui.session.state import State
from coxtui.topics.leave_out.findings import LeftOut, left_out
from coxtui.topics.shared import ratio_words, telltale
from coxtui.topics.shared.keys import up_and_down
from coxtui.topics.shared.page import Check, Outcome, Page, Summary
from coxtui.topics.shared.ratio import Evidence
from coxtui.topics.shared.voice import Voice, at_most
from coxtui.topics.workings.refits import nested_test


def _place(state: State) -> int:
    return state.ledger.covariates.index(state.ledger.covariate_of(state.term))


def _move(state: State, by: int) -> State:
    covariates = state.ledger.covariates
    return moves.choose_term(state, covariates[(_place(state) + by) % len(covariates)].start)


def document(state: State) -> Document:
    voice, found, place = Voice.of(state), left_out(state.analysis), _place(state)
    return Document(
        [bars(voice, place, with_tests=not state.focused)],
        [
            *said(telltale.warning(voice), _verdict(voice, found[place])),
            *ratio_words.variance_words(voice),
            *asides(
                "Do not drop a covariate for its p alone. "
                "One that differs between the groups can still move their ratio.",
                "Two covariates that say much the same can each seem needless, though the pair is needed.",
            ),
        ],
    )


def bars(voice: Voice, chosen: int | None = None, with_tests: bool = True) -> Lanes:
    found = left_out(voice.analysis)

    def lane(index: int) -> Lane:
        each = found[index]
        tone = Tone.FIRST if Evidence.of(each.test) is Evidence.FOUND else Tone.DIM
        bar = [Stretch(0, each.test.statistic, tone, "▆")] if each.test.statistic > 0 else []
        mark, label_tone = ("▶", Tone.BOLD) if index == chosen else (" ", Tone.PLAIN)
        return Lane(
            mark + clip(each.name, 24), bar, (), numbers.test_result(each.test) if with_tests else "", label_tone
        )

    method = "robust Wald" if voice.analysis.support.robust else "likelihood-ratio"
    largest = max((each.test.statistic for each in found if not math.isnan(each.test.statistic)), default=0.0)
    lanes = (
        [lane(index) for index in range(len(found))]
        if chosen is None
        else Listing(len(found), lambda shown: [lane(index) for index in shown], chosen)
    )
    titles = (f"What the fit loses without each covariate ({method} tests)", "What the fit loses without each")
    return Lanes(titles if with_tests else titles[1:], lanes, until=max(largest, 10.0))


def _verdict(voice: Voice, found: LeftOut) -> str:
    names = and_list(at_most(4, [clip(name, 24) for name in (found.name, *found.along_with)]))
    p = numbers.p_equals(found.test.p)
    beside = ", beside the other covariates" if len(voice.ledger.covariates) > 1 + len(found.along_with) else ""
    together = " Those go together, as the later ones rest on the first." if found.along_with else ""
    match Evidence.of(found.test):
        case Evidence.UNTESTABLE:
            return f"The data cannot test what {names} adds."
        case Evidence.FOUND:
            return f"Without {names} the fit is clearly worse ({p}), so it helps{beside}.{together}"
        case Evidence.NOT_FOUND:
            return (
                f"Without {names} the fit is not clearly worse ({p}){beside}. "
                f"That does not show that it is of no use.{together}"
            )


def _summary(state: State) -> Summary:
    if variable := telltale.telltale(state.analysis):
        return Summary(Outcome.CAUTION, telltale.finding(Voice.of(state), variable))
    found = left_out(state.analysis)
    helping = [clip(each.name, 16) for each in found if Evidence.of(each.test) is Evidence.FOUND]
    if all(Evidence.of(each.test) is Evidence.UNTESTABLE for each in found):
        return Summary(Outcome.NOT_MADE, "Too little data")
    fit = state.analysis.fit()
    whole = fit.wald if state.analysis.support.robust else fit.likelihood_ratio
    if not helping and len(found) > 1 and Evidence.of(whole) is Evidence.FOUND:
        return Summary(Outcome.TOLD, "Together they clearly help, but none clearly adds to the rest")
    if not helping:
        return Summary(Outcome.TOLD, "No covariate clearly improves the fit")
    names = and_list(helping, "or") if len(helping) < 4 else f"any of {len(helping)}"
    return Summary(Outcome.TOLD, f"The fit is clearly worse without {names}")


def _test(state: State) -> Working:
    found = left_out(state.analysis)[_place(state)]
    return nested_test(Voice.of(state), f"without {clip(found.name, 20)}", found.test, "it added nothing")


PAGE = Page(
    "Does it help?",
    document,
    (
        up_and_down("covariate", _move),
        controls.ADD_TERM,
        controls.DROP_TERM,
    ),
    short_title="Helps?",
    figures={"test": _test},
    check=Check(
        "Does each covariate improve the fit? Each is left out in turn, a text column as a whole.",
        _summary,
        cautions=False,
    ),
)
