"""Columns' names, as people type them."""

import re

from coxtui.files.table import Table


def plain_name(name: str) -> str:
    """A header without its letter case and punctuation: "Case ID" is case_id."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def is_named(name: str) -> bool:
    """R and pandas write their row numbers under no name."""
    return bool(name) and not re.fullmatch(r"Unnamed: \d+|\.\.\.\d+", name)


def column_called(table: Table, name: str) -> str | None:
    """By its exact name, or else by one that only it answers to."""
    if name in table.names:
        return name
    alike = [each for each in table.names if plain_name(each) == plain_name(name) and is_named(each)]
    return alike[0] if len(alike) == 1 else None
