"""Numbers that are written with a currency or a unit, which would otherwise become a category with a level for each."""

import re

MOST_DOSES = 6  # a few values like 10mg and 20mg are meant as a category

_CURRENCY = (
    r"[A-Z]{0,2}[$€£¥₹₩₽₺₪฿]|USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD|KRW"
    r"|RUB|TRY|AED|ILS|kr\.?|zł|Kč|Rs\.?"
)
# Left uncompiled, as few ledgers need them and every start would pay.
_AMOUNT = rf"([-−]?)({_CURRENCY})?\s?([-−]?\d(?:[\d.,'’\s]*\d)?)\s?({_CURRENCY}|%|[^\W\d][^\d]{{0,9}})?"
_DRESSED = (
    rf"[-−(<>≤≥~]*\s?(?:{_CURRENCY})?\s?-?[\d.,]+\s?(?:{_CURRENCY}|%)?\)?|\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}([ T].*)?"
)


def split_amount(text: str) -> tuple[str, str]:
    """Its bare number and its currency or unit, which is empty if it has none."""
    match = re.fullmatch(_AMOUNT, text)
    return (match[1] + match[3], (match[2] or "") + (match[4] or "")) if match else (text, "")


def split_amounts(labels: list[str]) -> tuple[list[str], str] | None:
    """The bare numbers and their one currency or unit, if that is what all these labels are."""
    amounts = [split_amount(label) for label in labels]
    signs = {sign for _, sign in amounts}
    if len(signs) != 1 or not (sign := signs.pop()):
        return None
    if len(labels) <= MOST_DOSES and not re.fullmatch(f"{_CURRENCY}|%", sign):
        return None
    return [number for number, _ in amounts], sign


def dressed_numbers(labels: list[str]) -> list[str]:
    """The labels that look like amounts or dates."""
    many = len(labels) > MOST_DOSES
    return [label for label in labels if re.fullmatch(_DRESSED, label) or (many and re.fullmatch(_AMOUNT, label))]
