"""Pure moves from one state to the next. One that cannot be made raises Refusal."""

import math
from dataclasses import replace

from coxtui.model.grid import Grid, check_beta
from coxtui.model.refusal import Refusal
from coxtui.model.risk import SAME_TIME
from coxtui.session.state import State
from coxtui.session.typed_numbers import TypedTime, in_own_unit
from coxtui.session.view import Follow

SWEEP_FRAMES = 60
FAR = 10**9  # a move that reaches any end


def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))


def go_to_event(state: State, position: int) -> State:
    return state.viewing(position=clamp(position, 0, state.last_position), follow=Follow.EVENT)


def move_event(state: State, by: int) -> State:
    if state.position == state.last_position and by == 1:
        return state.saying("That was the last event. Press b for the best β, or 2 to see how it is fitted.")
    return go_to_event(state, state.position + by)


def set_beta(state: State, beta: float) -> State:
    check_beta(state.analysis.cohort, state.term, beta)
    grid = state.grid.including(beta)
    if grid is state.grid:
        return state.viewing(beta=beta + 0.0)
    notice = f"The grid now runs from {grid.low:g} to {grid.high:g}.".replace(" -", " −")
    return state.viewing(beta=beta + 0.0, grid=grid).saying(notice)


def move_beta(state: State, steps: int) -> State:
    return set_beta(state, state.grid.moved(state.beta, steps))


def drag_beta(state: State, beta: float) -> State:
    return set_beta(state, state.grid.moved(beta - state.grid.step / 2, 0))


def best_beta(state: State, through: int | None = None) -> State:
    """The grid's best, for all the events or for those up to a position."""
    scan = state.analysis.scan(state.term, state.grid, through)
    state = state.viewing(beta=scan.best)
    if scan.flat or not scan.at_edge:
        return state
    key = "←" if scan.best_index == 0 else "→"
    return state.saying(f"Still rising at the grid's edge, so this is not the answer. Press {key} to widen it.")


def set_grid(state: State, grid: Grid) -> State:
    check_beta(state.analysis.cohort, state.term, max(abs(grid.low), abs(grid.high)))
    beta = state.view.beta
    if grid.low <= (beta or 0.0) <= grid.high:
        return state.viewing(grid=grid)
    return state.viewing(grid=grid, beta=min(max(beta or 0.0, grid.low), grid.high))


def choose_term(state: State, term: int) -> State:
    if term == state.term:
        return state
    state.analysis.prepare_term(term)
    return state.viewing(term=term, beta=None, grid=None)


def move_term(state: State, by: int) -> State:
    terms = state.analysis.cohort.terms
    if terms == 1:
        raise Refusal("this model has one term; add covariates with -x, or open veterans with o")
    return choose_term(state, (state.term + by) % terms)


def select_row(state: State, row: int) -> State:
    return state.viewing(row=row, follow=Follow.CASE)


def select_case(state: State, case: int) -> State:
    analysis = state.analysis
    row = analysis.last_row(clamp(case, 0, analysis.cohort.cases.count - 1))
    return select_row(state, int(analysis.cohort.source[row]))


def move_case(state: State, by: int) -> State:
    return select_case(state, state.event_case if state.case is None else state.case + by)


def clear_case(state: State) -> State:
    return state.viewing(row=None, follow=Follow.EVENT)


def set_horizon(state: State, time: TypedTime) -> State:
    horizon, last = in_own_unit(time, state.ledger.words), state.analysis.risk.last_time
    if horizon > last * (1 + SAME_TIME):
        raise Refusal(f"the horizon {horizon:.12g} is past the end of follow-up; the ledger's last time is {last:.12g}")
    if not horizon >= 0:
        raise Refusal("the horizon must be a time from 0 up")
    if (landmark := state.ledger.settings.landmark) is not None and horizon <= landmark:
        raise Refusal(
            f"the horizon must be after the landmark, {landmark:.12g}; everyone who left before it is left out"
        )
    return state.viewing(horizon=horizon)


def moved_time(state: State, time: float, by: int, low: float, high: float) -> float:
    """The round time that many of the ledger's time steps away."""
    return float(min(max(stepped(time, state.analysis.time_step, by), low), high))


def stepped(value: float, step: float, by: int) -> float:
    """The multiple of the step that many away."""
    index = math.floor(value / step + 1e-9) if by > 0 else math.ceil(value / step - 1e-9)
    return float(f"{(index + by) * step:.12g}")


def move_horizon(state: State, by: int) -> State:
    last = state.analysis.risk.last_time
    if by > 0 and state.horizon >= last:
        return state.saying("The horizon stops where follow-up does.")
    return state.viewing(horizon=moved_time(state, state.horizon, by, state.analysis.earliest_horizon, last))


def leave_example(state: State) -> State:
    if state.left is None:
        raise Refusal("no example is standing in for another ledger")
    if state.unsaved:
        raise Refusal("undo your edits to this example first, with u")
    return state.left.saying(f"Back in {state.left.ledger.origin.name}.")


def start_sweep(state: State) -> State:
    state.analysis.scan(state.term, state.grid)  # so that it starts only once the curve is known
    return replace(state.viewing(beta=state.grid.low), sweep=0, playing=False)


def toggle_play(state: State) -> State:
    restart = not state.playing and state.position == state.last_position
    return replace(go_to_event(state, 0 if restart else state.position), playing=not state.playing)


def tick(state: State) -> State:
    """One frame of a sweep, or one event of play."""
    if state.sweep is not None:
        return _sweep_on(state, state.sweep)
    if not state.playing:
        return state
    state = go_to_event(state, state.position + 1)
    return replace(state, playing=state.position < state.last_position)


def _sweep_on(state: State, reached: int) -> State:
    last = len(state.grid) - 1
    if reached == last:
        return best_beta(replace(state, sweep=None))
    index = min(last, reached + math.ceil(last / SWEEP_FRAMES))
    return replace(state.viewing(beta=float(state.grid.points[index])), sweep=index)
