"""The view as plain data, with terms and cases by name: what flags and lessons set, and what y writes."""

import json
import math
import re
from dataclasses import dataclass, field, fields, replace
from enum import EnumType
from typing import get_args, get_origin, get_type_hints

from coxtui.files.ledger import Ledger
from coxtui.model.grid import Grid
from coxtui.model.refusal import Refusal
from coxtui.screen import why
from coxtui.session import moves
from coxtui.session.command_words import ledger_words, shell_line
from coxtui.session.opening import with_term
from coxtui.session.state import State
from coxtui.session.view import Place
from coxtui.topics.navigation import page_of, show_page


@dataclass(frozen=True)
class PortableView:
    """Each field is a flag of the app. None leaves that part of the view as it is."""

    page: str | None = None
    term: str | None = None
    grid: str | None = None
    beta: float | None = None
    step: int | None = None  # from 1
    case: str | None = None
    horizon: float | None = None
    why: str | None = None  # the open figure, and the way down to the chosen part: chance.1.2
    set: dict[str, object] = field(default_factory=dict)  # the page's own

    @classmethod
    def of(cls, state: State) -> PortableView:
        """Only what differs from how the ledger opens."""
        view, ledger, kind = state.view, state.ledger, page_of(state).view
        own, usual = vars(state.own(kind)), vars(kind())
        return cls(
            page=None if view.page == "step" else view.page,
            term=ledger.term_names[view.term] if view.term else None,
            grid=None if view.grid is None else str(view.grid),
            beta=view.beta,
            step=view.position + 1 if view.position else None,
            case=None if view.row is None else ledger.row_id(view.row),
            horizon=view.horizon,
            why=view.working
            and ".".join([view.working.cursor.figure, *(str(n + 1) for n in view.working.cursor.parts)]),
            set={name: value for name, value in own.items() if value != usual[name]},
        )

    def shown_in(self, state: State) -> State:
        notice = state.notice
        if self.page is not None:
            state = show_page(state, self.page)
        state = with_term(state, self.term)
        if self.grid is not None:
            state = moves.set_grid(state, Grid.parse(self.grid))
        if self.beta is not None:
            state = moves.set_beta(state, self.beta)
        if self.step is not None:
            if not 1 <= self.step <= state.last_position + 1:
                raise Refusal(f"there is no step {self.step}; this ledger's steps are 1 to {state.last_position + 1}")
            state = moves.go_to_event(state, self.step - 1)
        if self.case is not None:
            state = moves.select_row(state, _row_named(state.ledger, self.case))
        if self.horizon is not None:
            state = moves.set_horizon(state, self.horizon)
        for name, value in self.set.items():
            state = _with_own(state, name, value)
        if self.why is not None:
            state = why.opened_at(state, _place(state, self.why))
        return replace(state.saying(notice), fresh=state.fresh and self == PortableView(term=self.term))

    def flags(self) -> list[str]:
        words = []
        for name, value in vars(self).items():
            if value is not None and name != "set":
                words += [f"--{name}", value if isinstance(value, str) else _written(value)]
        for name, value in self.set.items():
            words += ["--set", f"{name}={_written(value)}"]
        return words


def _written(value: object) -> str:
    return json.dumps(value).removesuffix(".0")


def _place(state: State, text: str) -> Place:
    figure, *parts = text.split(".")
    if figure not in (figures := page_of(state).figures):
        raise Refusal(f"the {state.view.page} page has no figure {figure!r}; it has {', '.join(figures) or 'none'}")
    if len(parts) > 99 or not all(re.fullmatch("[1-9][0-9]?", part) for part in parts):
        raise Refusal(f"write a figure's parts as numbers from 1, as in {figure}.1.2")
    return Place(figure, tuple(int(part) - 1 for part in parts))


def _row_named(ledger: Ledger, case: str) -> int:
    row = next((row for row in reversed(range(len(ledger.table))) if ledger.row_id(row) == case), None)
    if row is None:
        raise Refusal(f"there is no case {case!r} in this ledger")
    return row


def _with_own(state: State, name: str, value: object) -> State:
    page = page_of(state)
    names = [each.name for each in fields(page.view)]
    if name not in names:
        raise Refusal(f"the {state.view.page} page has no {name!r} to set; it has {', '.join(names) or 'nothing'}")
    hint = get_type_hints(page.view)[name]
    if get_origin(hint) is tuple:
        if not isinstance(value, list | tuple) or not all(isinstance(each, str) for each in value):
            raise Refusal(f'{name} must be a list of texts, such as ["age=70"]')
        return state.with_own(page.view, **{name: tuple(value)})
    if isinstance(hint, EnumType):
        if value not in (choices := list(map(str, hint.__members__.values()))):
            raise Refusal(f"{name} must be one of {', '.join(choices)}")
        return state.with_own(page.view, **{name: hint(value)})
    kinds = get_args(hint) or (hint,)
    if type(value) is int and float in kinds and abs(value) < 1e100:
        value = float(value)
    if type(value) not in kinds or (isinstance(value, float) and not math.isfinite(value)):
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kinds[0]]
        raise Refusal(f"{name} must be {wanted}")
    return state.with_own(page.view, **{name: value})


def command_line(state: State) -> str:
    if state.ledger.origin.path is None:
        raise Refusal("this ledger has no file yet, so no command can reopen it")
    words = ["coxtui", *ledger_words(state.ledger, state.analysis.later)]
    if state.unsaved:  # the file may lack this event and this case
        state = state.viewing(position=0, row=None)
    return shell_line([*words, *PortableView.of(state).flags()])
