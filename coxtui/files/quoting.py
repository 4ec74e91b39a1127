"""Quotes a word so that the user's shell hands it over unchanged."""

import re
import sys
lazy import shlex


def as_argument(word: str) -> str:
    return _for_windows(word) if sys.platform == "win32" else shlex.quote(word)


def _for_windows(word: str) -> str:
    """cmd.exe knows only double quotes, and acts on | < > & ^ outside them."""
    if re.fullmatch(r"[\w.:/\\=-]+", word):
        return word
    backslashes_doubled = re.sub(r'\\+(?="|$)', lambda run: run[0] * 2, word)
    return '"' + backslashes_doubled.replace('"', '""') + '"'
