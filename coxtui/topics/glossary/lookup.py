"""Finds the glossary's words in a text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from coxtui.analysis.jobs import Pending
from coxtui.model.refusal import Refusal
from coxtui.session.state import State
from coxtui.topics.glossary.words import WORDS, Word


class Explained(NamedTuple):
    word: Word
    example: str


def _matches(text: str) -> Iterator[tuple[range, Word]]:
    """Where two overlap the longer wins, so that "hazard ratio" is not "hazard"."""
    found = [
        (range(*match.span()), word)
        for word in WORDS
        for match in re.finditer(rf"(?<!\w)(?:{word.pattern})(?!\w)", text, re.IGNORECASE)
    ]
    taken: set[int] = set()
    for span, word in sorted(found, key=lambda each: -len(each[0])):
        if taken.isdisjoint(span):
            taken.update(span)
            yield span, word


def words_in(text: str) -> list[Word]:
    """In the order in which they first appear."""
    return list(dict.fromkeys(word for _, word in sorted(_matches(text), key=lambda each: each[0].start)))


def words_like(typed: str) -> list[Word]:
    """Those that it names, and then those whose name has it."""
    wanted = typed.strip().casefold()
    return list(dict.fromkeys([*words_in(wanted), *(word for word in WORDS if wanted in word.name.casefold())]))


def words_on_screen(screen: str) -> list[Word]:
    """But for the tabs and the footer. A phrase may run over two lines."""
    return words_in(" ".join(" ".join(screen.splitlines()[1:-1]).split()))


def word_at(line: str, index: int) -> Word | None:
    return next((word for span, word in _matches(line) if index in span), None)


def explained(state: State, word: Word) -> Explained:
    with suppress(Pending, Refusal):
        if word.example and (example := word.example(state)):
            return Explained(word, f"Here: {example}")
    return Explained(word, "")
