"""The primer's page. Tab passes it by; a lesson, or --page, opens it."""

from dataclasses import replace
from functools import partial

from coxtui.document.chart import Slider
from coxtui.document.parts import Beside, Document, Later, Part, said
from coxtui.document.text import Tone
from coxtui.files.bundled import DEFAULT
from coxtui.render.blocks import Block, ByHand, beside, spaced, stack
from coxtui.render.slider import draw_slider
from coxtui.session import controls
from coxtui.session.commands import Hint, opposites
from coxtui.session.state import State
from coxtui.topics.primer import findings, parts, view
from coxtui.topics.primer.view import PrimerView, Stage, slide, stage_of, ticket_slider
from coxtui.topics.shared import charts
from coxtui.topics.shared.page import Page, not_applicable
from coxtui.topics.shared.voice import Voice
from coxtui.topics.step.curve import curve
from coxtui.topics.step.running import running, running_width

TITLE = "Primer"


def _rates(state: State) -> list[Part]:
    voice = Voice.of(state)
    labels = [(voice.label(group), voice.tone(group)) for group in state.pair]
    return [parts.timelines(state), parts.rates_table(state, labels, findings.group_rates(state.analysis, state.term))]


def _hazard(state: State) -> list[Part]:
    split = Voice.of(state).time(state.horizon)
    labels = [(f"up to {split}", Tone.PLAIN), (f"after {split}", Tone.PLAIN)]
    rates = findings.period_rates(state.analysis, state.horizon)
    return [parts.timelines(state, rule=state.horizon), parts.rates_table(state, labels, rates)]


def _beta_slider(state: State) -> Slider:
    return charts.lone_slider(state)._replace(reading=f"β = {Voice.of(state).beta(state.beta)}")


def _picture(state: State) -> list[Part]:
    match stage_of(state):
        case Stage.AT_RISK:
            return [parts.risk_set(state, parts.ending)]
        case Stage.SURVIVAL:
            return [Beside([[parts.risk_set(state, None)], [parts.survival_table(state)]])]
        case Stage.CURVE:
            return [Beside([[parts.survival_chart(state)], [parts.survival_table(state)]])]
        case Stage.RATES:
            return _rates(state)
        case Stage.HAZARD:
            return _hazard(state)
        case Stage.TICKETS:
            return [parts.risk_set(state, parts.tickets), parts.one_chance(state), ticket_slider(state)]
        case Stage.DRAWS:
            return [Beside([[parts.risk_set(state, None)], [parts.chances_table(state)]]), ticket_slider(state)]
        case Stage.CHANCES:
            chart = Later(partial(parts.product_chart, state))
            return [Beside([[chart], [parts.chances_table(state)]]), ticket_slider(state)]
        case Stage.BETA:
            return [parts.risk_set(state, parts.weight), parts.one_chance(state), _beta_slider(state)]
        case _:
            return [parts.timelines(state)]


def _logs(state: State, width: int, height: int) -> Block:
    return spaced([running(state, min(width, 50), min(height - 2, 10)), draw_slider(_beta_slider(state), width)])


def _peak(state: State, width: int, height: int) -> Block:
    """Step's own two panels."""
    side, height = running_width(state), min(height, 22)
    if width < 72:
        return stack(curve(state, width, min(height, 12)), running(state, width, 10))
    rest = min(width - side - 2, 90)
    return beside(curve(state, rest, height), rest, running(state, side, height))


def _content(state: State) -> Document | ByHand:
    if not findings.is_plain(state.analysis):
        needs = "This page needs one row for each case, timed from zero, with no strata and one kind of ending."
        return not_applicable(state, TITLE, said(needs), DEFAULT)
    if stage_of(state) is Stage.LOGS:
        return ByHand(partial(_logs, state))
    if stage_of(state) is Stage.PEAK:
        return ByHand(partial(_peak, state))
    return Document(
        _picture(state),
        said("The course shows this page. Press L for it, or Tab for the whole screen."),
        steady_lines=1,
    )


_SLIDE = opposites((("left",), ("right",)), ("Lower", "Raise"), "the slider", slide, Hint("←→", "slider"))

PAGE = Page(
    TITLE,
    _content,
    (
        replace(controls.EVENT, useful=view.shows_one_event),
        replace(_SLIDE, useful=view.shows_slider),
        replace(controls.HORIZON, useful=view.shows_horizon),
    ),
    view=PrimerView,
    searches=True,
    applies=lambda _: False,
)
