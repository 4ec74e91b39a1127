"""One ledger's cached results, and which claims it supports. It knows no view."""
