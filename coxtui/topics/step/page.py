"""The Step page, laid out by hand."""

from functools import partial

from coxtui.analysis.jobs import if_ready
from coxtui.document import numbers
from coxtui.document.text import Line, Tone
from coxtui.render.blocks import Block, ByHand, beside, gap, paragraph, spaced, stack, when_ready
from coxtui.render.slider import draw_slider
from coxtui.render.terminal import READING_WIDTH
from coxtui.session import controls
from coxtui.session.state import State
from coxtui.topics.shared.charts import lone_slider
from coxtui.topics.shared.page import Page
from coxtui.topics.shared.roles import roles_line
from coxtui.topics.shared.voice import Voice
from coxtui.topics.step import opening, view
from coxtui.topics.step.curve import curve
from coxtui.topics.step.fraction import fraction, selected_weight, weights_strip
from coxtui.topics.step.panels import panels
from coxtui.topics.step.risk_set import risk_set
from coxtui.topics.step.running import running, running_width
from coxtui.topics.workings import likelihood, ratio, sides

NARROWEST_LIST = 42
ROOMY = 30
TALLEST_CURVE = 19
SHORTEST_CURVE = 7


def _draw(state: State, width: int, height: int) -> Block:
    if opening.is_opening(state):
        return _introduction(state, width, height)
    if width < 72:
        return _one_column(state, width, height)
    side = running_width(state, width > 96 or running_width(state) < 28) + max(0, width - 100) // 8
    has_side = width - side - 2 >= NARROWEST_LIST
    roomy, cases = height >= ROOMY, state.analysis.cohort.cases.count
    middle = stack(fraction(state, width).at_least(2 if state.analysis.risk.tied else 1), selected_weight(state, width))
    if not has_side:
        middle.add(_so_far(state))
    if roomy:
        middle = stack(gap(), middle, weights_strip(state, width), gap())
    # A classroom ledger is shown whole. A longer list scrolls anyway, so it gives way to the panels.
    scrolls = cases > 8 or ((state.edited or len(middle) > 1) and not state.bare)
    rows = max(min(cases, (height - 6) // 2 if roomy else height - 12 - len(middle)), 4 if scrolls else 8)
    curve_width = min(width, 100) if state.bare else width // 2 - 1
    room = max(9, min(height - rows - 3 - len(middle), TALLEST_CURVE))
    words = Block() if state.bare else panels(state, width - curve_width - 2, room)
    if scrolls:
        rows = max(4, min(rows, height - 3 - len(middle) - len(words)))
    list_width = width - side - 2 if has_side else width
    top = when_ready(lambda: risk_set(state, list_width, rows), rows + 3)
    if has_side:
        top = beside(top, list_width, running(state, side, rows + 3))
    curve_height = room - 1 if state.bare else max(room, len(words))
    if state.bare:
        curve_height = min(curve_height, height - len(top) - len(middle))
        slider = draw_slider(lone_slider(state), width)
        if state.own(view.StepView).hides_curve:
            return stack(top, middle, slider)
        if curve_height < SHORTEST_CURVE:  # it is a scroll away, but the slider must show
            return stack(top, middle, slider, gap(), curve(state, width, SHORTEST_CURVE + 2))
    return stack(top, middle, beside(curve(state, curve_width, curve_height), curve_width, words))


def _introduction(state: State, width: int, height: int) -> Block:
    """The list, with words in place of the likelihood. What matters least gives way to the list."""
    voice, cases = Voice.of(state), state.analysis.cohort.cases.count
    if height >= ROOMY:
        texts = [
            (opening.lines(voice), Tone.PLAIN),
            (opening.purpose(voice), Tone.PLAIN),
            (opening.COURSE, Tone.KEY),
            (opening.KEYS, Tone.PLAIN),
        ]
        words = spaced([paragraph(text, min(width, READING_WIDTH), tone) for text, tone in texts])
        below = spaced([block for block in (weights_strip(state, width), words) if block])
        return spaced([risk_set(state, width, min(cases, height - len(below) - 5)), below])
    about = stack(paragraph(opening.lines(voice), width), paragraph(opening.purpose(voice, height < 18), width))
    course, roles = paragraph(opening.COURSE, width, Tone.KEY), paragraph(roles_line(voice), width, Tone.DIM)
    keys = paragraph(opening.KEYS, width)
    ways = (stack(course, keys, roles), stack(course, keys), stack(course, roles))
    offers = next((way for way in ways if min(cases, 4) + 4 + len(about) + len(way) <= height), course)
    room = height - 3 - len(about) - len(offers)
    top = risk_set(state, width, min(cases, max(3, room if cases <= room else room - 2)))
    spare = height - len(top) - len(about) - len(offers)
    return stack(top, gap(int(spare > 0)), about, gap(int(spare > 1)), offers)


def _so_far(state: State) -> Line:
    log = if_ready(lambda: state.steps.running_at(state.position))
    figures = "…" if log is None else f"{numbers.product(log)}, log {numbers.fixed(log)}"
    return [("Likelihood so far: ", Tone.PLAIN), (figures, Tone.BOLD)]


def _one_column(state: State, width: int, height: int) -> Block:
    """The list, the fraction and the slider stay in view; the rest is a scroll away."""
    chance = stack(fraction(state, width), selected_weight(state, width))
    chance.add(_so_far(state))
    rows = min(state.analysis.cohort.cases.count, 8 if state.bare else max(3, (height - len(chance) - 5) // 2))
    if state.bare:  # a question may be about the slider or the total, so they must show
        rows = max(1, min(rows, height - len(chance) - 4))
    top = stack(when_ready(lambda: risk_set(state, width, rows), rows + 3), chance)
    if state.bare and state.own(view.StepView).hides_curve:
        return stack(top, draw_slider(lone_slider(state), width))
    least = 7 if state.analysis.cohort.terms > 1 else 6
    words = Block() if state.bare else panels(state, width, 10)
    return stack(top, curve(state, width, max(least, min(height - len(top), 12))), words, running(state, width, 10))


PAGE = Page(
    "Step",
    lambda state: ByHand(partial(_draw, state)),
    (
        controls.EVENT,
        controls.BETA,
        view.BEST,
        controls.CASE,
        controls.ZERO,
        controls.LESSONS,
        view.SWEEP,
        controls.PLAY,
        view.SO_FAR,
        view.GROUP,
        controls.FLIP,
        controls.OPEN,
        controls.HORIZON,
        controls.TYPE_HORIZON,
    ),
    view=view.StepView,
    searches=True,
    follows_events=True,
    lists_cases=True,
    figures={
        "chance": likelihood.chance,
        "draw": likelihood.draw,
        "product": likelihood.product,
        "running": likelihood.running,
        "log": likelihood.draw_log,
        "likelihood": likelihood.whole,
        "hr": ratio.hazard_ratio,
        "fitted": ratio.fitted_ratio,
        "interval": ratio.main_interval,
        **sides.for_pair("probability", sides.model_probability),
        "weight": likelihood.weight,
        "sum": likelihood.weight_sum,
    },
)
