"""Each verdict, both ways: a page must say the one and not the other."""

import pytest

from tests.support import DATA, page_words, write

FALLING = "time,event,x\n1,1,1\n2,1,2\n3,1,3\n4,0,4\n"
RISING = "time,event,x\n1,1,4\n2,1,3\n3,1,2\n4,0,1\n"

VERDICTS = [
    # page; then for each way the ledger, the keys and the words
    ("terms", ("support-queue", "", "includes 1"), ("leukemia", "", "excludes 1")),
    ("slope", (RISING, "", "highest x"), (FALLING, "", "lowest x")),
    ("slope", (RISING, "", "as β grows"), (FALLING, "", "as β falls")),
    ("slope", ("support-queue", "[", "climbs to the right"), ("support-queue", "b ]", "climbs to the left")),
    ("slope", ("support-queue", "b", "all but balance"), ("support-queue", "b →", "climbs to the")),
    ("intervals", ("leukemia", "b", "is inside the"), ("leukemia", "[", "is outside the")),
    ("tests", ("support-queue", "", "A large p"), ("leukemia", "", "A small p")),
    ("proportional", ("queue-crossing", "", "finds evidence"), ("veterans", "x", "finds no clear evidence")),
    ("mix", ("queue-severity", "", "The direction reverses"), ("veterans", "", "HR 0.968")),
    ("stability", ("support-queue", "", "other side of 1"), (DATA / "rats.csv", "", "Without case")),
]


def said(page, ledger, keys):
    if "\n" in str(ledger):
        ledger = write(ledger)
    if str(ledger).endswith("rats.csv"):
        return page_words(ledger, page, keys, event="tumour", covariates="drug")
    return page_words(ledger, page, keys)


@pytest.mark.parametrize(("page", "one", "other"), VERDICTS, ids=lambda value: value if isinstance(value, str) else "")
def test_a_verdict_goes_both_ways(page, one, other):
    for (ledger, keys, right), (_, _, wrong) in ((one, other), (other, one)):
        words = said(page, ledger, keys)
        assert right in words
        assert wrong not in words
