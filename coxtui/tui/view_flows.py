"""Keys that ask for a value, or show something to read."""

from collections.abc import Callable

from coxtui.explain import numbers
from coxtui.explain.draw.blocks import gap, heading, paragraph, stack
from coxtui.explain.help import glossary, keys_help
from coxtui.explain.voice import Voice
from coxtui.model.grid import Grid
from coxtui.state import actions, editing
from coxtui.state.opening import command_line
from coxtui.state.state import State
from coxtui.tui.asking import Asker


def _ask_move(ask: Asker, question: str, move: Callable[[State, str], State], value: str) -> None:
    ask.prompt(question, lambda text: move(ask.session.state, text), ask.session.replace, value)


def type_beta(ask: Asker) -> None:
    question = f"β for {Voice(ask.session.state).term_name}"
    _ask_move(
        ask,
        question,
        lambda state, text: actions.set_beta(state, actions.typed_number(text)),
        f"{ask.session.state.beta:g}",
    )


def edit_grid(ask: Asker) -> None:
    question = "The grid to scan, as LOW:HIGH:STEP"
    _ask_move(ask, question, lambda state, text: actions.set_grid(state, Grid.parse(text)), str(ask.session.state.grid))


def type_horizon(ask: Asker) -> None:
    state = ask.session.state
    question = f"The horizon in {state.ledger.words.units}, up to {numbers.plain(state.analysis.risk.last_time)}"
    _ask_move(
        ask, question, lambda state, text: actions.set_horizon(state, actions.typed_number(text)), f"{state.horizon:g}"
    )


def _ask_edit(ask: Asker, row: int, what: str, value: str, edit: Callable[[State, str], State]) -> None:
    question = f"New {what} for {ask.session.state.ledger.row_id(row)}"
    if ask.is_small:
        _ask_move(ask, question, edit, value)
    else:
        ask.prompt(question, str, lambda text: ask.rebuild(lambda state: edit(state, text)), value)


def _edit_column(ask: Asker, column: str) -> None:
    row = editing.target_row(ask.session.state)
    value = ask.session.state.ledger.table[column][row]
    _ask_edit(ask, row, column, value, lambda state, text: editing.set_cell(state, row, column, text))


def edit_cell(ask: Asker) -> None:
    table, index = ask.session.state.ledger.table, ask.session.state.column
    if table.names.index(table.names[index]) != index:
        raise ValueError("an earlier column has the same name, so this one cannot be edited")
    _edit_column(ask, table.names[index])


def edit_covariate(ask: Asker) -> None:
    _edit_column(ask, ask.session.state.groups.covariate.name)


def edit_time(ask: Asker) -> None:
    state = ask.session.state
    row, column = editing.target_row(state), state.ledger.settings.time
    value = state.ledger.table[column][row] if column else ""
    _ask_edit(
        ask, row, f"time in {state.ledger.words.units}", value, lambda state, text: editing.set_time(state, row, text)
    )


def show_help(ask: Asker) -> None:
    ask.read(lambda width: stack(keys_help(ask.session.state, width), gap(), glossary(width)))


def show_command(ask: Asker) -> None:
    state = ask.session.state
    command = command_line(state)
    ask.app.copy_to_clipboard(command)
    ask.app.farewell = command
    notes = ["It is on your clipboard, if the terminal allows that, and is printed when you quit."]
    notes += ["It opens the file as saved, without your what-if edits."] * state.unsaved
    ask.read(
        lambda width: stack(
            heading(width, "This command reopens the view"),
            *(part for text in (command, *notes) for part in (gap(), paragraph(text, width))),
        )
    )


FLOWS: dict[str, Callable[[Asker], None]] = {
    "type_beta": type_beta,
    "edit_grid": edit_grid,
    "type_horizon": type_horizon,
    "edit_cell": edit_cell,
    "edit_covariate": edit_covariate,
    "edit_time": edit_time,
    "help": show_help,
    "show_command": show_command,
}
