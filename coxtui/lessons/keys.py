"""The keys with which a question is answered."""

from dataclasses import replace

from coxtui.lessons.attempt import Attempt
from coxtui.lessons.question import Kind

_OPENING, _FURTHER = set("0123456789.-−"), set("/%,")


def edited(attempt: Attempt, key: str, character: str | None) -> Attempt | None:
    """With the cursor moved or a character typed; None if the key does neither."""
    question, typed = attempt.question, attempt.typed
    if question.kind is Kind.CHOICE and key in ("up", "down"):
        return replace(attempt, option=(attempt.option + (1 if key == "down" else -1)) % len(question.options))
    if question.kind is not Kind.NUMBER:
        return None
    if character in _OPENING or (typed and character in _FURTHER):
        return attempt.typing(f"{typed}{character}")
    if typed and key in ("backspace", "escape"):
        return attempt.typing(typed[:-1] if key == "backspace" else "")
    return None


def chosen_option(attempt: Attempt, key: str) -> int | None:
    numbered = {str(place + 1): place for place in range(len(attempt.question.options))}
    return attempt.option if numbered and key == "enter" else numbered.get(key)
