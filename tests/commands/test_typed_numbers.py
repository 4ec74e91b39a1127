"""Times and amounts, as they are typed at a prompt or given to a flag."""

from pathlib import Path

import pytest

from coxtui.model.refusal import Refusal
from coxtui.session.typed_numbers import typed_amount, typed_number
from tests.support import opened, write


@pytest.mark.parametrize(
    ("ledger", "typed", "horizon"),
    [
        ("support-queue", "12h", 0.5),
        ("support-queue", "1 day 6 hours", 1.25),
        ("support-queue", "2,5", 2.5),
        ("veterans", "1y", 365.25),
        ("veterans", "6 months", 182.625),
        ("leukemia", "70 days", 10),
        ("mgus", "10years", 120),
    ],
)
def test_a_horizon_is_put_in_the_ledgers_unit(cli, ledger, typed, horizon):
    found = cli("curves", ledger, "--horizon", typed, "--json").json
    assert found["horizon"] == horizon
    assert found == cli("curves", ledger, "--horizon", horizon, "--json").json


@pytest.mark.parametrize("command", ["report", "predict --at test_drug=1", "why probability", "check"])
def test_every_command_takes_a_horizon_with_a_unit(cli, command):
    name, *rest = command.split()
    in_weeks, in_days = (cli(name, "veterans", *rest, "--horizon", horizon) for horizon in ("4w", "28"))
    assert in_weeks.code == 0 and in_weeks.out == in_days.out


@pytest.mark.parametrize(
    ("typed", "cause"), [("6m", "two ways"), ("1:30", "two ways"), ("1,000", "1000 or 1.000"), ("soon", "not a number")]
)
def test_a_horizon_in_doubt_is_refused(cli, typed, cause):
    assert cause in cli("curves", "veterans", "--horizon", typed).refusal


def test_a_ledger_without_a_unit_takes_only_a_plain_horizon(cli):
    path = write("time,event,x\n1,1,0\n2,1,1\n3,1,0\n4,0,1\n")
    assert "no unit that can be converted" in cli("curves", path, "--horizon", "2 days").refusal


def test_a_comma_before_three_figures_is_decimal_only_in_a_small_number():
    assert typed_number("1,649") == 1.649
    assert [typed_amount(text) for text in ("0,125", "12,5", "1,250.5", "2,000,000")] == [0.125, 12.5, 1250.5, 2e6]
    with pytest.raises(Refusal, match="may be decimal or mark thousands"):
        typed_amount("1,649")


async def test_the_app_takes_a_unit_and_does_not_read_a_thousand_as_one():
    async with opened("veterans", size=(100, 60)) as app:
        await app.press("R h")
        await app.answer("2 weeks")
        app.shows("by day 14")
        await app.press("c")
        await app.answer("1,500")
        app.shows("write 1500 or 1.500")


def test_the_reports_chart_says_when_it_stops_before_follow_up_does(cli):
    for horizon, is_cut in ((90, True), (900, False)):
        assert cli("report", "veterans", "--horizon", horizon, "-o", f"{horizon}.html").code == 0

        assert ("follow-up goes on to day 999" in Path(f"{horizon}.html").read_text("utf-8")) is is_cut
