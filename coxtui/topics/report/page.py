"""The report, to read in the app and to save."""

from dataclasses import dataclass, replace

from coxtui.analysis.jobs import Pending
from coxtui.document.parts import Document, said
from coxtui.document.text import as_sentence
from coxtui.document.working import Working
from coxtui.model.refusal import Refusal
from coxtui.render.blocks import ByHand
from coxtui.render.terminal import printed
from coxtui.session import controls
from coxtui.session.commands import Asking, Command, Flow, Hint, Prompt, single
from coxtui.session.state import State
from coxtui.session.typed_numbers import typed_amount
from coxtui.session.view import PageView
from coxtui.topics.horizon.page import MODEL_FIGURES
from coxtui.topics.horizon.page import PAGE as HORIZON
from coxtui.topics.report.contents import Asked, check_cost, report
from coxtui.topics.report.sources import shows_model
from coxtui.topics.shared import claims
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings import ratio
from coxtui.topics.workings.sides import Maker

TITLE = "Report"
WIDEST = 100


@dataclass(frozen=True)
class ReportView(PageView):
    cost: float | None = None

    def __post_init__(self) -> None:
        check_cost(self.cost)


def asked(state: State) -> Asked:
    return Asked((state.horizon,), state.own(ReportView).cost)


def _content(state: State) -> Document | ByHand:
    if unsupported := state.analysis.support.probabilities:
        return claims.withheld_page(Voice.of(state), TITLE, unsupported)
    try:
        parts = report(state, asked(state))
    except Refusal as refusal:
        return Document([], said(as_sentence(refusal)), TITLE)
    except Pending as pending:
        return Document([], said(str(pending)), f"{TITLE}, by {Voice.of(state).time(state.horizon)}")
    return ByHand(lambda width, _: printed(parts, min(width, WIDEST), picture_height=13))


def _cost_prompt(state: State) -> Prompt:
    words, cost = state.ledger.words, state.own(ReportView).cost

    def set_cost(state: State, text: str) -> State:
        return state.with_own(ReportView, cost=typed_amount(text) if text.strip() else None)

    question = (
        f"What does one {words.case} cost, or earn, for each {words.units.removesuffix('s')} "
        f"{words.at_risk}? Leave it empty for no sum."
    )
    return Prompt(question, "" if cost is None else f"{cost:g}", set_cost)


def _figure(name: str, make: Maker) -> Maker:
    """One of Against probability's, at the fit, if the report has it too."""

    def at_fit(state: State) -> Working:
        if name in MODEL_FIGURES and not shows_model(state):
            raise Refusal("this report has only the observed figures")
        return make(state.at_fit())

    return at_fit


PAGE = Page(
    TITLE,
    _content,
    (
        single(Command(("enter",), "Save the report", Flow.SAVE_REPORT, uses_files=True), Hint("Enter", "save")),
        controls.HORIZON,
        replace(controls.TERM, hints=(Hint("x", "next comparison"),)),
        single(Command(("c",), "Set the cost of time", Asking(_cost_prompt)), Hint("c", "cost")),
        controls.TYPE_HORIZON,
    ),
    view=ReportView,
    figures={
        "fitted": ratio.fitted_ratio,
        "fitted-interval": ratio.main_interval,
        **{name: _figure(name, make) for name, make in HORIZON.figures.items()},
    },
)
