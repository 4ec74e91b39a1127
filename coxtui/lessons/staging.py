"""Sets the screen as a question's show or reveal says."""

from dataclasses import replace

from coxtui.files.reading import Draft
from coxtui.files.sidecar import Section
from coxtui.lessons.formulas import Scope
from coxtui.model.refusal import Refusal
from coxtui.screen import keymap
from coxtui.screen.portable import PortableView
from coxtui.session.commands import KEY_NAMES, Asking, Flow
from coxtui.session.moves import FAR
from coxtui.session.state import State
from coxtui.topics.navigation import page_of, show_page
from coxtui.topics.pages import PAGES

VIEW_KEYS = ["covariates", "page", "term", "step", "beta", "case", "horizon", "set", "keys", "scroll"]


def _with_covariates(state: State, covariates: tuple[str, ...]) -> State:
    draft = Draft.of(state.ledger).with_settings(replace(state.ledger.settings, covariates=covariates))
    return show_page(replace(State.of(draft.build(), state.analysis.later), locked=state.locked), state.view.page)


def staged(section: Section, state: State) -> State:
    if covariates := section.texts("covariates"):
        state = _with_covariates(state, covariates)
    # Formulas are read on the page and for the term that they will apply to.
    state = PortableView(page=section.text("page", tuple(PAGES)), term=section.text("term")).shown_in(state)
    beta, step, horizon = (
        None if (formula := section.text(key)) is None else Scope(state, state).number(formula)
        for key in ("beta", "step", "horizon")
    )
    if step and step % 1:
        raise Refusal(f"step must be a whole number, not {step:g}")
    state = PortableView(
        beta=beta,
        step=None if step is None else int(step),
        case=section.text("case"),
        horizon=horizon,
        set=section.section("set").values,
    ).shown_in(state)
    for key in section.texts("keys") or ():
        command = keymap.bindings(page_of(state), True).get(KEY_NAMES.get(key, key))
        if command is None or isinstance(command.run, Asking | Flow):
            raise Refusal(f"a lesson cannot press {key!r} on the {state.view.page} page")
        state = command.run(state)
    scroll = {"top": 0, "bottom": FAR, None: state.view.scroll}[section.text("scroll", ("top", "bottom"))]
    return replace(state.viewing(scroll=scroll), notice="", playing=False, sweep=None)
