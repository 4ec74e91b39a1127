"""The form in which a ledger is set up: its roles, rows, missing markers and words."""
