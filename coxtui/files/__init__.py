"""Files to ledgers and back: reading, column roles, checks, edits and saving."""
