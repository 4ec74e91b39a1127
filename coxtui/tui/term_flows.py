"""Keys that change the model's terms."""

from functools import partial

from coxtui.files.term_text import TYPE_A_TERM
from coxtui.render.text import left
from coxtui.session.commands import Prompt
from coxtui.topics.formula import changes
from coxtui.topics.formula.changes import Change
from coxtui.tui.asking import Asker


def add_term(ask: Asker) -> None:
    def typed() -> None:
        prompt = Prompt(TYPE_A_TERM, "", lambda state, text: changes.add_term(state, Change(text.strip(), "")))
        ask.prompt_for_move(prompt, rebuilds=True)

    def offer(found: list[Change]) -> None:
        options = [
            (f"{left(each.added, 24)} {each.about}", partial(ask.rebuild, partial(changes.add_term, change=each)))
            for each in found
        ]
        ask.choose("Which term should be added?", [("Type a term…", typed), *options])

    ask.slowly(
        "Looking over the columns", partial(changes.suggestions, ask.controller.state), offer, quick=ask.is_small
    )


def drop_term(ask: Asker) -> None:
    state = ask.controller.state
    covariates = state.ledger.covariates
    options = [(each.name, partial(ask.rebuild, partial(changes.drop_term, term=each.start))) for each in covariates]
    ask.choose("Which term should be dropped?", options, start=covariates.index(state.ledger.covariate_of(state.term)))
