"""File ⇄ Ledger. Reading goes one way: bytes → table → roles → rows → values → checks → Ledger."""
