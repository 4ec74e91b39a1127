"""The words of the subject, each with this ledger's numbers as its example."""
