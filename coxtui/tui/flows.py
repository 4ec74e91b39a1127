"""Which flow each of the app's own commands starts."""

from collections.abc import Callable

from coxtui.session.commands import Flow
from coxtui.tui import opening_flows, saving_flows, term_flows, view_flows
from coxtui.tui.asking import Asker


def _save_report(ask: Asker) -> None:
    """Unless the page is waiting for an answer."""
    if ask.controller.state.analysis.support.probabilities:
        opening_flows.accept_offer(ask)
    else:
        saving_flows.save_report(ask)


FLOWS: dict[Flow, Callable[[Asker], None]] = {
    Flow.ACCEPT_OFFER: opening_flows.accept_offer,
    Flow.CHOOSE_LATER: opening_flows.choose_later,
    Flow.ADD_TERM: term_flows.add_term,
    Flow.DROP_TERM: term_flows.drop_term,
    Flow.SAVE_REPORT: _save_report,
    Flow.HELP: view_flows.show_help,
    Flow.NEW_LEDGER: opening_flows.new_ledger,
    Flow.OPEN: opening_flows.open_ledger,
    Flow.PICK_COLUMNS: opening_flows.pick_columns,
    Flow.QUIT: saving_flows.confirm_quit,
    Flow.SAVE: saving_flows.save,
    Flow.SAVE_PICTURE: saving_flows.save_picture,
    Flow.SHOW_COMMAND: view_flows.show_command,
    Flow.WORDS: view_flows.show_words,
}
