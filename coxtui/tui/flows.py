"""Which flow each of the app's own commands starts."""

from collections.abc import Callable

from coxtui.session.commands import Flow
from coxtui.tui import opening_flows, saving_flows, view_flows
from coxtui.tui.asking import Asker

FLOWS: dict[Flow, Callable[[Asker], None]] = {
    Flow.ACCEPT_OFFER: opening_flows.accept_offer,
    Flow.CHOOSE_LATER: opening_flows.choose_later,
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
