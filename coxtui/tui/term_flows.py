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
        ask.choose(
            "Which term should be added? Press t to type one.",
            [("Type a term…", typed), *options],
            start=min(1, len(options)),
            shortcuts="t",
        )

    ask.slowly(
        "Looking over the columns", partial(changes.suggestions, ask.controller.state), offer, quick=ask.is_small
    )


def drop_term(ask: Asker) -> None:
    ask.rebuild(changes.drop_term)
