"""From one case's chance to the log likelihood."""

import numpy as np

from coxtui.document import numbers
from coxtui.document.working import Op, Working
from coxtui.model.arrays import Floats
from coxtui.model.distributions import exp
from coxtui.model.refusal import Refusal
from coxtui.session.state import State
from coxtui.topics.shared.follow_up import Standing, standing
from coxtui.topics.shared.voice import Voice
from coxtui.topics.workings.arithmetic import total, without_rounding_error, worked
from coxtui.topics.workings.weights import Weighing, as_on_step

SMALLEST_LOG = -600.0  # below this a product of chances is lost, and their logs are added instead


def _standing(state: State, case: int | None) -> Standing:
    """Of that case, or else the selected one, or else the one that ends now."""
    if case is None:
        case = state.case
    if case is None:
        return Standing(int(state.analysis.risk.step_row[state.step]))
    return standing(Voice.of(state), case, state.step)


def weight(state: State, case: int | None = None) -> Working:
    return as_on_step(Weighing.of(state).row_weight(_standing(state, case).row))


def weight_sum(state: State) -> Working:
    return as_on_step(Weighing.of(state).sum(state.position))


def chance(state: State, case: int | None = None) -> Working:
    place, weighing = _standing(state, case), Weighing.of(state)
    if place.reasons:
        name, when = weighing.source.name(place.row), weighing.when(state.position)
        raise Refusal(f"{name} is not in the risk set of {when}, so has no chance there: {place.reasons[0]}")
    return as_on_step(weighing.chance(state.position, place.row))


def one_draw(weighing: Weighing, position: int, draw: int) -> Working:
    row = weighing.risk.ending(weighing.step(position))[draw]
    if not weighing.is_shrunk(draw):
        return weighing.chance(position, row)
    origin = weighing.origin_at(position)
    top, bottom = weighing.row_weight(row, origin), weighing.denominator(position, draw, origin)
    assert top.log is not None and bottom.log is not None
    label, log = f"draw {draw + 1:,}: {weighing.source.name(row)}", top.log - bottom.log
    meaning = "Efron's factor stands in for this draw's chance. It is an approximation, and can even exceed 1."
    return worked(label, Op.DIVIDE, top, bottom, value=exp(log), meaning=meaning)._replace(log=log)


def _log_draws(weighing: Weighing, position: int) -> Floats:
    steps = weighing.steps
    return steps.log_shares(position, weighing.risk.ending(weighing.step(position))) - steps.log_shares_left(position)


def event_chance(weighing: Weighing, position: int) -> Working:
    """Of all that happened at one time."""
    count, log = int(weighing.risk.events[weighing.step(position)]), float(weighing.steps.log_contribution[position])
    if count == 1:
        return one_draw(weighing, position, 0)
    draws = weighing.over_draws(
        position, lambda: np.exp(_log_draws(weighing, position)), lambda draw: one_draw(weighing, position, draw)
    )
    meaning = (
        f"{count:,} {weighing.voice.words.happened} at once, so there is a draw for each, and they are multiplied."
    )
    found = total(f"chance of the tied draws, {weighing.when(position)}", draws, exp(log), meaning, Op.MULTIPLY)
    return found._replace(log=log)


def event_log(weighing: Weighing, position: int) -> Working:
    label = f"log of the chance, {weighing.when(position)}"
    log = without_rounding_error(float(weighing.steps.log_contribution[position]), 1.0)
    meaning = "Adding logs is the same as multiplying chances, and keeps the numbers a readable size."
    if log > SMALLEST_LOG:
        return Working(label, log, Op.LOG, lambda: [event_chance(weighing, position)], meaning)

    def draw_log(draw: int) -> Working:
        row, origin = weighing.risk.ending(weighing.step(position))[draw], weighing.origin_at(position)
        bottom = weighing.denominator(position, draw, origin)
        own = weighing.row_weight(row, origin).parts()[0]
        log_sum = worked("log of the sum", Op.LOG, bottom, value=bottom.log)
        return worked(f"log of draw {draw + 1:,}", Op.SUBTRACT, own, log_sum)

    return total(label, weighing.over_draws(position, lambda: _log_draws(weighing, position), draw_log), log, meaning)


def log_likelihood(weighing: Weighing, label: str, through: int | None = None) -> Working:
    """Of all the events, or those up to a position."""
    steps = weighing.steps
    positions = range(len(weighing.risk) if through is None else through + 1)
    logs = weighing.over_events(positions, lambda: steps.log_contribution, lambda each: event_log(weighing, each))
    meaning = "How well this β fits: the log of each event's chance, added up. Nearer 0 is better."
    value = steps.log_likelihood if through is None else steps.running_at(through)
    return total(label, logs, without_rounding_error(value, 1.0), meaning)


def draw(state: State) -> Working:
    if state.case is None and state.analysis.risk.events[state.step] == 1:
        raise Refusal("that is the chance of the case that ends")
    return as_on_step(event_chance(Weighing.of(state), state.position))


def draw_log(state: State) -> Working:
    return event_log(Weighing.of(state), state.position)


def running(state: State) -> Working:
    found = log_likelihood(Weighing.of(state), "log likelihood so far", state.position)
    return found._replace(written=(numbers.fixed(found.value),))


def product(state: State) -> Working:
    weighing, log = Weighing.of(state), state.steps.running_at(state.position)
    chances = weighing.over_events(
        range(state.position + 1),
        lambda: np.exp(state.steps.log_contribution),
        lambda position: event_chance(weighing, position),
    )
    meaning = "The chance of each draw that really happened, multiplied together."
    return as_on_step(total("likelihood so far", chances, exp(log), meaning, Op.MULTIPLY)._replace(log=log))


def whole(state: State) -> Working:
    return log_likelihood(Weighing.of(state), "log likelihood of all events")
