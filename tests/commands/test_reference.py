"""The commands against R's results."""

import json

import pytest

from tests.support import DATA

CASES = [case for name in ("cases", "saved") for case in json.loads((DATA.parent / f"{name}.json").read_text())]


def leaves(value, place=()):
    if isinstance(value, dict | list):
        if isinstance(value, list):
            yield (*place, len), len(value)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*place, key))
    else:
        yield place, value


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['group']} {case['name']}")
def test_reference_case(case, cli):
    arguments = [DATA.parent / word if str(word).startswith("data/") else word for word in case["args"]]
    result = cli(*arguments, "--json")
    assert [text for text in case.get("notes", []) if text.lower() not in result.err.lower()] == []
    if "mentions" in case and (result.code or "expect" not in case):
        message = result.refusal.replace(str(arguments[1]), "").lower()
        assert [text for text in case["mentions"] if text.lower() not in message] == []
        return
    found = dict(leaves(result.json))
    for place, expected in leaves(case["expect"]):
        floor = 1e-12 if place[-1] in ("se", "p", "share", "weight") else 1e-8
        wanted = pytest.approx(expected, rel=1e-6, abs=floor) if type(expected) in (int, float) else expected
        assert found[place] == wanted, place
    assert cli(*arguments).code == 0  # and as a table
