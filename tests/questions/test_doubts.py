"""The report says so at its head when one ratio is a poor summary, and only then."""

import numpy as np
import pytest

from coxtui import api
from tests.support import write

CASES = 400
WARNING = "One figure may mislead here"


def ledger(x, time, **columns):
    columns = {
        "time": np.round(time, 4) + 0.001,
        "event": (np.arange(len(x)) % 7 > 0) * 1,
        "x": np.round(x, 2),
    } | columns
    rows = (",".join(map(str, row)) for row in zip(*columns.values(), strict=True))
    return write("\n".join([",".join(columns), *rows, ""]))


def drawn(log_rate):
    random = np.random.default_rng(4)
    x = random.normal(50, 10, CASES)
    return x, random.exponential(10 / np.exp(log_rate(x)))


def text(cli, *arguments):
    result = cli("report", *arguments)
    assert result.code == 0, result.err
    return " ".join(result.out.split())


def test_a_straight_and_steady_link_has_its_range_and_no_warning(cli):
    report = text(cli, ledger(*drawn(lambda x: 0.05 * (x - 50))))
    assert "Anything from 4.1% higher to 6.5% higher would match" in report
    assert WARNING not in report and "far from the rest" not in report and "easier to read" not in report


def test_a_bend_is_not_headed_as_no_answer(cli):
    report = text(cli, ledger(*drawn(lambda x: ((x - 50) / 10) ** 2)))
    assert f"{WARNING}, as the link with x seems to bend" in report
    assert "cannot say" not in report


def test_nor_are_curves_that_cross(cli):
    random, x = np.random.default_rng(0), np.arange(CASES) % 2
    report = text(cli, ledger(x, 10 * random.weibull(np.where(x, 0.6, 3.0))))
    assert f"{WARNING}, as the ratio seems to change over time" in report


def test_two_codes_for_a_missing_value_are_named_though_each_hides_the_other(cli):
    x, time = drawn(lambda x: 0.05 * (x - 50))
    x[[0, 7]], time[[0, 7]] = 9999, 20
    report = text(cli, ledger(x, time))
    assert f"{WARNING}, as extreme values sway it" in report
    assert "Without 2 cases whose x is far from the rest (as far as 9999)" in report


def test_a_far_value_that_changes_nothing_raises_no_caution(cli):
    x, time = drawn(lambda x: 0.05 * (x - 50))
    x[0], time[0] = 9999, -0.001  # censored before any event
    assert "far from the rest" not in text(cli, ledger(x, time))


def test_stability_finds_the_case_that_bends_the_fit_to_itself(cli):
    x, time = drawn(lambda x: 0 * x)
    x[1], time[1] = 9999, 0
    found = cli("check", ledger(x, time), "--json").json["stability"]["without"]
    without = api.fit(api.load(ledger(x, time), covariates=["x"], where=["x<9999"])).beta[0]
    assert {each["id"]: each["beta"] for each in found}["2"] == pytest.approx(without)


def test_a_salary_is_offered_a_larger_unit(cli):
    x, time = drawn(lambda x: 0.05 * (x - 50))
    assert "for each rise of 10,000, use the term x/10000" in text(cli, ledger(1000 * x, time))


def test_a_small_difference_keeps_its_digits(cli):
    x, time = drawn(lambda x: 0.05 * (x - 50))
    printed = cli("predict", ledger(x, time), "--at", "x=50.01", "--versus", "x=50").out
    assert "+0.02 pts (+0.01 to +0.02)" in printed


def test_levels_that_are_not_listed_are_accounted_for(cli):
    x, time = drawn(lambda x: 0 * x)
    team = np.where(np.arange(CASES) % 70 == 0, "Z", np.array(list("ABCDEFGH"))[np.arange(CASES) % 8])
    report = text(cli, ledger(x, time, team=team), "-x", "team")
    assert "Those are the 5 clearest of 6. No ratio with an interval can be given for Z." in report
    assert "Columns not used: x." in report


def test_a_group_without_events_gives_no_interval_for_the_difference(cli):
    x = np.arange(CASES) < 8
    time = np.where(x, 40, 0) + np.random.default_rng(0).exponential(50, CASES)
    assert "A figure without brackets is not certain" in text(cli, ledger(x * 1, time), "--horizon", 30)
    assert "A figure without brackets" not in text(cli, ledger(x * 1, time), "--horizon", 70)


def test_with_dates_alone_it_says_that_every_closing_counts(cli):
    path = write("opened,closed,x\n" + "".join(f"2026-01-01,2026-02-{n + 1:02},{n % 2}\n" for n in range(20)))
    assert "Any date in column closed counts as closure, whatever the reason for it." in text(cli, path)
