"""Reads the numbers and times that are typed at a prompt or given to a flag."""

import math
import re

from coxtui.files.cells.lengths import SECONDS, Length, read_length
from coxtui.files.words import Words
from coxtui.model.refusal import Refusal

type TypedTime = float | Length  # a plain number is in the ledger's unit


def typed_number(text: str) -> float:
    """One that is never in the thousands, so that a comma in it is decimal."""
    try:
        value = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise Refusal(f"{text!r} is not a number")
    return value


def typed_amount(text: str) -> float:
    """One of any size."""
    text = text.strip()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        whole, fraction = text.replace(",", ""), text.replace(",", ".")
        raise Refusal(f"the comma in {text!r} may be decimal or mark thousands; write {whole} or {fraction}")
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        text = text.replace(",", "")
    return typed_number(text)


def typed_time(text: str) -> TypedTime:
    length = read_length(text.strip(), None)
    if length is None:
        return typed_amount(text)
    if length.short:
        raise Refusal(f"{text!r} can be read in two ways; write its unit out, as in 90min or 6months")
    return length


def in_own_unit(time: TypedTime, words: Words) -> float:
    if not isinstance(time, Length):
        return time
    if words.unit not in SECONDS:
        raise Refusal("the ledger's times are in no unit that can be converted; give a plain number")
    return float(f"{time.seconds / SECONDS[words.unit]:.12g}")
