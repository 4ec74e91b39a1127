"""The keys that mean the same on many pages. A page names those that its footer should offer."""

from functools import partial

from coxtui.model.grid import Grid
from coxtui.session import editing, moves
from coxtui.session.commands import DOWN, LESS, MORE, UP, Asking, Command, Flow, Hint, Prompt, opposites, single
from coxtui.session.state import State
from coxtui.session.typed_numbers import typed_number, typed_time

ORDER = ("Previous", "Next")
ENDS = ("First", "Last")
WHEN = ("Earlier", "Later")
STEP_KEYS = (("p",), ("n", "space"))
END_KEYS = (("home",), ("end",))


def _beta_prompt(state: State) -> Prompt:
    return Prompt(
        f"β for {state.ledger.term_names[state.term]}",
        f"{state.view.beta or 0:g}",
        lambda state, text: moves.set_beta(state, typed_number(text)),
    )


def _grid_prompt(state: State) -> Prompt:
    return Prompt(
        "The grid to scan, as LOW:HIGH:STEP",
        str(state.grid),
        lambda state, text: moves.set_grid(state, Grid.parse(text)),
    )


def _horizon_prompt(state: State) -> Prompt:
    return Prompt(
        f"The horizon in {state.ledger.words.units}, up to {state.analysis.risk.last_time:.12g}",
        f"{state.horizon:g}",
        lambda state, text: moves.set_horizon(state, typed_time(text)),
    )


EVENT = opposites(STEP_KEYS, ORDER, "event", moves.move_event, Hint("n", "next"), Hint("p", "previous"))
TEN_EVENTS = opposites((("P",), ("N",)), ("Back", "Forward"), "10 events", moves.move_event, by=10)
END_EVENT = opposites(END_KEYS, ENDS, "event", moves.move_event, Hint("End", "all"), by=moves.FAR)
PLAY = single(Command(("a",), "Play or pause", moves.toggle_play), Hint("a", "play"))

BETA = opposites((("left",), ("right",)), ("Lower", "Raise"), "β", moves.move_beta, Hint("←→", "β"))
TEN_BETAS = opposites(
    (("left_square_bracket",), ("right_square_bracket",)), ("Lower", "Raise"), "β by 10 steps", moves.move_beta, by=10
)
BEST = single(Command(("b",), "Best β on the grid", moves.best_beta), Hint("b", "best β"))
ZERO = single(Command(("0",), "Reset β to 0", partial(moves.set_beta, beta=0.0)), Hint("0", "reset β"))
TYPE_BETA = single(Command(("equals_sign",), "Type a β", Asking(_beta_prompt)))
SWEEP = single(Command(("s",), "Sweep the grid", moves.start_sweep), Hint("s", "sweep"))
GRID = single(Command(("g",), "Edit the grid", Asking(_grid_prompt)), Hint("g", "grid"))
TERM = single(
    Command(("x",), "Go to the next term", partial(moves.move_term, by=1)),
    Hint("x", "term"),
    useful=lambda state: state.analysis.cohort.terms > 1,
)
TIES = single(
    Command(("t",), "Ties: Efron or Breslow", editing.switch_ties, rebuilds=True),
    Hint("t", "ties"),
    useful=lambda state: state.analysis.risk.tied,
)

HORIZON = opposites((LESS, MORE), WHEN, "horizon", moves.move_horizon, Hint("+-", "horizon"))
TYPE_HORIZON = single(Command(("h",), "Type a horizon", Asking(_horizon_prompt)), Hint("h", "type a horizon"))

CASE = opposites((UP, DOWN), ORDER, "case", moves.move_case, Hint("↑↓", "case"))
CLEAR_CASE = single(Command(("escape",), "Clear the selected case", moves.clear_case))
FLIP = single(Command(("f",), "Flip event and censored", editing.flip_event, rebuilds=True), Hint("f", "flip"))
EDIT_TIME = single(Command(("e",), "Edit the case's time", Asking(editing.time_prompt), rebuilds=True))
EDIT_COVARIATE = single(Command(("v",), "Edit the case's covariate", Asking(editing.covariate_prompt), rebuilds=True))
INSERT = single(Command(("i",), "Insert a copy of the case", editing.add_case, rebuilds=True), Hint("i", "insert"))
REMOVE = single(Command(("d", "delete"), "Remove the case", editing.remove_case, rebuilds=True), Hint("d", "remove"))
UNDO = single(Command(("u", "ctrl+z"), "Undo", editing.undo, rebuilds=True), Hint("u", "undo"))
REDO = single(Command(("r", "ctrl+y"), "Redo", editing.redo, rebuilds=True), Hint("r", "redo"))

OPEN = single(Command(("o",), "Open a ledger", Flow.OPEN), Hint("o", "open"))
COLUMNS = single(Command(("m",), "Choose the model's columns", Flow.PICK_COLUMNS), Hint("m", "columns"))
ADD_TERM = single(Command(("A",), "Add a term", Flow.ADD_TERM), Hint("A", "add"))
DROP_TERM = single(Command(("D",), "Drop this term", Flow.DROP_TERM), Hint("D", "drop"))
SAVE = single(Command(("w", "ctrl+s"), "Save the ledger", Flow.SAVE, uses_files=True), Hint("w", "save"))
LEAVE_EXAMPLE = single(
    Command(("backspace",), "Back from an example", moves.leave_example),
    Hint("Backspace", "your ledger"),
    useful=lambda state: state.left is not None,
)
LATER = single(
    Command(("l",), "Choose a file of later cases", Flow.CHOOSE_LATER, uses_files=True), Hint("l", "later cases")
)
LESSONS = single(Command(("L",), "Lessons", Flow.LESSONS), Hint("L", "lessons"))
