"""The view of a ledger, the moves that change it, and the history of edits."""
