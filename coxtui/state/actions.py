"""Pure moves from one state to the next. One that cannot be made raises ValueError with the reason."""

import math
from dataclasses import replace

import numpy as np

from coxtui.model.grid import Grid
from coxtui.model.risk import SAME_TIME
from coxtui.state import checks
from coxtui.state.pages import SCREEN_OF, SCREENS
from coxtui.state.state import State

SWEEP_FRAMES = 60


def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))


def typed_number(text: str) -> float:
    try:
        value = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{text!r} is not a number")
    return value


def show_page(state: State, page: str) -> State:
    others = tuple(each for each in state.visited if SCREEN_OF[each] != SCREEN_OF[page])
    return replace(state, page=page, visited=(*others, page), scroll=0, choice=0, playing=False)


def show_screen(state: State, screen: str) -> State:
    return show_page(state, next(page for page in (*state.visited, *SCREENS[screen]) if SCREEN_OF[page] == screen))


def turn_page(state: State, by: int) -> State:
    pages = list(SCREENS[SCREEN_OF[state.page]])
    return show_page(state, pages[(pages.index(state.page) + by) % len(pages)])


def go_to_event(state: State, position: int) -> State:
    return replace(state, position=clamp(position, 0, state.last_position), follow="event")


def move_event(state: State, by: int) -> State:
    if state.position == state.last_position and by == 1:
        return replace(state, notice="That was the last event. Press b for the best β, or 2 to see how it is fitted.")
    return go_to_event(state, state.position + by)


def move_iteration(state: State, by: int) -> State:
    last = len(state.analysis.fit().iterations) - 1
    return replace(state, iteration=clamp(min(state.iteration, last) + by, 0, last))


def set_beta(state: State, beta: float) -> State:
    state.check_beta(beta)
    grid = state.grid.including(beta)
    notice = "" if grid is state.grid else f"The grid now runs from {grid.low:g} to {grid.high:g}.".replace(" -", " −")
    return replace(state, beta=beta + 0.0, grid=grid, notice=notice)


def move_beta(state: State, steps: int) -> State:
    return set_beta(state, state.grid.moved(state.beta, steps))


def drag_beta(state: State, beta: float) -> State:
    return set_beta(state, state.grid.moved(beta - state.grid.step / 2, 0))


def best_beta(state: State) -> State:
    through = state.position if state.so_far and state.page == "step" else None
    scan = state.analysis.scan(state.term, state.grid, through)
    key = "←" if scan.best_index == 0 else "→"
    notice = f"Still rising at the grid's edge, so this is not the answer. Press {key} to widen it."
    return replace(state, beta=scan.best, notice=notice if scan.at_edge and not scan.flat else "")


def set_grid(state: State, grid: Grid) -> State:
    state.check_beta(max(abs(grid.low), abs(grid.high)))
    return replace(state, grid=grid, beta=min(max(state.beta, grid.low), grid.high))


def choose_term(state: State, term: int) -> State:
    terms = state.analysis.cohort.terms
    if terms == 1:
        raise ValueError("this model has one term; add covariates with -x, or open veterans with o")
    return replace(state, term=term % terms, beta=0.0, grid=state.analysis.default_grid(term % terms), choice=0)


def select_case(state: State, case: int) -> State:
    analysis = state.analysis
    row = analysis.last_row(clamp(case, 0, analysis.cohort.cases.count - 1))
    return replace(state, row=int(analysis.cohort.source[row]), follow="case")


def move_case(state: State, by: int) -> State:
    if state.page == "case":
        return select_case(state, state.featured_case + by)
    return select_case(state, state.event_case if state.case is None else state.case + by)


def move_by_influence(state: State, by: int) -> State:
    if not state.analysis.fit().estimate(state.term).finite:
        return state
    found, place = checks.stability(state.analysis, state.term)
    at = 0 if state.case is None else int(place[state.case])
    return select_case(state, int(found.ranking[clamp(at + by, 0, len(place) - 1)]))


def set_horizon(state: State, horizon: float) -> State:
    last = state.analysis.risk.last_time
    if horizon > last * (1 + SAME_TIME):
        raise ValueError(
            f"the horizon {horizon:.12g} is past the end of follow-up; the ledger's last time is {last:.12g}"
        )
    if not horizon >= 0:
        raise ValueError("the horizon must be a time from 0 up")
    if (landmark := state.ledger.settings.landmark) is not None and horizon <= landmark:
        raise ValueError(
            f"the horizon must be after the landmark, {landmark:.12g}; everyone who left before it is left out"
        )
    return replace(state, chosen_horizon=horizon)


def _moved_time(state: State, time: float, by: int, low: float, high: float) -> float:
    step = state.analysis.time_step
    index = (math.floor(time / step + 1e-9) if by > 0 else math.ceil(time / step - 1e-9)) + by
    return min(max(float(f"{index * step:.12g}"), low), high)


def move_horizon(state: State, by: int) -> State:
    last = state.analysis.risk.last_time
    notice = "The horizon stops where follow-up does." if by > 0 and state.horizon >= last else ""
    horizon = _moved_time(state, state.horizon, by, state.analysis.earliest_horizon, last)
    return replace(state, chosen_horizon=horizon, notice=notice)


def move_split(state: State, by: int) -> State:
    times = state.analysis.risk.step_time
    return replace(state, chosen_split=_moved_time(state, state.split, by, times.min(), times.max()))


def move_landmark(state: State, by: int) -> State:
    if state.ledger.assigned is None:
        return state
    return replace(state, chosen_landmark=_moved_time(state, state.landmark, by, 0.0, state.analysis.risk.last_time))


def move_share(state: State, by: int) -> State:
    return replace(state, share=clamp(round(state.share * 4) + by, 0, 4) / 4)


_FACTORS = [0.1, 0.2, 0.25, 0.33, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 10.0]


def _moved_factor(factor: float, by: int) -> float:
    return _FACTORS[clamp(int(np.searchsorted(_FACTORS, factor)) + by, 0, len(_FACTORS) - 1)]


def scale_baseline(state: State, by: int) -> State:
    return replace(state, baseline_scale=_moved_factor(state.baseline_scale, by))


def stretch_time(state: State, by: int) -> State:
    return replace(state, time_stretch=_moved_factor(state.time_stretch, by))


def start_sweep(state: State) -> State:
    state.analysis.scan(state.term, state.grid)
    return replace(state, sweep=0, beta=state.grid.low, playing=False, so_far=False)


def toggle_play(state: State) -> State:
    restart = not state.playing and state.position == state.last_position
    return replace(go_to_event(state, 0 if restart else state.position), playing=not state.playing)


def tick(state: State) -> State:
    """One frame of a sweep, or one event of play."""
    if state.sweep is None:
        state = go_to_event(state, state.position + state.playing)
        return replace(state, playing=state.playing and state.position < state.last_position)
    last = len(state.grid) - 1
    if state.sweep == last:
        return best_beta(replace(state, sweep=None))
    index = min(last, state.sweep + math.ceil(last / SWEEP_FRAMES))
    return replace(state, sweep=index, beta=float(state.grid.points[index]))
