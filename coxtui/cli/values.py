"""The kinds of value that flags take."""

import math
import re
from collections.abc import Callable
from typing import Any
lazy import json

import click

from coxtui.files.faults import LedgerError
from coxtui.model.refusal import Refusal
from coxtui.session.typed_numbers import typed_time
lazy from coxtui.model.grid import Grid

_LENGTH_OF_TIME = r"(?i)P?([\d.]+ ?[smhdwy][a-z]* ?)+|\d+(:\d\d)+"


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """A value read by a function that raises Refusal with the reason."""

    def __init__(self, name: str, read: Callable[[str], object]) -> None:
        self.name = name
        self._read = read

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._read(value) if isinstance(value, str) else value
        except Refusal as error:
            raise LedgerError(param.opts[0] if param else self.name, str(error)) from None


def _number(text: str) -> float:
    try:
        if math.isfinite(value := float(text.replace("−", "-"))):
            return value
    except ValueError:
        pass
    if re.fullmatch(_LENGTH_OF_TIME, text.strip()):
        raise Refusal(f"{text!r} is not a plain number; give a time in the ledger's own unit, which is days for dates")
    raise Refusal(f"{text!r} is not a finite number")


def _own_value(text: str) -> tuple[str, object]:
    name, _, value = text.partition("=")
    try:
        return name, json.loads(value)
    except ValueError, RecursionError:
        if re.fullmatch("[a-z-]+", value):
            return name, value
        raise Refusal(f"write it as NAME=NUMBER, NAME=WORD, NAME=true or NAME=false, not {text!r}") from None


OWN_VALUE = Parsed("name=value", _own_value)
NUMBER = Parsed("number", _number)
TIME = Parsed("time", typed_time)
NUMBERS = Parsed("b[,b...]", lambda text: [_number(part) for part in text.split(",")])
GRID = Parsed("low:high:step", lambda text: Grid.parse(text))  # or the import would not be lazy
